"""Numbers and formulas as a reader expects them. Text is respelt word by word, whatever its sentences say."""

import re
from functools import lru_cache

from altheory.bounds.wording import readable_rate
from altheory.core.charts import Series

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
# A power as a rate has it: d^0.75, 2^-8, 2^d or n^(2/3).
POWER = re.compile(r"(?<=[\w)])\^([-−]?(?:\d+(?:\.\d+)?|[^\W_](?!\w))|\([^()]*\))")
_LETTER = "(?:eps|delta|eta|gamma|kappa|nu|rho|tau)"
# A word that is a formula: O(d), d^2 or n*log(n), or else one of symbols alone, as 2*eps is and runs/eps is not.
RATE = re.compile(
    r"(?<!\S)(?:(?:[OÕΩΘ]\(|[-−\w(*/+.)·√|]*(?:[\w)|]\^|\blog\(|\bsqrt\())\S+"
    rf"|(?=\S*(?:[\w)]\*[\w(]|/\(*{_LETTER}|{_LETTER}/))(?:\b{_LETTER}\b|\b[A-Za-z]\b|[-\d*/+.(),;:?])+(?!\S))"
)
# What is quoted or follows a flag is a name, or is there to be typed.
_TYPED = r"""(?<!\w)'[^']*'|"[^"]*"|`[^`]*`|--[a-z]\S*(?: [^\s-]\S*)?"""
_VARIABLE = re.compile(rf"{_LETTER}(?==|[,.;:)]*$)")
_NUMBER = re.compile(r"(?:(?<![^(−])|(?<=[α-ω]=))(?:\d(?:\.\d+)?e[-+]\d+|0\.0+[1-9]\d{5,})(?=[,.;:)]*$)")


def power_of_ten(exponent: int) -> str:
    return "10" + str(exponent).translate(_RAISED)


def numeral(value: float, digits: int = 3) -> str:
    """Such as 0.25, 1,210 or 2.5×10⁻⁹."""
    rounded = float(f"{value:.{digits}g}") + 0.0
    if 1000 <= abs(rounded) < 1e6:
        return f"{rounded:,.{max(digits, 6)}g}".replace("-", "−")
    if rounded == 0 or 1e-3 <= abs(rounded) < 1000:
        return f"{rounded:.{max(digits, 3)}g}".replace("-", "−")
    mantissa, _, exponent = f"{value:.{digits - 1}e}".partition("e")
    if not exponent:
        return mantissa
    factor = f"{float(mantissa):.{digits}g}×".replace("-", "−")
    return ("" if factor == "1×" else factor) + power_of_ten(int(exponent))


def readable_rates(text: str) -> str:
    """Such as "The false rate O(d·log(1/ε)²)" for "The false rate O(d*log(1/eps)^2)". A name like eta=0.1 is kept."""
    return re.sub(rf"({_TYPED})|\S+", lambda word: word[1] or _respelt(word[0]), text)


def for_print(text: str) -> str:
    """Our own words, in which eta=1e-06 is a setting, and is printed as η=10⁻⁶."""
    return re.sub(rf"({_TYPED})|\S+", lambda word: word[1] or _respelt(_in_greek(word[0])), text)


def with_minus(text: str) -> str:
    return re.sub(r"(?<![^\s(])-(?=\d)", "−", text)


def _in_greek(word: str) -> str:
    found = _VARIABLE.match(word, int(word.startswith("(")))
    return word.replace(found[0], readable_rate(found[0]), 1) if found else word


@lru_cache(maxsize=4096)
def _respelt(word: str) -> str:
    return readable_rate(word) if RATE.match(word) else _NUMBER.sub(_shortened, with_minus(word))


def _shortened(number: re.Match[str]) -> str:
    """A level has six digits, of which three are enough. An estimate keeps the few that it was given."""
    digits = len(number[0].partition("e")[0].replace(".", "").lstrip("0"))
    return numeral(float(number[0]), digits if 0 < digits < 6 else 3)


def exponent_of(power: re.Match[str]) -> str:
    return power[1].removeprefix("(").removesuffix(")").replace("-", "−")


def setting(name: str, value: float) -> str:
    return f"{readable_rate(name)}={numeral(value, 3 if abs(value) < 1 else 6)}"


def series_name(series: Series) -> str:
    """Its label, and then its settings, as in "measured, d=10, ε=10⁻⁶"."""
    return ", ".join([series.label, *(setting(name, value) for name, value in series.at)])


def digits_to_tell(*values: float) -> int:
    """The fewest digits, from three to six, at which different values read differently."""
    return next((n for n in range(3, 6) if len({numeral(each, n) for each in values}) == len(set(values))), 6)
