"""``altheory.assert_scaling``: a learner's rate as one line of a test."""

import os
import shlex
from collections.abc import Iterable, Mapping
from typing import Any

from altheory.core.errors import LearnerError
from altheory.core.exits import exits_raise
from altheory.core.findings import Finding, Verdict
from altheory.core.recipes import Factory
from altheory.core.results import ClaimResult
from altheory.core.validation import several
from altheory.report.pages import assertion as page
from altheory.running.function_sweeps import trial_function
from altheory.running.resolving import name_of
from altheory.stats.rates.question import RateQuestion
from altheory.stats.rates.scaling import Limits, checked_claim
from altheory.studies.assertions.assertion import Assertion
from altheory.studies.assertions.functions import FunctionTest
from altheory.studies.assertions.learners import LearnerTest
from altheory.studies.assertions.session import SESSIONS
from altheory.studies.setup import running


def assert_scaling(
    learner: str | Factory,
    rate: str,
    bound: str = "upper",
    *,
    d: int | Iterable[int] | None = None,
    eps: Iterable[float] | None = None,
    vary: Mapping[str, Iterable[float]] | None = None,
    limit: Limits | None = None,
    trials: int | None = None,
    margin: float | None = None,
    count: str = "labels",
    statistic: str | float = "typical",
    exact: bool = False,
    seed: int | None = None,
    params: Mapping[str, Any] | None = None,
    problem: str | Factory | None = None,
    problem_params: Mapping[str, Any] | None = None,
    reach: str = "held",
    budget: float | None = None,
    engine: str = "auto",
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Finding:
    """Simulate the learner, and raise ``AssertionError`` unless ``rate`` is supported. Inconclusive fails too.

    Parameters
    ----------
    learner, params, problem, problem_params, reach, engine, jobs, scheduler
        As for ``simulate``. A plain function is run on the whole grid of ``vary``, and ``count`` is any key that it
        returns.
    rate, bound, count
        The claim: "labels", "mistakes", "samples", "errors", "cost" or "comparisons" grow at this rate, as an "upper",
        "lower" or "tight" bound. It is tested along ε, and along d and on their product if it holds d. Any other
        variable must be a parameter. One that is not varied is listed in the result's ``untested``.
    statistic, exact
        What must follow the rate: "typical", "mean" or a quantile such as 0.95; and whether the rate's constants count.
        If the trials say whether they had ``success``, an upper bound also needs a share 1 − δ of that.
    vary, limit
        Values for parameters, as in ``{"s": [2, 4, 8, 16]}``; and where one tends, as in ``{"p": "inf"}``. A built-in
        problem's gamma, eta and nu are varied unasked if the rate holds them, unless they are set.
    d, eps
        The dimensions, of which a single one skips the test along d; and the levels. Both default to as far as the
        engine goes cheaply.
    trials, margin, budget
        In place of the defaults: the trials of each test, the exponent's margin, and the labels of a trial.
        Without ``trials``, an undecided test goes on at the settings in doubt: for a function, up to 3,200 trials.
    seed
        By default 0, or pytest's ``--altheory-seed``.

    Returns
    -------
    Finding
        With the exponents in ``axes`` and ``products``.

    Examples
    --------
    >>> str(assert_scaling("dkm", "d*log(1/eps)", d=10, jobs=1).verdict)
    'supported'
    """
    __tracebackhide__ = True
    session, claimed = SESSIONS[-1], checked_claim(rate, bound, margin, statistic, exact)
    question = RateQuestion(rate, bound, margin, limit, count, statistic, exact)
    options: dict[str, Any] = {"params": params, "problem": problem, "problem_params": problem_params}
    options |= {"reach": reach, "engine": engine, "seed": session.seed if seed is None else seed}
    d, eps = (None if each is None else several(each) for each in (d, eps))
    given = Assertion(question, claimed, d, eps, trials, budget, vary, options, session.profile == "full")
    with exits_raise():
        function = trial_function(learner, {"params": params, "vary": vary})
    try:
        with exits_raise(), running(jobs, scheduler) as runner:
            test = FunctionTest(given, function, runner) if function else LearnerTest(given, learner, runner)
            findings = test.findings()
    except LearnerError as error:  # unless it is recorded, the report would show only the tests that passed
        _recorded(name_of(learner), question, [page.crashed(error)], "")
        raise
    claim = _recorded(test.name, question, findings, test.replay())
    if claim.verdict != Verdict.SUPPORTED:
        raise AssertionError(page.failure(claim))
    return page.as_one(test.name, findings)


def _recorded(name: str, question: RateQuestion, findings: list[Finding], call: str) -> ClaimResult:
    """Under pytest it takes its id and its replay from the running test."""
    session, name = SESSIONS[-1], name.replace("$", "")
    test = os.environ.get("PYTEST_CURRENT_TEST", "").rpartition(" ")[0]
    flags = f" --altheory-seed {session.seed} --altheory-profile {session.profile}" if len(SESSIONS) > 1 else ""
    id = (test or name) + (f"#{len(session.claims) + 1}" if session.claims else "")
    claim = page.claim(id, name, question, findings, f"pytest {shlex.quote(test)}{flags}" if test else call)
    if session.claims is not None:
        session.claims.append(claim)
    return claim
