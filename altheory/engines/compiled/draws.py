"""Random draws for compiled engines: waiting times, and counts that may pass 2^63."""

import math

import numpy as np

from altheory.core.compiling import compiled
from altheory.engines.compiled.generator import Generator, uniform
from altheory.engines.compiled.ziggurat import exponential, normal
from altheory.engines.skipping.skipped import EXACT_UP_TO


@compiled
def failures(rng: Generator, log_miss: float) -> float:
    """The failures before a first success, where ``log_miss`` is ln P(failure)."""
    return float(np.floor(exponential(rng) / -log_miss))


@compiled
def gamma(rng: Generator, shape: float) -> float:
    """For a shape of at least 1, by Marsaglia and Tsang's method.

    It is the cube of a shifted normal, accepted by a quick test or else by the exact one.
    """
    mode = shape - 1 / 3
    while True:
        z = normal(rng)
        cube, chance = (1 + z / math.sqrt(9 * mode)) ** 3, 1 - uniform(rng)
        if cube > 0 and (
            chance < 1 - 0.0331 * z**4 or math.log(chance) < z * z / 2 + mode * (1 - cube + math.log(cube))
        ):
            return float(mode * cube)


@compiled
def waiting_time(rng: Generator, events: float) -> float:
    """The time of so many events at rate 1."""
    if events <= 4:
        time = 0.0
        for _ in range(int(events)):
            time += exponential(rng)
        return time
    return gamma(rng, events) if events <= 1e30 else events  # the spread is then below the spacing of floats


@compiled
def poisson(rng: Generator, mean: float) -> float:
    if mean < 10:
        count, left = 0.0, mean - exponential(rng)
        while left > 0:
            count, left = count + 1, left - exponential(rng)
        return count
    if mean <= EXACT_UP_TO:
        return _poisson_by_rejection(rng, mean)
    if mean > 1e36:  # the spread is below the spacing of floats
        return mean
    return float(np.rint(mean + math.sqrt(mean) * normal(rng)))


@compiled
def _poisson_by_rejection(rng: Generator, mean: float) -> float:
    """Hörmann's transformed rejection (1993), with his constants, for a mean of at least 10."""
    b = 0.931 + 2.53 * math.sqrt(mean)
    a = 0.02483 * b - 0.059
    while True:
        u, height = uniform(rng) - 0.5, 1 - uniform(rng)
        edge = 0.5 - abs(u)
        count = float(np.floor((2 * a / edge + b) * u + mean + 0.43))
        if edge >= 0.07 and height <= 0.9277 - 3.6224 / (b - 2):
            return count
        hat = (1.1239 + 1.1328 / (b - 3.4)) / (a / edge**2 + b)
        if count >= 0 and math.log(height * hat) <= count * math.log(mean) - mean - math.lgamma(count + 1):
            return count
