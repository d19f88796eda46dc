"""From the numbers of a test to its ``Finding``: a reason, remarks and charts. No verdict is decided here."""

from dataclasses import replace

from altheory.core.findings import Finding, Verdict
from altheory.report.verdicts import checks, formula, growth, tails
from altheory.stats.rates.exact import FormulaTest
from altheory.stats.rates.scaling import Assessment
from altheory.stats.rates.statistic import Doubt
from altheory.stats.rates.tails import Share

_UNMIXED = "The sampler fails its mixing test, so no verdict is given; let it take more steps."


def worded(found: Assessment, name: str = "") -> Finding:
    grid, name = found.grid, name or found.count
    statistic = grid.surface.statistic.name
    if isinstance(found.test, FormulaTest):
        finding = formula.worded(found.test, grid, name)
    else:
        finding = growth.worded(found.test, grid, name, found.count)
    if found.doubt:
        finding = finding.withheld(_doubt(found.doubt, statistic))
    finding = _with_tails(finding, found, statistic)
    if found.of_the_mean not in (None, found.of_the_trials):
        clause = f"for the mean, which lies apart from it, the verdict would be {found.of_the_mean}"
        finding = growth.with_clause(finding, clause)
    if found.mixing:
        finding = replace(finding, measures=(*finding.measures, found.mixing.measure))
        if found.mixing.verdict == Verdict.REFUTED:
            finding = finding.withheld(_UNMIXED).adding(checks.worded(found.mixing).reason)
    finding = replace(finding, rate=grid.rate.text, count=found.count, engine=found.table.attrs.get("engine"))
    return replace(finding, verdict=found.verdict, statistic=statistic)


def _with_tails(finding: Finding, found: Assessment, statistic: str) -> Finding:
    """The first part that has the verdict gives the reason, and the others' reasons become remarks."""
    parts = [(finding.verdict, finding.reason)]
    parts += [(each.verdict, tails.reason(each, statistic, found.table)) for each in found.tails]
    reason, *others = (words for _, words in sorted(parts, key=lambda part: part[0] != found.of_the_trials))
    measures = (*finding.measures, *(each.measure for each in found.tails if isinstance(each, Share)))
    return replace(finding, reason=reason, remarks=(*filter(None, others), *finding.remarks), measures=measures)


def _doubt(doubt: Doubt, statistic: str) -> str:
    where, trials = doubt.cell.where, len(doubt.cell)
    if doubt.needed:
        return f"The {statistic} needs {doubt.needed:,} trials at each setting, and {where} has {trials:,}."
    return (
        f"At {where} the mean rests on about {doubt.carriers:.0f} of {trials:,} trials, so it cannot "
        "be trusted; test the typical count or a quantile."
    )
