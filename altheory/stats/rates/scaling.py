"""The verdict on a trial table: its rate or its formula, and the trials that are slow or wrong."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from altheory.bounds.rate import SCALES, Rate, RateError
from altheory.core.errors import InputError, unknown
from altheory.core.findings import Axis, Verdict, combine
from altheory.core.validation import between
from altheory.stats.rates import tails
from altheory.stats.rates.checks import Checked
from altheory.stats.rates.exact import FormulaTest, judge_exactly
from altheory.stats.rates.grid import RateGrid
from altheory.stats.rates.growth import GrowthTest, judge_growth, moving_variables
from altheory.stats.rates.intervals import MARGIN, ONE_TEST, Risk
from altheory.stats.rates.margins import Standard
from altheory.stats.rates.mixing import mixing_test
from altheory.stats.rates.statistic import MEAN, TYPICAL, Doubt, Statistic
from altheory.stats.rates.surfaces import Surface
from altheory.stats.rates.tables import tidy
from altheory.stats.rates.tails import Tail

__all__ = ["Assessment", "Limits", "assess", "checked_claim", "limit_scales", "moving_variables", "surface_of"]

BOUNDS = ("upper", "lower", "tight")
MAX_LEVELS = 500
# If the mean's ratio to the typical count changes by this factor over a table, the mean may have another rate.
PARTING = 1.5
_LIMITS = {"0": "1/{}", "zero": "1/{}", "inf": "{}", "infinity": "{}"}

Limits = Mapping[str, float | str]


@dataclass(frozen=True)
class Assessment:
    """All that a verdict rests on. A ``doubt`` of the statistic withholds that of the ``test``.

    ``of_the_mean`` is the verdict that the mean would get, where it parts from the typical count.
    """

    table: pd.DataFrame
    count: str
    grid: RateGrid
    test: GrowthTest | FormulaTest
    doubt: Doubt | None
    tails: Sequence[Tail]
    of_the_mean: Verdict | None = None
    mixing: Checked | None = None

    @property
    def of_the_trials(self) -> Verdict:
        return combine([Verdict.INCONCLUSIVE if self.doubt else self.test.verdict, *(t.verdict for t in self.tails)])

    @property
    def is_unmixed(self) -> bool:
        return self.mixing is not None and self.mixing.verdict == Verdict.REFUTED

    @property
    def verdict(self) -> Verdict:
        return Verdict.INCONCLUSIVE if self.is_unmixed else self.of_the_trials

    def axis(self, variable: str) -> Axis | None:
        if isinstance(self.test, FormulaTest) or variable not in self.test.axes:
            return None
        axis = self.test.axes[variable].axis
        return axis.withheld() if self.doubt or self.is_unmixed or self.test.is_contradicted else axis


def checked_claim(
    rate: str, bound: str, margin: float | None, statistic: str | float = "typical", exact: bool = False
) -> Rate:
    """The rate, parsed and, unless it is an exact formula, ordered. Bad input is refused here, before any work."""
    if bound not in BOUNDS:
        raise unknown("bound", str(bound), BOUNDS)
    if margin is not None:
        between("the margin", margin, 0, 1)
    if not isinstance(exact, bool | np.bool_):
        raise InputError(f"exact is True or False, not {exact!r}")
    if exact and margin is not None and bound != "tight":
        raise InputError('an exact bound has no margin; put it in the formula, or use the bound "tight"')
    Statistic.of(statistic)
    try:
        parsed = Rate(rate)
        if not exact and parsed.order("eps") < (0, 0, 0):
            raise parsed.error("it must grow with 1/eps, and it falls")
    except RateError as error:
        raise InputError(str(error)) from None
    return parsed


def assess(
    table: pd.DataFrame,
    rate: str,
    bound: str = "upper",
    *,
    count: str = "labels",
    statistic: str | float = "typical",
    exact: bool = False,
    along: Sequence[str] | None = None,
    settings: Sequence[str] = (),
    margin: float | None = None,
    widest_margin: float = MARGIN,
    limit: Limits | None = None,
    risk: Risk = ONE_TEST,
    generous_budget: bool = False,
    test_size: int | None = None,
) -> Assessment:
    """Test ``count`` against ``rate`` along each of its variables that the table varies, or ``along`` some.

    ``settings`` are further columns that tell runs apart, though the rate does not hold them.
    Only with a ``generous_budget``, fixed in advance, do trials that fail to arrive refute an upper bound.
    """
    claim, measured = checked_claim(rate, bound, margin, statistic, exact), Statistic.of(statistic)
    variables = list(dict.fromkeys([*_variables(table, claim, count, exact), *settings]))
    if exact and not variables:
        raise InputError(f"the formula {claim.text!r} holds no column of the table; write it in one")
    claimed = [] if exact else _claimed(claim, variables, along)
    surface = surface_of(table, variables, count, test_size, measured)
    scales = limit_scales(claim, surface.cells, limit)
    # The curves may refute it, and so may the trials that are slow or wrong.
    standard = Standard(margin, widest_margin, risk.shared_by(2))

    def assessed(surface: Surface) -> Assessment:
        grid = RateGrid(surface, claim, scales, standard.risk)
        test = judge_exactly(grid, bound, margin, grid.risk) if exact else judge_growth(grid, claimed, bound, standard)
        varied = test.varied if isinstance(test, GrowthTest) else ()
        slow_or_wrong = [] if bound == "lower" else tails.tests(grid, varied, grid.risk, generous_budget)
        return Assessment(table, count, grid, test, surface.statistic.doubt(surface.members), slow_or_wrong)

    try:
        found = assessed(surface)
        is_decided = found.verdict in (Verdict.SUPPORTED, Verdict.REFUTED)
        if measured == TYPICAL and is_decided and (exact or _parts_from_the_mean(surface)):
            found = replace(found, of_the_mean=assessed(surface_of(table, variables, count, test_size, MEAN)).verdict)
    except RateError as error:
        raise InputError(str(error)) from None
    return replace(found, mixing=mixing_test(table, risk.family)) if "mixing" in table else found


def surface_of(
    table: pd.DataFrame,
    variables: Sequence[str],
    count: str = "labels",
    test_size: int | None = None,
    statistic: Statistic = TYPICAL,
) -> Surface:
    rows = tidy(table, count, variables)
    for variable in variables:
        if (levels := rows[variable].nunique()) > MAX_LEVELS:
            raise InputError(f"{variable} has {levels:,} levels, and the limit is {MAX_LEVELS}; thin them")
    return Surface.of(rows, variables, count, test_size, statistic)


def limit_scales(rate: Rate, rows: pd.DataFrame, limit: Limits | None) -> dict[str, str]:
    """What grows as each variable of the rate, or of the table, goes to its limit."""
    names = {"eps", *rate.variables, *rows.select_dtypes("number").columns}
    scales = {name: rate.scale(name, rows[name].unique() if name in rows else ()) for name in names}
    if not isinstance(limit, Mapping | None):
        raise InputError(f'limit names where each variable goes, as in {{"s": 0}} or {{"p": "inf"}}, not {limit!r}')
    for name, end in (limit or {}).items():
        if name not in rate.variables - {"eps"}:
            raise unknown("variable for a limit:", str(name), rate.variables - {"eps"})
        if (word := f"{end:g}" if isinstance(end, int | float) else str(end).lower()) not in _LIMITS:
            raise InputError(f"the limit of {name} is 0 or inf, not {end!r}")
        scales[name] = _LIMITS[word].format(name)
    return scales


def _variables(table: pd.DataFrame, rate: Rate, count: str, exact: bool) -> list[str]:
    """Those of the table. A rate's constant can stand for a usual variable that it lacks, and a formula's cannot."""
    if strange := sorted(name for name in rate.variables if (exact or name not in SCALES) and name not in table):
        raise InputError(
            f"the rate {rate.text!r} holds {strange[0]!r}, which is no column of the table; add the column, or write "
            + ("its value" if exact else f"the rate in {', '.join(name for name in SCALES if name in table) or 'eps'}")
        )
    if taken := sorted(rate.variables & {count, "trial", "reached", "success"}):
        raise InputError(f"the rate {rate.text!r} holds {taken[0]!r}, which is not a setting of the trials; rename it")
    wanted = {"eps", "d", *rate.variables, *(["delta"] if "success" in table else [])}
    return [name for name in (*SCALES, *sorted(wanted - SCALES.keys())) if name in wanted and name in table]


def _claimed(rate: Rate, variables: Sequence[str], along: Sequence[str] | None) -> list[str]:
    """The variables along which the rate is to be tested."""
    if claimed := [name for name in moving_variables(rate) if name in variables and name in (along or variables)]:
        return claimed
    remedy = f"write it in {' or '.join(variables)}" if variables else "add a column eps"
    raise InputError(f"the rate {rate.text!r} grows with no column of the table; {remedy}")


def _parts_from_the_mean(surface: Surface) -> bool:
    if not all(cell.reached.all() for cell in surface.members) or (typical := surface.centres[0]).min() <= 0:
        return False
    ratios = np.array([cell.counts.mean() for cell in surface.members]) / typical
    return bool(ratios.max() > PARTING * ratios.min())
