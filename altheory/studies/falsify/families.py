"""The spaces of problems that are searched. None knows any learner, but for the weights that it starts from."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import msgspec
import numpy as np

from altheory.core.arrays import Floats
from altheory.core.errors import InputError, describe_in_class, unknown
from altheory.core.recipes import Recipe
from altheory.problems.cases import Case, Follows
from altheory.problems.sphere import Sphere, unit_points
from altheory.running.resolving import look_up, name_of
from altheory.running.sweeps import traits_of

KINDS = ("targets", "distributions", "noise")
# Nine in ten of these are independent, which meet a fault on one target in 1,000 in 19 searches of 20.
RANDOM = 3300


@dataclass(frozen=True)
class Draw:
    """What a family may use for its try of this ``number``. ``start`` is the learner's first weights, if it has any."""

    home: Case
    start: Floats | None
    number: int
    rng: np.random.Generator

    @property
    def d(self) -> int:
        return self.home.d


@dataclass(frozen=True)
class ProblemFamily:
    """It gets ``tries`` in a default search. One try in ``deep_every`` runs to the last level; the rest are short."""

    kind: str
    name: str
    draw: Callable[[Draw], Case]
    tries: int
    deep_every: int = 8

    @property
    def is_steered(self) -> bool:
        """Whether what is near one of its cases is one of them too."""
        return self.draw in (any_direction, any_threshold, atoms, mixture)


@dataclass(frozen=True)
class Dial:
    """A built-in problem, and a parameter whose ``marks`` grow harsher. ``stress`` runs the marks, and no others."""

    problem: str
    parameter: str
    marks: tuple[float, ...]
    fixed: tuple[tuple[str, str], ...] = ()

    def __call__(self, draw: Draw) -> Case:
        value = np.exp(draw.rng.uniform(*np.log(sorted((self.marks[0], self.marks[-1])))))
        return Case(self.problem, draw.d, {**dict(self.fixed), self.parameter: float(f"{value:.2g}")})


FLIPS = Dial("noisy-sphere", "eta", (0.003, 0.03, 0.1, 0.3))
STRETCH = Dial("stretched", "stretch", (2, 4, 16, 64))
CLUSTERS = Dial("clusters", "spread", (0.8, 0.5, 0.25, 0.1))


def plain(numbers: Any, digits: int = 3) -> Any:
    return (np.round(numbers, digits) + 0.0).tolist()


def _target(vector: Floats) -> Case:
    return Case("chosen-target", len(vector), {"target": plain(vector)})


def on_an_axis(draw: Draw) -> Case:
    return _target(np.eye(1, draw.d, draw.number // 2 % draw.d)[0] * (-1) ** draw.number)


def sparse(draw: Draw) -> Case:
    values = draw.rng.standard_normal(draw.d)
    kept = draw.rng.permutation(draw.d) < draw.rng.integers(2, max(draw.d // 2, 2) + 1)
    return _target(kept * (np.sign(values) if draw.number % 2 else values))


def nearly_sparse(draw: Draw) -> Case:
    """A few large coordinates, and the rest small but not 0: a learner that drops them is right only at first."""
    small = 10.0 ** -(1 + draw.number % 4) * draw.rng.choice([-1, 1], draw.d) * draw.rng.uniform(0.5, 1, draw.d)
    large = draw.rng.permutation(draw.d) < draw.rng.integers(1, max(draw.d // 2, 1) + 1)
    return Case("chosen-target", draw.d, {"target": plain(np.where(large, np.sign(small), small), 6)})


def on_a_diagonal(draw: Draw) -> Case:
    return _target(np.full(draw.d, (-1.0) ** draw.number) if draw.number < 2 else draw.rng.choice([-1.0, 1.0], draw.d))


def opposite_the_start(draw: Draw) -> Case:
    assert draw.start is not None
    away = -draw.start / np.linalg.norm(draw.start)
    return _target(away + draw.number * 0.03 * unit_points(draw.rng, 1, draw.d)[0])


def any_direction(draw: Draw) -> Case:
    return _target(unit_points(draw.rng, 1, draw.d)[0])


def any_instance(draw: Draw) -> Case:
    return replace(draw.home, instance=int(draw.rng.integers(10**6)))


def atoms(draw: Draw) -> Case:
    count = int(draw.rng.integers(2, 7))
    target, *points = plain(unit_points(draw.rng, count + 1, draw.d))
    return Case("atoms", draw.d, {"target": target, "points": points, "masses": _masses(draw, count)})


def mixture(draw: Draw) -> Case:
    span = int(draw.rng.integers(2, draw.d + 1))
    return atoms(draw).with_params(background=plain(draw.rng.uniform(0.1, 0.8), 2), span=span)


def by_the_boundary(draw: Draw) -> Case:
    case = mixture(draw) if draw.number % 2 else atoms(draw)
    target, points = np.array(case.params["target"]), np.array(case.params["points"])
    heights = draw.rng.choice([-1, 1], len(points)) * draw.rng.uniform(0.05, 0.15, len(points))
    return case.with_params(points=plain(points + np.outer(heights - points @ target, target)))


def nearly_one_class(draw: Draw) -> Case:
    """Any one rare class costs only a constant, so the class is made rarer as ε falls."""
    times = float(2 + draw.number // 2 % 2)
    return replace(draw.home, params={}, follows=Follows("mass", *((1.0, -times) if draw.number % 2 else (0.0, times))))


def any_arc(draw: Draw) -> Case:
    return any_instance(draw).with_params(mass=plain(draw.rng.uniform(0.05, 0.95)))


def _threshold(target: float) -> Case:
    return Case("pieces", 1, {"target": target})


def round_threshold(draw: Draw) -> Case:
    return _threshold((0.5, 0.25, 0.75, 0.1, 0.9, 0.125, 0.875, 1 / 3)[draw.number % 8])


def near_an_end(draw: Draw) -> Case:
    gap = 10.0 ** -(2 + draw.number // 2 % 4)
    return _threshold(1 - gap if draw.number % 2 else gap)


def any_threshold(draw: Draw) -> Case:
    return _threshold(plain(draw.rng.uniform(1e-5, 1 - 1e-5), 6))


def pieces(share_of_atoms: float, draw: Draw) -> Case:
    count = int(draw.rng.integers(2, 6))
    ends = np.sort(draw.rng.uniform(0.01, 0.99, (count, 2)))
    ends[:, 1] = np.where(draw.rng.random(count) < share_of_atoms, ends[:, 0], ends[:, 1])
    return any_threshold(draw).with_params(pieces=plain(ends), masses=_masses(draw, count))


def by_the_threshold(draw: Draw) -> Case:
    target, width = plain(draw.rng.uniform(0.1, 0.9)), 10.0 ** -int(draw.rng.integers(1, 5))
    near = plain([target - width * draw.rng.integers(2), target + width], 6)
    return _threshold(target).with_params(pieces=[[0, 1], near], masses=_masses(draw, 2))


def _masses(draw: Draw, count: int) -> list[int]:
    return list(draw.rng.integers(1, 5, count).tolist())


def built_in_families(home: Case, start: Floats | None) -> list[ProblemFamily]:
    """Those that keep the home problem's kind of hypothesis, the simplest first."""
    traits = home.checked().traits
    targets, spread, noise = (partial(ProblemFamily, kind) for kind in KINDS)
    found = [targets("random targets", any_instance, RANDOM, 300)]
    if home.problem in ("sphere", "chosen-target"):
        found = [
            targets("on an axis", on_an_axis, min(2 * home.d, 40), 1),
            targets("on a diagonal", on_a_diagonal, 12, 3),
            targets("sparse", sparse, 24, 3),
            targets("nearly sparse", nearly_sparse, 12, 1),
            *([] if start is None else [targets("opposite the start", opposite_the_start, 4, 2)]),
            targets("random targets", any_direction, RANDOM, 300),
        ]
    elif home.problem == "thresholds":
        found = [
            targets("round numbers", round_threshold, 8, 1),
            targets("nearly one class", near_an_end, 8, 1),
            targets("random targets", any_threshold, RANDOM, 300),
        ]
    elif traits & {"circle", "lifted-circle"}:
        found = [targets("nearly one class", nearly_one_class, 4, 1), targets("random arcs", any_arc, RANDOM, 300)]
    if "thresholds" in traits:
        found += [
            spread("atoms", partial(pieces, 1.0), 30),
            spread("mixtures", partial(pieces, 0.3), 30),
            spread("mass by the boundary", by_the_threshold, 20),
            noise("flips", Dial("flipped-thresholds", "eta", FLIPS.marks), 6, 2),
            noise("Tsybakov noise", Dial("tsybakov-thresholds", "kappa", (1.2, 3)), 4, 2),
        ]
    elif "halfspace" in traits and "lifted-circle" not in traits:
        found += [
            spread("atoms", atoms, 60, 30),
            spread("mixtures", mixture, 20, 10),
            spread("mass by the boundary", by_the_boundary, 20, 10),
            spread("stretches", STRETCH, 6, 3),
            spread("clusters", CLUSTERS, 6, 3),
            noise("flips", FLIPS, 6, 2),
            noise("bounded noise", replace(FLIPS, fixed=(("noise", "bounded"),)), 4, 2),
            noise("Tsybakov noise", Dial("noisy-sphere", "kappa", (1.2, 3)), 4, 2),
            noise("adversarial noise", Dial("noisy-sphere", "nu", (0.003, 0.1)), 4, 2),
        ]
    return found


def only_chooses_a_target(problem: Recipe, d: int) -> bool:
    """Then each of its instances can be written down as data."""
    if not (isinstance(problem.factory, type) and issubclass(problem.factory, Sphere)):
        return False
    traits_of(problem, d)  # a problem that cannot be built is refused in words
    built = problem.build(d, np.random.default_rng(0))
    kept = [name for name in vars(Sphere) if not name.startswith("_")]
    return all(
        getattr(type(built), name) is getattr(Sphere, name) and name not in vars(built) for name in kept
    ) and not hasattr(built, "cost")


def own_target(problem: Recipe, d: int, rng: np.random.Generator) -> Case:
    try:
        target = problem.build(d, rng).target
    except (Exception, SystemExit) as error:
        raise InputError(
            f"cannot build the problem {problem.name}: {describe_in_class(error, problem.factory)}"
        ) from None
    return Case("chosen-target", d, {"target": target.tolist()})


def chosen_families(
    over: Iterable[object], home: Case, start: Floats | None, own: ProblemFamily | None = None
) -> list[ProblemFamily]:
    """The targets of a user's ``own`` problem replace the built-in families, which would leave it."""
    known, chosen = [own] if own else built_in_families(home, start), []
    for each in over:
        if each in KINDS:
            chosen += [family for family in known if family.kind == each]
        elif callable(each) or (isinstance(each, str) and ".py" in each):
            name, function = name_of(each), look_up("family", each)
            chosen.append(ProblemFamily("your own", name, partial(_users_case, name, function), 100))
        else:
            raise unknown("space to search", str(each), [*KINDS, "FILE.py:NAME"])
    if not chosen:
        kinds = ", ".join(dict.fromkeys(family.kind for family in known))
        raise InputError(f"that leaves nothing to search from the problem {home.problem}; search over {kinds}")
    return list({(family.kind, family.name): family for family in chosen}.values())


def _users_case(name: str, function: Callable[..., Mapping[str, Any]], draw: Draw) -> Case:
    try:
        given = function(draw.d, draw.rng)
    except (Exception, SystemExit) as error:
        raise InputError(f"the family {name} raised {describe_in_class(error, function)}; it takes (d, rng)") from None
    try:
        params = msgspec.json.decode(msgspec.json.encode(dict(given), enc_hook=lambda array: array.tolist()))
        return Case(str(params.pop("problem")), draw.d, params)
    except (TypeError, ValueError, AttributeError, KeyError):
        raise InputError(
            f'the family {name} must return plain data, such as {{"problem": "chosen-target", "target": [1, 0]}}'
        ) from None


def nearby(case: Case, rng: np.random.Generator) -> Case:
    """The same problem with its target and its atoms moved a little."""
    size = 10 ** rng.uniform(-1.5, -0.5) / (1 if case.d > 1 else 10)
    moved = {name: np.array(case.params[name], float) for name in ("target", "points") if name in case.params}
    return case.with_params(
        **{name: plain(value + size * rng.standard_normal(value.shape), 4) for name, value in moved.items()}
    )
