"""The installed command. A child process does the work, and its exit status counts only if it says that it finished."""

import contextlib
import mmap
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from typing import NoReturn

from altheory.cli import BROKEN_PIPE, INTERRUPTED, main
from altheory.core.errors import AltheoryError
from altheory.core.exits import NOTE_BYTES, keep_notes_in, note_finished, notes_in_file, read_note

# Where there is no fork, this tells a child that it is one, and where its notes go.
NOTES_FILE = "ALTHEORY_NOTES"
# Ctrl-C comes to the child twice: from the terminal, and passed on by the parent.
ECHO_SECONDS = 1.0
PR_SET_PDEATHSIG = 1


def run() -> NoReturn:
    if path := os.environ.pop(NOTES_FILE, None):
        with notes_in_file(Path(path)):
            _work()
    ending, note = _forked() if hasattr(os, "fork") else _spawned()
    outcome = read_note(note)
    if isinstance(outcome, int):
        sys.exit(outcome)
    if ending == -signal.SIGINT:
        print("Interrupted", file=sys.stderr)
        sys.exit(INTERRUPTED)
    how = f"signal {-ending}, {signal.strsignal(-ending)}" if ending < 0 else f"exit status {ending}"
    error = outcome or AltheoryError(
        "the process ended before its work was done; if memory ran out, ask for less, and otherwise set "
        "PYTHONFAULTHANDLER=1 to see where it crashes"
    )
    print(f"error: {error} ({how})", file=sys.stderr)
    # The system kills a process that takes too much memory, whoever's code is running then.
    sys.exit(AltheoryError.exit_status if ending == -9 else error.exit_status)


def _forked() -> tuple[int, bytes]:
    """How the child ended, and its last note. The child itself never returns from here."""
    notes, parent = mmap.mmap(-1, NOTE_BYTES), os.getpid()
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # if it came ignored, there would be no child to wait for
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    if (child := os.fork()) == 0:
        keep_notes_in(notes)
        _end_with(parent)
        _hear_interrupts_once()
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        _work()
    signal.signal(signal.SIGINT, lambda number, frame: os.kill(child, number))
    signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    ending = os.waitpid(child, 0)[1]
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    return os.waitstatus_to_exitcode(ending), notes[:]


def _spawned() -> tuple[int, bytes]:
    with tempfile.TemporaryDirectory(prefix="altheory-") as folder:
        (notes := Path(folder, "notes")).touch()
        signal.signal(signal.SIGINT, lambda number, frame: None)  # the console tells the child too
        command = [sys.executable, "-m", "altheory", *sys.argv[1:]]
        return subprocess.call(command, env=os.environ | {NOTES_FILE: str(notes)}), notes.read_bytes()


def _end_with(parent: int) -> None:
    """Linux can end this process even while compiled code keeps every other thread waiting."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os.kill(os.getpid(), signal.SIGKILL)

    if sys.platform == "linux":
        import ctypes

        if ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL, 0, 0, 0) == 0 and os.getppid() == parent:
            return
    threading.Thread(target=watch, daemon=True).start()


def _hear_interrupts_once() -> None:
    last = -ECHO_SECONDS

    def interrupt(number: int, frame: object) -> None:
        nonlocal last
        if time.monotonic() - last >= ECHO_SECONDS:
            last = time.monotonic()
            raise KeyboardInterrupt

    if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:
        signal.signal(signal.SIGINT, interrupt)


def _work() -> NoReturn:
    """Only ``sys.stdout`` leads to standard output, and only until the command ends. C code gets standard error."""
    usual, status = sys.stdout, BROKEN_PIPE
    if usual and sys.stderr:
        buffering = 1 if getattr(usual, "write_through", False) else -1
        sys.stdout = os.fdopen(os.dup(1), "w", buffering, encoding=usual.encoding)
        os.dup2(2, 1)
    results = sys.stdout
    try:
        main()
    except SystemExit as stop:
        status = int(stop.code or 0)
    sys.stdout = sys.stderr
    if results is not usual:
        with contextlib.suppress(OSError):  # main has flushed it, and reported any failure
            results.close()
    note_finished(status)
    sys.exit(status)
