"""Short runs of the learner on cases, held against what it needs at home. A level is 2^-depth."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from altheory.bounds.rate import SCALES, Rate
from altheory.core.arrays import Columns, Floats, stack
from altheory.core.errors import InputError
from altheory.core.findings import Finding
from altheory.core.recipes import Recipe
from altheory.engines import ENGINES, choose
from altheory.engines.harness.job import Job
from altheory.engines.harness.ledger import OUTLAST
from altheory.problems.cases import Case
from altheory.report.verdicts import worded
from altheory.running.runner import Runner
from altheory.running.tasks import Key
from altheory.stats.rates.intervals import WIDE_MARGIN, Risk
from altheory.stats.rates.scaling import assess, checked_claim, moving_variables

FIRST, SHORT = 2, 6
# The last depth: if every point is drawn, if each level is a run of its own, and if points are skipped.
LITERAL, FOLLOWING, SKIPPING = 10, 12, 30
# A run may spend this many times the labels, and the points, that the rate and the home problem lead one to expect.
# The points must also last until its last level is seen to be held.
GENEROSITY, MORE_POINTS = 10, 4
LEAST_BUDGET, LEAST_POINTS, MOST_POINTS = 100, 2000, 300_000
PILOTS, PILOT_BUDGET = 5, 200_000
# No search asks for more verdicts.
MOST_VERDICTS = 6


@dataclass(frozen=True)
class Runs:
    """A task whose every trial is another job: the job, its engine, and the number of its trial."""

    title: str
    runs: tuple[tuple[Job, str, int], ...]
    batches = False

    def run(self, trials: range) -> Columns:
        return stack([self._one(*self.runs[index]) for index in trials])

    @staticmethod
    def _one(job: Job, engine: str, number: int) -> dict[str, Floats]:
        found, counts = ENGINES[engine].run(job, range(number, number + 1)), {}
        for name in ("labels", "samples"):
            counts[name] = np.full(SKIPPING + 1, np.inf)
            counts[name][:FIRST] = 0
            counts[name][FIRST : FIRST + len(job.levels)] = np.where(found["reached"][0], found[name][0], np.inf)
        return counts

    def identity(self) -> tuple[object, Key]:
        return (type(self), self.runs), Key("")

    def about(self) -> dict[str, str]:
        return {"function": self.title, "settings": f"seed={self.runs[0][0].seed}"}


@dataclass(frozen=True)
class Probe:
    """A trial to ``depth``, within ``stretch`` times the usual limits."""

    case: Case
    depth: int
    number: int
    stretch: float = 1


@dataclass
class Bench:
    """``constant`` is the labels per unit of the rate at home, and ``points`` the points per unit of 1/ε.

    ``setting`` has its value of each parameter that the search varies.
    """

    runner: Runner
    learner: Recipe
    rate: Rate
    home: Case
    seed: int
    setting: Mapping[str, float] = field(default_factory=dict)
    constant: float = 1.0
    points: float = 0.0
    _at_home: Floats = field(default_factory=lambda: np.zeros(SKIPPING + 1))
    _used: int = 0
    _engines: dict[object, tuple[str, int]] = field(default_factory=dict)

    def calibrate(self) -> None:
        depth = min(SHORT, self.engine(self.home)[1])
        job = replace(self.job(self.home, ladder(depth)), budget=PILOT_BUDGET, steps=None)
        engine = self.engine(self.home)[0]
        runs = Runs(f"{self.learner.name} at home", tuple((job, engine, each) for each in self.numbers(PILOTS)))
        [found] = self.runner.run([runs], PILOTS)
        labels, samples = np.median(found["labels"], axis=0), np.median(found["samples"], axis=0)
        if (last := depth_of(labels)) >= FIRST:
            self.constant = max(float(labels[last]), 1) / self.at_rate(self.home.d, last)
            self.points = float(samples[last]) * 2.0**-last
        typical = np.median(self.repeat(runs.title, self.home, self.engine(self.home)[1], PILOTS), axis=0)
        self._at_home = np.where(np.isfinite(typical), typical, 0)

    def numbers(self, count: int) -> range:
        """Trials that nothing has used yet."""
        self._used += count
        return range(self._used - count + 1, self._used + 1)

    def at_rate(self, d: int, depth: float) -> float:
        others = dict.fromkeys(self.rate.variables - {"d", "eps"}, 0.1)
        return max(float(self.rate(**{**others, **self.setting, "d": d, "eps": 2.0**-depth})), 1e-9)

    def expected(self, case: Case, depth: int) -> float:
        """A lower dimension gets no less, so that it never fails for want of labels."""
        gap = 1 - 2 * case.params.get("eta", 0) if self._tells_eta(case) else 1
        return float(self.constant * self.at_rate(max(case.d, self.home.d), depth) / gap**2)

    def usual(self, case: Case, depth: int) -> float:
        """What is no cause for suspicion. The first levels are cheap, so the rate alone expects too little."""
        return max(self.expected(case, depth), float(self._at_home[depth]))

    def job(self, case: Case, levels: tuple[float, ...], stretch: float = 1) -> Job:
        depth = round(-math.log2(levels[-1]))
        budget = min(max(GENEROSITY * self.expected(case, depth), LEAST_BUDGET), 1e15)
        steps = 2 * budget + min(max(MORE_POINTS * OUTLAST * self.points / levels[-1], LEAST_POINTS), MOST_POINTS)
        learner = self.learner
        if self._tells_eta(case):
            learner = replace(learner, params={**learner.params, "eta": case.params["eta"]})
        limits: dict[str, Any] = {"budget": math.ceil(stretch * budget), "steps": math.ceil(stretch * steps)}
        return Job(learner, case.recipe(), case.d, levels, seed=self.seed, **limits)

    def engine(self, case: Case) -> tuple[str, int]:
        """The case's engine and its last depth. A case that is invalid, or outside the learner's needs, is refused."""
        problem = case.checked()
        if unmet := [each for each in getattr(self.learner.factory, "needs", ()) if each not in problem.traits]:
            raise InputError(f"{self.learner.name} needs a problem with the trait {unmet[0]!r}")
        floor = getattr(problem, "floor", 0)
        kind = case.problem, case.d, problem.traits, floor, tuple(case.params), case.follows, case.instance is None
        if kind not in self._engines:
            job = self.job(case, ladder(FIRST))
            engine = ENGINES[name := choose(job)]
            protocol = job.abilities.protocols[0]
            skips = protocol == "membership" or (bool(engine.skips) and protocol != "pool")
            last = FOLLOWING if case.follows else SKIPPING if skips else LITERAL
            if (power := self.rate.order("eps").power) > 0:  # such labels are dear
                last = min(last, max(int(9 / power), SHORT))
            self._engines[kind] = name, min(last, int(-math.log2(2 * max(engine.floor(job), 1e-300))))
        return self._engines[kind]

    def accepts(self, case: Case) -> bool:
        try:
            return self.engine(case)[1] > FIRST
        except InputError:
            return False

    def run(self, title: str, probes: Sequence[Probe]) -> Floats:
        """For each probe, the labels at each depth: infinite where it did not arrive."""
        runs = tuple(
            (self.job(each.case, ladder(each.depth), each.stretch), self.engine(each.case)[0], each.number)
            for each in probes
        )
        return self.runner.run([Runs(title, runs)], len(runs))[0]["labels"]

    def repeat(self, title: str, case: Case, depth: int, count: int, stretch: float = 1) -> Floats:
        return self.run(title, [Probe(case, depth, number, stretch) for number in self.numbers(count)])

    def judged(self, table: pd.DataFrame, variable: str, risk: Risk, generous_budget: bool = False) -> Finding:
        """The usual verdict, corrected for all that a search may ask for."""
        design: dict[str, Any] = {"widest_margin": WIDE_MARGIN, "generous_budget": generous_budget}
        found = assess(table, self.rate.text, along=[variable], risk=risk.shared_by(MOST_VERDICTS), **design)
        return worded(found, "On fresh seeds")

    def _tells_eta(self, case: Case) -> bool:
        return "eta" in case.params and is_told_eta(self.learner)


def is_told_eta(learner: Recipe) -> bool:
    """One that takes the noise rate is told it, unless the user has set it."""
    return "eta" in learner.parameters and "eta" not in learner.params


def ladder(depth: int) -> tuple[float, ...]:
    return tuple(2.0**-each for each in range(FIRST, depth + 1))


def depth_of(labels: Floats) -> int:
    """The last depth that one run reached."""
    return int(np.isfinite(labels).sum()) - 1


def checked_rate(rate: str, margin: float | None, command: str, varied: Collection[str] = ()) -> Rate:
    """An upper bound along ε, or along something that is ``varied``."""
    claimed = checked_claim(rate, "upper", margin)
    if strange := sorted(claimed.variables - SCALES.keys() - set(varied)):
        remedy = (
            "was given no values of; vary it, or leave it out" if command == "falsify" else "cannot vary; leave it out"
        )
        raise InputError(f"the rate {rate!r} holds {strange[0]!r}, which {command} {remedy}")
    if "eps" not in moving_variables(claimed) and not varied:
        raise InputError(f'the rate {rate!r} does not grow as eps falls; write it like "log(1/eps)" or "1/eps"')
    return claimed
