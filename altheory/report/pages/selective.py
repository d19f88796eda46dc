"""What ``check_selective`` adds to its test of the mistakes."""

from dataclasses import replace

from altheory.core.findings import Finding


def with_context(finding: Finding, rows: int, labels: float, bound: float, loosest: float) -> Finding:
    """The ``bound`` that was tested has the hinge loss at the updates, and the ``loosest`` that of every row."""
    reason = (
        f"{finding.reason} It bought {labels:.4g} of {rows:,} labels on average. "
        f"With the hinge loss of every row, the bound is {loosest:.4g}."
    )
    if bound > rows + 0.5:
        reason += " The claim allows a mistake on every row, so it says nothing of this data."
    return replace(finding, reason=reason)
