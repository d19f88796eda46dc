"""What recorded curves show beside their trial table, in words and in a chart."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from altheory.core.charts import Chart, series
from altheory.core.findings import Axis, Finding, Verdict
from altheory.report.verdicts import worded
from altheory.stats.rates.axis import MIN_SPAN
from altheory.stats.recorded.evidence import Evidence
from altheory.stats.recorded.levels import HIGHEST
from altheory.stats.recorded.weighing import Weighed

_RANK = "`altheory rank` compares strategies on curves this short"
_MEANS = (
    "Means cannot support or refute a rate, as they hide how many runs arrive and slow runs dominate them; "
    "the curves of the single runs would settle it."
)


def explained(weighed: Weighed, evidence: Evidence, name: str) -> Finding:
    """The finding, with a reason that also says what withheld its verdict."""
    finding = _with_telling_numbers(worded(weighed.found, name), weighed, evidence)
    finding = finding.withheld(finding.reason) if weighed.is_withheld else finding
    axis = finding.axes.get("eps")
    if axis and (evidence.is_short or (evidence.means and axis.estimate is not None)):
        reason = _too_short(evidence) if evidence.is_short else _of_means(axis)
        finding = replace(finding, axes=finding.axes | {"eps": replace(axis, reason=reason)}, reason=reason)
    doubts = list(_doubts(weighed, evidence))
    if doubts and weighed.is_withheld and not evidence.is_short:
        return replace(finding, reason=doubts[0], remarks=(*doubts[1:], finding.reason, *finding.remarks))
    return replace(finding, remarks=(*doubts, *finding.remarks))


def cautions(evidence: Evidence) -> list[str]:
    """For a question with no rate."""
    return [*([_too_short(evidence)] if evidence.is_short else []), *_flattens(evidence), *_stalls(evidence)]


def notes(evidence: Evidence) -> Iterator[str]:
    if not (levels := evidence.levels):
        return
    points, unreached = sum(len(each.errors) for _, each in evidence.descents), ~evidence.table["reached"]
    note = f"{points:,} points of {evidence.runs:,} {'curve' if evidence.runs == 1 else 'runs'} give "
    note += f"{len(levels)} levels from {levels[0]:.3g} to {levels[-1]:.3g}" if len(levels) > 1 else "no levels"
    note += f", after a floor of {evidence.floor:g} was taken off" if evidence.floor else ""
    note += f", by the rule {'held' if evidence.counting.held else 'first'}"
    note += f"; {unreached.sum():,} of {len(unreached):,} counts are censored." if len(levels) > 1 else "."
    if evidence.test_size and not evidence.counting.test_size:
        note += f" Scores come in steps of 1/{evidence.test_size}, so the runs may share a test set;"
        note += " --test-size sets its size."
    yield note


def charts(evidence: Evidence) -> Iterator[Chart]:
    drawn = []
    for at, runs in evidence.descents:
        grid, (low, median, high) = runs.quantiles(0.1, 0.5, 0.9)
        drawn.append(replace(series("median", grid, median, low, high, style="line"), at=tuple(at.items())))
    if drawn:
        up = "error above the floor" if evidence.floor else "error"
        yield Chart("The curves as read", "labels", up, tuple(drawn), y_scale="log", band="the middle 80% of runs")


def _with_telling_numbers(finding: Finding, weighed: Weighed, evidence: Evidence) -> Finding:
    """Less those that are only noise, as over too short a range."""
    axis = finding.axes.get("eps")
    if (finding.constant and finding.constant.estimate < 0) or (axis and evidence.is_short):
        finding = replace(finding, constant=None)
    if axis is None or axis.estimate is None:
        return finding
    if weighed.of_means:
        axis = replace(axis, low=weighed.of_means.low, high=weighed.of_means.high)
    if evidence.is_short and axis.low is None:
        axis = replace(axis, estimate=None, undivided=None, deep=None)
    return replace(finding, axes=finding.axes | {"eps": axis}, measures=() if evidence.means else finding.measures)


def _doubts(weighed: Weighed, evidence: Evidence) -> Iterator[str]:
    yield from _flattens(evidence)
    if evidence.means:
        yield _MEANS
    if weighed.stalls:
        yield from _stalls(evidence)
    if weighed.at_the_end:
        yield "The claim fits the levels that all runs reach, but read to their very end the curves do not bear it out."
        yield worded(weighed.at_the_end).axes["eps"].reason
    if weighed.another_floor:
        floor, verdict = weighed.another_floor
        remedy = "a larger test set" if evidence.floor else "giving the floor with --floor, or --floor 0,"
        yield (
            f"A floor of {floor:.3g} under the error fits the curves too, and with it the claim is {verdict}; "
            f"{remedy} would settle it."
        )
    is_open = not weighed.is_withheld and weighed.found.verdict == Verdict.INCONCLUSIVE
    if evidence.test_size and is_open and not evidence.is_short:
        yield f"The interval includes the error of a test set of {evidence.test_size:,}, which no more runs shrink."


def _of_means(axis: Axis) -> str:
    reading = (
        f"From eps={axis.start:.3g} to {axis.stop:.3g} the mean curve's exponent on {axis.scale} is {axis.estimate:.2f}"
    )
    if axis.low is None:
        return f"{reading}; an interval needs a standard deviation and a count, at one d."
    return f"{reading} ({axis.low:.2f} to {axis.high:.2f}, at the worst correlation)."


def _too_short(evidence: Evidence) -> str:
    levels = evidence.levels
    if (span := levels[0] / levels[-1]) >= MIN_SPAN:
        return "The error is recorded at too few label counts for a rate; record it more often."
    ends = [runs.errors[np.array([runs.curves.first, runs.curves.last])] for _, runs in evidence.descents]
    start, stop = np.median(np.hstack(ends), axis=1)
    counted = f"only errors below {HIGHEST:g} count, and the last fifth of a run only confirms a level"
    falls_far = start > HIGHEST and start >= MIN_SPAN * stop
    if span <= 1 and (falls_far or start > 1):
        remedy = "divide a loss by its value with no labels" if start > 1 else "longer runs would settle it"
        return (
            f"The error typically goes from {start:.3g} to {stop:.3g}, but {counted}, which leaves no range for a "
            f"rate; {remedy}, --levels chooses another range, and {_RANK}."
        )
    why = f" ({counted})" if falls_far else ""
    common = f"a factor of {span:.2g}, from {levels[0]:.3g} to {levels[-1]:.3g}" if span > 1 else "no range"
    return (
        f"The error spans too little for a rate: it typically goes from {start:.3g} to {stop:.3g}, and the runs "
        f"cover {common} in common, where a factor of {MIN_SPAN:g} is the least{why}; "
        f"runs that go on to an error well below {levels[0] / MIN_SPAN:.2g} would settle it, and {_RANK}."
    )


def _flattens(evidence: Evidence) -> Iterator[str]:
    if evidence.plateau is not None:
        yield (
            f"The error flattens near {evidence.plateau:.3g}{', above the floor given' if evidence.floor else ''}; if "
            "the best possible error is known, take it off with --floor, or else choose --levels well above it."
        )


def _stalls(evidence: Evidence) -> Iterator[str]:
    if evidence.stalled:
        yield "{:,} of {:,} runs stop improving while the rest go on; find out why.".format(*evidence.stalled)
