"""`compbench.evaluate`, with objects in the place of SPECs."""

from dataclasses import dataclass

import numpy as np
import pytest

import compbench
from compbench import About, CompbenchError, Episode, Item, Model, Need, Pointwise, Task, parse_phrase
from compbench.errors import CompbenchWarning
from driving import CLEAN_PAIRS, CLEAN_VECTORS, evaluate, toy, value

VECTORS = {
    word: np.array(row, float) for word, *row in map(str.split, CLEAN_VECTORS.read_text().splitlines())
}


def table(*arguments, **settings):
    return compbench.evaluate(*arguments, corpus=toy(), **settings)


def test_a_function_scores_as_the_command_does(phrases):
    def my_sum(u, v):
        return u + v

    found = table([my_sum, "additive"], phrases, seed=[0, 1])
    assert list(zip(found.model, found.seed, strict=True)) == [
        (model, seed) for model in ("my-sum", "additive") for seed in (0, 1)
    ]
    assert set(found.score) == set(found.spearman) == {value(evaluate("additive", phrases).row)}
    assert found.result[0].items["covered"] == [True] * 10


def test_a_closure_never_gets_an_old_score(phrases):
    scores = {table(lambda u, v, w=weight: w * u + v, phrases).pearson[0] for weight in (1, 5)}
    assert len(scores) == 2


def test_two_functions_with_one_name_are_refused(phrases):
    with pytest.raises(CompbenchError, match="model_from"):
        table([lambda u, v: u, lambda u, v: v], phrases)
    named = [compbench.model_from(lambda u, v: u, "first"), compbench.model_from(lambda u, v: v, "second")]
    assert list(table(named, phrases).model) == ["first", "second"]


def test_a_mapping_is_read_as_it_is_now():
    assert table("additive", CLEAN_PAIRS, VECTORS).score[0] == pytest.approx(0.7714, abs=1e-4)
    zeroed = VECTORS | {"stream": np.zeros(3)}
    assert table("additive", CLEAN_PAIRS, zeroed).score[0] == pytest.approx(0.5508, abs=1e-4)


def test_keyed_vectors_are_read_and_left_writable():
    keyed = pytest.importorskip("gensim.models").KeyedVectors(3)
    keyed.add_vectors(list(VECTORS), list(VECTORS.values()))
    assert table("additive", CLEAN_PAIRS, keyed).score[0] == pytest.approx(0.7714, abs=1e-4)
    assert keyed.vectors.flags.writeable


@pytest.mark.parametrize(
    ("vectors", "reason"),
    [({"a": [1], "b": [1, 2]}, "one length"), ({}, "one length"), ({"a": [np.nan]}, "'a' is not finite")],
)
def test_bad_vectors_fail_with_a_warning(vectors, reason):
    with pytest.warns(CompbenchWarning, match=reason):
        found = table("additive", CLEAN_PAIRS, vectors)
    assert (found.status[0], np.isnan(found.score[0])) == ("failed", True)


@dataclass(frozen=True)
class Lengths(Task):
    resampled: bool = True

    def episodes(self, evidence):
        return [
            Episode([Item((parse_phrase(text),)) for text in ("play-v piano-n", "catch-v small-j eel-n")])
        ]

    def predict(self, composer, episode, evidence):
        return {"length": np.linalg.norm(composer.vectors([i.expressions[0] for i in episode.items]), axis=1)}

    def metrics(self, records):
        return {"length": compbench.mean(records.columns["length"]) if self.resampled else 1.0}


def test_a_task_object_is_scored():
    vectors = {"play": [3, 0], "piano": [0, 4], "catch": [1, 0], "small": [1, 0], "eel": [1, 0]}
    assert table("additive", Lengths(About("lengths")), vectors).length[0] == pytest.approx(4)
    with pytest.warns(CompbenchWarning, match="need a Statistic"):
        table("additive", Lengths(About("lengths"), False), vectors)


def test_a_chance_level_that_could_not_be_stored_fails_the_row():
    class Undefined(Lengths):
        def chance(self, records):
            return np.nan

    with pytest.warns(CompbenchWarning, match="must be finite"):
        assert table("additive", Undefined(About("lengths")), {"play": [3, 0]}).status[0] == "failed"


@pytest.mark.parametrize(
    ("holdout", "expected"),
    [("none", [1, 1, 1, 1, 1]), ("phrases", [0, 0, 0, 1, 1]), ("arguments", [0, 0, 0, 0, 1])],
)
def test_what_a_model_sees_under_each_hold_out(holdout, expected):
    texts = ("play-v piano-n", "catch-v eel-n", "small-j eel-n", "tune-v piano-n", "tune-v drum-n")
    seen = []

    class Spy(Model):
        name, needs = "spy", Need.VECTORS | Need.PHRASES

        def fit(self, evidence):
            seen.extend(evidence.occurrences(list(map(parse_phrase, texts))).counts > 0)
            return Pointwise(evidence, np.add)

    table(Spy, Lengths(About("lengths")), holdout=holdout)
    assert seen == expected
