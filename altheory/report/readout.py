"""The numbers of a claim's result, spelt for a sentence."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TypeVar

from altheory.core.charts import Chart, Series
from altheory.core.findings import Axis, Finding
from altheory.core.results import ControlResult
from altheory.report.numerals import for_print, numeral, series_name

Item = TypeVar("Item")


class Absent(LookupError):
    """The run does not hold what was asked for, as when another release made it."""


def named(items: Iterable[Item], name: Callable[[Item], str], words: str) -> Item:
    """The first item whose name holds the words. "d=10" is not found in "d=100"."""
    pattern = re.escape(words) + (r"(?!\.?\d)" if words[-1:].isdigit() else "")
    return present(next((each for each in items if re.search(pattern, name(each))), None))


def present(value: Item | None) -> Item:
    if value is None:
        raise Absent
    return value


def points(series: Series) -> list[tuple[float, float]]:
    return [(x, y) for x, y in zip(series.x, series.y, strict=False) if x is not None and y is not None]


def exponent(value: float) -> str:
    return f"{round(value, 2) + 0.0:.2f}".replace("-", "−")


def level(value: float) -> str:
    """An error to two digits, and a size in full."""
    return numeral(value, 2 if abs(value) < 1 else 4)


def span(variable: str, axis: Axis) -> str:
    return f"{for_print(variable)} = {level(axis.start)} to {level(axis.stop)}"


@dataclass(frozen=True)
class Readout:
    """Each method takes ``test``, some words of a finding's name, and reads the first finding that has them."""

    findings: Sequence[Finding]
    controls: Sequence[ControlResult] = ()

    def finding(self, test: str) -> Finding:
        return named(self.findings, lambda each: each.name, test)

    def control(self, words: str) -> "Readout":
        return Readout(named(self.controls, lambda each: each.name, words).findings)

    def axis(self, test: str, variable: str = "eps") -> Axis:
        return present(self.finding(test).axes.get(variable))

    def exponent(self, test: str, variable: str = "eps") -> str:
        """The exponent of the count itself, with no slower factor of the rate divided out."""
        axis = self.axis(test, variable)
        return exponent(axis.undivided.estimate if axis.undivided else present(axis.estimate))

    def span(self, test: str, variable: str = "eps") -> str:
        """Such as "ε = 0.02 to 0.002"."""
        return span(variable, self.axis(test, variable))

    def decades(self, test: str) -> str:
        axis = self.axis(test)
        return f"{abs(math.log10(axis.start) - math.log10(axis.stop)):.0f}"

    def constant(self, test: str) -> str:
        """The growth of the count for each unit of the rate."""
        value = present(self.finding(test).constant).estimate
        return f"{value:.2f}" if 0.1 <= value < 10 else numeral(value)

    def value(self, test: str, measure: str = "") -> float:
        return named(self.finding(test).measures, lambda each: each.name, measure).interval.estimate

    def measure(self, test: str, measure: str = "") -> str:
        return numeral(self.value(test, measure))

    def share(self, test: str, measure: str = "") -> str:
        return _percent(self.value(test, measure))

    def shares(self, test: str) -> str:
        """The least and the greatest of a finding's measures, such as "15% to 28%"."""
        values = sorted(each.interval.estimate for each in self.finding(test).measures)
        return " to ".join(dict.fromkeys(map(_percent, present([*values[:1], *values[-1:]] or None))))

    def settings(self, test: str) -> int:
        return present(len(self.finding(test).measures) or None)

    def number(self, test: str, name: str) -> float:
        return present(self.finding(test).numbers.get(name))

    def limit(self, test: str) -> float:
        """The most that the claim allows the last of a finding's measures."""
        return present(present(self.finding(test).measures or None)[-1].at_most)

    def cases(self, test: str) -> str:
        """What an identity was checked on, such as "916 updates"."""
        cases, count = present(next(iter(self.finding(test).numbers.items()), None))
        return f"{count:,.0f} {cases}"

    def chart(self, test: str, variable: str = "") -> Chart:
        charts = self.finding(test).charts
        return present(next((each for each in charts if variable in ("", each.x_label)), None))

    def curve(self, test: str, label: str = "", variable: str = "") -> list[tuple[float, float]]:
        return present(points(named(self.chart(test, variable).series, series_name, label)) or None)

    def setting(self, test: str, name: str = "d", label: str = "") -> str:
        """A variable that stands still along a curve."""
        curve = named(self.chart(test).series, series_name, label)
        return numeral(present(dict(curve.at).get(name)))

    def deepest(self, test: str, label: str = "") -> tuple[str, str]:
        """The last level of a curve, and the count there."""
        last, count = self.curve(test, label)[-1]
        return level(last), f"{count:,.0f}" if 10 <= count < 1e5 else numeral(count)

    def count(self, test: str, label: str = "") -> str:
        return self.deepest(test, label)[1]

    def per_factor(self, test: str, factor: float = math.e, label: str = "") -> str:
        """What the count gains each time that ε falls by a factor."""
        curve = self.curve(test, label, "eps")
        (start, first), (stop, last) = curve[0], curve[-1]
        return numeral((last - first) / present(math.log(start / stop, factor) or None))


def _percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.01 or 0.99 < share < 1 else f"{share:.0%}"
