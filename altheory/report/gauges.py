"""An interval on a number line, against the range that the claim allows.

A report holds hundreds of these, so they are written as SVG directly. They hold no text but numerals.
"""

import math
from collections.abc import Callable

from altheory.core.findings import Axis, Interval, Measure
from altheory.report.blocks import Picture, Span
from altheory.report.formulas import with_rates
from altheory.report.numerals import digits_to_tell, for_print, numeral

_WIDTH, _HEIGHT, _INSET = 170, 22, 22
_INK, _ALLOWED, _RULE = "#1c2128", "#cfe3f5", "#5d7f9e"
_CHARACTER_WIDTH = 4.8


def exponent_gauge(axis: Axis, name: str = "Exponent") -> Picture | None:
    """None where the data gave no exponent."""
    if axis.estimate is None:
        return None
    low, high = (axis.estimate if end is None else end for end in (axis.low, axis.high))
    at_least = None if axis.bound == "upper" else axis.claimed - axis.margin
    at_most = None if axis.bound == "lower" else axis.claimed + axis.margin
    digits = axis.decimals
    spread = "" if axis.low is None else f" ({low:z.{digits}f} to {high:z.{digits}f})"
    reading = f"{axis.estimate:z.{digits}f}{spread}".replace("-", "−")
    measure = Measure(f"{name} on {for_print(axis.scale)}", Interval(axis.estimate, low, high), at_least, at_most)
    return _gauge(measure, reading, axis.claimed, undivided_exponent(axis))


def undivided_exponent(axis: Axis) -> Interval | None:
    """The exponent with the hidden factors left in, where that reads differently."""
    if axis.undivided is None or axis.estimate is None or abs(axis.undivided.estimate - axis.estimate) < 0.005:
        return None
    return axis.undivided


def measure_gauge(measure: Measure) -> Picture:
    return _gauge(measure, spelt(measure.interval))


def spelt(interval: Interval) -> str:
    digits = min(digits_to_tell(interval.low, interval.high), 5)
    estimate, low, high = (numeral(each, digits) for each in (interval.estimate, interval.low, interval.high))
    return estimate if low == high else f"{estimate} ({low} to {high})"


def _gauge(measure: Measure, reading: str, claimed: float | None = None, second: Interval | None = None) -> Picture:
    interval = measure.interval
    limits = [each for each in (claimed, measure.at_least, measure.at_most) if each is not None]
    ends = [end for each in (interval, second) if each for end in (each.low, each.estimate, each.high)]
    place = placing([*limits, *ends], _WIDTH)
    left = 0 if measure.at_least is None else place(measure.at_least)
    right = _WIDTH if measure.at_most is None else place(measure.at_most)
    shapes = [f'<path d="M0 12.5H{_WIDTH}" stroke="#aab2bb" stroke-width=".6"/>']
    if limits:
        shapes.append(f'<path d="M{left} 0H{right}V12.5H{left}z" fill="{_ALLOWED}"/>')
    for limit in limits:
        dashes = f'stroke="{_INK}" stroke-dasharray="2 1.3"' if limit == claimed else f'stroke="{_RULE}"'
        shapes.append(f'<path d="M{place(limit)} 0v14" {dashes} stroke-width=".7"/>')
    if second:
        shapes.append(_whisker(second, place, 9.2, "#fff"))
    shapes.append(_whisker(interval, place, 3.6 if second else 6.2, _INK))
    shapes += _labels([*limits, interval.estimate], place)
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" font-size="7" fill="#4a5058" '
        f'font-family="DejaVu Sans,Verdana,sans-serif" text-anchor="middle">{"".join(shapes)}</svg>'
    )
    alt = f"{reading}, where the claim allows {allowed(measure)}" if allowed(measure) else reading
    return Picture(svg, alt, (*with_rates(f"{measure.name}: ", "quiet"), Span(reading)))


def allowed(measure: Measure) -> str:
    sides = {"at least": measure.at_least, "at most": measure.at_most}
    return " and ".join(f"{side} {numeral(limit, 4)}" for side, limit in sides.items() if limit is not None)


def placing(values: list[float], width: float) -> Callable[[float], float]:
    """Where a number goes on a line of this width that shows all the values."""
    finite = [each for each in values if math.isfinite(each)] or [0.0]
    # Halves, so that the widest span does not overflow.
    least, span = min(finite) / 2, max(finite) / 2 - min(finite) / 2

    def place(value: float) -> float:
        share = (value / 2 - least) / span if span and not math.isnan(value) else 0.5
        return round(min(max(_INSET + share * (width - 2 * _INSET), 0), width), 1)

    return place


def _whisker(interval: Interval, place: Callable[[float], float], y: float, fill: str) -> str:
    low, high = place(interval.low), place(interval.high)
    return (
        f'<g stroke="{_INK}" stroke-width=".9"><path d="M{low} {y}H{high}m0 -2v4M{low} {y}m0 -2v4"/>'
        f'<circle cx="{place(interval.estimate)}" cy="{y}" r="1.9" fill="{fill}"/></g>'
    )


def _labels(values: list[float], place: Callable[[float], float]) -> list[str]:
    """Numerals under the line. One that would touch or repeat an earlier one is left out."""
    digits = digits_to_tell(*values[:-1])
    shown: list[tuple[float, str]] = []
    for value in values:
        x, text = place(value), numeral(value, digits)
        is_apart = all(abs(x - at) > (len(text) + len(other)) * _CHARACTER_WIDTH / 2 + 2 for at, other in shown)
        if is_apart and all(text != other for _, other in shown):
            shown.append((x, text))
    return [f'<text x="{x}" y="21">{text}</text>' for x, text in shown]
