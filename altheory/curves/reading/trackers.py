"""What experiment trackers export, rearranged to have a row for each step of a run and a column for each metric."""

import re
from collections import defaultdict
from dataclasses import replace

import pandas as pd

from altheory.core.errors import InputError, listed
from altheory.curves.reading.columns import is_metric
from altheory.curves.reading.naming import AGAIN
from altheory.curves.reading.options import Options
from altheory.io.tables import InputTable, plain_name
from altheory.io.tables.grid import check_size
from altheory.io.tables.typed import from_frame

_KEY = re.compile(r"tag|key|metric(?: name)?")
_CLOCK = re.compile(r"(?:wall )?time|timestamp|date")


def rearranged(table: InputTable, options: Options) -> InputTable | None:
    """None if the table is no tracker's, or if the user's flags name columns that would go."""
    given = [options.count, options.run, options.strategy, options.error, options.accuracy, options.data]
    named = {plain_name(part) for each in given if each for part in str(each).split(",")}
    if options.shape in ("matrix", "wide") or any(name.isdigit() for name in named):
        return None
    panel = [name for name in table.names if " - " in name and f"{table.heading(name)}__MIN" in table.positions]
    if panel and not named & set(map(plain_name, panel)):
        return _as_table(_from_panel(table, panel), table, options)
    keys = [name for name in table.names if _KEY.fullmatch(plain_name(name))]
    values = [name for name in table.names if plain_name(name) == "value"]
    if len(keys) == len(values) == 1 and any(map(is_metric, metrics := table.words(keys[0]).categories)):
        if not named & {plain_name(keys[0]), "value"}:
            return _as_table(_from_tags(table, keys[0], values[0], options.repeated), table, options)
        if plain_name(keys[0]) not in named and len(metrics) > 1:
            raise InputError(
                f"{table.source}: 'value' holds the metrics {listed(metrics)}; name one with --accuracy or --error"
            )
    return None


def _as_table(frame: pd.DataFrame, table: InputTable, options: Options) -> InputTable:
    """The frame's index has the rows of the ``table`` that it was made from."""
    table.require_whole_rows()
    grid = from_frame(frame.reset_index(drop=True), table.source)
    grid = replace(grid, unit=table.grid.unit, lines=table.grid.lines[frame.index], notes=table.notes)
    return InputTable.of(grid, options.decimal)


def _from_panel(table: InputTable, panel: list[str]) -> pd.DataFrame:
    """A chart of Weights & Biases: its x axis, and then "RUN - METRIC" with a __MIN and a __MAX for each."""
    runs: dict[str, dict[str, object]] = defaultdict(dict)
    for name in panel:
        run, metric = table.heading(name).rsplit(" - ", 1)
        while metric in runs[run]:
            run += AGAIN
        runs[run][metric] = table.cells(name)
    check_size(table.source, len(runs) * len(table), len(set().union(*runs.values())) + 3)
    logged = pd.concat(pd.DataFrame(metrics).dropna(how="all").assign(run=run) for run, metrics in runs.items())
    axes = [name for name in table.names if " - " not in name and name not in table.index_columns]
    table.notes.append(f"{table.source}: read a chart of Weights & Biases, without its __MIN and __MAX columns.")
    return logged.assign(**{name: table.cells(name)[logged.index] for name in axes})


def _from_tags(table: InputTable, key: str, value: str, keep: str | None) -> pd.DataFrame:
    """MLflow's and TensorBoard's: a row for each value, with its metric's name beside it."""
    shared = [name for name in table.names if name not in (key, value, *table.index_columns)]
    shared = [name for name in shared if not _CLOCK.fullmatch(plain_name(name))]
    log = pd.DataFrame({"row": range(len(table)), "metric": table.words(key), "code": table.codes(value)})
    log["row"] = log["row"].groupby([table.words(name).codes for name in shared] or log["row"] * 0).transform("first")
    check_size(table.source, log["row"].nunique(), len(shared) + log["metric"].nunique())
    again = log.duplicated(["row", "metric"], "first" if keep == "first" else "last")
    fault = "is logged again with another value; pass --repeated last or --repeated first, or add a column for the run"
    table.refuse((again & ~log.duplicated(keep="last")).to_numpy() & (keep is None), value, fault)
    steps = (
        log.assign(value=table.cells(value))[~again]
        .pivot(index="row", columns="metric", values="value")
        .rename(columns=str)
    )
    table.notes.append(f"{table.source}: made a column of each metric in {listed([key])}, matched by step.")
    return steps.assign(**{name: table.cells(name)[steps.index] for name in shared})
