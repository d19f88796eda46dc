"""Everything that a driver needs to tie a theorem to its tests and controls."""

from altheory.core.charts import Chart, Table, series
from altheory.core.findings import Finding, Verdict
from altheory.core.protocols import Abilities
from altheory.core.results import ClaimResult, Exhibit
from altheory.driver.checks import always, bounded, constant, mean, probability, together
from altheory.driver.claims import Claim, Display, claim, exhibit
from altheory.driver.lab import Lab
from altheory.driver.scaling import by_confidence, per_log, scaling
from altheory.driver.staging import in_stages, staged_scaling
from altheory.driver.watching import Step, footprint, labelled_steps

__all__ = [
    "Abilities",
    "Chart",
    "Claim",
    "ClaimResult",
    "Display",
    "Exhibit",
    "Finding",
    "Lab",
    "Step",
    "Table",
    "Verdict",
    "always",
    "bounded",
    "by_confidence",
    "claim",
    "constant",
    "exhibit",
    "footprint",
    "in_stages",
    "labelled_steps",
    "mean",
    "per_log",
    "probability",
    "scaling",
    "series",
    "staged_scaling",
    "together",
]
