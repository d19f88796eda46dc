"""What every study returns."""

import pickle
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import ClassVar, Self

import pandas as pd

from altheory.core.environment import hardware, versions
from altheory.core.reported import Reported
from altheory.core.results import Brief, Results, to_json
from altheory.io.spreadsheets import to_csv
from altheory.io.writing import as_path
from altheory.report.terminal import one_line, sections_as_text, summary
from altheory.report.writer import check_report, write_report


class Result(Reported, ABC):
    """It prints as text or JSON, and writes itself as a report. ``FILES`` names the JSON file, and then the others."""

    FILES: ClassVar[tuple[str, ...]]
    FORMAT: ClassVar[int] = 1

    @property
    def exit_status(self) -> int:
        """As the command's: 0 as expected, 1 the opposite, 3 inconclusive."""
        return 0

    def text(self) -> str:
        """What the command prints."""
        content = self._report()
        return summary(content) if isinstance(content, Results) else sections_as_text(content.sections)

    def __repr__(self) -> str:
        return self.text()

    def __getstate__(self) -> bytes:
        """It may hold a user's learner, which pickle could find by its name only here, or not at all."""
        from altheory.running.packing import with_its_code  # It loads Numba, which reading a file does without.

        return with_its_code(vars(self))

    def __setstate__(self, state: bytes) -> None:
        vars(self).update(pickle.loads(state))

    def to_json(self) -> str:
        """What the command prints with ``--json``."""
        return to_json(self.as_record()).decode()

    def as_record(self) -> dict[str, object]:
        """A table becomes a list of rows, in which NaN and infinity are written as null."""
        plain = {
            key: each.to_dict("records") if isinstance(each, pd.DataFrame) else each
            for key, each in self._record().items()
        }
        return {"format": self.FORMAT, **plain}

    def written(self, folder: Path | None) -> Self:
        if folder:
            self.write(folder)
        return self

    def write(self, folder: str | Path) -> None:
        """Write report.html, report.pdf, the JSON, the tables, figures/ and tables/: all of them, or none."""
        others = [to_csv(each) if isinstance(each, pd.DataFrame) else each for each in self._other_files()]
        files = dict(zip(self.FILES, [self.to_json().encode(), *others], strict=True)) | self._tables_for_a_paper()
        write_report(self._subject(), as_path("the folder", folder), files)

    @classmethod
    def checked_folder(cls, out: str | Path | None, inputs: Iterable[object] = ()) -> Path | None:
        """Where such a result will go, refused now if it cannot or would overwrite an input or a user's file."""
        if out is None:
            return None
        folder = as_path("out", out)
        check_report(folder, cls.FILES, cls._prefix(), inputs)
        return folder

    @classmethod
    def _prefix(cls) -> str:
        """The start of its figures' and tables' names, which tells before the work what it may overwrite."""
        return f"{Path(cls.FILES[0]).stem}-"

    def _tables_for_a_paper(self) -> dict[str, bytes]:
        return {}

    def _subject(self) -> Results | Brief:
        content = self._report()
        if isinstance(content, Results):
            return content
        facts = {name: one_line(each) for name, each in content.facts.items()}
        facts |= {"Hardware": hardware(), "Versions": ", ".join(map(" ".join, versions().items()))}
        return replace(content, facts=facts, prefix=self._prefix())

    @abstractmethod
    def _record(self) -> Mapping[str, object]: ...

    @abstractmethod
    def _report(self) -> Results | Brief: ...

    @abstractmethod
    def _other_files(self) -> list[pd.DataFrame | bytes]: ...
