"""Short vectors in compiled code, changed in place. Array arithmetic would allocate."""

import math

from altheory.core.arrays import Floats
from altheory.core.compiling import inlined


@inlined
def dot(a: Floats, b: Floats) -> float:
    """Over the length of ``a``. It is quicker than a call to BLAS."""
    total = 0.0
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@inlined
def put(v: Floats, values: Floats) -> None:
    for i in range(len(v)):
        v[i] = values[i]


@inlined
def fill(v: Floats, value: float) -> None:
    for i in range(len(v)):
        v[i] = value


@inlined
def scale(v: Floats, factor: float) -> None:
    for i in range(len(v)):
        v[i] *= factor


@inlined
def add(v: Floats, factor: float, other: Floats) -> None:
    for i in range(len(v)):
        v[i] += factor * other[i]


@inlined
def rotate(a: Floats, b: Floats, cosine: float, sine: float) -> None:
    """Turn ``a`` towards ``b``, and ``b`` away from ``a``."""
    for i in range(len(a)):
        a[i], b[i] = cosine * a[i] + sine * b[i], cosine * b[i] - sine * a[i]


@inlined
def normalise(v: Floats) -> float:
    """Scale it to length 1, unless it is 0, and return the length that it had."""
    length = math.sqrt(dot(v, v))
    if length > 0:
        scale(v, 1 / length)
    return length
