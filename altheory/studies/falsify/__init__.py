"""``altheory.falsify``: search for a problem on which a learner's rate fails, shrink it, and confirm it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from altheory.bounds.rate import Rate
from altheory.core.arrays import Floats
from altheory.core.errors import InputError
from altheory.core.learning_tasks import default_problem
from altheory.core.recipes import Factory, Recipe, built_in
from altheory.core.validation import settings, several, whole_number
from altheory.engines import ENGINES
from altheory.problems.cases import Case
from altheory.problems.halfspaces import MAX_DIMENSION
from altheory.running.axes import Axes, taken_by
from altheory.running.resolving import name_of, resolve
from altheory.running.runner import Runner
from altheory.running.sweeps import factories, plan
from altheory.stats.rates.scaling import moving_variables
from altheory.studies.falsify.along import Along, checked_axes
from altheory.studies.falsify.families import (
    KINDS,
    RANDOM,
    ProblemFamily,
    chosen_families,
    only_chooses_a_target,
    own_target,
)
from altheory.studies.falsify.probing import Bench, checked_rate
from altheory.studies.falsify.result import Counterexample, Falsification
from altheory.studies.falsify.search import Search, shared_out
from altheory.studies.setup import running, store_in

DEFAULT_D, MOST_TRIES = 5, 1_000_000
# Of the random targets: for a pool, whose runs are dear, and for a learner whose own engine shows that none differs.
FEWER = 0.05


def falsify(
    learner: str | Factory,
    rate: str,
    *,
    over: str | Callable[..., Mapping[str, Any]] | Iterable[str | Callable[..., Mapping[str, Any]]] = KINDS,
    problem: str | Factory | None = None,
    d: int | None = None,
    tries: int | None = None,
    params: Mapping[str, Any] | None = None,
    problem_params: Mapping[str, Any] | None = None,
    vary: Mapping[str, Iterable[Any]] | None = None,
    seed: int = 0,
    out: str | Path | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
    isolate: bool = False,
) -> Falsification:
    """Search for a problem on which an upper bound fails. Finding none supports nothing.

    Parameters
    ----------
    learner, params, seed
        As for ``simulate``.
    rate
        The bound on the labels, which is claimed for every problem of the search.
    over
        Any of "targets", "distributions" and "noise", and families of your own: a function of ``(d, rng)``, or its
        ``FILE.py:NAME``, that returns a built-in ``problem`` and its parameters in a dict.
    problem, problem_params, d
        The problem that the search starts from: by default the learner's own, and the sphere in d = 5. It is built in,
        or a subclass of ``Sphere`` that only chooses the target; then the search is over its targets alone.
    vary
        Values for variables of the rate, as in ``{"d": [4, 8, 16, 32]}``: d, or a parameter of the learner or the
        problem. The search goes along each in turn, and then along ε, with the others at their easiest values.
    tries
        How many problems to try along ε, by default up to about 3,500.
    out
        A folder for the report, for counterexample.json, and for the trials, from which a rerun resumes.
    jobs, scheduler, progress, isolate
        As for ``simulate``.

    Examples
    --------
    >>> result = falsify("dkm", "log(1/eps)", over="distributions", d=2, jobs=1)
    >>> result.found, result.problem.problem
    (True, 'atoms')
    """
    claim = checked_rate(rate, None, "falsify", Axes.of_function(vary, ()).values)
    axes = checked_axes(vary, claim)
    folder = Counterexample.checked_folder(out, [problem] if isinstance(problem, str) else [])
    tries = None if tries is None else whole_number("tries", tries, most=MOST_TRIES)
    spaces = [each.strip() for each in over.split(",")] if isinstance(over, str) else several(over)
    if d is not None and "d" in axes:
        raise InputError("d is both set and varied; remove one of the two")
    own, theirs = settings("a learner's parameters", params), settings("a problem's parameters", problem_params)
    takers: tuple[Any, Any] = None, None
    if parameters := {name: values for name, values in axes.items() if name != "d"}:
        takers, names = factories(learner, problem), (name_of(learner), name_of(problem or "its problem"))
        Axes(parameters).check_taken(zip(names, takers, strict=True), [*own, *theirs])

    def place(setting: Mapping[str, Any]) -> _Place:
        others = {name: value for name, value in setting.items() if name != "d"}
        student = resolve("learner", learner, own | taken_by(takers[0], others))
        home, targets = _home(student, problem, theirs | taken_by(takers[1], others), setting.get("d", d))
        chosen_families(spaces, home, None, targets)  # bad input must cost no time
        return _Place(learner, student, home, targets, setting)

    easiest = {name: values[0] for name, values in axes.items()}
    first = place(easiest)
    lines = {name: [place(easiest | {name: each}) for each in values] for name, values in axes.items()}
    with running(jobs, scheduler, store_in(folder), progress, isolate=isolate) as runner:
        runner.meter.caveat = " in this round of the search"
        bench, start, is_dear = first.prepared(runner, claim, seed)
        families = chosen_families(spaces, first.home, start, first.targets)
        along_eps = "eps" in moving_variables(claim)
        tallies = shared_out(families, tries, FEWER if is_dear else 1) if along_eps else []
        search = Search(bench, start, tallies, shrinks=first.targets is None)
        searches = []
        for name, places in lines.items():
            benches, starts, _ = zip(*(each.prepared(runner, claim, seed) for each in places), strict=True)
            chosen = (
                chosen_families(spaces, at.home, known, at.targets) for at, known in zip(places, starts, strict=True)
            )
            searches.append(Along(search, name, benches, starts, [{f.name: f for f in each} for each in chosen]).run)
        bench.calibrate()
        searches += [search.run] if along_eps else []
        confirmed = next(filter(None, (run() for run in searches)), None)
    return (Counterexample if confirmed else Falsification)(search, confirmed, folder).written(folder)


@dataclass(frozen=True)
class _Place:
    """The learner and the problem that a search starts from, at one ``setting`` of what is varied."""

    given: str | Factory
    learner: Recipe
    home: Case
    targets: ProblemFamily | None
    setting: Mapping[str, Any]

    def prepared(self, runner: Runner, claim: Rate, seed: int) -> tuple[Bench, Floats | None, bool]:
        """Its bench, the learner's first weights if they point anywhere, and whether its runs are dear."""
        home, given = self.home, self.home.recipe()
        place: dict[str, Any] = {"problem": home.problem if given.factory is not home else home, "runner": runner}
        place |= {"params": self.learner.params, "problem_params": given.params}
        [task] = plan(self.given, home.d, 0.25, 1, seed=seed, **place).tasks
        job = task.job
        start = np.array(job.example[1].weights, float) if job.abilities.is_linear else np.zeros(0)
        known = start if start.shape == (home.d,) and start.any() and np.isfinite(start).all() else None
        is_dear = job.abilities.protocols[0] == "pool" or ENGINES[task.engine].skips == "own"
        return Bench(runner, self.learner, claim, home, job.seed, self.setting), known, is_dear


def _home(
    learner: Recipe, problem: str | Factory | None, params: Mapping[str, Any] | None, d: int | None
) -> tuple[Case, ProblemFamily | None]:
    """With the family of its targets, if the problem is the user's own."""
    given = resolve("problem", problem or default_problem(learner.factory), params)
    if d is None:
        d = getattr(given.factory, "default_d", getattr(learner.factory, "default_d", DEFAULT_D))
    d = whole_number("d", d, most=MAX_DIMENSION)
    if isinstance(given.factory, Case):
        return replace(given.factory, d=d), None
    names = [name for name, factory in built_in("problem").items() if factory is given.factory]
    if not names and only_chooses_a_target(given, d):
        first = own_target(given, d, np.random.default_rng(0))
        return first, ProblemFamily("targets", given.name, lambda draw: own_target(given, d, draw.rng), RANDOM, 300)
    if not names or not all(isinstance(each, int | float | str | list | tuple) for each in given.params.values()):
        raise InputError(
            f"a counter-example is saved as data, and {given.name} as given is not; start from a built-in problem "
            "with plain parameters or a Sphere that only chooses its target, or give a family with --over FILE.py:NAME"
        )
    return Case(names[0], d, dict(given.params)), None
