from pathlib import Path
from typing import Annotated, Any

import typer

import altheory
from altheory.cli import options as shared
from altheory.cli.options import APART, numbers, option, with_flags
from altheory.cli.printing import present
from altheory.core.calls import parse_value, split_list


def _names(text: str) -> list[str]:
    return text.split(",") if text else []


def _flags(
    data: Annotated[
        list[str] | None, typer.Argument(help="Labelled files, folders, digits, breast-cancer or diabetes.")
    ] = None,
    learners: Annotated[
        str | None, option("A,B,C", "Names or FILE.py:NAME, as in dkm(R=8) or Ours=mine.py:Mine."), split_list
    ] = None,
    model: Annotated[
        str | None, option("NAME", "The model that is scored, as svm(gamma=auto).  [default: logistic or ridge]")
    ] = None,
    metric: Annotated[str | None, option("NAME", "error, balanced-error or f1; for amounts, rmse or mae.")] = None,
    stop: Annotated[
        str | None, option("RULE,RULE", "Stopping rules, such as stable-predictions or FILE.py:NAME."), split_list
    ] = None,
    initial: Annotated[int | None, option("N", "Random labels to start from.  [default: 10]")] = None,
    batch: Annotated[int | None, option("N", "Labels bought at a time.  [default: 1]")] = None,
    test_share: Annotated[float | None, option("SHARE", "Rows held out for scoring.  [default: 0.3]")] = None,
    stratify: Annotated[bool, typer.Option("--stratify", help="Split each class apart.")] = False,
    scores: Annotated[int | None, option("N", "Most scoring points.  [default: 1000]")] = None,
    target: Annotated[str | None, option("COLUMN", "The column of labels: a name, a number, or last.")] = None,
    classes: Annotated[
        str | None, option("A,B", "Some classes, one against the rest, or groups: 1+3,2+4."), _names
    ] = None,
    ignore: Annotated[str | None, option("COLUMN,COLUMN", "Columns that are not features."), _names] = None,
    text: Annotated[str | None, option("COLUMN,COLUMN", "Columns to read as text, however short."), _names] = None,
    group: Annotated[str | None, option("COLUMNS", "Rows with one value are not split apart."), _names] = None,
    split: Annotated[str | None, option("COLUMN", "A fixed split, with the values train and test.")] = None,
    feature: Annotated[str | None, option("COLUMN,COLUMN", "Keep columns that would be left out."), _names] = None,
    keep_copies: Annotated[bool, typer.Option("--keep-copies", help="Split copies of a row at random.")] = False,
    header: shared.Header = None,
    drop_missing: Annotated[bool, typer.Option("--drop-missing", help="Leave out rows with a missing value.")] = False,
    raw: Annotated[bool, typer.Option("--raw", help="Do not scale the features.")] = False,
    decimal: Annotated[str | None, option(".|,", "The decimal mark, where it is ambiguous.")] = None,
    sheet: shared.Sheet = None,
    problem: Annotated[str | None, option("NAME", "A synthetic problem in place of data, or FILE.py:NAME.")] = None,
    problem_params: shared.ProblemParams = None,
    d: Annotated[int | None, option("D", "The problem's dimension. Alone, it means the sphere.", "--d")] = None,
    params: shared.Params = None,
    vary: shared.Vary = None,
    baseline: Annotated[str | None, option("LEARNER", "Another learner that buys at random.")] = None,
    eps: Annotated[str | None, option("E,E", "Error levels."), numbers("--eps")] = None,
    budget: Annotated[str | None, option("LABELS|all", "Labels a trial.  [default: 100 on data]"), parse_value] = None,
    reach: Annotated[str | None, option("held|first", "When a level is reached.  [default: held]")] = None,
    trials: Annotated[int, option("N", "Paired trials.")] = 20,
    seed: shared.Seed = 0,
    out: Annotated[Path | None, option("DIR", "Where the report, the tables and the stored trials go.")] = None,
    as_json: shared.Json = False,
    jobs: shared.Jobs = None,
    scheduler: shared.Scheduler = None,
    dry_run: shared.DryRun = False,
) -> None:
    """Compare learners with random sampling, on your data or a problem.

    With neither, it runs on the digits and breast cancer data that come with scikit-learn.
    """


@with_flags(_flags)
def command(**options: Any) -> None:
    present(altheory.compare, **options, **APART)
