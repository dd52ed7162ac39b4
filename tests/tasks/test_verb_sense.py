from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import rankdata

import compbench
from compbench import CompbenchError, Model, Need, Pointwise
from compbench_models.regression import Regression
from compbench_tasks.ranking import rank_columns
from invented_tasks import TASKS, values
from toy import SENSES, VO, counted, fitted, scaled, sense_labels

SHIPPED = TASKS["verb-sense"]


def table(tmp_path, *further):
    rows = [f"{verb},{noun},{sense}" for (verb, sense), nouns in SENSES.items() for noun in nouns.split()]
    (tmp_path / "senses.csv").write_text("\n".join(["verb,object,sense", *rows, *further]))
    return replace(SHIPPED, file=str(tmp_path / "senses.csv"))


def held_out(episode):
    return [item.expressions[0] for item in episode.items]


def test_the_shipped_set():
    labels = SHIPPED.labels()
    sizes = Counter((phrase.head.lemma, sense) for phrase, sense in labels.items())
    senses = Counter(verb for verb, _ in sizes)
    assert (len(labels), len(senses), set(senses.values()), min(sizes.values())) == (1033, 30, {2}, 4)
    assert {"break", "catch", "play", "admit", "draw"} <= set(senses)
    assert SHIPPED.about.model_labelled


def test_semcors_set_has_several_senses_a_verb_and_peoples_labels():
    task = TASKS["semcor-senses"]
    sizes = Counter((phrase.head.lemma, sense) for phrase, sense in task.labels().items())
    assert min(Counter(verb for verb, _ in sizes).values()) >= 2 and min(sizes.values()) >= 8
    assert all(sense.isdigit() for _, sense in sizes) and not task.about.model_labelled


def test_min_phrases_keeps_the_verbs_that_have_two_large_senses(whole, tmp_path):
    def verbs(least):
        episodes = replace(table(tmp_path), min_phrases=least).episodes(whole)
        return Counter(item.group for episode in episodes for item in episode.items)

    assert (verbs(5), verbs(6), verbs(9)) == ({"play": 16, "catch": 11}, {"play": 16}, {})


def test_four_folds_share_out_each_sense_evenly(whole, tmp_path):
    episodes, labels = table(tmp_path).episodes(whole), sense_labels()
    assert Counter(phrase for episode in episodes for phrase in held_out(episode)) == Counter(list(labels))
    for (_, sense), nouns in SENSES.items():
        shares = [sum(labels[phrase] == sense for phrase in held_out(episode)) for episode in episodes]
        assert sorted(shares) == sorted(map(len, np.array_split(nouns.split(), 4)))


def test_each_fit_lacks_its_own_folds_phrases_and_no_others(run, whole, tmp_path):
    task, unseen = table(tmp_path), []

    class Spy(Model):
        name, needs = "spy", Need.VECTORS | Need.PHRASES

        def fit(self, evidence):
            assert set(evidence.wanted) == set(sense_labels())
            seen = zip(*evidence.pair_counts(VO)[:2], strict=True)
            unseen.append(set(counted(VO)) - {tuple(evidence.words[w].lemma for w in ids) for ids in seen})
            return Pointwise(evidence, np.add)

    assert run(Spy(), task).status == "ok"
    assert unseen == [{tuple(item.text.split()) for item in fold.items} for fold in task.episodes(whole)]


def test_an_observed_vector_ranks_all_phrases_as_its_own_folds_fit_composes_them(run, whole, tmp_path):
    task, labels = table(tmp_path), sense_labels()
    phrases, scores = list(labels), {"play": [], "catch": []}
    for episode in task.episodes(whole):
        composer = fitted(Regression(), whole, *held_out(episode), candidates=phrases, labels=labels)
        for phrase in held_out(episode):
            cosines = scaled(composer.vectors(phrases)) @ scaled(whole.holistic([phrase])[0])
            rank = rankdata(-cosines)[phrases.index(phrase)]
            scores[phrase.head.lemma].append((1 / rank, rank == 1, cosines[phrases.index(phrase)]))

    def means(rows):
        return pytest.approx(
            dict(zip(("mrr", "accuracy", "cosine"), np.mean(rows, 0), strict=True)), abs=1e-4
        )

    result = run("regression", task)
    assert values(result) == means(scores["play"] + scores["catch"])
    assert result.details["verbs"] == {verb: means(rows) for verb, rows in scores.items()}


def test_a_model_that_ignores_the_object_ties_with_all_its_verbs_phrases(run, tmp_path):
    result = run("head-only", table(tmp_path))
    ranks = zip(result.items["text"], result.items["rank"], strict=True)
    assert {rank for text, rank in ranks if text == "play piano"} == {(16 + 1) / 2}
    assert values(result)["accuracy"] == 0


@pytest.mark.parametrize(
    ("model", "supervised"),
    [("disamb-reg", True), ("disamb-reg:senses=induced", False), ("regression", False)],
)
def test_reading_the_senses_marks_a_result_as_supervised(run, tmp_path, model, supervised):
    result = run(model, table(tmp_path))
    assert (result.status, result.supervised) == ("ok", supervised)


def test_a_users_rare_phrases_are_listed_and_left_out(run, tmp_path):
    table(tmp_path, "play,eel,sport", "zzyzx,piano,music")
    threshold = sorted(counted(VO)[phrase.head.lemma, phrase.argument.lemma] for phrase in sense_labels())[3]
    rare = [str(phrase) for phrase in sense_labels() if counted(VO)[tuple(str(phrase).split())] < threshold]
    result = run("additive", f"verb-sense:file={tmp_path / 'senses.csv'}:min_count={threshold}")
    assert rare and result.details["left_out"] == [*rare, "play eel", "zzyzx piano"]
    assert (result.total, result.model_labelled, result.citation) == (
        len(sense_labels()) - len(rare),
        False,
        "",
    )


def test_letter_case_and_tags_do_not_make_another_phrase(tmp_path):
    assert table(tmp_path, "Play_VERB,Piano_NOUN,music").labels() == sense_labels()
    with pytest.raises(CompbenchError, match="'play piano' has two senses"):
        table(tmp_path, "Play,Piano,sport").labels()


def test_a_table_with_no_phrase_in_the_corpus_is_skipped(run, tmp_path):
    (tmp_path / "own.csv").write_text("verb,object,sense\nzzyzx,piano,a\nplay,xyzzy,b\n")
    result = run("additive", f"verb-sense:file={tmp_path / 'own.csv'}")
    assert result.status == "skipped" and "no items" in result.reason


def test_phrases_are_resampled_by_verb(whole, tmp_path):
    (tmp_path / "senses.csv").write_text("play,piano,1\nplay,golf,2\ncatch,eel,1\ncatch,bus,2\n")
    episodes = replace(TASKS["verb-sense"], file=str(tmp_path / "senses.csv")).episodes(whole)
    assert (
        sorted(item.group for episode in episodes for item in episode.items) == ["catch"] * 2 + ["play"] * 2
    )


def test_a_file_past_the_limit_is_refused(tmp_path):
    path = tmp_path / "senses.csv"
    path.write_text("verb,object,sense\n" + "play,piano,music\n" * 50_001)
    with pytest.raises(compbench.CompbenchError, match="the limit is 50,000 rows"):
        compbench.read_verb_senses(path)


def test_ranks_equal_scipys_across_blocks_of_queries():
    random = np.random.default_rng(0)
    queries, candidates, correct = (
        random.normal(size=(600, 5)),
        random.normal(size=(40, 5)),
        np.arange(600) % 40,
    )
    expected = rankdata(cdist(queries, candidates, "cosine"), axis=1)[np.arange(600), correct]
    np.testing.assert_array_equal(rank_columns(queries, candidates, correct)["rank"], expected)
