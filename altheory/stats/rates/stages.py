"""Stopping when the answer is known, by a rule that is fixed before the run.

A test looks at a growing set of trials. Each look gets an equal part of the error rate, so the rate holds wherever
it stops.
"""

import math
from collections.abc import Callable, Sequence

from altheory.core.findings import Finding, Verdict
from altheory.stats.rates.changes import is_gated
from altheory.stats.rates.intervals import Risk

# Of the planned trials. The last is for an unlucky seed.
SHARES = (0.25, 0.5, 1.0, 2.0)
# With fewer, one look of four cannot show that nine trials in ten arrive.
FEWEST = 42
# The gate catches a rise of 20% in a constant that is known to within this share of itself.
GATE_WIDTH = 0.05


def trials_at(share: float, planned: int) -> int:
    return max(math.ceil(share * planned), min(planned, FEWEST))


def until_decided(
    test: Callable[[float, Risk], Finding], shares: Sequence[float] = SHARES, gated: bool = True
) -> Finding:
    """The first finding that is not inconclusive. A ``gated`` one stops early only with a baseline's precision."""
    for share in shares:
        finding = test(share, Risk(looks=len(shares)))
        if finding.verdict != Verdict.INCONCLUSIVE and not (gated and share < 1 and _is_too_rough(finding)):
            break
    return finding


def _is_too_rough(finding: Finding) -> bool:
    if finding.verdict != Verdict.SUPPORTED or not is_gated(finding) or not (constant := finding.constant):
        return False
    return constant.low > 0 and constant.high - constant.low > 2 * GATE_WIDTH * constant.estimate
