"""Tests that run their trials in stages, and stop when the answer is known."""

import functools
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Concatenate, ParamSpec

import pandas as pd

from altheory.bounds import Theorem
from altheory.core.findings import Finding
from altheory.core.looks import spending
from altheory.driver.lab import Lab
from altheory.driver.scaling import scaling
from altheory.stats.rates.stages import Look, until_decided

Given = ParamSpec("Given")


def in_stages(test: Callable[Concatenate[Lab, Given], Finding]) -> Callable[Concatenate[Lab, Given], Finding]:
    """Run a test on 20% of the trials that it asks its lab for, then on 45%, 100% and 250%.

    It stops at the first verdict that is not inconclusive, and the four looks share the error rate. The test must work
    with however many trials it gets.
    """

    @functools.wraps(test)
    def staged(lab: Lab, /, *args: Given.args, **kwargs: Given.kwargs) -> Finding:
        return _until_decided(lab, lambda lab: test(lab, *args, **kwargs))

    return staged


def staged_scaling(
    lab: Lab,
    /,
    name: str,
    table: Callable[[Lab], pd.DataFrame],
    theorem: Theorem,
    precise_constant: bool = True,
    **options: Any,
) -> Finding:
    """``scaling`` on ``table(lab)``, in stages, with any of its keywords.

    A supported rate goes on towards its planned trials until it has a ``precise_constant`` for the gate. A dear
    sweep can do without, and the gate then catches only larger rises.
    """
    return _until_decided(lab, lambda lab: scaling(name, lab._recall(table, lab), theorem, **options), precise_constant)


def _until_decided(lab: Lab, test: Callable[[Lab], Finding], gated: bool = True) -> Finding:
    def at(look: Look) -> Finding:
        with spending(look.part):
            return test(replace(lab, _look=look))

    return until_decided(at, gated=gated)
