"""Results go to standard output, and all else to standard error."""

import contextlib
import json
import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import typer

if TYPE_CHECKING:
    from altheory.studies.result import Result


@contextlib.contextmanager
def results_only(dry_run: bool = False) -> Iterator[Callable[[str], None]]:
    """Inside, whatever a user's code prints goes to standard error. This gives the way to print a result."""
    out = sys.stdout
    is_unicode = (out.encoding or "utf-8").lower().replace("-", "") == "utf8"

    def say(text: str) -> None:
        # What the stream may not encode becomes an escape, which JSON reads back.
        shown = text if is_unicode else "".join(each if each.isascii() else json.dumps(each)[1:-1] for each in text)
        print(shown, file=out, flush=True)

    with contextlib.redirect_stdout(out if dry_run else sys.stderr):
        yield say


def present(study: Callable[..., "Result"], as_json: bool, **options: Any) -> None:
    """Call a study that runs a user's code, and print its result."""
    with results_only(options.get("dry_run", False)):
        result = study(**options)
    finish(result, as_json, options["out"])


def print_notes(notes: Iterable[str]) -> None:
    from altheory.report.terminal import one_line

    for note in notes:
        print(f"note: {one_line(note)}", file=sys.stderr)


def finish(result: "Result", as_json: bool, out: Path | None) -> None:
    with results_only() as say:
        say(result.to_json().rstrip() if as_json else result.text())
        if out:
            files = ", ".join([*result.FILES, *result._tables_for_a_paper()])
            print(f"Wrote report.html, report.pdf, {files}, figures/ and tables/ to {out}")
    raise typer.Exit(result.exit_status)
