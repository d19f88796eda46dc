"""Running line-ups: once for a comparison, and for tuning at every setting and then again on fresh seeds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from altheory.benchmark.line_up import MAX_LEARNERS, Entry, LearnerChoice, call_of, line_up
from altheory.benchmark.on_data import DataRace, OnData
from altheory.benchmark.on_problem import OnProblem, ProblemRace
from altheory.core.errors import AltheoryError, InputError, LearnerError
from altheory.running.axes import Axes, taken_by
from altheory.running.resolving import look_up, name_of
from altheory.running.runner import Runner
from altheory.stats.paired.contests import Contest, leader

# The confirming trials have seeds this far from those that chose the leader.
FRESH_SEEDS = 2**40

Arena = OnData | OnProblem


@dataclass(frozen=True)
class Heat:
    """Everything about a comparison but its learners. An arena is a data set or a problem."""

    runner: Runner
    arenas: Sequence[Arena]
    baseline: LearnerChoice | None
    params: dict[str, Any]
    seed: int
    trials: int

    def run(self, entries: Sequence[Entry]) -> list[DataRace | ProblemRace]:
        """A race in each arena. All are checked before any starts."""
        learners = line_up(entries, self.baseline, self.params, self.arenas[0].traits())
        plans = [arena.plan(self.runner, learners, self.seed, self.trials) for arena in self.arenas]
        columns = iter(self.runner.run([task for tasks, _ in plans for task in tasks], self.trials))
        return [race_of(list(islice(columns, len(tasks)))) for tasks, race_of in plans]


@dataclass
class Tuned:
    """``settings`` has, for each contest, each learner's values of the varied names."""

    contests: list[Contest[DataRace | ProblemRace]] = field(default_factory=list)
    settings: list[dict[str, dict[str, Any]]] = field(default_factory=list)
    left_out: dict[str, AltheoryError] = field(default_factory=dict)


def tune(heat: Heat, learners: Sequence[Entry], axes: Axes) -> Tuned:
    """A problem's parameter changes the task, so learners compete only within one setting of those."""
    if not learners:
        raise InputError("name the learners whose parameters are varied, such as --learners dkm")
    problems = [each for each in heat.arenas if isinstance(each, OnProblem)]
    takers = [(name_of(each.given), each.factory) for each in learners]
    takers += [(name_of(each.problem), look_up("problem", each.problem)) for each in problems]
    fixed = [heat.params, *(each.params for each in learners), *(each.params for each in problems)]
    axes.check_taken(takers, (name for each in fixed for name in each))
    of_problem = Axes(taken_by(takers[-1][1], axes.values) if problems else {})
    heats = [(task, _on_task(heat, task)) for task in of_problem.settings()]
    tuned = Tuned()
    for task, each in heats:
        entries, searches = _of_those_that_run(each, _entries(learners, axes, task), tuned.left_out)
        is_open = any(leader(race) and len(race.learners) > 2 for race in searches)
        again = replace(each, seed=each.seed + FRESH_SEEDS).run(entries) if is_open else [None] * len(searches)
        tuned.contests += map(Contest, searches, again)
        tuned.settings += [_varied_values(race, axes, task) for race in searches]
    return tuned


def _on_task(heat: Heat, task: Mapping[str, Any]) -> Heat:
    """With these values of the problem's parameters."""
    if not isinstance(arena := heat.arenas[0], OnProblem):
        return heat
    arena = replace(arena, params={**arena.params, **task})
    arena.traits()  # a bad value must cost no time
    return replace(heat, arenas=[arena])


def _varied_values(race: DataRace | ProblemRace, axes: Axes, task: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    values = {named.name: {**task, **named.recipe.params} for named in race.line_up.learners}
    return {
        who: {name: axes.column(name, own[name]) for name in axes.values if name in own} for who, own in values.items()
    }


def _entries(learners: Sequence[Entry], axes: Axes, task: Mapping[str, Any]) -> list[Entry]:
    """Each learner at every setting of the names that it takes."""
    entries = []
    for each in learners:
        varied = {name: values for name, values in taken_by(each.factory, axes.values).items() if name not in task}
        for setting in Axes(varied).settings():
            params = each.params | taken_by(each.factory, task) | setting
            entries.append(Entry(each.given, params, each.name and call_of(each.name, setting)))
    if len(entries) > MAX_LEARNERS:
        raise InputError(f"that is {len(entries):,} settings to compare, and the limit is {MAX_LEARNERS}; vary fewer")
    return entries


def _of_those_that_run(
    heat: Heat, entries: list[Entry], left_out: dict[str, AltheoryError]
) -> tuple[list[Entry], list[DataRace | ProblemRace]]:
    """If the heat is refused, each entry is tried alone, briefly, and it is run without those at fault."""
    try:
        return entries, heat.run(entries)
    except (InputError, LearnerError):
        faults = [_fault(replace(heat, trials=2), entry) for entry in entries]
        if all(faults) or not any(faults):
            raise
    left_out |= {entry.title: fault for entry, fault in zip(entries, faults, strict=True) if fault}
    able = [entry for entry, fault in zip(entries, faults, strict=True) if not fault]
    return able, heat.run(able)


def _fault(heat: Heat, entry: Entry) -> AltheoryError | None:
    try:
        with heat.runner.in_earnest():
            heat.run([entry])
    except (InputError, LearnerError) as error:
        return error
    return None
