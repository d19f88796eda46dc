"""The search: rounds of short runs, whose worst cases are looked at closely and steer the next round."""

import math
import zlib
from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np

from altheory.core.arrays import Floats
from altheory.core.errors import InputError
from altheory.problems.cases import Case
from altheory.report.pages.falsification import Breach
from altheory.studies.falsify.families import RANDOM, Draw, ProblemFamily, nearby
from altheory.studies.falsify.probing import MOST_VERDICTS, SHORT, Bench, Probe
from altheory.studies.falsify.shrinking import shrink, size
from altheory.studies.falsify.symptoms import SUSPICIOUS, confirm, diagnose, still_shows

# The first round has this many tries of each family, and each later one twice as many, up to the last number.
FIRST_ROUND, LAST_ROUND = 12, 200
# One try in so many is a neighbour of the family's dearest case so far.
STEERED = 10
# So many suspects of a family are examined in a round.
EXAMINED = 3
# A family whose cases are slow, but no more, would otherwise take all the time.
MOST_EXAMINED = 12


@dataclass
class Tally:
    """What became of one family. ``worst`` is the most labels of a try, over the usual."""

    family: ProblemFamily
    planned: int
    drawn: int = 0
    tried: int = 0
    examined: int = 0
    worst: float = 0.0
    dearest: Case | None = None
    refusals: Counter[str] = field(default_factory=Counter)


@dataclass
class Search:
    bench: Bench
    start: Floats | None
    tallies: list[Tally]
    shrinks: bool = True
    verdicts: int = 0
    unconfirmed: int = 0

    @property
    def tried(self) -> int:
        return sum(each.tried for each in self.tallies)

    @property
    def is_spent(self) -> bool:
        return self.verdicts >= MOST_VERDICTS

    def run(self) -> Breach | None:
        bench, count = self.bench, FIRST_ROUND
        found = self._pursue(bench.home, bench.engine(bench.home)[1])
        while not found and not self.is_spent and any(each.drawn < each.planned for each in self.tallies):
            for tally in self.tallies:
                if not found and not self.is_spent:
                    found = self._round(tally, count)
            count = min(2 * count, LAST_ROUND)
        if not found and not self.tried:
            reason = next(reason for each in self.tallies for reason in each.refusals)
            raise InputError(f"every problem of the search was refused ({reason}); search over something else")
        return found

    def _round(self, tally: Tally, count: int) -> Breach | None:
        numbers = range(tally.drawn, min(tally.drawn + count, tally.planned))
        tally.drawn = numbers.stop
        probes = [probe for number in numbers if (probe := self._probe(tally, number))]
        if not probes:
            return None
        title = f"{tally.family.name}, after {self.tried:,} of {sum(each.planned for each in self.tallies):,} tries"
        labels = self.bench.run(title, probes)
        tally.tried += len(probes)
        scores = [row[p.depth] / self.bench.usual(p.case, p.depth) for row, p in zip(labels, probes, strict=True)]
        ranked = sorted(zip(scores, probes, strict=True), key=lambda pair: (-pair[0], size(pair[1].case)))
        if ranked[0][0] >= tally.worst:
            tally.worst, tally.dearest = float(ranked[0][0]), ranked[0][1].case
        for score, probe in ranked[:EXAMINED]:
            # A run that does not arrive is examined even after the family has had its share.
            allowed = MOST_EXAMINED * (2 if math.isinf(score) else 1)
            if score > SUSPICIOUS and tally.examined < allowed and not self.is_spent:
                tally.examined += 1
                if found := self._pursue(probe.case, probe.depth):
                    return found
        return None

    def _probe(self, tally: Tally, number: int) -> Probe | None:
        bench, family = self.bench, tally.family
        rng = np.random.default_rng([bench.seed, zlib.crc32(family.name.encode()), number])
        if family.is_steered and tally.dearest and number % STEERED == STEERED - 1:
            case = nearby(tally.dearest, rng)
        else:
            case = family.draw(Draw(bench.home, self.start, number, rng))
        try:
            last = bench.engine(case)[1]
        except InputError as refusal:
            tally.refusals[str(refusal)] += 1
            return None
        return Probe(case, last if number % family.deep_every == 0 else min(SHORT, last), bench.numbers(1)[0])

    def _pursue(self, case: Case, depth: int) -> Breach | None:
        if not (symptom := diagnose(self.bench, case, depth)):
            return None
        small = shrink(case, lambda each: still_shows(self.bench, each, symptom)) if self.shrinks else case
        # Shrinking may have slid from a wrong rate to a large constant.
        for candidate in [small] if small == case else [small, case]:
            if not self.is_spent:
                self.verdicts += 1
                if found := confirm(self.bench, candidate, symptom, self.verdicts):
                    return replace(found, shrunk_from=None if candidate == case else case)
        self.unconfirmed += 1
        return None


def shared_out(families: list[ProblemFamily], tries: int | None, share: float) -> list[Tally]:
    """By default the open-ended families get this ``share`` of their tries. Small ones are filled first."""
    wanted = [each.tries if each.tries < RANDOM else math.ceil(share * each.tries) for each in families]
    if tries is not None and tries >= sum(wanted):
        wanted = [each * tries // sum(wanted) for each in wanted]
        wanted[wanted.index(max(wanted))] += tries - sum(wanted)
    elif tries is not None:
        order = sorted((turn, index) for index, count in enumerate(wanted) for turn in range(count))
        given = Counter(index for _, index in order[:tries])
        wanted = [given[index] for index in range(len(families))]
    return [Tally(family, count) for family, count in zip(families, wanted, strict=True)]
