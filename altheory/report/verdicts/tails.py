"""The tests of the trials that are slow or wrong, in words."""

import pandas as pd

from altheory.core.findings import Verdict
from altheory.stats.rates.tables import trial_name
from altheory.stats.rates.tails import Arrival, Capped, Pace, Success, Tail, Unknown

NAMED = 8


def reason(tail: Tail, statistic: str, table: pd.DataFrame) -> str:
    match tail:
        case Success():
            return _success(tail)
        case Arrival():
            return _arrival(tail)
        case Pace():
            return _pace(tail, table)
        case Capped(top):
            remedy = "mark those that did not arrive in a column `reached`"
            return f"Every trial stops at {top:,.0f}, as at a budget; {remedy}."
        case Unknown(cell):
            return f"At {cell.where} too few trials arrive to tell the {statistic}; longer runs would settle it."


def _success(test: Success) -> str:
    more = "more trials" if test.cell.reached.all() else "longer runs or more trials"
    outcome = {
        Verdict.SUPPORTED: "and no setting has a smaller share",
        Verdict.REFUTED: f"where the claim needs {100 * test.needed:.6g}%",
    }.get(test.verdict, f"which does not show that {100 * test.needed:.6g}% do; {more} would settle it")
    return f"At {test.cell.where}, {test.good:,} of {len(test.cell):,} trials succeed, {outcome}."


def _arrival(test: Arrival) -> str:
    seen, all_do = f"{test.good:,} of {len(test.cell):,} trials arrive", test.good == len(test.cell)
    remedy = f"that takes at least {test.fewest} trials" if all_do else "longer runs or more trials would settle it"
    return {
        Verdict.SUPPORTED: "",
        Verdict.REFUTED: f"Only {seen} within a generous budget; the claim needs {test.needed:.0%}.",
    }.get(test.verdict, f"{seen}, which does not show that {test.needed:.0%} do; {remedy}.")


def _pace(test: Pace, table: pd.DataFrame) -> str:
    listed = ", ".join(trial_name(table, each) for each in test.ahead[:NAMED])
    listed += f" and {len(test.ahead) - NAMED:,} more" if len(test.ahead) > NAMED else ""
    where = f"At {test.where}, " if test.where else ""
    along = f"{' and '.join(test.along)} together" if len(test.along) > 1 else test.along[0]
    seen = f"{where}{len(test.ahead):,} of {len(test.cell):,} trials grow faster along {along} (trial {listed})"
    outcome = {
        Verdict.SUPPORTED: f"which is within the {1 - test.needed:.0%} that the bound allows",
        Verdict.REFUTED: f"where the bound allows {test.delta:.0%}",
    }.get(test.verdict, f"which does not show that under {1 - test.needed:.0%} do; more trials would settle it")
    return f"{seen}, {outcome}."
