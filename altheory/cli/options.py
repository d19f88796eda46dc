"""How a command declares its flags, and those that several commands share.

A flag is named as the keyword that it gives. A function after its option parses its text.
"""

import functools
import inspect
import re
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

import typer

from altheory.core.calls import parse_value
from altheory.core.errors import InputError

Command = Callable[..., None]

# A command always runs trials apart from itself, so that it can outlive them and answer Ctrl-C.
APART: dict[str, Any] = {"progress": True, "isolate": True}


def with_flags(*declarations: Command) -> Callable[[Command], Command]:
    """The command gets the parameters of these functions as keywords, parsed. The first one's docstring is its help."""
    flags = [each for declared in declarations for each in inspect.signature(declared).parameters.values()]
    parsers = {each.name: parse for each in flags for parse in each.annotation.__metadata__[1:]}
    lists = [each.name for each in flags if _takes_a_list(each)]
    flags = [_repeatable(each) if each.name in lists else each for each in flags]

    def decorate(command: Command) -> Command:
        @functools.wraps(declarations[0])
        def run(**given: Any) -> None:
            given |= {name: ",".join(given[name]) if given[name] else None for name in lists}
            parsed = {name: parse(given[name]) for name, parse in parsers.items() if given[name] is not None}
            command(**given | parsed)

        run.__signature__ = inspect.Signature(flags)  # type: ignore[attr-defined]
        run.__annotations__ = {each.name: each.annotation for each in flags}
        return run

    return decorate


def _takes_a_list(flag: inspect.Parameter) -> bool:
    return bool(re.fullmatch(r"COLUMNS|\w+(,\w+)+", flag.annotation.__metadata__[0].metavar or ""))


def _repeatable(flag: inspect.Parameter) -> inspect.Parameter:
    """``--ignore a --ignore b`` means ``--ignore a,b``. Otherwise the second would silently replace the first."""
    default = [flag.default] if isinstance(flag.default, str) else flag.default
    return flag.replace(annotation=Annotated[list[str] | None, *flag.annotation.__metadata__], default=default)


def option(metavar: str, text: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=text)


def numbers(flag: str) -> Callable[[str], list[float]]:
    def parse(text: str) -> list[float]:
        try:
            return [float(part) for part in text.split(",")]
        except ValueError:
            raise InputError(f"{flag} takes numbers separated by commas, not {text!r}") from None

    return parse


def parse_settings(settings: list[str]) -> dict[str, object]:
    parsed = {}
    for setting in settings:
        name, equals, text = setting.partition("=")
        if not equals:
            raise InputError(f"a parameter is set as NAME=VALUE, such as R=32, not {setting!r}")
        parsed[name.strip()] = parse_value(text.strip())
    return parsed


def parse_axes(axes: list[str]) -> dict[str, list[object]]:
    parsed: dict[str, list[object]] = {}
    for axis in axes:
        name, _, text = (part.strip() for part in axis.partition("="))
        values = [part.strip() for part in text.split(",")]
        if not (name and all(values)):
            raise InputError(f"a parameter is varied as NAME=A,B,C, such as R=8,16,32, not {axis!r}")
        if name in parsed:
            raise InputError(f"{name} is varied twice; give all its values in one --vary")
        parsed[name] = list(map(parse_value, values))
    return parsed


Learner = Annotated[str, typer.Argument(help="A built-in name, or FILE.py:NAME.")]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Seed = Annotated[int, option("N", "The same seed gives the same trials.")]
Jobs = Annotated[int | None, option("N", "Worker processes.  [default: all cores]")]
Scheduler = Annotated[str | None, option("ADDRESS", "Run the trials on this Dask scheduler.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Print the estimated time, and stop.")]
Budget = Annotated[float | None, option("LABELS", "Stop a trial at this many labels.")]
Header = Annotated[bool | None, typer.Option("--header/--no-header", help="Whether there is a header.")]
Sheet = Annotated[str | None, option("NAME", "The sheet of a workbook.")]
Report = Annotated[Path | None, option("DIR", "Write an HTML and a PDF report here.")]
Params = Annotated[list[str] | None, option("NAME=VALUE", "A learner's parameter.", "--set"), parse_settings]
ProblemParams = Annotated[
    list[str] | None, option("NAME=VALUE", "A problem's parameter.", "--problem-set"), parse_settings
]
Vary = Annotated[list[str] | None, option("NAME=A,B,C", "Values of a learner's or problem's parameter."), parse_axes]
