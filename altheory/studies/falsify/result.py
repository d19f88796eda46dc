"""What ``altheory.falsify`` returns."""

import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import ClassVar

import pandas as pd

from altheory.core.results import Brief, to_json
from altheory.engines.harness.job import Job
from altheory.engines.harness.replay import fits_command_line, set_flags
from altheory.problems.cases import FORMAT
from altheory.problems.portraits import in_words
from altheory.report.pages import falsification as page
from altheory.studies.falsify.probing import MOST_VERDICTS
from altheory.studies.falsify.search import Search
from altheory.studies.result import Result

FILE = "counterexample.json"


class Falsification(Result):
    """``summary`` has a row for each family. If one was ``found``, ``problem`` serves wherever a problem is given.

    ``finding`` is then its refutation, and ``trials`` the trial table of that.
    """

    FILES: ClassVar[tuple[str, ...]] = ("falsify.json", "families.csv")

    def __init__(self, search: Search, confirmed: page.Breach | None, folder: Path | None) -> None:
        self._searched = searched = _searched(search, confirmed, folder)
        self.found, self.tried, self.summary = confirmed is not None, searched.tried, searched.families
        self.problem = confirmed.case if confirmed else None
        self.finding = confirmed.finding if confirmed else None
        self.trials = confirmed.trials if confirmed else pd.DataFrame(columns=["trial", "eps", "labels", "reached"])

    @property
    def exit_status(self) -> int:
        return int(self.found)

    def text(self) -> str:
        return page.text(self._searched)

    def _about(self) -> dict[str, object]:
        words = in_words(self.problem) if self.problem else None
        return {"learner": self._searched.learner, "rate": self._searched.rate, "words": words, "case": self.problem}

    def _record(self) -> Mapping[str, object]:
        record = {"found": self.found, "tried": self.tried, **self._about(), "seed": self._searched.seed}
        return record | {"finding": self.finding, "summary": self.summary}

    def _report(self) -> Brief:
        return page.report(self._searched)

    def _other_files(self) -> list[pd.DataFrame | bytes]:
        return [self.summary]


class Counterexample(Falsification):
    """A search that found one writes two more files."""

    FILES = (*Falsification.FILES, FILE, "trials.csv")

    def _other_files(self) -> list[pd.DataFrame | bytes]:
        return [self.summary, to_json({"format": FORMAT, **self._about()}), self.trials]


def _searched(search: Search, found: page.Breach | None, folder: Path | None) -> page.Searched:
    bench = search.bench
    rows = [
        (each.family.kind, each.family.name, each.tried, each.refusals.total(), each.examined, each.worst)
        for each in search.tallies
    ]
    return page.Searched(
        learner=bench.learner.name,
        rate=bench.rate.text,
        seed=bench.seed,
        home=bench.home,
        deepest=2.0 ** -bench.engine(bench.home)[1],
        families=pd.DataFrame(rows, columns=["over", "family", "tried", "refused", "examined", "worst"]),
        untested=sorted(bench.rate.variables - {"eps", *bench.setting}),
        refusals=list(dict.fromkeys(reason for each in search.tallies if not each.tried for reason in each.refusals)),
        unconfirmed=search.unconfirmed,
        most_verdicts=MOST_VERDICTS,
        is_spent=search.is_spent,
        has_old_files=folder is not None and (folder / FILE).exists(),
        breach=found,
        replay=_replay(found.job, found.trials["trial"].nunique(), folder) if found else "",
    )


def _replay(job: Job, trials: int, folder: Path | None) -> str:
    if not folder or not fits_command_line(job.learner):
        return ""
    words = ["altheory", "simulate", job.learner.name, *set_flags("--set", job.learner)]
    words += ["--problem", str(folder / FILE), "--eps", ",".join(map(repr, job.levels))]
    limits = {"trials": trials, "budget": int(job.budget), "steps": job.steps, "seed": job.seed}
    words += [word for name, value in limits.items() for word in (f"--{name}", str(value))]
    return shlex.join([*words, "--out", "replay.csv"])
