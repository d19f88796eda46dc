"""The part of the error rate that the running look may spend.

The statistics take this as an argument. But the code that ``in_stages`` wraps is the user's, and its calls of ``mean``
or ``fit`` must not depend on the user to pass it on. So those calls ask here.
"""

import contextlib
from collections.abc import Iterator
from contextvars import ContextVar

_PART = ContextVar("part", default=1.0)


@contextlib.contextmanager
def spending(part: float) -> Iterator[None]:
    token = _PART.set(part)
    try:
        yield
    finally:
        _PART.reset(token)


def part_of_this_look() -> float:
    return _PART.get()
