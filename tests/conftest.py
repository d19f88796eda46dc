from dataclasses import dataclass

import numpy as np
import pytest
from hypothesis import settings

from altheory.cli import main
from altheory.engines.compiled.generator import generators

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=100)
settings.load_profile("seeded")


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    def refused(self, *words):
        """Exit 2, with one line that holds these words."""
        assert self.status == 2, self
        assert len(self.err.strip().splitlines()) == 1, self.err
        assert all(word in self.err for word in words), self.err


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs the command line in this process. Lines of progress are put off, as they would depend on the load."""
    for name in ("LONG_SECONDS", "LINE_SECONDS"):
        monkeypatch.setattr(f"altheory.running.progress.{name}", 3600)
    monkeypatch.setattr("altheory.running.runner.SLOW_SECONDS", 3600)

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(each) for each in arguments])
        return Outcome(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def compiled_rng():
    return generators(np.random.SeedSequence(0), range(1))[0]
