"""Records what each claim costs, for the estimate of `altheory verify`: `python scripts/record_costs.py [PROFILE]`.

The default is the full profile. A long sweep is timed on its first trials, which then stand in for the rest. So the
verdicts mean nothing, and each staged test is taken to stop at the usual share of its trials.
"""

import contextlib
import json
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path
from unittest.mock import patch

import numpy as np

from altheory.driver import Lab
from altheory.running.keys import key_of
from altheory.running.pieces import Assignment, compute
from altheory.running.runner import Runner
from altheory.stats.rates.stages import LOOKS, Look
from altheory.studies.verify.claims import verify_claim
from altheory.studies.verify.costs import FILE, name_of, yardstick
from altheory.studies.verify.selection import select

# The full profile plans more trials than a verdict needs, so its tests stop at an earlier stage.
USUAL_SHARE = {"quick": 0.6, "full": 0.35}
SECONDS_A_SWEEP = 0.02


class Sampler(Runner):
    """Notes who asks for each task, and for how many trials."""

    def __init__(self):
        super().__init__(jobs=1)
        self.asker, self.spent = "", 0.0
        self.samples, self.users, self.wanted = {}, defaultdict(set), Counter()

    def run(self, tasks, trials):
        return [self.stand_in(task, trials) for task in tasks]

    def stand_in(self, task, trials):
        key = key_of(task, stored=False)
        if key not in self.samples:
            started = time.thread_time()
            with patch("time.perf_counter", time.thread_time):  # other processes must not count
                first = compute(task, Assignment(range(1), SECONDS_A_SWEEP))  # it may compile, or fill a cache
                rest = compute(task, Assignment(range(1, trials), SECONDS_A_SWEEP))
            self.samples[key] = rest if rest.trials else first
            self.spent += time.thread_time() - started
        self.users[key].add(self.asker)
        self.wanted[key] = max(self.wanted[key], trials)
        if failure := self.samples[key].failure:
            raise failure
        return {name: np.resize(rows, (trials, *rows.shape[1:])) for name, rows in self.samples[key].columns.items()}

    @contextlib.contextmanager
    def judging(self, name, seconds):
        self.asker, before = name, time.thread_time() - self.spent
        yield
        seconds[name] = round(time.thread_time() - self.spent - before, 2)

    def seconds_by_users(self):
        total = Counter()
        for key, piece in self.samples.items():
            seconds, trials = np.sum(piece.timings[1:] or piece.timings or [(0, 1)], axis=0)
            total[" ".join(sorted(self.users[key]))] += self.wanted[key] * seconds / trials
        return {users: round(seconds, 2) for users, seconds in sorted(total.items())}


def record(profile):
    selection, judging, results = select(), {}, {}
    usual = Look(USUAL_SHARE[profile], LOOKS[0].part)
    one_look = patch("altheory.driver.staging.until_decided", lambda test, gated: test(usual))
    with Sampler() as sampler, one_look:
        lab = Lab(profile, 0, sampler)
        for claim in selection.claims:
            with sampler.judging(claim.theorem.id, judging):
                results[claim.theorem.id] = verify_claim(claim, lab)
        for display in selection.displays:
            with sampler.judging(name_of(display), judging):
                display.draw(lab, results)
    return {"yardstick": round(yardstick(), 5), "judging": judging, "trials": sampler.seconds_by_users()}


if __name__ == "__main__":
    path = Path(str(FILE))
    for profile in sys.argv[1:] or ["full"]:
        costs = {profile: record(profile)}
        path.write_text(json.dumps(json.loads(path.read_text()) | costs, indent=1) + "\n")
