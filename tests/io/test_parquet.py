import sys

import pandas as pd
import pytest

from altheory import InputError
from altheory.io.tables import grid, read_table
from tests.io.test_reading import columns_of

FRAME = pd.DataFrame({"method": ["é", "é", "007"], "labels": [950, 1200, 12500], "score": [0.1, None, 0.7]})
SAVED = {
    "plain": FRAME,
    "narrow types": FRAME.astype({"method": "category", "labels": "int16", "score": "float32"}),
    "nullable types": FRAME.astype({"labels": "Int64", "score": "Float32"}),
    "a named index": FRAME.set_index("method"),
    "row numbers left by a filter": FRAME.set_axis([7, 2, 40]),
}


@pytest.mark.parametrize("frame", SAVED.values(), ids=SAVED)
def test_parquet_keeps_its_values(frame, tmp_path):
    frame.to_parquet(path := tmp_path / "results.parquet")
    pd.testing.assert_frame_equal(pd.DataFrame(columns_of(read_table(path))), FRAME, check_dtype=False, rtol=1e-15)


def test_parquet_that_is_cut_off_too_large_or_unsupported_gets_one_line(tmp_path, monkeypatch):
    FRAME.to_parquet(path := tmp_path / "a.parquet")
    (cut := tmp_path / "cut.parquet").write_bytes(path.read_bytes()[:-20])
    with pytest.raises(InputError, match="cut off or damaged"):
        read_table(cut)
    monkeypatch.setattr(grid, "MAX_ROWS", 2)
    with pytest.raises(InputError, match="past the limit"):
        read_table(path)
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(InputError, match=r"altheory\[parquet\]"):
        read_table(path)
