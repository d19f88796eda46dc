"""``altheory.compare``: learners side by side with random sampling, on a problem or on labelled data."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from altheory.adapters.sklearn import check_estimator, tasks_of_model
from altheory.benchmark import sources
from altheory.benchmark.bundled import BUNDLED
from altheory.benchmark.heats import Arena, Heat, tune
from altheory.benchmark.learning_tasks import TASKS
from altheory.benchmark.line_up import (
    BASELINE,
    HALFSPACE_LEARNERS,
    REGRESSION_LEARNERS,
    Entry,
    LearnerChoice,
    entries_of,
    every_kind_of_learner,
    missing_extras,
)
from altheory.benchmark.metrics import METRICS, ceiling
from altheory.benchmark.on_data import OnData
from altheory.benchmark.on_problem import OnProblem
from altheory.benchmark.protocol import Protocol
from altheory.benchmark.sharing import share
from altheory.benchmark.watching import rules_of
from altheory.core.errors import InputError, unknown
from altheory.core.learning_tasks import CLASSIFICATION, REGRESSION
from altheory.core.recipes import Factory
from altheory.core.validation import between, is_held, settings, several, whole_number
from altheory.io.datasets import Choices, Data, DataSource
from altheory.io.datasets.data import is_small
from altheory.report.pages.method import not_installed
from altheory.running.axes import Axes
from altheory.running.resolving import look_up
from altheory.running.sweeps import MAX_DIMENSION
from altheory.studies.compare.results import Comparison, Tuning
from altheory.studies.setup import running, store_in

MAX_TRIALS = 10_000
MAX_LEVELS = 50
MAX_SCORES = 100_000


def compare(
    data: DataSource | Sequence[DataSource] | Mapping[str, DataSource] | None = None,
    learners: Iterable[LearnerChoice] | Mapping[str, LearnerChoice] | None = None,
    *,
    model: Any = None,
    metric: str | None = None,
    stop: Any = (),
    initial: int | None = None,
    batch: int | None = None,
    test_share: float | None = None,
    stratify: bool = False,
    scores: int | None = None,
    target: str | None = None,
    classes: Iterable[object] = (),
    ignore: Iterable[str] = (),
    text: Iterable[str] = (),
    group: Iterable[str] = (),
    split: str | None = None,
    feature: Iterable[str] = (),
    keep_copies: bool = False,
    header: bool | None = None,
    drop_missing: bool = False,
    raw: bool = False,
    decimal: str | None = None,
    sheet: str | None = None,
    problem: str | Factory | None = None,
    problem_params: Mapping[str, Any] | None = None,
    d: int | None = None,
    params: Mapping[str, Any] | None = None,
    vary: Mapping[str, Iterable[Any]] | None = None,
    baseline: LearnerChoice | None = None,
    eps: float | Iterable[float] = (),
    budget: int | str | None = None,
    reach: str | None = None,
    trials: int = 20,
    seed: int = 0,
    out: str | Path | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: bool = False,
    dry_run: bool = False,
    isolate: bool = False,
) -> Comparison | Tuning:
    """Run learners on paired trials, and test each against random sampling.

    Parameters
    ----------
    data
        A file, a folder, a DataFrame, ``(X, y)``, "digits", "breast-cancer" or "diabetes"; or several, in a list or a
        dict by name. With neither data nor a problem, digits and breast cancer are used.
    learners, baseline
        Each is a name, ``FILE.py:NAME``, a class, or a pair of one and its parameters. A dict, or "Ours=mine.py:Mine",
        gives learners their names in tables and figures. The baseline samples at random.
    model
        On data, the one model that is fitted to every learner's labels and scored: an object of scikit-learn's, or a
        name such as "svm(gamma=auto)". It is "logistic" or "ridge" by default. A learner that takes a model gets it.
    metric
        For classes, "error", "balanced-error" or "f1", which is given as 1 − F1. For amounts, "rmse" or "mae".
    stop
        Stopping rules to run beside the learners: "stable-predictions", "low-uncertainty", "small-gain", or your own.
    initial, batch
        The random labels that all start from, 10 by default; the labels bought at a time.
    test_share, scores
        The share of rows held out, 0.3; the most scoring points of a curve, 1,000.
    stratify
        Hold out the same share of each class.
    target, classes
        The column of labels, or "last"; some of its classes, one against the rest, or groups such as "1+3".
    ignore, text
        Columns that are no features; columns to read as text, however short.
    group, split
        Columns whose equal values stay on one side of the split; a column with a fixed split, of "train" and "test".
    feature, keep_copies
        Columns to keep though they look like a leak; split copies of a row at random.
    header
        Whether a file's first row has the names of its columns, where that is in doubt.
    drop_missing, raw
        Leave out rows with a missing value; do not scale the features.
    decimal, sheet
        The decimal mark, where it is ambiguous; the sheet of a workbook.
    problem, problem_params, d
        A synthetic problem in place of data. ``d`` alone means the sphere.
    params
        Parameters for all the learners that take them.
    vary
        Values for parameters, as in ``{"R": [8, 16, 32]}``. The result is then a ``Tuning``: the settings head to head,
        and the winner confirmed on fresh seeds.
    eps, budget, reach
        The error levels; the labels of a trial, 100 on data, or "all"; "held", the default, or "first".
    trials, seed
        The number of paired trials, and their seed.
    out
        A folder for the report, the tables and the trials, from which a rerun resumes.
    jobs, scheduler, progress, dry_run, isolate
        As for ``simulate``.

    Returns
    -------
    Comparison
        With the DataFrames ``summary``, ``trials``, ``curves``, ``stops`` and ``times``, and on several data sets a
        ``ranking``.

    Examples
    --------
    >>> result = compare(learners=["uncertainty", ("dkm", {"R": 32})], d=10, eps=1e-4, jobs=1)
    >>> result.summary["outcome"].tolist()
    ['', 'better', 'better']
    """
    if metric is not None and metric not in list(METRICS):
        raise unknown("metric", str(metric), METRICS)
    choices = Choices(
        target=target,
        classes=several(classes),
        ignore=several(ignore),
        text=several(text),
        drop_missing=drop_missing,
        decimal=decimal,
        sheet=sheet,
        group=several(group),
        split=split,
        feature=several(feature),
        keep_copies=keep_copies,
        header=header,
    )
    if split is not None and (test_share is not None or stratify):
        raise InputError("--split fixes the test rows; remove it, or --test-share and --stratify")
    if stop and vary:
        raise InputError("--stop and --vary do not go together; tune first, and then try the rules on the winner")
    is_synthetic = problem is not None or d is not None or bool(problem_params)
    for_data = {name: value for name, value in vars(choices).items() if value}
    if is_synthetic:
        if data is not None or raw:
            raise InputError("give either data or a problem (--problem, --d), not the options of both")
        for_data |= {"model": model, "initial": initial, "batch": batch, "test_share": test_share, "scores": scores}
        for_data |= {"stop": stop or None, "metric": None if metric == "error" else metric}
        for_data |= {"budget all": budget} if budget == "all" else {}
    if data is None and (given := [name for name, value in for_data.items() if value is not None]):
        raise InputError(f"--{given[0].replace('_', '-')} is for a data set; name a file, or {' or '.join(BUNDLED)}")
    notes: list[str] = []
    named = [] if is_synthetic else sources.named_sources(data, notes)
    axes = Axes.of(vary)
    folder = (Tuning if axes.values else Comparison).checked_folder(out, [source for _, source in named])
    choices = replace(choices, amounts=_wants_amounts(metric, model))
    sets = [sources.read(name, source, choices) for name, source in named]
    task = TASKS[_task_of(sets)]
    if stratify and task.name == REGRESSION:
        raise InputError("--stratify is for classes, and the target holds amounts; remove it")
    metric, rules = metric or task.metric, rules_of(stop or (), task.name)
    protocol = Protocol(
        model=task.model if model is None else check_estimator(model, task.name),
        metric=metric,
        initial=None if initial is None else whole_number("initial", initial, least=0),
        batch=None if batch is None else whole_number("batch", batch),
        budget=budget if budget in (None, "all") else whole_number("budget", budget),
        scores=1_000 if scores is None else whole_number("scores", scores, most=MAX_SCORES),
        test_share=0.3 if test_share is None else between("the test share", test_share, 0, 1),
        stratify=stratify,
        raw=raw,
    )
    trials = whole_number("for paired tests, trials", trials, least=2, most=MAX_TRIALS)
    seed, params = whole_number("seed", seed, least=0), settings("params", params)
    held = is_held(reach)
    top = max((ceiling(metric, len(each.classes)) for each in sets), default=METRICS[metric].guessing)
    levels = sorted({between("eps", each, 0, top) for each in several(eps)}, reverse=True)
    whole_number("the number of levels", len(levels), least=0, most=MAX_LEVELS)

    with ExitStack() as scratch, running(jobs, scheduler, store_in(folder), progress, dry_run, isolate) as runner:
        through_files = scratch if scheduler is None and (jobs != 1 or isolate) else None
        arenas: list[Arena] = [
            OnData(share(each, through_files), sources.flags(source, choices), protocol, levels, held, rules)
            for each, (_, source) in zip(sets, named, strict=True)
        ]
        if is_synthetic:
            own, limit = settings("the problem's parameters", problem_params), None if budget is None else int(budget)
            d = getattr(look_up("problem", problem), "default_d", 10) if d is None else d
            d = whole_number("d", d, most=MAX_DIMENSION)
            arenas = [OnProblem(problem or "sphere", own, d, limit, levels, held)]
        if learners is None and not axes.values:
            learners = _usual_learners(arenas[0], sets, model, notes)
        entries = [each for each in entries_of(learners) if each != Entry(BASELINE, {})]
        heat = Heat(runner, arenas, baseline, params, seed, trials)
        if axes.values:
            result: Comparison | Tuning = Tuning(tune(heat, entries, axes), seed)
        else:
            result = Comparison(heat.run(entries), metric, seed, notes)
    return result.written(folder)


def _wants_amounts(metric: str | None, model: Any) -> bool | None:
    """None if neither the metric nor the model says."""
    tasks = set(TASKS) if model is None else set(tasks_of_model(model))
    if metric is not None and not (tasks := tasks & {METRICS[metric].task}):
        raise InputError(f"the metric {metric} is for {METRICS[metric].task}, and the model is not; change one of them")
    return None if len(tasks) > 1 else REGRESSION in tasks


def _task_of(sets: Sequence[Data]) -> str:
    names = {CLASSIFICATION if each.classes else REGRESSION: each.name for each in sets}
    if len(names) > 1:
        raise InputError(
            f"{names[CLASSIFICATION]} holds classes and {names[REGRESSION]} amounts; compare them apart, "
            "or take all as amounts with --metric rmse"
        )
    return next(iter(names), CLASSIFICATION)


def _usual_learners(arena: Arena, sets: Sequence[Data], model: Any, notes: list[str]) -> list[LearnerChoice]:
    """Our halfspace learners take two classes and a modest number of features."""
    if not sets:
        return list(REGRESSION_LEARNERS if REGRESSION in arena.traits() else HALFSPACE_LEARNERS)
    if not sets[0].classes:
        return list(REGRESSION_LEARNERS)
    if any(len(each.classes) > 2 for each in sets):
        return ["margin-sampling", "entropy-sampling"]
    if model is not None or any(each.is_sparse or not is_small(len(each.labels), each.width) for each in sets):
        return ["margin-sampling"]
    notes += map(not_installed, missing_extras())
    return every_kind_of_learner()
