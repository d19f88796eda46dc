"""The rates that discovery tries: products and sums of one factor for each variable."""

import itertools
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np

from altheory.bounds.growth import Order
from altheory.core.arrays import Floats

# The usual powers, each with its price: the simplest rate is the cheapest.
POWERS = {0: 0, 1: 1, 2: 1.5, 1 / 2: 1.5, 3: 2, 3 / 2: 2, 1 / 3: 2, 2 / 3: 2, 1 / 4: 2.5, 3 / 4: 2.5}
LOGS = {0: 0, 1: 1.1, 2: 2.2}
# An exponent fitted to the data is dearer than x·log x or √x·log x, and cheaper than a rarer power with a logarithm.
FREE_PRICE = 2.8
DOUBLE_LOG_PRICE = 2.0
HIGHEST = 5


class Factor(NamedTuple):
    """The growth along one variable, on its ``scale``. The exponent of a ``free`` one was fitted."""

    variable: str
    scale: str
    order: Order
    free: bool = False

    @property
    def price(self) -> float:
        power, log, loglog = self.order
        return FREE_PRICE if self.free else POWERS[abs(power)] + LOGS[int(log)] + DOUBLE_LOG_PRICE * loglog

    def log_values(self, log_hardness: Floats) -> Floats:
        power, log, loglog = self.order
        with np.errstate(divide="ignore"):
            slow = np.log(np.log(log_hardness)) if loglog else log * np.log(log_hardness) if log else 0
        return np.asarray(power * log_hardness + slow)

    def slower(self) -> list["Factor"]:
        """The factors that a second term usually has."""
        power, log, _ = self.order
        orders = [Order(power * share) for share in (1 / 3, 1 / 2, 2 / 3)] + [Order(0, 1)] if power > 0 else []
        orders += [Order(power, log - 1)] if log >= 1 and (power or log > 1) else []
        orders += [Order(0, 0, 1)] if log and not power else []
        return [Factor(self.variable, self.scale, order) for order in orders]


Product = tuple[Factor, ...]
Candidate = tuple[Product, ...]


def usual_factors(variable: str, scale: str, log_hardness: Floats, falls: bool) -> list[Factor]:
    powers = [-each for each in POWERS if each] if falls else POWERS
    orders = [Order(power, log) for power in powers for log in LOGS if power or log]
    factors = [Factor(variable, scale, order) for order in (orders if falls else [*orders, Order(0, 0, 1)])]
    return [each for each in factors if is_defined(each, log_hardness)]


def best_free_factors(
    variable: str, scale: str, log_hardness: Floats, misfit: Callable[[Floats], Floats]
) -> list[Factor]:
    """The power that fits best, and the best power of the logarithm where that is defined."""
    exponents = np.arange(1, 100 * HIGHEST + 1) / 100
    powers = np.r_[-exponents, exponents]
    orders = [Order(float(powers[misfit(np.outer(powers, log_hardness)).argmin()]))]
    if log_hardness.min() >= 0:
        logs = Factor(variable, scale, Order(0, 1)).log_values(log_hardness)
        orders.append(Order(0, float(exponents[misfit(np.outer(exponents, logs)).argmin()])))
    return [Factor(variable, scale, order, free=True) for order in orders]


def is_defined(factor: Factor, log_hardness: Floats) -> bool:
    return bool(log_hardness.min() >= (1 if factor.order.loglog else 0 if factor.order.log else -np.inf))


def families(factors: Mapping[str, Sequence[Factor]], with_logs: Container[str]) -> Iterator[list[Candidate]]:
    """For each way to join some of the variables, such as x·y + z, the candidates with each choice of factors.

    The variables ``with_logs`` have a logarithm at every level.
    """
    for size in range(1, len(factors) + 1):
        for names in itertools.combinations(factors, size):
            groups = [each for count in range(1, size + 1) for each in itertools.combinations(range(size), count)]
            for form in (each for count in range(1, size + 1) for each in itertools.combinations(groups, count)):
                nested = any(set(a) < set(b) for a, b in itertools.permutations(form, 2))
                if not nested and len(set().union(*form)) == size:
                    choices = itertools.product(*(factors[name] for name in names))
                    yield [tuple(tuple(chosen[i] for i in group) for group in form) for chosen in choices]
    # A logarithm of a product is a sum: d·log(d/ε) is d·log(1/ε) + d·log d.
    for first, second in itertools.permutations(factors, 2):
        powers = [each for each in factors[first] if each.order.power > 0 and not (each.order.log or each.free)]
        logged = [(each, each._replace(order=Order(each.order.power, 1))) for each in powers if first in with_logs]
        if logged:
            yield [((plain, other), (more,)) for plain, more in logged for other in factors[second]]


def price(candidate: Candidate) -> float:
    """A sum is a little cheaper than the product, which can do all that it does."""
    return sum(factor.price for factor in set().union(*candidate)) + sum(len(term) - 1 for term in candidate) / 4


def spelled(term: Product) -> str:
    """As a rate: ``d*log(1/eps)``, ``1/eps^2``, ``sqrt(n)``."""
    above: list[str] = []
    below: list[str] = []
    logs = []
    for factor in term:
        (power, log, loglog), is_inverse = factor.order, factor.scale.startswith("1/")
        base = factor.scale.removeprefix("1/")
        if power:
            (above if (power > 0) != is_inverse else below).append(_raised(base, abs(power), factor.free))
        logs += [_raised(f"log({factor.scale})", log, factor.free)] if log else []
        logs += [f"log(log({factor.scale}))"] if loglog else []
    return "/".join(["*".join(above + logs) or "1", *below])


def spelled_sum(parts: Iterable[tuple[float, Product]]) -> str:
    terms = (f"{constant:.4g}*{spelled(term)}".removesuffix("*1") for constant, term in parts)
    return " + ".join(terms).replace("*1/", "/").replace("+ -", "- ")


def _raised(base: str, power: float, free: bool) -> str:
    if power == 1 / 2:
        return f"sqrt({base})"
    fraction = Fraction(power).limit_denominator(100)
    return base if power == 1 else f"{base}^{power:g}" if free or power % 1 == 0 else f"{base}^({fraction})"
