"""An assertion's claim, and what its tests add to a finding, in words."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from altheory.core.arrays import Flags, Integers
from altheory.core.findings import Finding, Verdict, combine
from altheory.core.results import ClaimResult
from altheory.stats.rates.question import RateQuestion
from altheory.stats.rates.statistic import Statistic

WHOLE_GRID = "At every setting"
UNCOUNTED_COMPARISONS = 'Its comparisons are not counted; count="comparisons" tests them.'


def along(variables: Sequence[str]) -> str:
    """The name of a test."""
    return f"Along {' and '.join('ε' if name == 'eps' else name for name in variables)}"


def with_stalls(finding: Finding, table: pd.DataFrame, names: list[str]) -> Finding:
    """Say at which setting the trials fail to arrive."""
    if not names or finding.verdict == Verdict.SUPPORTED or table["reached"].all():
        return finding
    worst = table.groupby(names, as_index=False)[["reached"]].mean().nsmallest(1, "reached").iloc[0]
    where = ", ".join(f"{name}={worst[name]:g}" for name in names)
    return finding.adding(f"Fewest trials arrive at {where}.")


def with_more_trials(finding: Finding, trials: Integers, in_doubt: Flags) -> Finding:
    """Both arrays run over the settings."""
    where = f" at {in_doubt.sum()} of {len(in_doubt)} settings" if trials.min() < trials.max() else ""
    limit = ", which is the limit unless trials is given" if finding.verdict == Verdict.INCONCLUSIVE else ""
    return finding.adding(f"It went on to {trials.max():,} trials{where}{limit}.", most_trials=trials.max())


def crashed(error: Exception) -> Finding:
    return Finding(name="The trials", verdict=Verdict.INCONCLUSIVE, reason=str(error))


def as_one(name: str, findings: Sequence[Finding]) -> Finding:
    """The first gives the reason, and the others' reasons become remarks."""
    remarks = dict.fromkeys(remark for each in findings for remark in each.remarks)
    return replace(
        findings[0],
        name=name,
        remarks=(*(each.reason for each in findings[1:]), *remarks),
        axes={variable: axis for each in findings for variable, axis in each.axes.items()},
        products={pair: axis for each in findings for pair, axis in each.products.items()},
        charts=tuple(chart for each in findings for chart in each.charts),
    )


def claim(id: str, name: str, question: RateQuestion, findings: Sequence[Finding], replay: str) -> ClaimResult:
    subject = Statistic.of(question.statistic).name.removeprefix("typical ")
    side = {"upper": "at most ", "lower": "at least ", "tight": ""}[question.bound]
    verb = f"is {side}" if question.exact else f"grows {side}as fast as " if side else "grows as "
    return ClaimResult(
        id=id,
        verdict=combine(each.verdict for each in findings),
        expected=Verdict.SUPPORTED,
        findings=tuple(findings),
        title=f"{name}: {question.rate}",
        part="Your claims",
        family="Your tests",
        statement=f"For {name}, the {subject} of {question.count} {verb}{question.rate}.",
        quantity=question.count,
        direction=question.bound,
        rate=question.rate,
        untested=tuple(findings[0].untested),
        replay=replay,
    )


def failure(result: ClaimResult) -> str:
    lines = [f'The claim is {result.verdict}: "{result.statement}"']
    lines += [f"  {each.name}, {each.verdict}: {' '.join(each.sentences)}" for each in result.findings]
    return "\n".join([*lines, f"Replay: {result.replay}"])
