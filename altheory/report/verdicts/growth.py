"""The test of a rate of growth, in words."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from altheory.core.findings import Axis, Finding, Verdict
from altheory.report.verdicts.curves import chart
from altheory.stats.rates.axis import Judged, Why
from altheory.stats.rates.candidates import HIGHEST
from altheory.stats.rates.discovery import Discovery
from altheory.stats.rates.grid import RateGrid
from altheory.stats.rates.growth import GrowthTest, moving_variables

# Advice is for this many times the trials at least. Fewer seldom change a verdict.
MORE_TRIALS = 4


def worded(test: GrowthTest, grid: RateGrid, name: str, count: str) -> Finding:
    statistic, verdict = grid.surface.statistic.name, test.of_the_curves

    def with_reasons(curves: Mapping[str, Judged]) -> dict[str, Axis]:
        return {key: replace(each.axis, reason=axis_reason(each, statistic)) for key, each in curves.items()}

    deciding = next((each for each in test.deciding if each.verdict == verdict), None)
    finding = Finding(
        name=name,
        verdict=verdict,
        reason=axis_reason(deciding, statistic) if deciding else _doubt(test),
        remarks=tuple(_left_out(test, grid)),
        axes=with_reasons(test.axes),
        products=with_reasons(test.products),
        untested=[each for each in moving_variables(grid.rate) if each not in test.varied],
        constant=test.constant,
        charts=tuple(chart(name, count, grid, [each[2] for each in grid.traces(along)]) for along in test.axes),
    )
    if (found := test.discovery) and found.best and test.is_contradicted:
        return finding.withheld(_disagreement(found.best.rate, verdict))
    return with_clause(finding, seems(found)) if found and verdict == Verdict.REFUTED else finding


def axis_reason(judged: Judged, statistic: str) -> str:
    axis, why = judged.axis, judged.why
    variable, across, where = judged.trace.variable, judged.trace.across, judged.trace.where
    subject = f"the cost of raising {across}" if across else f"the {statistic}"
    span = f"from {variable}={axis.start:.6g} to {axis.stop:.6g}{f' (at {where})' if where else ''}"
    settle = f"{MORE_TRIALS * axis.trials:,} trials {_wider(axis, variable)} should settle it"
    match why:
        case Why.FEW_LEVELS:
            return f"A rate needs three values of {variable} or more."
        case Why.FEW_ARRIVE:
            return f"Most trials arrive at fewer than three values of {variable}, so longer runs are needed."
        case Why.FEW_TRIALS:
            return f"An interval needs 5 trials, not {axis.trials}."
        case Why.SHORT_RANGE:
            return f"The range {span} is too little for a rate, which needs a factor of 4."
        case Why.FALLS:
            return f"The {statistic} falls as eps does, which no learner's can; check what each column was taken for."
        case Why.LOST_IN_NOISE:
            return f"Any growth of {subject} {span} is lost in the noise; {settle}."
        case Why.COVERED:
            return f"{_capital(span)} {subject} does not grow, and a term of the rate that stays level bounds it."
    side = {"upper": "at most ", "lower": "at least ", "tight": ""}[axis.bound]
    seen = f"{_capital(span)} {subject} has exponent {_exponent(axis)} on {axis.scale}"
    seen += f", where the claim is {side}{axis.claimed:.3g}"
    endings = {
        Why.UNSURE: f", which is too rough to tell; {settle}",
        Why.BEYOND: f", which may be chance; {settle}",
        Why.BENDS: f", but one exponent does not fit the deep end; {settle}",
        Why.EXPLAINED: f", but a slower term could explain that; {settle}",
    }
    return f"{seen}{endings.get(why, '')}."


def seems(found: Discovery) -> str:
    if found.best or found.is_level:
        return f"the rate seems to be {found.best.rate}" if found.best else "the count seems not to grow"
    if max(map(abs, found.exponents.values())) >= HIGHEST:
        return f"no simple rate fits, nor any power up to {HIGHEST}"
    powers = " and ".join(f"{power:g} on {found.counts.scales[name]}" for name, power in found.exponents.items())
    return f"no simple rate fits, and the nearest power is {powers}"


def _doubt(test: GrowthTest) -> str:
    if test.stray:
        variable, cell = test.stray
        return (
            f"The trials at {cell.where} lie beyond the range that was tested, as their setting has under three "
            f"values of {variable}; run it at more, or pool a column that is no setting with --ignore."
        )
    return (
        f"With {', '.join(test.varied)} rising at once the count gains {test.joint_gain:.2g} times on every term, "
        "so it may hold their product."
    )


def _left_out(test: GrowthTest, grid: RateGrid) -> Iterator[str]:
    for first, second in test.unpaired:
        yield f"{first} and {second} are not varied together, so their product is untested."
    for name in grid.variables:
        if name not in grid.rate.variables and len(grid.levels(name)) > 1:
            yield f"The rate holds no {name}, so its constant may depend on {name}."


def _disagreement(rate: str, verdict: Verdict) -> str:
    fits, bound = ("fits", "breaks") if verdict == Verdict.SUPPORTED else ("does not fit", "keeps")
    return (
        f"The claim {fits} this range, but the simplest rate that fits is {rate}, which {bound} the bound; "
        f"{MORE_TRIALS} times the trials, over twice as many decades, should settle it."
    )


def _wider(axis: Axis, variable: str) -> str:
    """Twice the range, on a logarithmic scale."""
    has_no_end = axis.start > axis.stop or axis.stop > 1
    if has_no_end and axis.start > 0 and 1e-300 < (further := axis.stop * (axis.stop / axis.start)) < 1e300:
        return f"out to {variable}={float(f'{further:.2g}'):g}"
    return "over a wider range"


def _exponent(axis: Axis) -> str:
    digits = axis.decimals
    return f"{axis.estimate:z.{digits}f} ({axis.low:z.{digits}f} to {axis.high:z.{digits}f})"


def with_clause(finding: Finding, clause: str) -> Finding:
    return replace(finding, reason=f"{finding.reason.removesuffix('.')}; {clause}.")


def _capital(words: str) -> str:
    return words[0].upper() + words[1:]
