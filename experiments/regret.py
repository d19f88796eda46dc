"""Prediction with expert advice, where only a few rounds show their losses."""

import math
from collections.abc import Callable, Iterator
from itertools import product

import numpy as np
import pandas as pd
from scipy import special

from altheory.bounds.open_problems import REGRET, regret_bound, regret_floor
from altheory.core.arrays import Floats
from altheory.driver import Finding, Lab, claim, in_stages, mean, staged_scaling, together

ROUNDS = 4096
LABELS = (16, 64, 256)
Losses = Callable[[np.random.Generator, int, int, int], Floats]


def one_perfect(rng: np.random.Generator, n: int, m: int, N: int) -> Floats:
    """One expert is always right, and the others never."""
    return np.tile(np.arange(N) != rng.integers(N), (n, 1)).astype(float)


def coins(rng: np.random.Generator, n: int, m: int, N: int) -> Floats:
    """One coin is better than the others, by about as much as m labels can show."""
    return np.asarray(rng.random((n, N)) < 0.5 - (np.arange(N) == rng.integers(N)) / (2 * math.sqrt(m)), float)


def overtaken(rng: np.random.Generator, n: int, m: int, N: int) -> Floats:
    """The expert that is best in the end loses all of the first third."""
    losses = one_perfect(rng, n, m, N)
    return np.vstack([1 - losses[: n // 3], losses[n // 3 :]])


def regret(
    rng: np.random.Generator, losses: Losses, n: int, m: int, N: int, weighted: bool = True, haste: float = 1
) -> dict[str, float]:
    """Exponential weights. With a great ``haste`` they follow the leader on the rounds seen."""
    loss, asked = losses(rng, n, m, N), rng.random(n) < m / n
    estimates = np.vstack([np.zeros(N), loss[asked].cumsum(axis=0)]) * (n / m if weighted else 1)
    weights = special.softmax(-haste * math.sqrt(2 * m * math.log(N)) / n * estimates, axis=1)
    seen_before = asked.cumsum() - asked
    return {"regret": float((weights[seen_before] * loss).sum() - loss.sum(axis=0).min())}


@in_stages
def bounded(lab: Lab, losses: Losses, m: int, N: int, share: float = 1, weighted: bool = True) -> Finding:
    found = lab.measure(regret, lab.pick(40, 400), losses=losses, n=ROUNDS, m=m, N=N, weighted=weighted)["regret"]
    return mean(f"{losses.__name__.replace('_', ' ')}, m={m}, N={N}", found / regret_bound(ROUNDS, m, N), at_most=share)


@in_stages
def no_better(lab: Lab, m: int, haste: float, floors: float = 1) -> Finding:
    found = lab.measure(regret, lab.pick(200, 800), losses=coins, n=ROUNDS, m=m, N=2, haste=haste)["regret"]
    name = f"{'The leader' if haste > 1 else 'Exponential weights'}, m={m}"
    return mean(name, found / regret_floor(ROUNDS, m), at_least=floors)


def along_m(lab: Lab) -> pd.DataFrame:
    vary = {"m": [32, 64, 128, 256, 512, 1024, 2048], "n": [ROUNDS], "N": [4]}
    return lab.simulate(regret, trials=lab.pick(240, 800), vary=vary, params={"losses": one_perfect})


@claim(REGRET)
def label_efficient(lab: Lab) -> Iterator[Finding]:
    cases = product((coins, overtaken, one_perfect), LABELS, (2, 16))
    yield together("Mean regret over the bound", (bounded(lab, *case) for case in cases))
    yield staged_scaling(lab, "With one perfect expert, along m", along_m, REGRET, bound="tight", along="m")
    yield together("On two coins, mean regret over the floor", (no_better(lab, *c) for c in product(LABELS, (1, 1e6))))


@label_efficient.control("No importance weights, with the step unchanged")
def unweighted(lab: Lab) -> Finding:
    return bounded(lab, one_perfect, 64, 2, weighted=False)


@label_efficient.control("0.45 times the bound")
def smaller(lab: Lab) -> Finding:
    return bounded(lab, one_perfect, 256, 16, share=0.45)


@label_efficient.control("A floor five times as high")
def higher_floor(lab: Lab) -> Finding:
    return no_better(lab, 16, 1e6, floors=5)


label_efficient.false_rate("n/m", along_m, along="m")
label_efficient.false_rate("n/m^0.75", along_m, along="m")
