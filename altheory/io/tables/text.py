"""From a path to bytes, and from bytes to text."""

import contextlib
import gzip
from collections.abc import Iterator
from pathlib import Path

import charset_normalizer

from altheory.core.errors import InputError

MAX_BYTES = 300_000_000
# The first that fits is taken. The library's own ranking is made for prose, and reads a table's lone é as Chinese.
ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252", "gb18030", "cp932", "cp1251"]


def suffix_of(path: Path) -> str:
    """It names the format, also before ".gz"."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def read_bytes(path: Path) -> bytes:
    try:
        check_bytes(str(path), path.stat().st_size)
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file, decoding(path):
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"cannot read {path} ({error.strerror}); check the path") from None
    check_bytes(str(path), len(content))
    return content


@contextlib.contextmanager
def decoding(source: object, other_cause: str = "") -> Iterator[None]:
    """Around a library's reader. Gzip, zip, XML, Thrift and NumPy each have errors of their own for a damaged file."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        fault = f"is cut off or damaged{other_cause} ({type(error).__name__})"
        raise InputError(f"{source} {fault}; save it again") from None


def check_bytes(source: str, size: int) -> None:
    if size > MAX_BYTES:
        raise InputError(f"{source} is past the limit of {MAX_BYTES / 1e6:,.0f} MB; thin or split it")


def read_text(path: Path) -> str:
    """With Unix line ends."""
    fitting = charset_normalizer.from_bytes(read_bytes(path), cp_isolation=ENCODINGS, threshold=100)
    texts = (str(each) for name in ENCODINGS for each in fitting if name in each.could_be_from_charset)
    if "\0" in (text := next(texts, "\0")):
        raise InputError(
            f"{path} is cut off, damaged or not text; save it as CSV or JSON in UTF-8, or as .parquet, .xlsx or .npy"
        )
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\ufeff", "")
