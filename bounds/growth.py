"""A rate without its constants: the least of some sums, each of products of powers and logarithms."""

from __future__ import annotations

import ast
import itertools
import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

MAX_TERMS = 400
# η is hardest near 1/2, so this is what grows.
NOISE_SCALE = "1/(1-2*eta)"

Evaluate = Callable[[ast.expr, Mapping[str, float]], float]


class Unordered(ValueError):
    """A rate whose growth depends on its constants."""


class Order(NamedTuple):
    """Growth as ``x**power * log(x)**log * log(log(x))**loglog``; tuples compare as growth does."""

    power: float = 0.0
    log: float = 0.0
    loglog: float = 0.0

    def times(self, other: Order) -> Order:
        return Order(*(a + b for a, b in zip(self, other, strict=True)))

    def to_the(self, exponent: float) -> Order:
        return Order(*(a * exponent + 0.0 for a in self))


@dataclass(frozen=True)
class Exponential:
    """A factor with a variable in its exponent, such as ``2^d``. ``log`` gives its logarithm at a point."""

    text: str
    variables: frozenset[str]
    log: Callable[[Mapping[str, float]], float] = field(compare=False)


@dataclass(frozen=True)
class Term:
    """A product: an order along the scale of each variable, and exponentials with their multiplicities."""

    orders: frozenset[tuple[str, Order]] = frozenset()
    exponentials: frozenset[tuple[Exponential, float]] = frozenset()

    def order(self, variable: str) -> Order:
        return dict(self.orders).get(variable, Order())

    @property
    def variables(self) -> frozenset[str]:
        return frozenset(dict(self.orders)).union(*(each.variables for each, _ in self.exponentials))

    def times(self, other: Term) -> Term:
        orders = {name: self.order(name).times(other.order(name)) for name in self.variables | other.variables}
        mine, theirs = dict(self.exponentials), dict(other.exponentials)
        powers = {each: mine.get(each, 0) + theirs.get(each, 0) for each in mine | theirs}
        return _term(orders, powers)

    def to_the(self, exponent: float) -> Term:
        orders = {name: order.to_the(exponent) for name, order in self.orders}
        return _term(orders, {each: power * exponent for each, power in self.exponentials})


Sum = frozenset[Term]
# The least of these sums. A rate without ``min`` has one.
Branches = frozenset[Sum]


def _term(orders: Mapping[str, Order], powers: Mapping[Exponential, float] | None = None) -> Term:
    kept = frozenset((name, order) for name, order in orders.items() if any(order))
    return Term(kept, frozenset((each, power) for each, power in (powers or {}).items() if power))


def _single(term: Term) -> Branches:
    return frozenset({frozenset({term})})


@lru_cache(maxsize=1024)
def names_in(tree: ast.expr) -> frozenset[str]:
    functions = {node.func for node in ast.walk(tree) if isinstance(node, ast.Call)}
    return frozenset(node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and node not in functions)


@dataclass(frozen=True)
class Expansion:
    """``scales`` is what grows with each variable. An exponent made only of ``fixed`` variables is a number."""

    scales: Mapping[str, str]
    fixed: Mapping[str, float]
    evaluate: Evaluate

    def of(self, node: ast.expr) -> Branches:
        if self.scales.get("eta") == NOISE_SCALE and is_noise_gap(node, self.evaluate):
            return _single(_term({"eta": Order(-1.0)}))
        if (scale := gap_scale(node, self.evaluate)) and scale == self.scales.get(name := min(names_in(node))):
            return _single(_term({name: Order(-1.0)}))
        match node:
            case _ if not names_in(node):
                return _single(Term())
            case ast.Name(id=name):
                power = {name: 1.0, f"1/{name}": -1.0}.get(self.scales[name], 0.0)
                return _single(_term({name: Order(power)}))
            case ast.UnaryOp():
                return self.of(node.operand)
            case ast.BinOp(op=ast.Pow()):
                return self._power(node)
            case ast.BinOp(op=ast.Mult()):
                return _product(self.of(node.left), self.of(node.right))
            case ast.BinOp(op=ast.Div()):
                return _product(self.of(node.left), _raised(self.of(node.right), -1))
            case ast.BinOp():
                return self._sum(node)
            case ast.Call(func=ast.Name(id="sqrt")):
                return _raised(self.of(node.args[0]), 0.5)
            case ast.Call(func=ast.Name(id="exp")):
                return self._power(ast.BinOp(ast.Constant(math.e), ast.Pow(), node.args[0]), ast.unparse(node))
            case ast.Call(func=ast.Name(id="min")):
                return frozenset().union(*map(self.of, node.args))
            case ast.Call(func=ast.Name(id="max")):
                return _added(*map(self.of, node.args))
        assert isinstance(node, ast.Call)
        return self._log(node.args[0])

    def _sum(self, node: ast.BinOp) -> Branches:
        left, right = self.of(node.left), self.of(node.right)
        shared = frozenset().union(*left) & frozenset().union(*right) - {Term()}
        if shared and (isinstance(node.op, ast.Sub) or _is_negated(node.left) or _is_negated(node.right)):
            raise Unordered(f"the parts of {_shown(node)} may cancel")
        return _added(left, right)

    def _power(self, node: ast.BinOp, text: str = "") -> Branches:
        if names_in(node.right) <= self.fixed.keys():
            return _raised(self.of(node.left), self.evaluate(node.right, self.fixed))

        def log(at: Mapping[str, float]) -> float:
            return self.evaluate(node.right, at) * math.log(self.evaluate(node.left, at))

        return _single(_term({}, {Exponential(text or _shown(node), names_in(node), log): 1.0}))

    def _log(self, argument: ast.expr) -> Branches:
        match argument:
            case ast.BinOp(ast.Constant(1), ast.Add() | ast.Sub(), rest) if _vanishes(self.of(rest)):
                return self.of(rest)
            case ast.BinOp(base, ast.Pow(), exponent) if names_in(exponent):
                return _product(self.of(exponent), self._log(base))
        return frozenset(_log_of_sum(terms) for terms in self.of(argument))


def is_noise_gap(node: ast.AST, evaluate: Evaluate) -> bool:
    """Such as 1 - 2η or 1/2 - η."""
    if not (isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub) and names_in(node) == {"eta"}):
        return False
    try:
        return evaluate(node, {"eta": 0.5}) == 0
    except (ArithmeticError, ValueError):
        return False


def gap_scale(node: ast.AST, evaluate: Evaluate) -> str | None:
    """For a gap such as 1 - 2β, which closes as its variable rises, what then grows: 1/(0.5 - β)."""
    if not (isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub) and len(names_in(node)) == 1):
        return None
    [name] = names_in(node)
    try:
        at_zero, at_one = (evaluate(node, {name: value}) for value in (0, 1))
        root = at_zero / (at_zero - at_one)
        closes = at_zero > 0 and root > 0 and abs(evaluate(node, {name: root})) < 1e-12 * at_zero
    except (ArithmeticError, ValueError):
        return None
    return f"1/({root:.12g}-{name})" if closes else None


def _is_negated(node: ast.expr) -> bool:
    return isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub)


def _shown(node: ast.expr) -> str:
    return ast.unparse(node).replace(" ** ", "^").replace(" ", "")


def _vanishes(branches: Branches) -> bool:
    terms = frozenset().union(*branches)
    return all(term.orders and not term.exponentials and max(dict(term.orders).values()) < Order() for term in terms)


def _log_of_sum(terms: Sum) -> Sum:
    """The logarithm of a product is a sum, over the factors that grow. If none does, as in log ε, over all."""
    if any(term.exponentials for term in terms):
        raise Unordered("write the logarithm of an exponential as a product")
    factors = [(name, order) for term in terms for name, order in term.orders]
    growing = [(name, order) for name, order in factors if order > Order()]
    chosen = growing or ([] if Term() in terms else factors)
    logs = (
        _term({name: Order(log=1.0) if each.power else Order(loglog=float(bool(each.log)))}) for name, each in chosen
    )
    return frozenset(logs) or frozenset({Term()})


def _added(*parts: Branches) -> Branches:
    _limit(math.prod(map(len, parts)))
    return frozenset(frozenset().union(*sums) for sums in itertools.product(*parts))


def _product(left: Branches, right: Branches) -> Branches:
    _limit(sum(map(len, left)) * sum(map(len, right)))
    return frozenset(frozenset(a.times(b) for a in first for b in second) for first in left for second in right)


def _raised(branches: Branches, exponent: float) -> Branches:
    """A power of a sum grows as the sum of the powers. A negative one swaps the largest and the least."""
    raised = [frozenset(term.to_the(exponent) for term in terms) for terms in branches]
    if exponent >= 0:
        return frozenset(raised)
    _limit(math.prod(map(len, raised)))
    return frozenset(map(frozenset, itertools.product(*raised)))


def _limit(terms: int) -> None:
    if terms > MAX_TERMS:
        raise Unordered(f"multiplied out, it has over {MAX_TERMS} terms")
