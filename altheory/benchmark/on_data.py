"""A line-up on one data set: its tasks, and what they came to."""

import shlex
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from altheory.benchmark.entrants import Entrant, LeftOut, admit
from altheory.benchmark.line_up import BASELINE, REGRESSION_LEARNERS, LineUp, NamedLearner
from altheory.benchmark.metrics import METRICS, ceiling
from altheory.benchmark.protocol import Protocol, Schedule
from altheory.benchmark.run import OnSplits
from altheory.benchmark.sharing import Shared
from altheory.benchmark.watching import Rule
from altheory.core.arrays import Columns, Floats, Integers
from altheory.core.errors import InputError
from altheory.core.learning_tasks import REGRESSION
from altheory.engines.harness.replay import fits_command_line, set_flags
from altheory.engines.literal.stream import PASSES
from altheory.io.datasets import Data
from altheory.running.reuse import CLOCKED
from altheory.running.runner import Runner
from altheory.running.tasks import Task
from altheory.stats.paired.races import Race, budget_areas, labels_to_levels

STOP_COLUMNS = ["data", "learner", "rule", "trial", "labels", "error", "error_all"]
TIME_COLUMNS = ["data", "learner", "trial", "seconds"]
MAX_CURVE_ROWS = 20_000_000
MAX_WEIGHTS = 50_000_000
# Unless a rule needs it or the whole pool is bought, the score with all labels is taken from as many trials as have so
# many pool rows in all, and from none if a pool has so many numbers. Its fits must not outweigh the comparison.
REFERENCE_ROWS, REFERENCE_NUMBERS = 50_000, 10_000_000
# A user's model may be cubic in the rows, as a Gaussian process is.
REFERENCE_ROWS_OWN_MODEL = 10_000


@dataclass(frozen=True, kw_only=True)
class DataRace(Race):
    """With the facts of how it was run. ``bought``, ``unfitted`` and ``seconds`` run over learners and trials.

    In a typical split, ``repeats`` of the ``test_rows`` are also in the pool. ``error_all`` is the error with all
    labels, or NaN, in each trial. ``stops`` runs on over the ``rules``, and has the mark of each one's stop, or -1.
    """

    is_file: bool
    line_up: LineUp
    protocol: Protocol
    initial: int
    held: bool
    data_notes: tuple[str, ...]
    leaks: tuple[tuple[str, str], ...]
    class_sizes: dict[str, int]
    pool_rows: int
    test_rows: int
    repeats: int
    with_constant: tuple[str, ...]
    left_out: dict[str, str]
    bought: np.ndarray
    unfitted: np.ndarray
    seconds: Floats
    error_all: Floats
    rules: tuple[str, ...]
    stops: Integers
    passes: int = PASSES

    @property
    def stop_rows(self) -> Iterator[tuple[object, ...]]:
        """Of ``STOP_COLUMNS``. A rule that never stops counts as the end of the curve."""
        for (learner, rule, trial), mark in np.ndenumerate(self.stops.swapaxes(1, 2)):
            labels = min(int(self.marks[int(mark)]), int(self.bought[learner, trial]))
            errors = np.asarray(self.errors)[learner, trial, mark], self.error_all[trial]
            yield self.name, self.learners[learner], self.rules[rule], trial, labels, *errors

    @property
    def area_rows(self) -> list[tuple[object, ...]]:
        return budget_areas(self, self.initial, has_score=bool(METRICS[self.protocol.metric].score))

    @property
    def time_rows(self) -> Iterator[tuple[object, ...]]:
        for (learner, trial), seconds in np.ndenumerate(self.seconds):
            yield self.name, self.learners[learner], trial, seconds


# The tasks, and what makes a race of their columns.
DataPlan = tuple[list[Task], Callable[[Sequence[Columns]], DataRace]]


@dataclass(frozen=True)
class OnData:
    """``flags`` name the data on the command line, if it has a name there."""

    shared: Shared
    flags: Sequence[str] | None
    protocol: Protocol
    levels: Sequence[float]
    held: bool
    rules: tuple[Rule, ...] = ()

    def traits(self) -> frozenset[str]:
        return frozenset({"halfspace", "data"})

    def plan(self, runner: Runner, learners: LineUp, seed: int, trials: int) -> DataPlan:
        data = self.shared.opened()
        if data.width * len(data.classes) > MAX_WEIGHTS:
            raise InputError(f"{data.name} has over {MAX_WEIGHTS:,} features times classes; use fewer of either")
        pool, test = self.protocol.split(data, np.random.default_rng(0))
        schedule = self.protocol.schedule(data.name, len(pool))
        if len(schedule.marks) * len(learners.learners) * trials > MAX_CURVE_ROWS:
            raise InputError(f"the curves would pass the limit of {MAX_CURVE_ROWS:,} rows; lower --scores or --trials")
        entrants, tasks, left_out = dict[str, Entrant](), list[Task](), {}
        references = self._references(data, len(pool), schedule)
        for named in learners.learners:
            replay = self._replay(named, schedule, seed)
            try:
                entrants[named.name] = admit(runner, named, data, self.protocol, replay)
                run = self.shared, entrants[named.name], self.protocol, schedule, seed, replay, self.rules
                tasks.append(OnSplits(*run, references=0 if tasks else references))
            except LeftOut as reason:
                left_out[named.name] = str(reason)
        if BASELINE in left_out or len(entrants) < 2:
            name, why = next(iter(left_out.items()))
            raise InputError(f"{name} cannot run on {data.name}: {why}; {_remedy(data, why)}")
        race = partial(
            DataRace,
            name=data.name,
            learners=tuple(entrants),
            marks=schedule.marks,
            is_file=bool(self.flags and self.flags[0] == data.name),
            line_up=learners,
            protocol=self.protocol,
            initial=schedule.initial,
            held=self.held,
            data_notes=data.notes,
            leaks=data.left_out,
            class_sizes={name: int(np.count_nonzero(data.labels == at)) for at, name in enumerate(data.classes)},
            pool_rows=len(pool),
            test_rows=len(test),
            repeats=int(np.isin(data.ranks[test], data.ranks[pool]).sum()),
            with_constant=tuple(name for name, each in entrants.items() if each.needs_constant),
            left_out=left_out,
            rules=tuple(each.name for each in self.rules),
        )
        return tasks, partial(self._scored, race, schedule)

    def _scored(self, race: Callable[..., DataRace], schedule: Schedule, columns: Sequence[Columns]) -> DataRace:
        scores = {name: np.array([each[name] for each in columns]) for name in ("errors", "bought", "unfitted")}
        seconds, stops = (np.array([each[name] for each in columns]) for name in (CLOCKED, "stops"))
        top = ceiling(self.protocol.metric, len(self.shared.data.classes))
        levels = np.array(self.levels or self.protocol.task.levels(scores["errors"][0, :, -1].mean(), top))
        labels, reached = labels_to_levels(scores["errors"], schedule.marks, levels, self.held)
        scores["error_all"] = np.where(columns[0]["error_all"] < 0, np.nan, columns[0]["error_all"])
        stops = stops[..., :-1].astype(np.int64)
        return race(**scores, levels=levels, labels=labels, reached=reached, seconds=seconds, stops=stops)

    def _references(self, data: Data, pool: int, schedule: Schedule) -> int:
        """The trials in which the model is also fitted to all the labels."""
        if self.rules or schedule.budget == pool:
            return sys.maxsize
        if pool * (1 if data.is_sparse else data.width) > REFERENCE_NUMBERS:
            return 0
        return (REFERENCE_ROWS if isinstance(self.protocol.model, str) else REFERENCE_ROWS_OWN_MODEL) // pool

    def _replay(self, named: NamedLearner, schedule: Schedule, seed: int) -> str:
        """How to run this learner again, up to the number of trials."""
        recipe, protocol = named.recipe, self.protocol
        if self.flags is None or not fits_command_line(recipe) or not isinstance(protocol.model, str):
            return "the same call of altheory.compare, with jobs=1, trials="
        options = {"learners": recipe.name, "model": protocol.model, "initial": schedule.initial}
        options |= {"batch": protocol.batch}
        options |= {"test-share": protocol.test_share if self.shared.data.held_out is None else None}
        options |= {"metric": protocol.metric, "budget": schedule.budget, "seed": seed, "jobs": 1}
        words = ["altheory", "compare", *self.flags, *set_flags("--set", recipe)]
        words += [f"--{name}" for name in ("raw", "stratify") if getattr(protocol, name)]
        words += [word for name, value in options.items() if value is not None for word in (f"--{name}", str(value))]
        return f"{shlex.join(words)} --trials "


def _remedy(data: Data, why: str) -> str:
    if not data.classes:
        return f"choose another, such as {' or '.join(REGRESSION_LEARNERS)}"
    if REGRESSION in why:
        return "choose another, such as margin-sampling, or take numbers as amounts with --metric rmse"
    return (
        "choose another, such as margin-sampling, or two classes with --classes A,B. A learner of your own takes more "
        "if it has the parameter n_classes"
    )
