"""What the tests of a claim, taken together, leave out of its rate."""

import itertools
from collections.abc import Sequence

from altheory.bounds.rate import Rate
from altheory.core.findings import Finding
from altheory.stats.rates.scaling import moving_variables


def left_untested(rate: str | None, findings: Sequence[Finding]) -> list[str]:
    """The variables that no test varied, and the pairs of others that none varied together."""
    if rate is None or not any(each.axes for each in findings):
        return []
    variables = moving_variables(Rate(rate))
    varied = {name for each in findings for name in each.axes if name not in each.untested}
    together = [set(pair.split("|")) for each in findings for pair in each.products]
    pairs = itertools.combinations([name for name in variables if name in varied], 2)
    return [name for name in variables if name not in varied] + [
        f"{first} and {second} together" for first, second in pairs if {first, second} not in together
    ]
