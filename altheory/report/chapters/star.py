from altheory.bounds import sources
from altheory.report.chapter import Chapter, stored

CHAPTER = Chapter(
    position=200,
    title="The star number: which classes gain from asking",
    setting=r"The lecture asks where, between $d \log(1/\epsilon)$ and $d/\epsilon$, a class lies. The VC dimension "
    "cannot say: it is 1 for thresholds, where asking helps most, and for singletons, where it does not help. A "
    "singleton calls one point positive. What singletons have is a star, a set of rivals that each differ from the "
    "target at a point of their own, so that a label refutes only one. Points specify a labelling if they leave at "
    "most one hypothesis, and the extended teaching dimension, XTD, is the most that any labelling needs.",
    theorem="star.identities",
    algorithm="Hegedüs's learner, on a finite class",
    steps=(
        "while two hypotheses are left:",
        "  label each point by their majority",
        "  find the fewest points that specify that",
        "  buy their labels",
        "  drop each hypothesis that errs",
    ),
    proof="If every answer is the majority's, one hypothesis is left. If any is not, half are gone. So "
    r"$\log_2 |H|$ rounds suffice, of at most XTD labels each. A specifying set with no point to spare is a star, "
    r"since each point alone refutes some rival, and so XTD is at most $s$. For the same reason, at most $s$ of "
    r"$m + 1$ random points are in dispute given the rest. The last is as likely as any to be one of them, so CAL "
    r"asks for it with probability at most $s/(m+1)$.",
    plates=(
        stored("cal.disputed-mass", "mean mass in dispute", "Thresholds come near the bound until the grid shows."),
        stored("membership.teaching", "against its ceiling", "No class lies above the line."),
    ),
    found={
        "star.identities": lambda r: (
            f"A search over distributions and targets met the formula in all {r.cases('disagreement coefficient')} "
            rf"for the coefficient, {r.cases('The worst ⌊1/ρ⌋')} for $\rho$ and {r.cases('XTD')} for XTD. With the VC "
            "dimension for $s$ it failed."
        ),
        "cal.disputed-mass": lambda r: (
            f"After 127 points, thresholds left a mass of {r.measure('attain', 's=2, m=127')} in dispute, where "
            f"2/128 is 0.0156. The tail bound is loose: no exact quantile passed "
            f"{r.number('quantile', 'ratio'):.3g} of it."
        ),
        "membership.teaching": lambda r: (
            f"The best tree and Hegedüs's learner kept to the ceiling on all {r.cases('learner keeps')}. The plain "
            "teaching dimension will not do: one point teaches a singleton, and finding it takes all but one."
        ),
    },
    sources=(sources.HANNEKE_YANG, sources.REFINED, sources.HEGEDUS, sources.ELUDER),
)
