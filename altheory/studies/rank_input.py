"""Which baseline, runs and data sets are compared. Whatever is chosen or left out gets a note."""

import re
from itertools import islice

import numpy as np
import pandas as pd

from altheory.core.arrays import Floats
from altheory.core.errors import InputError, listed, unknown
from altheory.curves import Curves
from altheory.io.tables import plain_name
from altheory.report.pages.ranking_notes import FIRST_IS_BASELINE, cautions, lack, left_out, range_ends
from altheory.stats.paired.data_sets import DataSet, data_sets

MAX_STRATEGIES = 200
MAX_DATA_SETS = 10_000
MAX_SCORE = 1e100
# The first pattern that matches any plain name decides.
_BASELINES = (
    r"(?:uniform )?random(?: ?(?:sampl(?:ing|er|e)|selection|query|baseline))?",
    r"(?:uniform|passive|rand|rnd|rs|iid)(?: (?:sampling|learning))?",
    r".*\b(?:random(?! ?forest)|passive\b(?! aggressive)|uniform\b).*",
    r".*\bbaseline\b.*",
)


def baseline_first(curves: Curves, baseline: object, notes: list[str]) -> list[str]:
    """The strategies, in the file's order after the baseline."""
    names = [str(each) for each in pd.unique(curves.about["strategy"][curves.about["row"].argsort()])]
    if len(names) > MAX_STRATEGIES:
        raise InputError(
            f"there are {len(names):,} strategies, and the limit is {MAX_STRATEGIES}; "
            "split the file, or check --strategy, --run and --data"
        )
    if baseline is None:
        tiers = ([name for name in names if re.fullmatch(pattern, plain_name(name))] for pattern in _BASELINES)
        found = next(filter(None, tiers), [])
        if not found and len(names) > 1:
            notes.append(FIRST_IS_BASELINE)
    else:
        wanted = str(baseline)
        found = [wanted] if wanted in names else [name for name in names if name.casefold() == wanted.casefold()]
        if not found:
            raise unknown("baseline", wanted, map(repr, names))
    if len(found) > 1:
        folders = ", or pass --data file if the folders are data sets" if all("/" in name for name in found) else ""
        raise InputError(f"{listed(found)} could each be the baseline; name one with --baseline{folders}")
    return sorted(names, key=lambda name: name not in found)


def comparable(curves: Curves, names: list[str], notes: list[str]) -> list[DataSet]:
    """The data sets on which every strategy ran over a common range of labels."""
    if max(np.abs(curves.errors).max(), curves.labels.max()) > MAX_SCORE:
        raise InputError(f"a score or a label count is beyond {MAX_SCORE:g}; remove that run, or take logarithms")
    found = list(islice(data_sets(curves, names), MAX_DATA_SETS + 1))
    if len(found) > MAX_DATA_SETS:
        raise InputError(f"there are over {MAX_DATA_SETS:,} data sets, which is the limit; check --data")
    whole = [each for each in found if np.count_nonzero(each.runs) == len(names)]
    partial = [each for each in found if np.count_nonzero(each.runs) < len(names)]
    if not whole:
        raise InputError(f"no data set has every strategy: {lack(found[0], names)}; remove strategies, or check --data")
    trimmed = [each.without_short_runs() for each in whole]
    if not (sets := [each for each in trimmed if each.has_range]):
        raise InputError(
            f"the curves have no range of labels in common: {range_ends(trimmed[0], names)}; "
            "remove one, or check --labels"
        )
    notes += [*left_out(partial, whole, trimmed, names), *cautions(sets, names)]
    return sets


def check_target(target: float, scores: Floats, higher_is_better: bool) -> None:
    """A fraction among percentages would be reached at once, and a percentage among fractions never."""
    least, most = np.abs(scores).min(), np.abs(scores).max()
    if most <= 1 < target or (higher_is_better and 0 < target <= 1 < np.quantile(scores, 0.1) and 10 < most <= 100):
        raise InputError(
            f"the scores run from {least:.3g} to {most:.3g}, and the target is {target:g}; give it in their units"
        )
