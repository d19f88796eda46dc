"""What a user can say about a file, checked before it is read."""

import inspect
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any

from altheory.core.errors import InputError, unknown
from altheory.core.validation import between, several, whole_number

Column = str | int
ColumnNames = Column | Sequence[Column]

_CHOICES = {
    "shape": ("trials", "long", "means", "matrix", "wide"),
    "runs_in": ("rows", "columns"),
    "score": ("accuracy", "error"),
    "unit": ("fraction", "percent", "mixed", "loss"),
    "numbers": ("runs", "settings"),
    "repeated": ("first", "last"),
}


@dataclass(frozen=True, kw_only=True)
class Options:
    """Each is the flag of ``altheory fit`` with that name. None leaves it to be found out.

    The last three are for ``rank``: ``data`` names the data set, ``seeds`` is the number of runs behind every mean, and
    ``any_score`` takes scores of any range and leaves them in the file's units.
    """

    count: Column | None = None
    run: ColumnNames | None = None
    strategy: ColumnNames | None = None
    error: ColumnNames | None = None
    accuracy: ColumnNames | None = None
    eps: Column | None = None
    dimension: Column | None = None
    sd: ColumnNames | None = None
    repeats: Column | None = None
    ignore: ColumnNames | None = None
    shape: str | None = None
    runs_in: str | None = None
    budgets: Sequence[float] | None = None
    score: str | None = None
    unit: str | None = None
    numbers: str | None = None
    repeated: str | None = None
    padding: bool | None = None
    skip: str | Sequence[str] | None = None
    header: bool | None = None
    decimal: str | None = None
    sheet: str | None = None
    data: ColumnNames | None = None
    seeds: int | None = None
    any_score: bool = False

    @classmethod
    def of(cls, given: Mapping[str, Any], call: Callable[..., object], any_score: bool = False) -> "Options":
        """From the further keywords of a public ``call``, which has ``labels`` for ``count`` too."""
        known = {"labels", *(each.name for each in fields(cls))} - {"any_score"}
        if strange := sorted(given.keys() - (known - {"eps"} if any_score else known - {"data", "seeds"})):
            raise unknown("option", strange[0], {*known, *inspect.signature(call).parameters} - {*strange, "reading"})
        named = {"count" if name == "labels" else name: each for name, each in given.items() if each is not None}
        return cls(**named, any_score=any_score)

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in (None, *choices):
                raise unknown(name.replace("_", "-"), str(getattr(self, name)), choices)
        if sum(each is not None for each in (self.error, self.accuracy, self.eps)) > 1:
            raise InputError("give only one of --error, --accuracy and --eps")
        if self.seeds is not None:
            whole_number("the number of seeds", self.seeds)
        if self.budgets is not None:
            budgets = [between("a budget", each, -1, math.inf) for each in several(self.budgets)]
            if len(budgets) < 2 or budgets[0] < 0 or budgets != sorted(set(budgets)):
                raise InputError("the budgets are rising label counts: all of them, or the first two of even steps")
