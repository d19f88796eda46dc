"""Verdicts, with the evidence that they rest on."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Self

from altheory.core.charts import Chart, Table
from altheory.core.reported import Reported

# The ``engine`` of trials that a plain function ran.
FUNCTION = "function"


class Verdict(StrEnum):
    SUPPORTED = "supported"
    REFUTED = "refuted"
    INCONCLUSIVE = "inconclusive"
    NOT_APPLICABLE = "not applicable"


def combine(verdicts: Iterable[Verdict]) -> Verdict:
    """One refutation decides; support needs every test that applies."""
    found = set(verdicts)
    ranked = (Verdict.REFUTED, Verdict.INCONCLUSIVE, Verdict.SUPPORTED, Verdict.NOT_APPLICABLE)
    return next((verdict for verdict in ranked if verdict in found), Verdict.INCONCLUSIVE)


@dataclass(frozen=True)
class Interval:
    """An estimate with its 90% interval, so that each end is a one-sided bound at 5%. A staged test's is wider."""

    estimate: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.estimate:.4g} ({self.low:.4g} to {self.high:.4g})"


@dataclass(frozen=True, kw_only=True)
class Axis:
    """The exponent along one variable, on the claim's own ``scale``, from ``start`` to ``stop``.

    A number that the data cannot give is None. ``undivided`` is the exponent with the rate's hidden
    factors left in, and ``deep`` that of the deeper half of the range. ``hidden_factor`` is the largest factor
    that a supported rate could be off by, from one end of the range to the other. ``swept`` is the range of the
    trials, which is wider than the exponent's if too few of them arrive.
    """

    scale: str
    bound: str
    claimed: float
    margin: float
    verdict: Verdict
    reason: str = ""
    start: float
    stop: float
    trials: int
    swept: tuple[float, float] | None = None
    estimate: float | None = None
    low: float | None = None
    high: float | None = None
    undivided: Interval | None = None
    deep: Interval | None = None
    tightness: str | None = None
    hidden_factor: float | None = None

    @property
    def decimals(self) -> int:
        """Enough to show an exponent against its margin."""
        return 2 if self.margin >= 0.05 else 3 if self.margin >= 0.005 else 4

    def withheld(self) -> Self:
        return replace(self, verdict=Verdict.INCONCLUSIVE, tightness=None, hidden_factor=None)


@dataclass(frozen=True)
class Measure:
    """A probability or a constant, and the range that the claim allows it. None is no limit."""

    name: str
    interval: Interval
    at_least: float | None = None
    at_most: float | None = None


@dataclass(frozen=True, kw_only=True)
class Finding(Reported):
    """The outcome of one test. ``constant`` is the ``count`` per unit of ``rate``. All text is plain.

    ``products["d|eps"]`` is how the coefficient of ε's factor grows with d. ``untested`` lists the variables of the
    rate that this test did not vary, and ``engine`` says what ran its trials. The ``reason`` is one sentence,
    and ``remarks`` are any others. ``numbers`` has further numbers that they give, by name.
    """

    name: str
    verdict: Verdict
    reason: str
    rate: str | None = None
    count: str | None = None
    statistic: str | None = None
    axes: dict[str, Axis] = field(default_factory=dict)
    products: dict[str, Axis] = field(default_factory=dict)
    untested: list[str] = field(default_factory=list)
    engine: str | None = None
    constant: Interval | None = None
    measures: tuple[Measure, ...] = ()
    remarks: tuple[str, ...] = ()
    numbers: dict[str, float] = field(default_factory=dict)
    charts: tuple[Chart, ...] = field(default=(), repr=False)
    tables: tuple[Table, ...] = field(default=(), repr=False)

    def __str__(self) -> str:
        return f"{self.verdict}: {self.reason}"

    @property
    def exit_status(self) -> int:
        """As a command's, for a claim that is expected to hold."""
        return {Verdict.REFUTED: 1, Verdict.INCONCLUSIVE: 3}.get(self.verdict, 0)

    @property
    def sentences(self) -> tuple[str, ...]:
        """The reason, the remarks, and what is untested."""
        untested = [f"Not varied in this test, and so untested: {', '.join(self.untested)}."] if self.untested else []
        return (self.reason, *self.remarks, *untested)

    def adding(self, sentence: str, **numbers: float) -> Self:
        """With one more remark, and its numbers for a report to use."""
        more = {name: float(value) for name, value in numbers.items()}
        return replace(self, remarks=(*self.remarks, sentence), numbers=self.numbers | more)

    def withheld(self, reason: str) -> Self:
        """Inconclusive for this reason, with the one that it had as its first remark."""
        axes, products = ({key: axis.withheld() for key, axis in each.items()} for each in (self.axes, self.products))
        remarks = (self.reason, *self.remarks) if reason != self.reason else self.remarks
        return replace(self, verdict=Verdict.INCONCLUSIVE, reason=reason, remarks=remarks, axes=axes, products=products)
