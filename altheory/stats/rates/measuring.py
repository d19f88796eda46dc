"""Measuring one curve against one claimed growth."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from altheory.core.arrays import Floats
from altheory.stats.rates.hypothesis import Growth
from altheory.stats.rates.intervals import Resampled, spread, stretch
from altheory.stats.rates.steps import EXACT, Exponent, Law, Steps, log_steps, plain_slope, power_law, smooth_laws
from altheory.stats.rates.surfaces import Centres

# A slower term may change a step by this factor. With no limit, any rate would explain any counts.
SLOWER_STEP = 4 / 3
# No rate is expected to fit a count more closely than this share of it.
MODEL_ERROR = 0.01
# A count moves if its whole rise is this many standard errors.
MOVES = 4.0

Measured = Exponent | Resampled


@dataclass(frozen=True)
class Reading:
    """The exponent on the claim's scale: from the steps of a count that moves the claim's way, or else its slope."""

    curve: Centres
    growth: Growth
    log_hardness: Floats
    _measured: dict[tuple[bytes, int], Measured] = field(default_factory=dict, init=False, repr=False, compare=False)

    @cached_property
    def direction(self) -> float:
        return -1.0 if self.growth.claimed < 0 else 1.0

    @cached_property
    def moves(self) -> bool:
        ends = self.curve.centres[:, [0, -1]]
        # A count that grows manyfold moves, however roughly its last value is known.
        scaled = [ends / (np.abs(ends[0]).max() or 1), *([np.log(ends)] if ends.min() > 0 else [])]
        rises = (self.direction * (each[:, 1] - each[:, 0]) for each in scaled)
        return any(rise[0] > MOVES * spread(rise[1:]) + 1e-9 for rise in rises) and not self.stops

    @cached_property
    def stops(self) -> bool:
        """No resample's count moves at all in the deeper half of the range."""
        deep = self.curve.centres[:, self._middle :]
        return bool((np.ptp(deep, axis=1) <= 1e-9 * np.abs(deep[:, -1])).all())

    @cached_property
    def overall(self) -> Measured:
        return self.against(self.growth.log_shape)

    @cached_property
    def undivided(self) -> Measured:
        return self.overall if np.ptp(self._pure - self.growth.log_shape) < 1e-9 else self.against(self._pure)

    @cached_property
    def plain(self) -> Resampled:
        """The slope from end to end, with nothing divided out or left free."""
        return self.plainly(self._pure)

    @property
    def settles_on_the_claim(self) -> bool:
        """No one exponent fits the whole range, and the deeper half allows the claimed one: a slow start."""
        first, deep = self.ends(self.growth.log_shape)[0]
        if not (first and self.has_steps(self.growth.log_shape)):
            return False
        seen = deep.interval()
        is_bent = self._steps.roughness > EXACT or not seen.low <= self.overall.estimate <= seen.high
        nearer = abs(seen.estimate - self.growth.claimed) < abs(self.overall.estimate - self.growth.claimed)
        return is_bent and nearer and seen.low <= self.growth.claimed <= seen.high

    def ends(self, log_shape: Floats) -> list[tuple[int, Measured]]:
        """The exponent in the deeper half and in the last three levels, each with the level at which it starts."""
        levels = len(self.curve.levels)
        return [(first, self.against(log_shape, first)) for first in sorted({(levels - 2) // 2, levels - 3})]

    def against(self, log_shape: Floats, first: int = 0) -> Measured:
        """The claimed exponent, plus what the count gains on this shape from the ``first`` level on."""
        if (key := (log_shape.tobytes(), first)) not in self._measured:
            self._measured[key] = self._against(log_shape, first)
        return self._measured[key]

    def _against(self, log_shape: Floats, first: int) -> Measured:
        if not self.has_steps(log_shape):
            return self.plainly(log_shape, max(first, self._middle * self.stops))
        law, steps = self._tilted(log_shape), self._early_steps if first else self._steps
        return steps.part(slice(first, None)).exponent(lambda powers: law(powers)[:, first:], self.growth.claimed)

    def plainly(self, log_shape: Floats, start: int = 0) -> Resampled:
        log_scale = self.growth.log_scale[start:]
        shape = (log_shape[-1] - log_shape[start]) / (log_scale[-1] - log_scale[0])
        slopes = plain_slope(log_scale, self.curve.centres[:, start:])
        return Resampled.of(slopes - shape + self.growth.claimed, self.curve.trials)

    def has_steps(self, log_shape: Floats) -> bool:
        return bool(self.growth.claimed) and self.moves and self._follows(log_shape)

    def gap(self, log_shape: Floats, other: Floats) -> float:
        """By how much the exponent against one shape would be off, if the count had the other exactly."""
        if not (self._follows(log_shape) and self._follows(other)):
            return np.inf
        middles = (self.growth.log_scale[1:] + self.growth.log_scale[:-1]) / 2
        middles -= middles.mean()
        return abs(float(middles @ (log_steps(other) - log_steps(log_shape)) / (middles @ middles)))

    def is_explained_with_a_slower_term(self, level: float) -> bool:
        """Does the claim itself, with a slower term of limited weight, fit about as well as any exponent?"""
        shape = self.growth.log_shape
        if not self.has_steps(shape):
            return False
        steps = replace(self._steps, roughness=max(self._steps.roughness, MODEL_ERROR))
        least = steps.exponent(self._tilted(shape), self.overall.estimate).least
        return bool(steps.misfit(self._with_slower_terms()).min() <= least + stretch(steps.trials, level) ** 2)

    def _with_slower_terms(self) -> Floats:
        """ln of the steps of the claim, alone and with each of many slower terms added or taken away."""
        shape, log_scale = self.growth.log_shape, self.growth.log_scale
        own = log_steps(shape)
        if self.direction < 0:
            return own[None]
        slower = [*power_law(log_scale)(self.growth.claimed * np.array([0, 1 / 3, 2 / 3]))]
        if log_scale.min() > 0 and self._follows(less := shape - np.log(log_scale)):
            slower.append(log_steps(less))
        # Each is weighed by its ratio to the claim at the step where that is largest.
        ratios = np.array(slower) - own
        weights = (SLOWER_STEP ** np.linspace(-1, 1, 41) - 1)[:, None, None]
        factors = 1 + weights * np.exp(ratios - ratios.max(axis=1, keepdims=True))
        return np.asarray(own + np.log(factors.reshape(-1, len(own))))

    def _follows(self, log_shape: Floats) -> bool:
        return bool((self.direction * np.diff(log_shape) > 1e-12).all())

    def _tilted(self, log_shape: Floats) -> Law:
        """Powers of the scale, with what the shape's slower factors do to each step divided out."""
        powers = power_law(self.growth.log_scale)
        slower = log_steps(log_shape) - powers(np.array([self.growth.claimed]))
        return lambda exponents: powers(exponents) + slower

    @property
    def _pure(self) -> Floats:
        return self.growth.claimed * self.growth.log_scale

    @property
    def _middle(self) -> int:
        return (len(self.curve.levels) - 1) // 2

    @cached_property
    def _steps(self) -> Steps:
        own = [self._tilted(self.growth.log_shape)] if self._follows(self.growth.log_shape) else []
        return Steps.of(self.curve, self.direction).allowing_for_roughness([*own, *smooth_laws(self.log_hardness)])

    @cached_property
    def _early_steps(self) -> Steps:
        """A late bend is no staircase, so the test of the deep end takes its roughness from the levels before."""
        smooth = Steps.of(self.curve, self.direction)
        if self._steps.roughness == smooth.roughness:
            return smooth
        early = smooth.part(slice(-2)).allowing_for_roughness(smooth_laws(self.log_hardness[:-2]))
        return replace(smooth, roughness=early.roughness)


def fall(curve: Centres) -> tuple[float, float] | None:
    """Two levels, the second harder, between which the typical count falls significantly."""
    centres, highest = curve.centres, 0
    for level in range(1, len(curve.levels)):
        drop = Resampled.of(centres[:, highest] - centres[:, level], curve.trials)
        clear = drop.estimate > max(spread(drop.replicates), 1e-9 * centres[0, highest])
        if clear and drop.interval(0.005 / len(curve.levels)).low > 0:
            return float(curve.levels[highest]), float(curve.levels[level])
        highest = level if centres[0, level] > centres[0, highest] else highest
    return None
