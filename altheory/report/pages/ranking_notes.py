"""What a ranking chose or left out."""

from collections.abc import Iterator, Sequence

import numpy as np

from altheory.core.errors import listed
from altheory.stats.paired.data_sets import DataSet

FEW_POINTS = 4
FIRST_IS_BASELINE = "No strategy is named like 'random', so the first is the baseline; --baseline names another."


def left_out(
    partial: Sequence[DataSet], whole: Sequence[DataSet], trimmed: Sequence[DataSet], names: list[str]
) -> Iterator[str]:
    """The ``partial`` data sets lack a strategy. The ``trimmed`` are the ``whole`` ones, less their short runs."""
    if partial:
        which = listed([each.name for each in partial])
        yield f"Left out {which}, as ranks need every strategy on every data set: {lack(partial[0], names)}."
    lost = np.sum([before.runs - after.runs for before, after in zip(whole, trimmed, strict=True)], axis=0)
    if lost.any():
        yield (
            f"Left out {lost.sum():,} of the runs of {listed([names[at] for at in np.flatnonzero(lost)])}, which "
            "would cut the others short. If runs stop for their score, this is a bias."
        )
    if apart := [each.name for each in trimmed if not each.has_range]:
        yield f"Left out {listed(apart)}, where the curves have no range of labels in common."


def cautions(sets: Sequence[DataSet], names: list[str]) -> Iterator[str]:
    if len(sets) == 1 and (np.ptp(sets[0].curves.starts) or np.ptp(sets[0].curves.stops)):
        yield f"Only the labels that all runs cover are compared: {range_ends(sets[0], names)}."
    if any(each.start < each.stop and np.bincount(each.curves.run).min() < FEW_POINTS for each in sets):
        yield (
            f"Some curves have fewer than {FEW_POINTS} points. Areas and label ratios take straight lines between "
            "them, and the intervals do not allow for that."
        )


def lack(data: DataSet, names: list[str]) -> str:
    lacking = next(name for at, name in enumerate(names) if at not in data.strategy)
    return f"{listed([data.name])} lacks {listed([lacking])}"


def range_ends(data: DataSet, names: list[str]) -> str:
    ends = data.curves.starts.argmax(), data.curves.stops.argmin()
    late, early = (listed([names[data.strategy[run]]]) for run in ends)
    return f"a run of {late} starts at {data.start:,.10g} labels, and one of {early} ends at {data.stop:,.10g}"
