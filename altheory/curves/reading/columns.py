"""Which column is what."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np

from altheory.core.errors import InputError, listed, quoted
from altheory.curves import POOL
from altheory.curves.reading.options import ColumnNames, Options
from altheory.io.tables import InputTable, plain_name
from altheory.io.tables.nested import MATRIX_STEP
from altheory.io.tables.table import MissingColumnError

RUN_WORD = r"(?:trial|run|seed|fold|rep|repeat|repetition|replicate|split|experiment|exp)"
_HOW_MANY = r"(?:(?:n|num|no|nb|nr|number|total|cumulative) ?(?:of )?)?"
_LABELS = r"(?:labels?|label+ed|quer(?:y|ies)|queried|annotations?|annotated|acquired|budgets?)"
_POINTS = r"(?:samples?|examples|points|instances|data|size|set size)"
_SPREAD = r"(?:std|sd|stdev|stddev|std dev|standard deviation)"
_STANDARD_ERROR = r"(?:se|sem|stderr|std err(?:or)?|standard error)"
# Not the test score itself.
_OTHER = r"(?:train(?:ing)?|count|var|variance|ci|min|max|low(?:er)?|high|upper|bars?)"
_NOT = rf"(?!.*\b(?:{_OTHER}|{_SPREAD}|{_STANDARD_ERROR})\b)"
_ERROR = r".*\b(?:error|err|risk|misclassification)\b.*"
_ACCURACY = r".*\b(?:accuracy|accuracies|accs?)\b.*"
_LOSS = (
    r".*\b(?:(?:log)?loss|r?msl?e|mae|mape|nll|ece|wer|brier|perplexity|regret|cross entropy|deviance"
    r"|(?:squared?|absolute|abs|l1|l2) err(?:or)?)\b.*"
)
_GAIN = r".*\b(?:f1|f (?:score|measure)|auc|auroc|auprc|m?iou|dice|precision|recall|mcc|kappa|r2|bleu|reward)\b.*"
_QUALIFIER = r"(?:test|val|valid|validation|eval|mean|avg|average|rate|score|macro|micro|balanced|log|squared?)"

# For each role, patterns of plain names. The first that matches any column decides.
_NAMES = {
    "strategy": [
        r"(?:(?:query|al|sampling|acquisition) )?(?:learner|strategy|method|algorithm|algo|sampler|acquisition"
        r"|policy|approach|model|classifier|data ?set|qs)(?: (?:name|function))?"
    ],
    "data": [r"(?:data ?set|task|benchmark|corpus)(?: (?:name|id))?", r"data"],
    "run": [rf"(?:random )?{RUN_WORD} ?(?:id|no|nr|number|index|idx|name)?|random state|entry|dir name|run uuid"],
    "eps": [r"eps|ε", r"epsilon|target error|error level"],
    "dimension": [r"d", r"dims?|dimensions?|dimensionality|n features"],
    "reached": [r"reached"],
    "censored": [r"censored|timed out|timeout"],
    "success": [r"success", r"succe(?:eded|ssful)|(?:is )?correct"],
    "mixing": [r"mixing"],
    "count": [
        r"labels",
        rf"{_HOW_MANY}{_LABELS}(?: (?:used|count|budget|bought|spent|acquired|queried|requested|{_POINTS}))?",
        rf"{_HOW_MANY}train(?:ing)?(?: {_POINTS})?|{_HOW_MANY}{_POINTS}|sample size",
        r"n|x",
        MATRIX_STEP,
    ],
    "counter": [r"(?:al |global )?(?:step|round|iteration|iter|cycle|epoch)s?"],
    "score": [
        rf"{_NOT}(?=.*\btest\b)(?:{_ERROR}|{_ACCURACY})",
        rf"{_NOT}(?:{_ERROR}|{_ACCURACY})",
        r"(?:(?:mean|avg|average|test) )*(?:score|performance|value|errors|mean|avg|average|y)s?(?: mean| percent)?",
    ],
    "other score": [rf"{_NOT}(?:{_LOSS}|{_GAIN})"],
    "sd": [rf".*\b{_SPREAD}\b(?! err).*"],
    "se": [rf".*\b{_STANDARD_ERROR}\b.*"],
    "repeats": [rf"{_HOW_MANY}{RUN_WORD}s|(?:.* )?count|n"],
}
# Among the variables that are sought, this stands for every setting of a trial table.
ANY = "*"
WIDE = "If the columns are data sets or strategies, pass --shape wide with --score accuracy or --score error"
ROLES = (*_NAMES, "key", "index", "scores", "ignore", "outcomes")
_MEANINGS = {
    "strategy": "the strategy",
    "run": "the run",
    "data": "the data set",
    "count": "the labels used",
    "eps": "the error level",
    "dimension": "d",
    "reached": "whether it was reached",
    "censored": "whether it was cut off",
    "success": "whether it was right",
    "sd": "its standard deviation",
    "se": "its standard error",
    "repeats": "the number of runs",
    POOL: "the size of the pool",
}
_SEVERAL = ("strategy", "run", "data")


@dataclass
class Roles:
    """The columns of ``table`` that have each role. If it ``is_tracked``, it is a tracker's export."""

    table: InputTable
    taken: dict[str, list[str]] = field(default_factory=dict)
    variables: tuple[str, ...] = ()
    options: Options = field(default_factory=Options)
    is_tracked: bool = False

    def __getitem__(self, role: str) -> list[str]:
        return self.taken.get(role, [])

    @property
    def free(self) -> list[str]:
        used = {name for names in self.taken.values() for name in names}
        return [name for name in self.table.names if name not in used]

    @property
    def unused(self) -> list[str]:
        """The free columns that do more than number the rows."""
        return [name for name in self.free if name not in self.table.index_columns]

    def find(self, role: str) -> list[str]:
        """Unless the role is filled, give it the columns with its usual names."""
        if not self[role] and (found := self.candidates(role)):
            if len(found) > 1 and role not in _SEVERAL:
                flag = {"score": "--error or --accuracy", "se": "--sd", "count": "--labels"}.get(role, f"--{role}")
                raise InputError(
                    f"{self.table.source}: the columns {listed(found)} could each be the {role}; name one with {flag}"
                )
            self.taken[role] = found
        return self[role]

    def candidates(self, role: str) -> list[str]:
        free = [name for name in self.free if self.table.codes(name).any()] if self.table.has_header else []
        for pattern in _NAMES[role]:
            if found := [name for name in free if re.fullmatch(pattern, _without_unit(name))]:
                return found[:1] if role == "score" and self._are_complements(found) else found
        return self.candidates("other score") if role == "score" and self.options.any_score else []

    def describe(self, meanings: dict[str, str]) -> str:
        meanings = _MEANINGS | meanings
        used = {role: names for role, names in self.taken.items() if names and role not in ("ignore", "outcomes")}
        parts = [f"{listed(names)} as {meanings.get(role, role)}" for role, names in used.items()]
        unused = self.unused + self["outcomes"] + self["ignore"]
        return f"Took {', '.join(parts)}." + (f" Not used: {listed(unused)}." if unused else "")

    def _are_complements(self, names: list[str]) -> bool:
        if {kind_of(name) for name in names} != {"error", "accuracy"} or len(names) != 2:
            return False
        names.sort(key=lambda name: kind_of(name) != "error")
        total = self.table.numbers(names[0]) + self.table.numbers(names[1])
        return any(np.allclose(total[~np.isnan(total)], whole, rtol=0.011) for whole in (1, 100))


def assign(table: InputTable, options: Options, variables: Collection[str]) -> Roles:
    """The columns that the user named, those called as the rate's ``variables``, and the strategy and run."""
    roles = Roles(table, variables=tuple(sorted(set(variables) - {"eps", "d", ANY})), options=options)
    scores = options.error if options.error is not None else options.accuracy
    for role in ("strategy", "run", "count", "score", "eps", "dimension", "sd", "repeats", "data", "ignore"):
        given = scores if role == "score" else getattr(options, role)
        if given is None:
            continue
        names = resolve(table, given)
        if twice := [name for name in names if name not in roles.free or names.count(name) > 1]:
            raise InputError(f"{table.source}: the column {quoted(twice[0])} is named twice; give it one role")
        if len(names) != 1 and role not in (*_SEVERAL, "score", "sd", "ignore"):
            raise InputError(f"the {role} is one column, not {len(names)}")
        roles.taken[role] = names
    if roles["sd"] and not roles["score"]:
        roles.taken["score"] = [name for sd in roles["sd"] for name in roles.free if is_spread_of(sd, name)]
    if roles["sd"] and all(re.fullmatch(_NAMES["se"][0], plain_name(name)) for name in roles["sd"]):
        roles.taken["se"] = roles.taken.pop("sd")  # dividing it again would make the intervals too narrow
    for variable in roles.variables:
        alike = [name for name in roles.free if plain_name(name) == plain_name(variable) and name not in variables]
        roles.taken[variable] = [variable] if variable in roles.free else alike[:1]
    if options.any_score and not roles["data"]:
        # A column of numbers called "data" counts the labels.
        found = roles.candidates("data")
        roles.taken["data"] = [name for name in found if plain_name(name) != "data" or not table.is_numeric(name)]
    for role in ("strategy", "run", "dimension"):
        roles.find(role)
    if options.run is None:
        # Where a tracker has a run for each budget, its id names the row, and the seed names the curve.
        shared = [name for name in roles["run"] if table.is_numeric(name) or table.kinds(name) < len(table)]
        roles.taken["run"] = shared or roles["run"]
    return roles


def find_count(roles: Roles) -> bool:
    """A counter of rounds is the column of labels only if the user says so, or gives the labels of each round."""
    if roles.find("count") or not (counters := roles.candidates("counter")):
        return bool(roles["count"])
    if roles.options.budgets is None:
        others = f" Its other columns are {listed(rest)}." if (rest := sorted({*roles.free} - {*counters})) else ""
        raise MissingColumnError(
            f"{roles.table.source}: {listed(counters[:1])} may count rounds, not labels; name the column of labels "
            f"with --labels, even if it is this one, or give the labels at each round with --budgets.{others}"
        )
    roles.taken["count"] = counters[:1]
    return True


def is_counter(name: str) -> bool:
    return name == MATRIX_STEP or bool(re.fullmatch(_NAMES["counter"][0], _without_unit(name)))


def is_count(name: str) -> bool:
    return name != MATRIX_STEP and any(re.fullmatch(each, _without_unit(name)) for each in _NAMES["count"])


def is_spread_of(spread: str, score: str) -> bool:
    """As bald_std is of bald, and of bald_mean."""
    words = {*plain_name(score).split()} - {"mean", "avg", "average"}
    return {*re.sub(rf"\b(?:{_STANDARD_ERROR}|{_SPREAD})\b", "", plain_name(spread)).split()} == words


def is_loss(name: str) -> bool:
    return bool(re.fullmatch(_LOSS, plain_name(name)))


def is_amount(name: str) -> bool:
    """A loss that nobody gives in percent."""
    return is_loss(name) and not re.search(r"\b(?:mape|ece|wer|0 1|zero one)\b", plain_name(name))


def metric_of(name: str) -> str:
    """One spelling of a score's name."""
    return re.sub(r"\berr\b", "error", re.sub(r"\b(?:accs?|accuracies)\b", "accuracy", _without_unit(name)))


def is_bare_metric(name: str) -> bool:
    """As test_acc is. In acc_gap and 1 - F1, the other words may turn the score round."""
    return not re.search(r"\w \w", re.sub(rf"\b{_QUALIFIER}\b ?", "", _without_unit(name)))


def is_metric(name: str) -> bool:
    return kind_of(name, any_score=True) is not None


def kind_of(name: str, any_score: bool = False) -> str | None:
    """Whether a column's name says that it is an error or an accuracy."""
    kinds = {"error": _ERROR, "accuracy": _ACCURACY}
    if any_score and not re.search(r"\bneg(?:ative)?\b", plain_name(name)):
        kinds = {"error": f"{_ERROR}|{_LOSS}", "accuracy": f"{_ACCURACY}|{_GAIN}"}
    return next((kind for kind, pattern in kinds.items() if re.fullmatch(pattern, plain_name(name))), None)


def ask(table: InputTable, lacking: str) -> InputError:
    """The message for a table that needs flags: it shows each column, with its number and first values."""
    rows = sorted({min(1, len(table) - 1), len(table) // 2, len(table) - 1})
    shown = []
    for name in table.names[:12]:
        values = ", ".join(quoted(table.text(row, name), 12) for row in rows)
        shown.append(f"{table.positions[name] + 1}{f' {quoted(name)}' if table.has_header else ''} ({values})")
    more = f" and {len(table.names) - 12:,} more" if len(table.names) > 12 else ""
    return MissingColumnError(
        f"{table.source}: cannot tell which column holds {lacking}. The columns are {', '.join(shown)}{more}. "
        "Give names or numbers, as --run COLUMN --labels COLUMN and --accuracy COLUMN or --error COLUMN; "
        "for a matrix of runs by label counts, pass --shape matrix. " + WIDE
    )


def _without_unit(name: str) -> str:
    name = re.sub(r"^(?:params|metrics|tags|config|summary|al)[./]", "", name)
    return plain_name(re.sub(r"\s[(\[](?:%|count|#|-)[)\]]$| \(column \d+\)$", "", name))


def resolve(table: InputTable, given: ColumnNames) -> list[str]:
    if isinstance(given, str) and given not in table.names:
        given = given.split(",")
    return [table.column(each) for each in ([given] if isinstance(given, str | int) else given)]
