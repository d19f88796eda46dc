"""Every measure of one class, in an order in which each narrows the search for the next."""

from dataclasses import dataclass, replace

from altheory.bounds.dimensions import littlestone_dimension, star_number, vc_dimension
from altheory.bounds.disagreement import coefficient, widest_ball
from altheory.bounds.finite_class import FiniteClass, Witnessed
from altheory.bounds.query_tree import best_tree
from altheory.bounds.splitting_index import SolverError, splitting_index
from altheory.bounds.teaching import extended_teaching_dimension, teaching_dimension
from altheory.core.errors import AltheoryError

# What one linear program for ρ is charged, in steps: to start, and for each hypothesis.
_PROGRAM, _PER_HYPOTHESIS = 5000, 100


@dataclass(frozen=True, repr=False)
class Measures:
    vc_dimension: Witnessed
    littlestone_dimension: Witnessed
    star_number: Witnessed
    teaching_dimension: Witnessed
    extended_teaching_dimension: Witnessed
    disagreement_coefficient: Witnessed
    splitting_index: Witnessed
    fewest_labels: Witnessed


def hardest_target(hypotheses: FiniteClass, eps: float) -> int:
    """The first row with the largest disagreement coefficient."""
    rows = hypotheses.distinct_rows.tolist()
    merged = FiniteClass(hypotheses.labels[rows], hypotheses.mass)
    return int(rows[max(range(len(rows)), key=lambda row: coefficient(merged, row, eps))])


def measure_all(hypotheses: FiniteClass, target: int, eps: float, steps: int) -> Measures:
    vc, littlestone = vc_dimension(hypotheses, steps=steps), littlestone_dimension(hypotheses, steps=steps)
    star, teaching = star_number(hypotheses, steps=steps), teaching_dimension(hypotheses, steps=steps)
    # TD ≤ XTD ≤ the depth of any tree, and XTD ≤ s (Hanneke and Yang, Theorem 13).
    ceiling = min(star.high, best_tree(hypotheses, splits=0).high)
    extended = extended_teaching_dimension(hypotheses, steps=steps, teaching=teaching, at_most=ceiling)
    tree = best_tree(hypotheses, splits=steps, at_least=int(extended.low))
    ball = widest_ball(hypotheses, target, eps)
    programs = steps // (_PROGRAM + _PER_HYPOTHESIS * len(hypotheses.distinct_rows))
    try:
        rho = splitting_index(hypotheses, target, eps, programs=programs)
    except SolverError as error:
        raise AltheoryError(str(error)) from None
    pairs = {"target": target, "scale": rho.scale, "pairs": rho.pairs, "weights": rho.weights}
    return Measures(
        vc_dimension=replace(vc, high=min(vc.high, littlestone.high)),
        littlestone_dimension=littlestone,
        star_number=star,
        teaching_dimension=teaching,
        extended_teaching_dimension=replace(extended, high=min(extended.high, tree.high)),
        # The coefficient is at least 1 by definition, even where nothing is in dispute.
        disagreement_coefficient=Witnessed(max(ball.low, 1.0), max(ball.high, 1.0), {"target": target, **ball.witness}),
        splitting_index=Witnessed(float(f"{rho.low:.12g}"), float(f"{rho.high:.12g}"), pairs),
        fewest_labels=tree,
    )
