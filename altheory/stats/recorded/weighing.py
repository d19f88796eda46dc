"""The common rule, applied to evidence that is not ours."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy import special

from altheory.core.findings import Interval, Verdict
from altheory.stats.rates.intervals import ERROR_RATE, ONE_TEST, Risk
from altheory.stats.rates.question import RateQuestion
from altheory.stats.rates.scaling import Assessment, assess
from altheory.stats.recorded.evidence import Evidence
from altheory.stats.recorded.floors import plausible_shifts


@dataclass(frozen=True)
class Weighed:
    """What the common rule ``found``, and what the curves show that withholds its verdict.

    Beside a plateau or their being means: some runs ``stall``; or the curves read otherwise ``at_the_end``; or
    ``another_floor`` gives another verdict. ``of_means`` is the exponent of a mean curve that has standard errors.
    """

    found: Assessment
    is_withheld: bool = False
    stalls: bool = False
    at_the_end: Assessment | None = None
    another_floor: tuple[float, Verdict] | None = None
    of_means: Interval | None = None


def weigh(evidence: Evidence, question: RateQuestion, risk: Risk = ONE_TEST) -> Weighed:
    """The verdict of the common rule, withheld where the curves show what their trial table does not."""

    def common_rule(table: pd.DataFrame) -> Assessment:
        asked = replace(question, count="labels") if question.count in table else question
        table = table.rename(columns={"labels": asked.count})
        return asked.assess(table, settings=evidence.settings, risk=risk, test_size=evidence.test_size)

    found = common_rule(evidence.table.assign(run=evidence.names) if evidence.names else evidence.table)
    withheld = Weighed(found, is_withheld=True)
    stalls = bool(evidence.stalled) and question.bound != "lower" and found.verdict != Verdict.REFUTED
    if stalls or evidence.means or evidence.plateau is not None:
        return replace(withheld, stalls=stalls, of_means=_worst_case_exponent(found, evidence, question))
    if found.verdict == Verdict.INCONCLUSIVE or found.axis("eps") is None:
        return Weighed(found)
    # The levels stop short of the curves' end, and support must not ignore what is recorded there.
    if found.verdict == Verdict.SUPPORTED and evidence.furthest is not None:
        further = common_rule(evidence.furthest)
        if (axis := further.axis("eps")) and axis.verdict != Verdict.SUPPORTED:
            return replace(withheld, at_the_end=further)
    for shift in plausible_shifts(evidence):
        shifted = evidence.table.assign(eps=evidence.table["eps"] - shift)
        if (other := common_rule(shifted).verdict) != found.verdict:
            return replace(withheld, another_floor=(evidence.floor + shift, other))
    return Weighed(found)


def _worst_case_exponent(found: Assessment, evidence: Evidence, question: RateQuestion) -> Interval | None:
    """An interval for the mean curve's exponent however its levels are correlated: their effects add up."""
    table, axis = evidence.table, found.axis("eps")
    has_errors = evidence.means and "se" in table and table["repeats"].min() >= 2 and len(evidence.descents) <= 1
    if not has_errors or axis is None or axis.estimate is None:
        return None
    step, error = 0.1, 0.0
    for level in np.eye(len(table)):
        nudged = table.assign(labels=table["labels"] + step * level * table["se"])
        moved = assess(nudged, question.rate, question.bound).axis("eps")
        error += abs(((moved and moved.estimate) or 0.0) - axis.estimate) / step
    half = float(special.stdtrit(table["repeats"].min() - 1, 1 - ERROR_RATE) * error)
    return Interval(axis.estimate, axis.estimate - half, axis.estimate + half)
