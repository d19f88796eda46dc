import io
import json
import pickle
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from altheory import InputError
from altheory.io.tables import grid, read_table, text

CLEAN = "method,labels,score\nmarge é,950,0.25\nmarge é,1200,0.125\n#panic(),12500,0.5\n"
COLUMNS = {"method": ["marge é", "marge é", "#panic()"], "labels": [950, 1200, 12500], "score": [0.25, 0.125, 0.5]}
FRAME = pd.DataFrame(COLUMNS)
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


def npy(array):
    file = io.BytesIO()
    np.save(file, array)
    return file.getvalue()


ROWS = [list(COLUMNS), *FRAME.to_numpy().tolist()]
SAVED = {
    "clean": CLEAN,
    "tabs": CLEAN.replace(",", "\t"),
    "pipes": CLEAN.replace(",", " | "),
    "blanks": FRAME.to_csv(sep=" ", index=False).replace(" 0.", "    0."),
    "decimal commas": EUROPEAN,
    "thousands points": EUROPEAN.replace("1200", "1.200").replace("12500", "12.500"),
    "thousands spaces": EUROPEAN.replace("1200", "1\u00a0200").replace("12500", "12 500"),
    "thousands commas": CLEAN.replace("1200", '"1,200"').replace("12500", '"12,500"'),
    "percent signs": CLEAN.replace("0.25", "25%").replace("0.125", "12.5 %"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "code page": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "decomposed accent": CLEAN.replace("é", "e\u0301", 1),
    "no final line end": CLEAN.replace("0.5\n", "0.500"),
    "title": "Results, second try\nseed,42\n\n" + CLEAN,
    "comments": "# made today\n" + CLEAN.replace("\n#", "\n# a, b, c, d\n#"),
    "separator hint": "sep=;\n" + EUROPEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,\n  \n"),
    "spaces": CLEAN.replace(",", " , "),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "repeated header": CLEAN.replace("\n#", "\nmethod,labels,score\n#"),
    "total": CLEAN + "Total,14650,0.875\n",
    "log line": CLEAN + "finished,ok,\n",
    "pandas index": FRAME.to_csv(),
    "R index": FRAME.to_csv(index_label=False),
    "markdown": "|method|labels|score|\n|---|--:|--:|\n" + "".join(f"|{a}|{b}|{c}|\n" for a, b, c in ROWS[1:]),
    **{f"json {kind}": FRAME.to_json(orient=kind) for kind in ("records", "columns", "split", "table")},
    "json lines": FRAME.to_json(orient="records", lines=True),
    "json lists": json.dumps(COLUMNS),
    "json rows": json.dumps(ROWS),
    "json wrapped": json.dumps({"results": FRAME.to_dict("records")}),
    "xlsx": workbook(notes=[["Read me"]], data=[["A title"], [], *([None, *row] for row in ROWS)]),
    "npy": npy(np.array([tuple(row) for row in ROWS[1:]], [("method", "U9"), ("labels", int), ("score", float)])),
}


def suffix_for(content):
    starts = {b"PK": ".xlsx", b"\x93N": ".npy"} if isinstance(content, bytes) else {"{": ".json", "[": ".json"}
    return next((suffix for start, suffix in starts.items() if content.startswith(start)), ".csv")


@pytest.fixture
def read(tmp_path):
    def save_and_read(content, **options):
        path = tmp_path / f"data{suffix_for(content)}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, **options)

    return save_and_read


def columns_of(table):
    names = [name for name in table.names if name not in table.index_columns]
    return {name: list(table.numbers(name) if table.is_numeric(name) else table.words(name)) for name in names}


@pytest.mark.parametrize("how", SAVED)
def test_every_way_of_saving_reads_the_same(read, how):
    assert columns_of(read(SAVED[how])) == COLUMNS


@pytest.mark.parametrize(
    ("how", "note"),
    [
        ("title", "line 1 and 1 more"),
        ("total", "line 5"),
        ("log line", "line 5"),
        ("repeated header", "line 4"),
        ("decimal commas", "decimal commas"),
        ("xlsx", "'data'"),
    ],
)
def test_what_is_guessed_or_left_out_is_noted(read, how, note):
    assert note in " ".join(read(SAVED[how]).notes)
    assert not read(CLEAN).notes


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *((name, "utf-8") for name in ("−1 sd", "η≤0.1", "d×ε", "✓")),
        *((name, "cp1252") for name in ("marge é", "Größe", "±")),
        ("η≤0.1", "utf-16"),
        ("η≤0.1", "utf-32"),
    ],
)
def test_one_name_among_numbers_keeps_its_letters(read, name, encoding):
    content = f"seed|{name}|score\n" + "".join(f"{seed}|{seed * 7}|0.{seed}\n" for seed in range(200))
    assert read(content.encode(encoding)).names == ["seed", name, "score"]


def test_an_error_in_a_workbook_is_noted(read):
    table = read(workbook(data=[*ROWS, ["late", 20000, "#DIV/0!"]]))
    assert np.isnan(table.numbers("score")[-1])
    assert "row 5" in table.notes[0]


def test_rows_keep_their_line_numbers(read):
    table = read('Title\n\nname,x\n"two\nlines",1\n\nb,2\nc,oops\nd,4\n')
    assert list(table.grid.lines) == [4, 7, 8, 9]
    with pytest.raises(InputError, match="line 8, column 'x': 'oops' is not a number"):
        table.numbers("x")


def test_a_number_with_two_readings_is_refused_until_the_mark_is_given(read):
    content = "run;labels\n1;950\n2;1,200\n"
    with pytest.raises(InputError, match=r"line 3.*'1,200'.*--decimal"):
        read(content).numbers("labels")
    assert read(content, decimal=".").numbers("labels")[1] == 1200
    assert read(content, decimal=",").numbers("labels")[1] == 1.2


def test_long_seeds_stay_apart(read):
    assert len(read(f"seed,x\n{2**63},1\n{2**63 + 1},2\n").words("seed").categories) == 2


def test_columns_are_found_by_any_spelling_or_number(read):
    table = read("a,Num. Labels\n1,2\n")
    assert {table.column(each) for each in ("num_labels", "numLabels", 2, "2")} == {"Num. Labels"}


def test_a_header_of_numbers_is_told_from_data(read):
    assert read("0,1,2,target\n5.1,3.5,1.4,0\n4.9,3.1,1.5,1\n").names == ["0", "1", "2", "target"]
    assert not read("5.1,3.5,1.4,a\n4.9,3.1,1.5,b\n").has_header
    assert not read("0,20,85\n0,30,86\n").has_header


def bomb():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("[Content_Types].xml", " " * 200_000)
    return file.getvalue()


BAD = {
    "empty": ("", "is empty"),
    "blank": (",,\n \n", "is empty"),
    "header only": ("a,b,c\n", "no rows"),
    "cut in a row": (CLEAN[:-5], "line 4: the file is cut off"),
    "cut in a quote": (CLEAN + '"abc,1', "line 5: a quote is never closed"),
    "short row": (CLEAN.replace(",0.125", ""), "line 3: the row is cut off"),
    "long row": (CLEAN.replace("0.125", "0,125"), "line 3: 4 cells"),
    "cut utf-16": (CLEAN.encode("utf-16")[:-1], "cut off"),
    "cut json": (SAVED["json records"][:-9], "line 1 column"),
    "cut json lines": (SAVED["json lines"][:-9], "line 3 is cut off"),
    "deep json": ("[" * 50_000, "nested"),
    "repeated key": ('[{"a": 1, "a": 2}]', "'a' twice"),
    "cut xlsx": (SAVED["xlsx"][:2000], "cut off"),
    "two sheets": (workbook(a=ROWS, b=ROWS), "--sheet"),
    "cut npy": (npy(np.ones((9, 9)))[:-8], "cut off"),
    "cube": (npy(np.ones((2, 2, 2))), r"\(2, 2, 2\)"),
    "pickled npy": (npy(np.array([[1], [1, 2]], dtype=object)), "pickled"),
    "pickle": (pickle.dumps(COLUMNS), "not text"),
    "binary": (bytes(range(256)), "not text"),
    "too many bytes": (CLEAN * 2000, "limit"),
    "too many rows": ("1,2\n" * 1001, "limit"),
    "too large unpacked": (bomb(), "unpacked.*limit"),
}


@pytest.mark.parametrize("how", BAD)
def test_bad_files_are_refused_with_the_cause(read, monkeypatch, how):
    monkeypatch.setattr(text, "MAX_BYTES", 100_000)
    monkeypatch.setattr(grid, "MAX_ROWS", 1000)
    content, message = BAD[how]
    with pytest.raises(InputError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("name", "row", "count"),
    [
        ("wide.csv", "1," * 999 + "1\n", 50_001),
        ("long.csv", "1,2\n", 5_000_001),
        ("long.jsonl", '{"a": 1}\n', 5_000_001),
        ("long.json", '{"a": 1},', 5_000_001),
    ],
    ids=lambda value: value if str(value).endswith(("csv", "json", "jsonl")) else "",
)
def test_a_file_past_a_limit_is_refused_at_its_top(tmp_path, name, row, count):
    """Its second row is broken, which is never seen."""
    (tmp_path / name).write_text(row + '"' + row * (count - 1))
    with pytest.raises(InputError, match="past the limit"):
        read_table(tmp_path / name)


def test_a_sheet_can_be_chosen(read):
    assert len(read(workbook(a=ROWS, b=ROWS[:3]), sheet="b")) == 2


@given(st.text('01.,;e-"\n\t a#[]{}:%', max_size=40))
def test_any_text_is_read_or_refused(tmp_path_factory, content):
    path = tmp_path_factory.getbasetemp() / "fuzzed"
    path.write_text(content)
    try:
        table = read_table(path)
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert all(len(table.words(name)) == len(table) > 0 for name in table.names)
