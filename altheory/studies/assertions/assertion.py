"""What ``assert_scaling`` was given."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from altheory.bounds.rate import Rate
from altheory.stats.rates.question import RateQuestion

FULL_PROFILE = 4
# The defaults, which a replay leaves out.
_USUAL: dict[str, Any] = dict.fromkeys(("d", "eps", "trials", "margin", "budget"))
_USUAL |= {"count": "labels", "statistic": "typical", "exact": False, "reach": "held", "engine": "auto"}


@dataclass(frozen=True)
class Assertion:
    """None leaves a choice to the default study. ``options`` are keywords that every sweep gets as they are."""

    question: RateQuestion
    rate: Rate
    d: list[int] | None
    eps: list[float] | None
    trials: int | None
    budget: float | None
    vary: object
    options: dict[str, Any]
    is_full: bool

    def sized(self, trials: int, looks: Sequence[float]) -> tuple[int, Sequence[float]]:
        """These defaults, unless the user's trials replace them. Those are looked at once."""
        if self.trials is not None:
            return self.trials, (1,)
        return (FULL_PROFILE * trials if self.is_full else trials), looks

    def keywords(self, varied: Mapping[str, Any]) -> dict[str, Any]:
        """Those that repeat it, as plain values."""
        given = vars(self) | vars(self.question) | self.options
        shown = {name: np.asarray(given[name]).tolist() for name, usual in _USUAL.items() if given[name] != usual}
        shown |= {name: dict(value) for name, value in {"vary": varied, "limit": given["limit"]}.items() if value}
        return shown | {"seed": given["seed"]}
