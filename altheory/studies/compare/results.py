"""What ``compare`` returns, and the files that it writes."""

from collections.abc import Callable, Mapping, Sequence

import pandas as pd

from altheory.benchmark.heats import Tuned
from altheory.benchmark.metrics import METRICS
from altheory.benchmark.on_data import STOP_COLUMNS, TIME_COLUMNS, DataRace
from altheory.benchmark.on_problem import ProblemRace
from altheory.core.errors import InputError
from altheory.core.results import Brief
from altheory.report.pages import comparison, ranking_tables, tuning
from altheory.report.pages.method import method, warnings
from altheory.stats.paired.contests import leader, standings
from altheory.stats.paired.races import AREA_COLUMNS, Race, ranked, summarise
from altheory.studies.rank import Ranking
from altheory.studies.result import Result

_COMMON_FILES = ("comparison.json", "summary.csv", "trials.csv", "curves.csv")


class Comparison(Result):
    """Printing it gives the tables.

    ``summary`` has a row for each learner and measure, with its paired test. ``trials`` has the labels that each
    trial took to each level, or its cap. ``curves`` has each trial's test errors, and is empty for a problem.
    On data, ``areas`` has the area under the budget curve of scores. ``ranking`` is ``altheory.rank`` over the data
    sets, if there are several. ``stops`` has each stopping rule's stop in each trial, and ``times`` the seconds that
    each learner took to select, which the JSON leaves out so that it repeats exactly. On a problem, ``rates`` has
    the simplest rate that fits each learner's labels, or None.
    """

    FILES = (*_COMMON_FILES, "stops.csv", "times.csv")

    def __init__(self, races: Sequence[DataRace | ProblemRace], metric: str, seed: int, notes: Sequence[str]) -> None:
        self.summary = summarise(races)
        self.trials = pd.concat([each.trial_rows for each in races], ignore_index=True)
        self.curves = pd.concat([*map(_curves, races)], ignore_index=True)
        on_data = [each for each in races if isinstance(each, DataRace)]
        self.areas = pd.DataFrame([row for each in on_data for row in each.area_rows], columns=AREA_COLUMNS)
        self.stops = pd.DataFrame([row for each in on_data for row in each.stop_rows], columns=STOP_COLUMNS)
        self.times = pd.DataFrame([row for each in on_data for row in each.time_rows], columns=TIME_COLUMNS)
        rates = [each for race in races if isinstance(race, ProblemRace) for each in race.rates.items()]
        self.rates = {name: found.best.rate if found and found.best else None for name, found in rates}
        over_sets = ranked(races, METRICS[metric].name) if len(races) > 1 else None
        self.ranking = Ranking(over_sets, source="a comparison") if over_sets else None
        self._races, self._metric, self._seed, self._notes = races, metric, seed, notes

    def _record(self) -> Mapping[str, object]:
        return {
            "seed": self._seed,
            "metric": self._metric,
            "notes": {each.name: [*warnings(each), *method(each), *self._notes] for each in self._races},
            "summary": self.summary,
            "areas": self.areas,
            "stops": self.stops,
            "rates": self.rates,
            "ranking": self.ranking and self.ranking.as_record(),
        }

    def _report(self) -> Brief:
        over_sets = self.ranking.analysis if self.ranking else None
        return comparison.report(self._races, self.summary, self.areas, over_sets, self._notes, self._seed)

    def _other_files(self) -> list[pd.DataFrame | bytes]:
        return [self.summary, self.trials, self.curves, self.stops, self.times]

    def _tables_for_a_paper(self) -> dict[str, bytes]:
        found = self.ranking.analysis if self.ranking else ranked(self._races, METRICS[self._metric].name)
        return ranking_tables.files(comparison.titled(found, self._races)) if found else {}


def _curves(race: DataRace | ProblemRace) -> pd.DataFrame:
    """With the size of the pool, at which ``forecast`` stops, and the name of an error that is no share."""
    if not isinstance(race, DataRace):
        return race.curve_rows
    named = {} if race.protocol.task.in_percent else {"metric": race.protocol.metric}
    return race.curve_rows.assign(pool=race.pool_rows, **named)


class Tuning(Result):
    """Printing it gives the tables.

    ``summary``, ``trials`` and ``curves`` are as in a comparison, with a column for each varied name; a mean is over
    the ``share`` of trials that arrive. ``head_to_head`` tests every pair, and ``confirmation`` the leader on fresh
    seeds. ``winners`` has a row for each data set or problem, and ``left_out`` says what could not run, and why.
    """

    FILES = (*_COMMON_FILES, "head_to_head.csv", "confirmation.csv")

    def __init__(self, tuned: Tuned, seed: int) -> None:
        self._tuned, self._seed, contests = tuned, seed, tuned.contests
        self.summary = self._with_settings(standings)
        self.trials = self._with_settings(lambda race: race.trial_rows)
        self.trials["labels"] = self.trials["labels"].where(self.trials["reached"])
        self.curves = self._with_settings(lambda race: race.curve_rows)
        self.head_to_head = pd.concat([each.head_to_head for each in contests], ignore_index=True)
        confirmations = [each.confirmation for each in contests if len(each.confirmation)]
        self.confirmation = pd.concat(confirmations or [contests[0].confirmation], ignore_index=True)
        winners = [(each.search.name, leader(each.search), each.is_confirmed) for each in contests]
        self.winners = pd.DataFrame(winners, columns=["data", "learner", "confirmed"])
        self.left_out = {name: str(error) for name, error in tuned.left_out.items()}

    @property
    def exit_status(self) -> int:
        """1 if a learner was left out because it raised."""
        return int(not all(isinstance(error, InputError) for error in self._tuned.left_out.values()))

    def _with_settings(self, table_of: Callable[[Race], pd.DataFrame]) -> pd.DataFrame:
        parts = []
        for contest, settings in zip(self._tuned.contests, self._tuned.settings, strict=True):
            table, varied = table_of(contest.search), pd.DataFrame.from_dict(settings, orient="index")
            varied = varied.rename(columns={name: f"{name}_varied" for name in table.columns})
            parts.append(table.join(varied, "learner"))
        return pd.concat(parts, ignore_index=True)

    def _record(self) -> Mapping[str, object]:
        notes = {each.search.name: [*warnings(each.search), *method(each.search)] for each in self._tuned.contests}
        tables = {name: getattr(self, name) for name in ("winners", "summary", "head_to_head", "confirmation")}
        return {"seed": self._seed, "notes": notes, "left_out": self.left_out, **tables}

    def _report(self) -> Brief:
        return tuning.report(self._tuned, self._seed)

    def _other_files(self) -> list[pd.DataFrame | bytes]:
        return [self.summary, self.trials, self.curves, self.head_to_head, self.confirmation]
