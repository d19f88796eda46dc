"""How many looks the running test shares its error rate among.

The statistics take this as an argument. But the code that ``in_stages`` wraps is the user's, and its calls of ``mean``
or ``fit`` must not depend on the user to pass it on. So those calls ask here.
"""

import contextlib
from collections.abc import Iterator
from contextvars import ContextVar

_LOOKS = ContextVar("looks", default=1)


@contextlib.contextmanager
def one_look_of(looks: int) -> Iterator[None]:
    token = _LOOKS.set(looks)
    try:
        yield
    finally:
        _LOOKS.reset(token)


def planned_looks() -> int:
    return _LOOKS.get()
