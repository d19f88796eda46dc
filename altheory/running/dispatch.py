"""Handing pieces to an executor, taking them back, and finding the trial that kills a worker."""

import threading
import time
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import BrokenExecutor, Future
from contextlib import nullcontext
from dataclasses import dataclass, field

from altheory.core.errors import AltheoryError, LearnerError, own_failure
from altheory.core.exits import HOW, Suspect
from altheory.core.recipes import is_built_in
from altheory.running.bookkeeping import PILOT_SECONDS, TaskBook
from altheory.running.executors import Executor
from altheory.running.packing import CannotTravel
from altheory.running.pieces import Piece, compute
from altheory.running.tasks import Measurement, Simulation

# About this much of each worker's time is lost to a kill.
PIECE_SECONDS = 1.0
# The pilots, after which the time left can be estimated, together take about this share of a piece.
PILOTS_SHARE = 0.3
# The run ends when workers die this often before they begin a trial.
FAILED_STARTS = 3


@dataclass(frozen=True)
class Sent:
    book: TaskBook
    trials: range
    since: float = field(default_factory=time.monotonic)


class Dispatcher:
    """With no ``executor``, every piece runs in this process. ``news`` is set when a piece comes back."""

    def __init__(self, executor: Executor | None) -> None:
        self.executor = executor
        self.news = threading.Event()
        self._out: dict[Future[Piece], Sent] = {}
        # How often a worker died while each trial ran, for those that have not yet finished.
        self._deaths: Counter[tuple[TaskBook, int]] = Counter()
        self._failed_starts = 0

    @property
    def size(self) -> int:
        return self.executor.size if self.executor else 1

    @property
    def _sharers(self) -> int:
        """The pieces into which the work that is left is cut."""
        return 2 * self.size - 1

    def feed(self, books: Sequence[TaskBook], *, timing_only: bool = False) -> None:
        """Keep two pieces with each worker; or one in all, while it is not known which trial killed one."""
        self._deaths = Counter({key: n for key, n in self._deaths.items() if not key[0].settled(key[1] + 1)})
        room = 1 if any(book in books for book, _ in self._deaths) else 2 * self.size
        # Pieces shrink towards the end, so that the workers finish together.
        seconds = min(max(sum(book.seconds_left for book in books) / self._sharers, PILOT_SECONDS), PIECE_SECONDS)
        # A piece has a cost of its own, so few tasks get long pilots, in which the quick ones finish.
        pilot = PILOT_SECONDS if timing_only else max(PILOTS_SHARE * PIECE_SECONDS / max(len(books), 1), PILOT_SECONDS)
        # Those of unknown pace go first, so that the estimate comes early.
        for book in sorted(books, key=lambda book: book.timed):
            while book.waiting and len(self._out) < room:
                if timing_only and (book.timed or any(sent.book is book for sent in self._out.values())):
                    break
                self._send(book, seconds if book.timed else pilot)
                if not book.packed:
                    return

    def collect(self) -> None:
        for future in [each for each in self._out if each.done()]:
            sent = self._out[future]
            try:
                piece = future.result()
            except BrokenExecutor as death:
                self._after_a_death(is_killed="SIGKILL" in str(death))
                return
            except CannotTravel:
                if self.executor and self.executor.remote:
                    raise
                sent.book.packed, piece = None, Piece(sent.trials[:0])
            except AltheoryError:
                raise
            except Exception as error:
                self.check()
                raise own_failure(error, f"the worker that ran {_place(sent)}") from error
            del self._out[future]
            self._failed_starts = 0
            sent.book.receive(sent.trials, piece)
            for kind, message in piece.warnings:
                warnings.warn(message, kind, stacklevel=1)

    def check(self) -> None:
        if self.executor:
            self.executor.check()

    def slow(self, seconds: float) -> Iterator[tuple[str, float]]:
        """The trials that have been running for so long, with their seconds."""
        for future, sent in self._out.items():
            if self.executor and (age := time.monotonic() - sent.since) >= seconds:
                if self.executor.remote:
                    yield _place(sent), age
                elif (position := self.executor.position(future)) and position[1] >= seconds:
                    yield f"{sent.book.task.title}, trial {position[0]}", position[1]

    def recall(self) -> None:
        if self._out and self.executor:
            self.executor.abandon()
        while self._out:
            sent = self._out.popitem()[1]
            sent.book.put_back(sent.trials)

    def _send(self, book: TaskBook, seconds: float) -> None:
        order = book.take(seconds, self._sharers)
        try:
            if self.executor and book.packed:
                future = self.executor.submit(book.packed, order)
            else:
                future = Future()
                # With workers at hand, only a user's task that cannot travel runs here.
                suspect = Suspect(LearnerError(f"{book.task.title} ended the process: {HOW}"))
                with suspect if self.executor else nullcontext():
                    future.set_result(compute(book.task, order))
            self._out[future] = Sent(book, order.trials)
        except BaseException:
            book.put_back(order.trials)
            raise
        future.add_done_callback(lambda _: self.news.set())

    def _after_a_death(self, is_killed: bool) -> None:
        """A worker may be killed from outside, so a trial is blamed only if it is there again, and alone."""
        assert self.executor
        positions = [(sent.book, self.executor.position(future)) for future, sent in self._out.items()]
        running = [(book, position[0]) for book, position in positions if position]
        title = positions[0][0].task.title
        suspect = next(filter(None, map(self.executor.suspect, self._out)), None)
        self.recall()
        self._deaths.update(running)
        self._failed_starts += not running
        if self._failed_starts >= FAILED_STARTS:
            raise AltheoryError(f"workers died {FAILED_STARTS} times before they could start on {title}")
        if len(running) == 1 and self._deaths[running[0]] > 1:
            book, trial = running[0]
            ended = f"{book.task.title} ended its process twice in trial {trial}"
            if is_killed:
                book.fail(trial, AltheoryError(f"{ended}: it was killed, as when memory runs out; try fewer --jobs"))
            else:
                book.fail(trial, suspect or (AltheoryError if _is_ours(book) else LearnerError)(f"{ended}: {HOW}"))
        self.news.set()


def _is_ours(book: TaskBook) -> bool:
    """Whether the task is known to run only built-in code."""
    task = book.task
    if book.packed and book.packed.source:
        return False
    if isinstance(task, Simulation):
        return is_built_in(task.job.learner.factory)
    return isinstance(task, Measurement) and task.function.__module__.startswith("altheory.")


def _place(sent: Sent) -> str:
    first, last = sent.trials[0], sent.trials[-1]
    return f"{sent.book.task.title}, " + (f"trial {first}" if first == last else f"one of trials {first} to {last}")
