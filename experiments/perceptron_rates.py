"""The Perceptron's labels, mistakes and samples."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd

from altheory.bounds import Theorem, perceptron
from altheory.driver import Claim, Finding, Lab, claim, constant, in_stages, probability, scaling, staged_scaling

RULES = {"all": "Every point", "dkm": "DKM's filter", "shrinking": "A shrinking band"}
NEVER_REACHED = 1e-300


def run(lab: Lab, rule: str, d: int, reach: str, trials: int) -> pd.DataFrame:
    """Above ε = 2e-2, DKM's filter is still narrowing, and its falling cost per mistake flattens the curve."""
    levels = np.geomspace(2e-2, 2e-3, 5)
    if (rule, reach) == ("dkm", "held"):
        # At d=3 some of that bend is left, and on few levels it would count as an error that no more trials shrink.
        # At d=10 the count ripples, about once in a factor of 1.6, so the levels lie that far apart.
        levels = np.geomspace(2e-2, 1.25e-3, 13 if d == 3 else 7)
    return lab.simulate("perceptron", d, levels, trials, params={"query": rule, "R": 32}, reach=reach)


def held(lab: Lab, rule: str, d: int = 3) -> pd.DataFrame:
    # Under DKM's filter the exponent is close to 2, so it needs the most trials.
    return run(lab, rule, d, "held", lab.pick(24, 150) if rule == "dkm" else lab.pick(12, 60))


def filtered(lab: Lab) -> pd.DataFrame:
    return held(lab, "dkm")


def grid(lab: Lab) -> pd.DataFrame:
    """In low dimension the angle dips below ε early, so the counts meet their upper bounds only at large d."""
    trials = lab.pick({300: 400, 1000: 150, 3000: 60}, {1000: 400, 10_000: 100, 100_000: 60})
    levels = np.geomspace(0.12, 0.03, 5)
    return pd.concat(lab.simulate("perceptron", d, levels, trials[d], reach="first") for d in trials)


def dkm_held_to(lab: Lab, theorem: Theorem) -> Finding:
    table = lab.simulate("dkm", 10, np.geomspace(4e-2, 4e-4, 5), 100, reach=theorem.reach)
    return scaling("DKM", table, theorem, rate="1/eps^2", bound="lower")


@claim(perceptron.LABELS)
def labels(lab: Lab) -> Iterator[Finding]:
    for d in lab.pick([3], [3, 10]):
        for rule, name in RULES.items():
            yield staged_scaling(lab, f"{name}, d={d}", partial(held, rule=rule, d=d), perceptron.LABELS)


labels.control("DKM held to Ω(1/ε²)")(lambda lab: dkm_held_to(lab, perceptron.LABELS))
labels.false_rate("1/eps^2.45", filtered)


def first_dips(lab: Lab, rule: str = "all") -> pd.DataFrame:
    return run(lab, rule, 3, "first", lab.pick(4000, 10_000) if rule == "all" else lab.pick(400, 2000))


@claim(perceptron.FIRST_HIT)
def first_hit(lab: Lab) -> Iterator[Finding]:
    for rule in ("all", "dkm"):
        yield staged_scaling(lab, f"{RULES[rule]}, d=3", partial(first_dips, rule=rule), perceptron.FIRST_HIT)
    yield staged_scaling(lab, "To hold ε instead, with DKM's filter", filtered, perceptron.FIRST_HIT)


first_hit.control("DKM held to Ω(1/ε²)")(lambda lab: dkm_held_to(lab, perceptron.FIRST_HIT))
first_hit.false_rate("1/eps^1.9", first_dips)


def until_it_stops(lab: Lab, d: int, R: int, trials: int) -> pd.DataFrame:
    """Every label that the rule ever buys, in a run of its own for each ε.

    A run counts as arriving only if it stopped at an error of at most ε, which nothing can change afterwards.
    """

    def level(eps: float) -> pd.DataFrame:
        rule = {"query": "stopping", "R": R, "width": 2 * eps}
        table = lab.simulate("perceptron", d, NEVER_REACHED, trials, params=rule)
        return table.assign(eps=eps, reached=table["final_error"] <= eps)

    return pd.concat(map(level, (0.054, 0.024, 0.01, 0.0045, 0.002)), ignore_index=True)


def stopping(lab: Lab) -> pd.DataFrame:
    return until_it_stops(lab, 3, 20, lab.pick(2000, 6000))


@in_stages
def holds_for_ever(lab: Lab, name: str, table: Callable[[Lab], pd.DataFrame]) -> Finding:
    reached = table(lab).query("eps == 0.002")["reached"]
    return probability(f"It holds ε=0.002 for ever, {name}", reached, at_least=0.9)


@claim(perceptron.ANY_RULE)
def any_rule(lab: Lab) -> Iterator[Finding]:
    in_ten = partial(until_it_stops, d=10, R=60, trials=lab.pick(50, 400))
    tables: dict[str, Callable[[Lab], pd.DataFrame]] = {"d=3, R=20": stopping, "d=10, R=60": in_ten}
    for name, table in tables.items():
        yield staged_scaling(lab, f"A rule that stops, {name}", table, perceptron.ANY_RULE)
        yield holds_for_ever(lab, name, table)
    yield staged_scaling(lab, "A weaker bound on the same trials", stopping, perceptron.ANY_RULE, rate="1/eps^0.8")


any_rule.false_rate("1/eps^1.18", stopping)


@any_rule.control("R=20 at d=10, which stops too soon")
def _(lab: Lab) -> Finding:
    return holds_for_ever(lab, "d=10, R=20", partial(until_it_stops, d=10, R=20, trials=30))


def both_bounds(theorem: Theorem, power: int) -> Claim:
    """The upper bound is d/ε^power."""

    @claim(theorem)
    def rate(lab: Lab) -> Iterator[Finding]:
        first = partial(run, rule="all", d=10, reach="first", trials=lab.pick(60, 400))
        yield staged_scaling(lab, "To first reach ε, at d=10", first, theorem)
        yield staged_scaling(lab, "To first reach ε, at large d", grid, theorem)
        yield staged_scaling(lab, "To hold ε", partial(held, rule="all"), theorem, rate="1/eps^2", bound="lower")
        d, eps = 10_000, 0.03
        counts = lab.simulate("perceptron", d, eps, lab.pick(10, 60), reach="first")[theorem.quantity]
        yield constant(f"The count over its limit, at d={d:,}", counts / theorem.evaluate(d=d, eps=eps), 1, within=0.1)

    rate.control("DKM held to Ω(1/ε²)")(lambda lab: dkm_held_to(lab, theorem))

    @rate.control("The false rate with √d for d")
    def _(lab: Lab) -> Finding:
        return staged_scaling(lab, "Along d", grid, theorem, rate=f"sqrt(d)/eps^{power}", along="d")

    rate.false_rate(f"d^0.65/eps^{power}", grid, along="d")
    rate.false_rate(f"d/eps^{power - 0.5:g}", grid, along="eps")
    rate.false_rate(f"d+1/eps^{power}", grid)
    return rate


mistakes = both_bounds(perceptron.MISTAKES, 2)
mistakes.false_rate("1/eps^2.55", filtered, bound="lower")
samples = both_bounds(perceptron.SAMPLES, 3)
