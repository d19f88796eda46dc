"""The search along a parameter: one kind of problem at each of its values, with ε held."""

import math
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from altheory.bounds.rate import Rate
from altheory.core.errors import InputError
from altheory.core.findings import Verdict
from altheory.problems.cases import Case
from altheory.report.pages.falsification import Breach
from altheory.running.axes import Axes
from altheory.running.sweeps import Sweep
from altheory.running.tasks import Simulation
from altheory.stats.rates.intervals import Risk
from altheory.stats.rates.scaling import limit_scales, moving_variables
from altheory.studies.assertions.parameters import are_sizes, easiest_first
from altheory.studies.falsify.families import Dial, Draw, ProblemFamily
from altheory.studies.falsify.probing import LITERAL, Bench
from altheory.studies.falsify.search import Search, Tally
from altheory.studies.falsify.symptoms import FRESH_SEEDS, TRIALS

# Each family has so many tries, of so many runs at each end of the range.
TRIES, RUNS = 3, 5
# A try is a suspect if its labels rise this many times as much as the rate.
SUSPICIOUS = 1.3
# Multiples of the trials of a verdict. A parameter's range is short, so 48 trials often leave it open.
LOOKS = (1, 4)
# A run gets this many times the usual limits, since a run that is cut off shows no growth.
MORE_ROOM = 5

# The problem at each value, and the bench that runs it.
Series = list[tuple[Bench, Case]]


def checked_axes(vary: object, rate: Rate) -> dict[str, list[Any]]:
    """Each variable's values, from the easiest."""
    axes = Axes.of_function(vary, ["labels", "trial", "reached"])
    for name, values in axes.values.items():
        if name == "eps":
            raise InputError("the search chooses its own levels of eps; leave it out of vary")
        if name not in moving_variables(rate):
            raise InputError(f"the rate {rate.text!r} does not grow with {name}; write {name} in it, or set {name}")
        if len(values) < 4 or not are_sizes(values):
            raise InputError(f"a verdict along {name} needs four numbers of at least 0, such as 4,8,16,32; add some")
    scales = limit_scales(rate, pd.DataFrame(axes.settings()), None)
    return {name: easiest_first(name, values, scales[name]) for name, values in axes.values.items()}


@dataclass
class Along:
    """``benches`` has one for each value of the ``variable``, the easiest first."""

    search: Search
    variable: str
    benches: Sequence[Bench]
    starts: Sequence[Any]
    families: Sequence[Mapping[str, ProblemFamily]]

    def run(self) -> Breach | None:
        search, home = self.search, self.search.bench
        self.benches = [replace(each, constant=home.constant, points=home.points) for each in self.benches]
        tally = Tally(ProblemFamily("parameters", f"along {self.variable}", lambda draw: draw.home, 0), 0)
        search.tallies.insert(0, tally)
        # The learner's own problem is the plainest counter-example, and often the cheapest to run.
        return self._round(tally, [[(bench, bench.home) for bench in self.benches]]) or self._round(
            tally, self._tries()
        )

    def _round(self, tally: Tally, tries: Iterable[Series]) -> Breach | None:
        """The worst of the tries gets a verdict, if it is a suspect."""
        search, scored = self.search, []
        for series in tries:
            try:
                scored.append((self._rise(series), series))
            except InputError as refusal:
                tally.refusals[str(refusal)] += 1
        score, worst = max(scored, key=lambda each: each[0], default=(0.0, []))
        tally.tried, tally.worst = tally.tried + len(scored), max(tally.worst, score)
        if score <= SUSPICIOUS or search.is_spent:
            return None
        tally.examined, search.verdicts = tally.examined + 1, search.verdicts + 1
        found = self._confirm(worst, search.verdicts)
        search.unconfirmed += not found
        return found

    def _tries(self) -> Iterator[Series]:
        for name, family in self.families[0].items():
            # Random atoms in another dimension are another problem, whose constant could pass for growth.
            is_unlike = self.variable == "d" and family.kind == "distributions" and not isinstance(family.draw, Dial)
            if is_unlike or not all(name in each for each in self.families):
                continue
            for number in range(min(TRIES, family.tries)):
                seed = [self.benches[0].seed, zlib.crc32(name.encode()), number]
                series = [
                    (bench, families[name].draw(Draw(bench.home, start, number, np.random.default_rng(seed))))
                    for bench, start, families in zip(self.benches, self.starts, self.families, strict=True)
                ]
                if all(self._keeps_the_value(*each) for each in series):
                    yield series

    def _keeps_the_value(self, bench: Bench, case: Case) -> bool:
        """A family may leave the problem whose parameter is varied."""
        if self.variable == "d":
            return case.d == bench.home.d
        return self.variable not in bench.home.params or case.params.get(self.variable) == bench.setting[self.variable]

    def _tasks(self, series: Series, seed: int) -> tuple[Simulation, ...]:
        level = 2.0 ** -min(LITERAL, *(bench.engine(case)[1] for bench, case in series))
        return tuple(
            Simulation(replace(bench.job(case, (level,), MORE_ROOM), seed=seed), bench.engine(case)[0])
            for bench, case in series
        )

    def _rise(self, series: Series) -> float:
        """From the easiest value to the hardest, over the rate's. It is 0 where even the easiest is out of reach."""
        home, tasks, ends = self.search.bench, self._tasks(series, self.search.bench.seed), []
        for place in (0, -1):
            table, (bench, case) = Sweep((tasks[place],), RUNS).run(home.runner), series[place]
            labels = float(np.median(np.where(table["reached"], table["labels"], np.inf)))
            if place == 0 and math.isinf(labels):
                return 0.0
            ends.append(max(labels, 1) / bench.at_rate(case.d, -math.log2(tasks[place].job.levels[0])))
        return ends[1] / ends[0]

    def _confirm(self, series: Series, attempt: int) -> Breach | None:
        home = self.search.bench
        tasks = self._tasks(series, home.seed + FRESH_SEEDS * attempt)
        for multiple in LOOKS:
            parts = [
                Sweep((task,), multiple * TRIALS).run(home.runner).assign(**bench.setting)
                for task, (bench, _) in zip(tasks, series, strict=True)
            ]
            table = pd.concat(parts, ignore_index=True)
            finding = home.judged(table, self.variable, Risk(1 / len(LOOKS)))
            if finding.verdict != Verdict.INCONCLUSIVE:
                break
        if finding.axes[self.variable].verdict != Verdict.REFUTED:
            return None
        return Breach(case=series[-1][1], finding=finding, trials=table, job=tasks[-1].job, along=self.variable)
