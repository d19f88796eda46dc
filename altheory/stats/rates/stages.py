"""Stopping when the answer is known, by a rule that is fixed before the run.

A test looks at a growing set of trials. The looks share the error rate, so the rate holds wherever it stops.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from altheory.bounds.theorem import DELTA
from altheory.core.findings import Finding, Verdict
from altheory.stats.rates.changes import is_gated
from altheory.stats.rates.intervals import Risk

# The gate catches a rise of 20% in a constant that is known to within this share of itself.
GATE_WIDTH = 0.05


@dataclass(frozen=True)
class Look:
    """At a ``share`` of the planned trials, with a ``part`` of the error rate."""

    share: float = 1
    part: float = 1

    @property
    def risk(self) -> Risk:
        return Risk(self.part)

    def trials(self, planned: int) -> int:
        """Unless fewer are planned, enough to show that nine trials in ten arrive."""
        return max(math.ceil(self.share * planned), min(planned, self.risk.trials_to_show(1 - DELTA)))


# Most tests stop at the first look, so it gets most of the error rate. The last is for an unlucky seed.
LOOKS = (Look(0.2, 0.55), Look(0.45, 0.15), Look(1, 0.15), Look(2.5, 0.15))


def evenly(shares: Sequence[float]) -> list[Look]:
    return [Look(share, 1 / len(shares)) for share in shares]


def until_decided(test: Callable[[Look], Finding], looks: Sequence[Look] = LOOKS, gated: bool = True) -> Finding:
    """The first finding that is not inconclusive. A ``gated`` one stops early only with a baseline's precision."""
    for look in looks:
        finding = test(look)
        if gated and finding.verdict == Verdict.SUPPORTED:
            refined = _with_precise_constant(finding, test, look)
            if refined.verdict == Verdict.SUPPORTED:
                return refined
            # More trials have cast doubt on it, so no look at fewer may settle it.
            return until_decided(test, [each for each in looks if each.share >= 1])
        if finding.verdict != Verdict.INCONCLUSIVE:
            break
    return finding


def _with_precise_constant(finding: Finding, test: Callable[[Look], Finding], look: Look) -> Finding:
    """More trials, up to those planned. They only confirm the support of this look, so they spend no more error."""
    while look.share < 1 and (roughness := _roughness(finding)) > 1:
        look = replace(look, share=min(look.share * max(roughness**2, 2), 1))
        finding = test(look)
    return finding


def _roughness(finding: Finding) -> float:
    """The width of its constant's interval, over that which the gate needs; 0 if it needs none."""
    if finding.verdict != Verdict.SUPPORTED or not is_gated(finding) or not (constant := finding.constant):
        return 0
    return (constant.high - constant.low) / (2 * GATE_WIDTH * constant.estimate) if constant.low > 0 else 0
