"""The rates that evidence suggests, whatever is claimed of it."""

from dataclasses import replace

from altheory.bounds.rate import Order, Rate
from altheory.core.errors import InputError, listed
from altheory.stats.rates.discovery import MAX_VARIABLES, Discovery
from altheory.stats.rates.question import RateQuestion
from altheory.stats.rates.scaling import limit_scales, surface_of
from altheory.stats.rates.statistic import TYPICAL
from altheory.stats.rates.suggestion import allows, suggested
from altheory.stats.rates.surfaces import Surface
from altheory.stats.recorded.evidence import Evidence

USUAL_RATES = {
    "log(1/eps)": Order(0, 1),
    "log(1/eps)^2": Order(0, 2),
    "1/eps^0.5": Order(0.5),
    "1/eps": Order(1),
    "1/eps^2": Order(2),
}


def discovered(evidence: Evidence, question: RateQuestion, judged: Surface | None) -> Discovery | None:
    """The surface on which the claim was ``judged`` serves again, if it is the one that is needed."""
    table = evidence.table
    variables = [name for name in ("eps", *evidence.settings) if name in table]
    variables.sort(key=lambda name: name in ("eps", "delta"))  # as rates are written
    if not variables:
        raise InputError(
            "no column of the table seems to be a setting with several trials at each value; "
            "if one is, name it in --rate"
        )
    if len(varied := [name for name in variables if table[name].nunique() >= 3]) > MAX_VARIABLES:
        if question.rate:  # its verdict stands without a suggestion
            return None
        raise InputError(f"{listed(varied)} all vary, and a rate is sought in {MAX_VARIABLES}; keep one value of some")
    scales = limit_scales(Rate(question.rate or "*".join(variables)), table[variables], question.limit)
    if judged and judged.statistic == TYPICAL and _eps_last([*judged.cells.columns]) == _eps_last(variables):
        surface = replace(judged, cells=judged.cells[variables])
    else:
        surface = surface_of(table, variables, test_size=evidence.test_size)
    means = table if "se" in table else table.assign(se=0.0) if evidence.means else None
    return suggested(surface, scales, means)


def usual_rates(found: Discovery | None) -> dict[str, str]:
    """Each is "consistent", "excluded" or, if the data can suggest no rate in ε, "untested"."""
    if found is None or "eps" not in found.counts.levels:
        return dict.fromkeys(USUAL_RATES, "untested")
    return {rate: "consistent" if allows(found, "eps", order) else "excluded" for rate, order in USUAL_RATES.items()}


def _eps_last(variables: list[str]) -> list[str]:
    """As a surface orders its cells."""
    return sorted(variables, key=lambda name: name == "eps")
