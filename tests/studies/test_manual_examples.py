"""The examples in the manual print what it shows."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
QUICK = "curves", "learners", "measure", "rates", "verdicts"
SLOW = "built-in", "compare", "falsify", "reports", "testing", "theorems"


def missing(shown, printed):
    """Three dots stand for what the manual leaves out."""
    return [part for part in shown.split("...") if part.strip("\n") not in printed]


@pytest.mark.parametrize(
    "name",
    [f"docs/{each}" for each in QUICK]
    + [pytest.param(each, marks=pytest.mark.slow) for each in ("README", *(f"docs/{each}" for each in SLOW))],
)
def test_the_output_is_real(cli, capsys, tmp_path, monkeypatch, name):
    blocks = re.findall(r"^```(\w*)\n(.*?)^```", (ROOT / f"{name}.md").read_text(encoding="utf-8"), re.S | re.M)
    monkeypatch.chdir(tmp_path)
    names, outputs = {"__name__": "__main__"}, []
    for (kind, text), (next_kind, shown) in zip(blocks, [*blocks[1:], ("", "")], strict=True):
        if kind == "python" and (file := re.match(r"# (\S+\.py)\n", text)):
            Path(file[1]).write_text(text, encoding="utf-8")
        elif kind == "python" and (text.startswith("import") or next_kind == "text"):
            exec(text, names)
            outputs += [(shown, capsys.readouterr().out)] if next_kind == "text" else []
        elif kind == "console":
            for command, lines in re.findall(r"^\$ altheory (.*)\n((?:[^$\n].*\n|\n)*)", text, re.M):
                outputs.append((lines, cli(*shlex.split(command)).out))
    assert outputs
    for shown, printed in outputs:
        assert missing(shown, printed) == [], printed
