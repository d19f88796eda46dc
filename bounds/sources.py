"""The bibliography. Theorems cite these works, and a report lists those that its chapters rest on."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Source:
    """``authors`` are surnames. ``through`` is the work that we know it from, where we did not read it."""

    authors: str
    year: int
    title: str
    venue: str
    through: "Source | None" = None

    def __str__(self) -> str:
        return f"{self.authors}, {self.title}, {self.venue} ({self.year})"

    @property
    def brief(self) -> str:
        return f"{self.authors} ({self.year})"


DERIVED = "Derived in this project"
LECTURE = Source("Monteleoni", 2006, "Active Learning", "MIT 9.520 lecture")
DKM = Source("Dasgupta, Kalai and Monteleoni", 2009, "Analysis of perceptron-based active learning", "JMLR 10")
HANNEKE_YANG = Source("Hanneke and Yang", 2015, "Minimax analysis of active learning", "JMLR 16")
BALCAN_HANNEKE = Source("Balcan and Hanneke", 2012, "Robust interactive learning", "COLT")
BALCAN_LONG = Source(
    "Balcan and Long", 2013, "Active and passive learning of linear separators under log-concave distributions", "COLT"
)
YAN_ZHANG = Source(
    "Yan and Zhang", 2017, "Revisiting Perceptron: efficient and label-optimal learning of halfspaces", "NeurIPS"
)
WAEBER = Source(
    "Waeber, Frazier and Henderson", 2013, "Bisection search with noisy responses", "SIAM J. Control and Optimization"
)
AGNOSTIC = Source("Balcan, Beygelzimer and Langford", 2006, "Agnostic active learning", "ICML", HANNEKE_YANG)
BAUM = Source(
    "Baum", 1997, "The perceptron algorithm is fast for nonmalicious distributions", "Neural Computation 2", DKM
)
CAL = Source(
    "Cohn, Atlas and Ladner", 1994, "Improving generalization with active learning", "Machine Learning 15", DKM
)
GREEDY = Source("Dasgupta", 2004, "Analysis of a greedy active learning strategy", "NIPS 17", DKM)
SPLITTING = Source("Dasgupta", 2005, "Coarse sample complexity bounds for active learning", "NIPS 18", BALCAN_HANNEKE)
QBC = Source(
    "Freund, Seung, Shamir and Tishby",
    1997,
    "Selective sampling using the query by committee algorithm",
    "Machine Learning 28",
    DKM,
)
COEFFICIENT = Source(
    "Hanneke", 2011, "Rates of convergence in active learning", "Annals of Statistics 39", HANNEKE_YANG
)
KAARIAINEN = Source("Kääriäinen", 2006, "Active learning in the non-realizable case", "ALT", HANNEKE_YANG)
LEWIS_GALE = Source("Lewis and Gale", 1994, "A sequential algorithm for training text classifiers", "SIGIR", DKM)
REFINED = Source("Hanneke", 2016, "Refined error bounds for several learning algorithms", "JMLR 17")
ELUDER = Source(
    "Hanneke",
    2024,
    "The star number and eluder dimension: elementary observations about the dimensions of disagreement",
    "COLT, PMLR 247",
)
HEGEDUS = Source(
    "Hegedüs", 1995, "Generalized teaching dimensions and the query complexity of learning", "COLT", through=ELUDER
)
