"""Benchmarks report ratios within one run. They print whether a target is met, and never fail on time."""

import time

import pytest

_LINES = []


@pytest.fixture
def cpu_seconds():
    """The least CPU time of a call, for the other side of a ratio."""

    def measure(function, rounds=3):
        def once():
            started = time.process_time()
            function()
            return time.process_time() - started

        return min(once() for _ in range(rounds))

    return measure


@pytest.fixture
def measured(benchmark):
    """Benchmarks a call with pytest-benchmark after one warm-up, and returns its least CPU time."""

    def measure(function, rounds=3):
        benchmark.pedantic(function, rounds=rounds, warmup_rounds=1)
        return benchmark.stats.stats.min

    return measure


@pytest.fixture
def in_turns(benchmark, cpu_seconds):
    """The least CPU time of one call over that of another. They take turns, so a slow spell falls on both."""

    def measure(function, other, rounds=9):
        others = []
        benchmark.pedantic(function, setup=lambda: others.append(cpu_seconds(other, 1)), rounds=rounds, warmup_rounds=1)
        return benchmark.stats.stats.min / min(others)

    return measure


@pytest.fixture
def ratio(capsys):
    def report(name, value, at_least=None, at_most=None):
        met = (at_least is None or value >= at_least) and (at_most is None or value <= at_most)
        limits = {"at least": at_least, "at most": at_most}
        target = " and ".join(f"{side} {limit:,g}" for side, limit in limits.items() if limit is not None)
        shown = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
        _LINES.append(f"{'met' if met else 'MISSED':<7}{name}: {shown} ({target})")
        with capsys.disabled():  # at once too, so that a run which is stopped keeps its figures
            print(f"\n{_LINES[-1]}", flush=True)

    return report


def pytest_terminal_summary(terminalreporter):
    terminalreporter.section("ratios")
    for line in _LINES:
        terminalreporter.line(line)
