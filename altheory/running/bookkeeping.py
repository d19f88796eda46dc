"""One task's trials: which are done, which are still to hand out, and how long one takes."""

import math
from typing import Self

import numpy as np

from altheory.core.arrays import Columns
from altheory.core.errors import AltheoryError
from altheory.running.functions import FunctionTrials
from altheory.running.packing import PackedTask
from altheory.running.pieces import Assignment, Piece, shapes, uneven
from altheory.running.store import Store, StoredTask
from altheory.running.tasks import Key, Simulation, Task

# The least time for which a task is run to learn its pace, its first trial aside.
PILOT_SECONDS = 0.03
# A first trial that is quicker than this may be mostly warming up, so it does not settle the pace.
SLOW_TRIAL_SECONDS = 1.0
# A piece holds at most this many numbers, however quick its trials.
PIECE_NUMBERS = 1_000_000


class TaskBook:
    """A task that is not ``packed`` runs in this process. Unless it ``restores``, it only writes to the store."""

    def __init__(self, task: Task, key: Key | None, store: Store | None, *, restores: bool = True) -> None:
        self.task = task
        self.packed: PackedTask | None = None
        self.columns: Columns = {}
        self.done = np.zeros(0, bool)
        self.left = 0
        self.pace: float | None = None
        self.timed = False
        self.failure: tuple[int, AltheoryError] | None = None
        self._waiting: list[range] = []
        self._timings: list[tuple[float, int]] = []
        self.restored = 0
        self.unbilled_seconds = 0.0
        self._restores = restores
        self._shelf: tuple[Store, StoredTask] | None = None
        if store and key:
            parameters = task.parameters() if isinstance(task, Simulation | FunctionTrials) else None
            self._shelf = store, StoredTask(key, task.about(), parameters)

    @classmethod
    def of_one_trial(cls, task: Task, trial: int) -> Self:
        """Nothing is stored, and the rows before that trial's mean nothing."""
        book = cls(task, None, None)
        book.done, book.left = np.arange(trial + 1) < trial, 1
        book.put_back(range(trial, trial + 1))
        return book

    def extend(self, trials: int) -> None:
        """Ask for the first ``trials`` trials, and take those that the store has."""
        before = len(self.done)
        if trials <= before:
            return
        self.done = np.pad(self.done, (0, trials - before))
        self.left += trials - before
        for name, values in self.columns.items():
            self.columns[name] = np.concatenate([values, np.empty((trials - before, *values.shape[1:]))])
        if self._shelf and self._restores:
            self._restore(*self._shelf, before)
        edges = before + np.flatnonzero(np.diff(self.done[before:], prepend=True, append=True))
        for start, stop in edges.reshape(-1, 2).tolist():
            self.put_back(range(start, stop))

    def _restore(self, store: Store, entry: StoredTask, first: int) -> None:
        for source in store.sources(entry.key):
            for trials, columns in store.pieces_for(entry.key, source, below=len(self.done)):
                new = self._enter(trials, columns, first)
                self.restored += new
                if new and source.levels != entry.key.levels:
                    store.save(entry, trials, columns)

    def _enter(self, trials: range, columns: Columns, first: int = 0) -> int:
        """Returns how many of the trials, from ``first`` on, are new."""
        if not self.columns:
            self.columns = {name: np.empty((len(self.done), *shape)) for name, shape in shapes(columns).items()}
        start, stop = max(trials.start, first), min(trials.stop, len(self.done))
        if start >= stop:
            return 0
        for name, values in columns.items():
            self.columns[name][start:stop] = values[start - trials.start : stop - trials.start]
        new = stop - start - int(self.done[start:stop].sum())
        self.done[start:stop] = True
        self.left -= new
        return new

    @property
    def waiting(self) -> int:
        return sum(map(len, self._waiting))

    @property
    def seconds_left(self) -> float:
        return 0.0 if self.failure else self.left * (self.pace or 0.0)

    def take(self, seconds: float, sharers: int) -> Assignment:
        """Hand out the next trials: about ``seconds`` of them, or a share to try that long if the pace is unknown."""
        numbers = sum(math.prod(shape) for shape in shapes(self.columns).values())
        wanted = seconds / self.pace if self.pace and self.timed else self.waiting / sharers
        count = max(int(min(wanted, PIECE_NUMBERS / max(numbers, 1))), 1)
        first = self._waiting.pop(0)
        self.put_back(first[count:])
        return Assignment(first[:count], 2 * seconds if self.timed else seconds, self.pace)

    def put_back(self, trials: range) -> None:
        """No trial past one that failed is run."""
        end = self.failure[0] if self.failure else len(self.done)
        waiting, self._waiting = sorted([*self._waiting, trials], key=lambda each: each.start), []
        for each in waiting:
            start = self._waiting.pop().start if self._waiting and self._waiting[-1].stop == each.start else each.start
            if start < min(each.stop, end):
                self._waiting.append(range(start, min(each.stop, end)))

    def receive(self, taken: range, piece: Piece) -> None:
        self.unbilled_seconds += piece.cpu_seconds
        if piece.trials and self.columns and shapes(piece.columns) != shapes(self.columns):
            piece = Piece(taken[:0], failure=uneven(self.task, taken.start))
        if piece.trials:
            if self._shelf:
                self._shelf[0].save(self._shelf[1], piece.trials, piece.columns)
            self._enter(piece.trials, piece.columns)
        if piece.failure:
            self.fail(piece.trials.stop, piece.failure)
        self.put_back(taken[len(piece.trials) :])
        self._time(piece.timings)

    def fail(self, trial: int, error: AltheoryError) -> None:
        if not self.failure or trial < self.failure[0]:
            self.failure = trial, error
        self.put_back(range(0))

    def _time(self, timings: list[tuple[float, int]]) -> None:
        """Keeps the first call apart from the sum of the others."""
        first, rest = (self._timings + timings)[:1], (self._timings + timings)[1:]
        self._timings = first + ([(sum(each[0] for each in rest), sum(each[1] for each in rest))] if rest else [])
        if self._timings:
            seconds, count = self._timings[-1]
            self.pace, self.timed = seconds / count, seconds >= (PILOT_SECONDS if rest else SLOW_TRIAL_SECONDS)

    def failed(self, trials: int) -> AltheoryError | None:
        return self.failure[1] if self.failure and self.failure[0] < trials else None

    def settled(self, trials: int) -> bool:
        """Whether the first ``trials`` are done, or all those before one that failed."""
        return bool(self.done[: min(trials, self.failure[0]) if self.failure else trials].all())
