"""Classes that mean nothing score as chance, and features that mean something stay."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from altheory import InputError, compare
from altheory.benchmark.protocol import Protocol
from altheory.io.datasets import Choices, read_data

ROWS = 200
RNG = np.random.default_rng(0)
NOISE = pd.DataFrame(RNG.standard_normal((ROWS, 3)).round(4), columns=["a", "b", "c"])
SORTED = NOISE.assign(label=np.repeat(["no", "yes"], ROWS // 2))
IS_YES = np.arange(ROWS) >= ROWS // 2
# One nearest neighbour learns whatever can be learnt by heart.
BY_HEART = {"model": "neighbours(n_neighbors=1)", "budget": "all", "batch": ROWS, "trials": 6, "jobs": 1}
CHANCE = pytest.approx(0.5, abs=0.17)


def last_error(data, **options):
    curves = compare(data, ["margin-sampling"], **BY_HEART | options).curves
    return curves.loc[curves["labels"] == curves["labels"].max(), "error"].mean()


def left_out(data, **choices):
    return [name for name, _ in read_data(data, Choices(**choices)).left_out]


def sides(data, seed, stratify=False):
    unset = dict.fromkeys(["model", "metric", "initial", "batch", "budget", "scores", "raw"])
    return Protocol(**unset, test_share=0.3, stratify=stratify).split(data, np.random.default_rng(seed))


def five_of_each(spread):
    rng = np.random.default_rng(1)
    points = rng.standard_normal((40, 6)).repeat(5, axis=0) + spread * rng.standard_normal((ROWS, 6))
    return pd.DataFrame(points).add_prefix("x").assign(label=(np.arange(40) % 2).repeat(5))


def test_copies_stay_on_one_side():
    assert last_error(five_of_each(0)) == CHANCE
    assert last_error(five_of_each(0), keep_copies=True) < 0.05


def test_a_row_number_does_not_hide_copies():
    assert last_error(five_of_each(0).assign(n=range(ROWS))) == CHANCE


def test_a_few_discrete_features_are_split_at_random():
    points = np.random.default_rng(2).integers(2, size=(ROWS, 3))
    assert last_error((points, points.sum(axis=1) % 2)) == 0


def test_a_repeating_id_asks_and_each_answer_works():
    frame = five_of_each(0.01).assign(subject_id=np.arange(40).repeat(5))
    with pytest.raises(InputError, match=r"--group subject_id.*--feature subject_id"):
        last_error(frame)
    assert last_error(frame, group="subject_id") == CHANCE
    assert last_error(frame, feature="subject_id") < 0.05


@pytest.mark.parametrize("name", ["subject#", "patientId", "SUBJID", "Patient Nbr", "PatientName", "pid", "group"])
def test_an_id_has_many_spellings(name):
    with pytest.raises(InputError, match="--group"):
        read_data(SORTED.assign(**{name: np.arange(ROWS) // 5}), Choices())


SUBJECT = np.arange(40).repeat(5)
SUBJECTS = {
    "numbers": five_of_each(0.01).assign(w=SUBJECT),
    "words": five_of_each(0.01).assign(w=[f"s{each}" for each in SUBJECT]),
    "sorted by class": five_of_each(0.01).assign(w=SUBJECT, label=IS_YES),
    "a few": five_of_each(0.01).iloc[:40].assign(w=SUBJECT[:40]),
    "unlike rows": five_of_each(99).assign(w=[f"s{each:02}" for each in SUBJECT], label=IS_YES),
    "some wrong labels": five_of_each(0.01).assign(w=SUBJECT, label=(SUBJECT % 2) ^ (np.arange(ROWS) % 21 == 0)),
    "amounts": five_of_each(0.01).assign(w=SUBJECT, label=np.sin(SUBJECT**2) + NOISE["a"] / 9),
}


@pytest.mark.parametrize("frame", SUBJECTS.values(), ids=SUBJECTS)
def test_a_subject_is_known_by_its_rows_whatever_its_name(frame):
    frame = frame.sample(frac=1, random_state=0)
    with pytest.raises(InputError, match=r"--group w\b.*--feature w\b"):
        read_data(frame, Choices())
    assert len(set(read_data(frame, Choices(group=["w"])).groups)) == frame["w"].nunique()
    assert read_data(frame, Choices(feature=["w"])).groups is None


@pytest.mark.parametrize("form", ["no header", "arrays", "sparse"])
def test_so_is_one_with_no_name_and_its_classes_then_score_as_chance(tmp_path, form):
    frame = SUBJECTS["numbers"]
    frame.to_csv(path := tmp_path / "a.data", header=False, index=False)
    points = np.column_stack([frame.assign(label=0), np.zeros((ROWS, 1500))])
    data = {"no header": path, "arrays": (points, frame.label), "sparse": (sparse.csr_matrix(points), frame.label)}
    target = {"target": "7"} if form == "no header" else {}
    with pytest.raises(InputError, match="--group 8"):
        last_error(data[form], **target)
    assert last_error(data[form], group="8", **target) == CHANCE


def test_what_goes_with_the_subject_needs_no_second_question():
    frame = SUBJECTS["numbers"].assign(age=20 + SUBJECT % 38 * 7 % 41)
    with pytest.raises(InputError, match=r"--group w\b.*--feature w,age"):
        read_data(frame, Choices())
    assert read_data(frame, Choices(group=["w"])).width == 7
    assert read_data(five_of_each(0).round(1), Choices()).groups is not None  # nor do copies


def test_features_with_many_values_that_predict_the_class_ask_nothing():
    for seed in range(30):
        rng = np.random.default_rng(seed)
        size = rng.integers(rng.integers(6, 60), size=ROWS)
        others = (
            NOISE.add(size / 9, axis=0)
            .round(rng.integers(3))
            .assign(size=size, town=rng.choice([*"abcdefghijklm"], ROWS))
        )
        for label in (size > size.mean(), abs(size - size.mean()) > size.std(), size + NOISE["a"], NOISE["b"] > 1.5):
            read_data(others.assign(label=label), Choices())


def test_a_group_of_a_few_values_is_a_feature():
    assert read_data(SORTED.assign(group=np.arange(ROWS) % 3), Choices()).width == 4


@pytest.mark.parametrize("stratify", [False, True])
def test_groups_and_the_copies_that_link_them_are_never_parted(stratify):
    frame = five_of_each(0).assign(site=(np.arange(ROWS) + 2) // 7 + 100 * (np.arange(ROWS) // 20))
    data = read_data(frame, Choices(group=["site"]))
    splits = [sides(data, seed, stratify) for seed in range(10)]
    for pool, test in splits:
        for name in ("site", "x0"):
            assert len(test) and not set(frame[name][pool]) & set(frame[name][test])
    assert len({len(pool) for pool, _ in splits}) == 1 < len({frozenset(test) for _, test in splits})


def test_a_class_that_is_one_group_is_refused():
    with pytest.raises(InputError, match="class 'yes' are one group"):
        read_data(SORTED.assign(site=np.minimum(np.arange(ROWS) // 10, 10)), Choices(group=["site"]))


LEAKS = {
    "from 1": np.arange(1, ROWS + 1),
    "falling, with gaps": np.delete(np.arange(1000.0, 795, -1), [3, 50, 90, 120, 170]),
    "shuffled in each class": np.append(RNG.permutation(100), 100 + RNG.permutation(100)),
    "a key with one repeat": [f"k{max(row, 1)}" for row in range(ROWS)],
    "the classes in words": np.where(IS_YES, "kept", "lost"),
    "the classes in numbers": 7 - 2.5 * IS_YES,
    "the classes with a slip": np.where(np.arange(ROWS) == 7, "lsot", np.where(IS_YES, "kept", "lost")),
    "the classes in any case": np.where(IS_YES, ["kept", "Kept."] * 100, ["LOST", "lost"] * 100),
}


@pytest.mark.parametrize("values", LEAKS.values(), ids=LEAKS)
def test_a_leak_is_left_out_whatever_its_name_unless_it_is_asked_for(values):
    frame = SORTED.assign(w=values)
    assert left_out(frame) == ["w"] and read_data(frame, Choices()).digest == read_data(SORTED, Choices()).digest
    assert read_data(frame, Choices(feature=["w"])).width > 3


@pytest.mark.parametrize("slip", ["", "O"])
def test_a_copy_with_a_gap_or_a_letter_for_a_digit_is_left_out_and_not_refused(slip):
    assert left_out(SORTED.assign(w=np.where(np.arange(ROWS) == 7, slip, IS_YES.astype(int).astype(str)))) == ["w"]


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix])
def test_so_is_one_in_a_matrix(form):
    points = np.column_stack([NOISE, np.arange(ROWS), IS_YES + 9 * (np.arange(ROWS) == 7), np.zeros((ROWS, 1500))])
    assert left_out((form(points), IS_YES)) == ["column 4", "column 5"]
    assert left_out((form(points), IS_YES), feature=["4"]) == ["column 5"]


def test_the_answer_opens_with_what_was_left_out_and_its_flag_keeps_it(cli, tmp_path):
    SORTED.to_csv(path := tmp_path / "a.data", header=False)
    flags = [path, "--target", "last", "--learners", "margin-sampling", "--trials", 2, "--budget", 12, "--jobs", 1]
    opening = cli("compare", *flags).out.split("\n\n")[1]
    assert opening.startswith("Left out: column 1") and "--feature 1" in opening
    assert "from 4 features" in cli("compare", *flags, "--feature", 1).out


@pytest.mark.parametrize(
    "values",
    [
        np.sort(NOISE["a"]),
        np.arange(ROWS) ** 2,
        np.arange(ROWS) // 4,
        IS_YES ^ (np.arange(ROWS) == 7),
        IS_YES + NOISE["a"] / 99,
    ],
    ids=["sorted", "distinct", "ages", "nearly the class", "separating"],
)
def test_a_feature_that_is_merely_sorted_distinct_or_predictive_stays(values):
    assert read_data(SORTED.assign(w=values), Choices()).width > 3


def test_a_fixed_split_asks_and_is_honoured():
    is_test = np.arange(ROWS) % 4 == 0
    frame = NOISE[["a"]].assign(label=(NOISE["a"] > 0) ^ is_test, part=np.where(is_test, "Test", "Train"))
    with pytest.raises(InputError, match="--split part"):
        last_error(frame)
    assert last_error(frame, split="part") > 0.95
    with pytest.raises(InputError, match="both sides"):
        last_error(frame.assign(site=np.arange(ROWS) // 10), split="part", group="site")


@pytest.mark.parametrize(
    ("frame", "words"),
    [
        (SORTED.assign(outcome=NOISE["a"] > 0), "--target: 'label' or 'outcome'"),
        (SORTED.set_axis(["z", "x", "y", "kind"], axis=1).iloc[:, ::-1], "--target: 'y' or 'kind'"),
        (NOISE.assign(label=["AA", "Aa", "aa", "BB"] * 50), r"AA\+Aa\+aa,BB.*--classes AA,Aa,BB,aa"),
        (NOISE.assign(label=["red|big", "red", "big", "none"] * 50), "multi-label"),
    ],
)
def test_doubt_about_the_target_asks(frame, words):
    with pytest.raises(InputError, match=words):
        read_data(frame, Choices())


def test_words_above_words_may_be_a_row(tmp_path):
    (path := tmp_path / "a.csv").write_text("tall,oak,fine\nshort,oak,poor\ntall,elm,poor\nshort,elm,fine\n" * 5)
    with pytest.raises(InputError, match="--no-header"):
        read_data(path, Choices(target="3"))
    assert len(read_data(path, Choices(target="3", header=False)).labels) == 20


def test_a_copy_of_amounts_is_any_monotone_function():
    amounts = NOISE["a"] + NOISE["b"]
    copies = {"price": np.exp(-amounts), "band": np.where(amounts > 0.5, "dear", np.where(amounts > 0, "a bit", "low"))}
    assert left_out(NOISE.assign(**copies, close=amounts + NOISE["c"] / 9, target=amounts)) == ["band", "price"]
