"""A result on query by committee is only as good as its posterior draws."""

from collections.abc import Callable, Sequence

import pandas as pd

from altheory.driver import Finding, Lab, Verdict, in_stages, mean, together

MIXING = 0.05
OVERRUN = 0.001


Trials = Callable[[Lab], pd.DataFrame]


@in_stages
def sampler_mixes(lab: Lab, sources: Sequence[Trials]) -> Finding:
    tables = [source(lab) for source in sources]
    rows = pd.concat([table[table.eps == table.eps.min()] if "eps" in table else table for table in tables])
    tests = [mean("share of queries lost to the cap", rows.overrun, at_most=OVERRUN)] if "overrun" in rows else []
    for _, cell in rows.groupby("d"):
        tests.append(mean(f"mixing at d={cell.d.iloc[0]}", cell.mixing, at_least=-MIXING, at_most=MIXING))
    return together("The sampler's mixing test", tests)


def if_sampler_mixes(lab: Lab, findings: list[Finding], sources: Sequence[Trials]) -> list[Finding]:
    """The findings, and the sampler's own test. Unless that passes, they say nothing about the theorem."""
    sampler = sampler_mixes(lab, sources)
    if sampler.verdict == Verdict.SUPPORTED:
        return [*findings, sampler]
    why = "The sampler did not pass its mixing test, so no verdict is given."
    return [finding.withheld(f"{why} {sampler.reason}") for finding in (*findings, sampler)]
