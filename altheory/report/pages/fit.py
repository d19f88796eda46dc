"""The verdicts of ``fit``, as text and as the sections of a report."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace

from altheory.core.charts import Table
from altheory.core.errors import listed
from altheory.core.findings import Axis, Finding, Verdict
from altheory.core.results import Brief, Exhibit
from altheory.report.numerals import for_print
from altheory.report.pages import discovery, recorded
from altheory.report.pages.spelling import paragraphs
from altheory.report.terminal import aligned, one_line
from altheory.stats.rates.discovery import Discovery
from altheory.stats.rates.resampling import spelled_setting
from altheory.stats.rates.suggestion import telling_setting
from altheory.stats.recorded.evidence import Evidence
from altheory.stats.recorded.suggesting import usual_rates
from altheory.stats.recorded.weighing import Weighed


@dataclass(frozen=True)
class UsualRate:
    rate: str
    status: str


@dataclass(frozen=True, kw_only=True)
class FindingWithRates(Finding):
    """A finding on so many ``trials``, and what they suggest whatever was claimed.

    ``candidates`` are the rates that they do not exclude, simplest first. ``best`` is the first, and ``formula`` has
    its constants. ``next_setting`` would best tell them apart. ``rates`` says where the usual rates in ε stand.
    """

    trials: int
    notes: tuple[str, ...] = ()
    best: str | None = None
    candidates: list[str] = field(default_factory=list)
    formula: str | None = None
    next_setting: dict[str, float] = field(default_factory=dict)
    rates: tuple[UsualRate, ...] = ()


def finding_on(
    evidence: Evidence, weighed: Weighed | None, found: Discovery | None, name: str, count: str
) -> FindingWithRates:
    """Nothing was ``weighed`` if nothing was claimed."""
    finding = recorded.explained(weighed, evidence, name) if weighed else _unclaimed(evidence, found, name, count)
    finding = replace(finding, charts=(*recorded.charts(evidence), *(each for each in finding.charts if each.series)))
    usual = tuple(UsualRate(*each) for each in usual_rates(found).items()) if "eps" in evidence.table else ()
    fit = FindingWithRates(**vars(finding), trials=evidence.runs, notes=(*recorded.notes(evidence),), rates=usual)
    if found is None or found.best is None:
        return fit
    rates = [each.rate for each in found.kept]
    return replace(fit, best=rates[0], candidates=rates, formula=found.formula, next_setting=telling_setting(found))


def _unclaimed(evidence: Evidence, found: Discovery | None, name: str, count: str) -> Finding:
    reason, *remarks = [*([] if evidence.is_short else [discovery.reason(found)]), *recorded.cautions(evidence)]
    remarks += discovery.cautions(found, evidence.table)
    drawn = tuple(discovery.charts(found, count)) if found else ()
    return Finding(name=name, verdict=Verdict.NOT_APPLICABLE, reason=reason, remarks=tuple(remarks), charts=drawn)


def absent(variables: Sequence[str]) -> str:
    return f"The data has no {', '.join(variables)}, so the constant includes that factor of the rate."


def of_all(strategies: Mapping[str, FindingWithRates]) -> str:
    """The reason for several strategies."""
    if not any(each.rate for each in strategies.values()):
        rates = (f"{each.best or 'unknown'} for {listed([name])}" for name, each in strategies.items())
        return f"The rate is {'; '.join(rates)}."
    named = {kind: [name for name, each in strategies.items() if each.verdict == kind] for kind in Verdict}
    return " ".join(f"{kind.capitalize()} for {listed(names)}." for kind, names in named.items() if names)


def text(fit: FindingWithRates, strategies: Mapping[str, FindingWithRates]) -> str:
    if not strategies:
        return "\n".join(_lines(fit))
    blocks = ["\n".join([one_line(name), *_lines(each, "  ")]) for name, each in strategies.items()]
    return "\n\n".join([*blocks, *([one_line(str(fit))] if fit.rate else [])])


def report(fit: FindingWithRates, strategies: Mapping[str, FindingWithRates], source: str) -> Brief:
    title = f"Your results against {fit.rate}" if fit.rate else "The rate of your results"
    return Brief(title, [*_sections(fit, strategies)], {"Data": source})


def _sections(fit: FindingWithRates, strategies: Mapping[str, FindingWithRates]) -> Iterator[Exhibit]:
    if strategies:
        rows = tuple(
            (one_line(name), each.verdict, f"{each.trials:,}", for_print("; ".join(map(_exponent, each.axes.values()))))
            for name, each in strategies.items()
        )
        tones = tuple(("", each.verdict, "", "") for each in strategies.values())
        overview = Table("Verdicts", ("strategy", "verdict", "trials", "exponent"), rows, tones)
        if not fit.rate:
            rates = tuple((one_line(name), f"{each.trials:,}", each.best or "") for name, each in strategies.items())
            overview = Table("The simplest rates that fit", ("strategy", "trials", "rate"), rates)
        yield Exhibit(title="Summary", text=one_line(fit.reason), tables=(overview,))
    yield from (_section(one_line(name), each) for name, each in (strategies or {"Result": fit}).items())
    yield Exhibit(title="How the data was read", text=paragraphs(*fit.notes))


def _lines(fit: FindingWithRates, indent: str = "") -> Sequence[str]:
    rows = [("trials", f"{fit.trials:,}")]
    for variable, axis in fit.axes.items():
        rows.append(("range", f"{variable} from {axis.start:.3g} to {axis.stop:.3g}"))
        rows.append(
            ("exponent", ", ".join(filter(None, [_exponent(axis), f"claimed {axis.claimed:g}", axis.tightness])))
        )
    if fit.untested:
        rows.append(("untested", ", ".join(fit.untested)))
    if fit.constant:
        rows.append(("constant", f"{fit.constant} per unit of {fit.rate}"))
    rows += _suggestions(fit) + [("note", each) for each in fit.remarks]
    lines = [str(fit) if fit.rate else fit.reason, *(f"  {label:<14}{value}" for label, value in rows)]
    lines += [f"  {line}" for table in fit.tables for line in aligned(table)]
    return [indent + one_line(line) for line in lines]


def _suggestions(fit: FindingWithRates) -> list[tuple[str, str]]:
    """A claim that is decided needs no more than the best formula."""
    rows = [("best fit", fit.formula or "")]
    if fit.verdict not in (Verdict.SUPPORTED, Verdict.REFUTED):
        rows += [
            ("also fit", discovery.some(fit.candidates[1:])),
            ("excluded", ", ".join(each.rate for each in fit.rates if each.status == "excluded")),
            ("try next", f"{spelled_setting(fit.next_setting)}, to tell the rates apart" if fit.next_setting else ""),
        ]
    return [each for each in rows if each[1]]


def _exponent(axis: Axis) -> str:
    if axis.estimate is None:
        return f"no estimate on {axis.scale}"
    interval = "" if axis.low is None else f" ({axis.low:z.2f} to {axis.high:z.2f})"
    return f"{axis.estimate:z.2f}{interval} on {axis.scale}"


def _section(title: str, fit: FindingWithRates) -> Exhibit:
    tables = (Table("What the data suggests", ("", "rate"), rows),) if (rows := tuple(_suggestions(fit))) else ()
    if not fit.rate:
        return Exhibit(title=title, text=for_print(paragraphs(*fit.sentences)), charts=fit.charts, tables=tables)
    finding = Finding(**{each.name: getattr(fit, each.name) for each in fields(Finding)})
    return Exhibit(title=title, text=f"Trials read: {fit.trials:,}.", findings=(finding,), tables=tables)
