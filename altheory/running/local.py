"""Worker processes on this machine. They are slow to start, so one pool serves every run of a process."""

import contextlib
import faulthandler
import gc
import itertools
import multiprocessing
import os
import signal
import struct
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Future
from multiprocessing import resource_tracker
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import loky

from altheory.core.errors import AltheoryError
from altheory.core.exits import notes_in_file, read_note
from altheory.running.packing import PackedTask, work
from altheory.running.pieces import Assignment, Piece

# Set in a worker, so that code which it runs starts no workers of its own.
IN_WORKER = "ALTHEORY_WORKER"
_SETTINGS = dict.fromkeys(
    (
        "OMP_NUM_THREADS",
        "OPENBLAS_NUM_THREADS",
        "MKL_NUM_THREADS",
        "NUMBA_NUM_THREADS",
        "LOKY_MAX_CPU_COUNT",
        IN_WORKER,
    ),
    "1",
)
IDLE_SECONDS = 300
MANY_OBJECTS = 100_000
# A worker notes each trial and the time as it starts it, in a file that outlives a crash.
_MARK = struct.Struct("qd")


def may_start_workers() -> bool:
    return IN_WORKER not in os.environ and not multiprocessing.current_process().daemon


class LocalWorkers:
    remote = False

    def __init__(self, size: int) -> None:
        self.size = size
        self._pool: Any = None
        self._folder = tempfile.TemporaryDirectory(prefix="altheory-", ignore_cleanup_errors=True)
        self._numbers = itertools.count()
        self._marks: WeakKeyDictionary[Future[Piece], Path] = WeakKeyDictionary()

    def submit(self, packed: PackedTask, order: Assignment) -> Future[Piece]:
        surroundings = Path.cwd(), sys.path, os.environ | _SETTINGS
        mark = Path(self._folder.name, str(next(self._numbers)))
        with _interrupts_deferred(), _new_workers_deaf():
            self._pool = self._pool or loky.get_reusable_executor(
                self.size, timeout=IDLE_SECONDS, initializer=_follow, initargs=(os.getpid(),), env=_SETTINGS
            )
            try:
                future: Future[Piece] = self._pool.submit(_work_in, surroundings, mark, packed, order)
            except BrokenExecutor as error:
                future = Future()
                future.set_exception(error)
            self._marks[future] = mark
        return future

    def position(self, future: Future[Piece]) -> tuple[int, float] | None:
        try:
            trial, started = _MARK.unpack(self._marks[future].read_bytes())
        except (OSError, struct.error):
            return None
        return trial, time.time() - started

    def suspect(self, future: Future[Piece]) -> AltheoryError | None:
        try:
            note = read_note(self._marks[future].with_suffix(".note").read_bytes())
        except OSError:
            return None
        return note if isinstance(note, AltheoryError) else None

    def check(self) -> None:
        """The pool itself reports a worker that dies."""

    def abandon(self) -> None:
        """The next piece starts new workers."""
        with _interrupts_deferred():
            # The pool's thread fails on a piece that it is told to drop before it has sent it.
            deadline = time.monotonic() + 1
            while not all(each.running() or each.done() for each in self._marks) and time.monotonic() < deadline:
                time.sleep(0.002)
            if self._pool:
                self._pool.shutdown(kill_workers=True)
            self._pool = None

    def close(self) -> None:
        """Idle workers stay for the next run, but not in a child process, which would wait for them as it ends."""
        if multiprocessing.parent_process() or not all(each.done() for each in self._marks):
            self.abandon()
        self._folder.cleanup()


@contextlib.contextmanager
def _interrupts_deferred() -> Iterator[None]:
    """Ctrl-C takes effect after the block: a pool that is half started or half stopped never ends its workers.

    A signal mask would not do, as any other thread can take the signal.
    """
    if threading.current_thread() is not threading.main_thread() or not callable(signal.getsignal(signal.SIGINT)):
        yield
        return
    received: list[int] = []
    handler = signal.signal(signal.SIGINT, lambda number, frame: received.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if received:
            signal.raise_signal(signal.SIGINT)


@contextlib.contextmanager
def _new_workers_deaf() -> Iterator[None]:
    """A worker that starts in here is deaf to Ctrl-C from its first moment, and leaves it to its parent."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    resource_tracker.ensure_running()  # starting it would lift the mask
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _follow(parent: int) -> None:
    """End this worker when its parent is killed, and keep what a learner prints out of the parent's results."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.3)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    faulthandler.disable()
    with contextlib.suppress(OSError):
        os.dup2(2, 1)
    sys.stdout, sys.dont_write_bytecode = sys.stderr, True
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()


def _work_in(
    surroundings: tuple[Path, list[str], dict[str, str]], mark: Path, packed: PackedTask, order: Assignment
) -> Piece:
    """The pool may be older than its parent's folder, search path and environment."""
    folder, sys.path[:], environment = surroundings
    os.chdir(folder)
    os.environ.update(environment)
    with mark.open("wb", buffering=0) as file, notes_in_file(note := mark.with_suffix(".note")):
        piece = work(packed, order, lambda trial: (file.seek(0), file.write(_MARK.pack(trial, time.time()))))
    mark.unlink(missing_ok=True)
    note.unlink(missing_ok=True)
    _set_old_objects_aside()
    return piece


def _set_old_objects_aside() -> None:
    """Without psutil, loky collects garbage every second. This spares it the objects of imported and compiled code."""
    if len(gc.get_objects()) > MANY_OBJECTS:
        gc.unfreeze()
        gc.collect()
        gc.freeze()
