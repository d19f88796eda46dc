"""Labelled data as people have it: a table, a file, a folder of files, or arrays."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from altheory.core.errors import InputError, listed
from altheory.io.datasets.columns import labelled
from altheory.io.datasets.data import Data
from altheory.io.datasets.formats import from_dataframe, from_pair, is_libsvm, read_file
from altheory.io.datasets.roles import Choices, DataFile
from altheory.io.ownership import inputs_among
from altheory.io.tables import SUFFIXES, Source, read_table

__all__ = ["Choices", "Data", "DataSource", "data_files", "read_data"]

DataSource = Source | tuple[Any, Any]

_SUFFIXES = (*SUFFIXES, ".data", ".npz", ".arff", ".svm", ".libsvm", ".svmlight")
_ABOUT = ("readme", "license", "licence")


def read_data(source: DataSource, choices: Choices, name: str | None = None) -> Data:
    if isinstance(source, tuple):
        contents = from_pair(source[0], source[1], name or "the arrays", choices)
        return labelled(contents, replace(choices, target="y"))
    if isinstance(source, str | Path):
        return replace(labelled(read_file(Path(source), choices), choices), name=name or str(source))
    if isinstance(source, pd.DataFrame):
        return labelled(from_dataframe(source, name or "the table", choices), choices)
    data = labelled(DataFile(read_table(source, decimal=choices.decimal)), choices)
    return replace(data, name=name or data.name)


def data_files(folder: Path, notes: list[str]) -> list[Path]:
    """The data sets in a folder. What is passed over is added to ``notes``."""
    try:
        entries = sorted(inputs_among(folder, folder.iterdir()))
        files = [each for each in entries if _is_data(each)]
    except OSError as error:
        raise InputError(f"cannot read {error.filename} ({error.strerror}); check the path") from None
    if not files:
        raise InputError(f"{folder} holds no data set; name a file, or a folder of files such as .csv or .svm")
    if others := [each.name for each in entries if each not in files]:
        notes.append(f"In {folder}, not taken for data: {listed(others, last='and')}.")
    return files


def _is_data(path: Path) -> bool:
    if not path.is_file() or path.stem.lower() in _ABOUT:
        return False
    return path.suffix.lower() in _SUFFIXES or is_libsvm(path)
