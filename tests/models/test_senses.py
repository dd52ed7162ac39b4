"""Sense induction, `disamb-reg` and the `disamb` wrapper."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import pdist
from sklearn.linear_model import Ridge
from sklearn.metrics import adjusted_rand_score, calinski_harabasz_score

from compbench import Evidence, Word, parse_phrase
from compbench_models.additive import Additive
from compbench_models.disamb_reg import DisambiguatedRegression
from compbench_models.disambiguated import PriorDisambiguation
from compbench_models.plf import PracticalLexicalFunction
from compbench_models.regression import Regression
from compbench_models.senses import cluster_contexts
from compbench_models.tbsg import Tbsg
from compbench_models.transitive import Kronecker, Relational
from compbench_models.ward import ward_merges
from toy import (
    SENSES,
    SV,
    VO,
    arguments,
    assert_close,
    composed,
    examples,
    fitted,
    pair,
    scaled,
    sense_labels,
    sentences,
    vector,
)

PAPER = {"ridge": 0.5, "prior": "zero", "min_count": 5}
TWO_SENSES = {"max_senses": 2, "sample": 20_000}
SENTENCE = "band-n play-v piano-n"


def ward(contexts, max_senses):
    tree = linkage(np.sqrt(pdist(contexts, "correlation")), "ward")
    rows = scaled(contexts - contexts.mean(1, keepdims=True))
    cuts = [fcluster(tree, size, "maxclust") for size in range(2, max_senses + 1)]
    return max(cuts, key=lambda cut: calinski_harabasz_score(rows, cut))


def musical_sense(skipgram, *held_out):
    """The vector of the sense of `play` that `piano` selects, and all the objects that select it.

    Senses are induced without the sentences in which `play` meets a noun that is held out.
    """
    bags, held = skipgram.sense_contexts(Word("play")), {skipgram.word_id(Word(noun)) for noun in held_out}
    kept = [bags[row] for row in range(len(bags)) if held.isdisjoint(bags[row])]
    contexts = np.array([skipgram.word_vectors[bag].mean(0) for bag in kept])
    clusters = ward(contexts, 2)
    centroids = scaled(np.array([contexts[clusters == cluster].mean(0) for cluster in (1, 2)]))
    chosen = {noun: (centroids @ vector(skipgram, noun)).argmax() for noun in arguments(VO, "play")}
    nouns = [noun for noun in chosen if chosen[noun] == chosen["piano"] and noun != "piano"]
    assert "violin" in nouns and "rugby" not in nouns
    return centroids[chosen["piano"]] * np.linalg.norm(vector(skipgram, "play")), nouns


@pytest.fixture(scope="module")
def music(skipgram):
    return musical_sense(skipgram, "piano")


@pytest.mark.parametrize("groups", [1, 2, 3, 5])
def test_clusters_are_scipys_ward_cut_at_the_best_variance_ratio(groups):
    random = np.random.default_rng(groups)
    contexts = 2 * random.normal(size=(groups, 15))[np.arange(90) % groups] + random.normal(size=(90, 15))
    # Pearson distance ignores each row's offset and scale.
    contexts = contexts * random.uniform(0.1, 10, (90, 1)) + random.normal(0, 5, (90, 1))
    clusters = cluster_contexts(contexts.astype("f4"), 8)
    assert adjusted_rand_score(clusters, ward(contexts, 8)) == 1
    assert groups == 1 or set(clusters) == set(range(groups))


@pytest.mark.parametrize(("rows", "max_senses"), [(2, 10), (9, 1)])
def test_where_no_cut_is_possible_there_is_one_sense(rows, max_senses):
    assert cluster_contexts(np.eye(10)[:rows], max_senses).tolist() == [0] * rows


def test_disamb_reg_is_ridge_on_the_objects_of_the_chosen_sense(skipgram, music):
    W = Ridge(0.5, fit_intercept=False).fit(*examples(skipgram, VO, "play", music[1])).coef_
    actual = composed(DisambiguatedRegression(**PAPER, **TWO_SENSES), skipgram, "play-v piano-n")
    assert_close(actual, W @ scaled(vector(skipgram, "piano")))


@pytest.mark.parametrize(("left", "senses"), [(2, 1), (3, 2)])
def test_a_sense_with_under_three_examples_is_merged(skipgram, music, left, senses, monkeypatch):
    # Holding out so many phrases would also take away the contexts from which the sense is induced.
    contexts = skipgram.sense_contexts(Word("play"))
    monkeypatch.setattr(Evidence, "sense_contexts", lambda self, word: contexts)
    tested = [pair(VO, "play", noun) for noun in ["piano", *music[1][left:]]]
    composer = fitted(DisambiguatedRegression(**PAPER, **TWO_SENSES), skipgram, *tested)
    ambiguous = fitted(Regression(**PAPER), skipgram, *tested).vector(tested[0])
    assert len(composer.senses(VO, tested[0].functor)) == senses
    assert np.allclose(composer.vector(tested[0]), ambiguous, atol=1e-6) == (senses == 1)
    assert not composer.backs_off(tested[0])


def test_given_senses_override_the_contexts_and_induced_ones_ignore_them(skipgram):
    truthful = sense_labels()
    swapped = truthful | {pair(VO, "play", "piano"): "sport"}

    def piano(senses, labels):
        return composed(
            DisambiguatedRegression(**PAPER, senses=senses), skipgram, "play-v piano-n", labels=labels
        )

    W = (
        Ridge(0.5, fit_intercept=False)
        .fit(*examples(skipgram, VO, "play", SENSES["play", "sport"].split()))
        .coef_
    )
    assert_close(piano("given", swapped), W @ scaled(vector(skipgram, "piano")))
    assert (piano("induced", swapped) == piano("induced", truthful)).all()


@pytest.mark.parametrize("labelled", [False, True])
@pytest.mark.parametrize("options", [{}, PAPER])
def test_disamb_around_regression_is_disamb_reg(skipgram, labelled, options):
    phrases = [pair(VO, "play", "piano"), pair(VO, "play", "golf"), pair(VO, "catch", "eel")]
    inner = Regression(**options)
    wrapped, direct, plain = (
        fitted(model, skipgram, *phrases, labels=sense_labels() if labelled else None).vectors(phrases)
        for model in (
            PriorDisambiguation(model=inner, min_count=inner.min_count),
            DisambiguatedRegression(**options),
            inner,
        )
    )
    assert (wrapped == direct).all() and not np.allclose(wrapped, plain, atol=1e-3)


def disambiguated(model):
    return PriorDisambiguation(model=model, min_count=5, **TWO_SENSES)


def test_disamb_around_additive_adds_the_senses_centroid(skipgram, music):
    assert_close(
        composed(disambiguated(Additive()), skipgram, "play-v piano-n"), music[0] + vector(skipgram, "piano")
    )


def test_disamb_around_kronecker(skipgram):
    music = musical_sense(skipgram, "band", "piano")
    s, o = scaled(vector(skipgram, "band")), scaled(vector(skipgram, "piano"))
    assert_close(
        composed(disambiguated(Kronecker()), skipgram, SENTENCE), np.kron(music[0] * s, music[0] * o)
    )


def test_disamb_around_relational_sums_over_the_senses_uses(skipgram):
    music = musical_sense(skipgram, "band", "piano")
    uses = [
        (s, o) for _, s, verb, _, o, *_ in sentences() if verb == "play" and s != "band" and o in music[1]
    ]
    outer = [
        np.kron(scaled(vector(skipgram, s)), scaled(vector(skipgram, o)))
        for s, o in [("band", "piano"), *uses]
    ]
    assert_close(composed(disambiguated(Relational()), skipgram, SENTENCE), outer[0] * sum(outer[1:]))


def test_disamb_around_plf_splits_the_object_matrix_alone(skipgram):
    music = musical_sense(skipgram, "band", "piano")
    expected = scaled(music[0])
    for relation, noun, others in [(VO, "piano", music[1]), (SV, "band", arguments(SV, "play", ["band"]))]:
        W = Ridge(0.5, fit_intercept=False).fit(*examples(skipgram, relation, "play", others)).coef_
        expected = expected + W @ scaled(vector(skipgram, noun))
    assert_close(composed(disambiguated(PracticalLexicalFunction(**PAPER)), skipgram, SENTENCE), expected)


def test_disamb_around_tbsg_trains_on_one_senses_phrases(skipgram):
    model, phrase = disambiguated(Tbsg()), parse_phrase("play-v piano-n")
    nouns = arguments(VO, "play")
    inside = {noun for noun in nouns if noun in [*SENSES["play", "music"].split(), "singer", "band"]}
    labels = {pair(VO, "play", noun): str(noun in inside) for noun in nouns}
    other_sense = [pair(VO, "play", noun) for noun in nouns if noun not in inside]
    expected = fitted(Tbsg(), skipgram, phrase, *other_sense).vector(phrase)
    assert_close(fitted(model, skipgram, phrase, labels=labels).vector(phrase), expected)
    assert not np.allclose(fitted(Tbsg(), skipgram, phrase).vector(phrase), expected, atol=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_wards_merges_cost_what_scipys_do_even_with_repeated_rows(seed):
    random = np.random.default_rng(seed)
    contexts = random.normal(size=(300, 20)) + 2 * random.normal(size=(4, 20))[random.integers(4, size=300)]
    contexts = contexts[random.integers(300, size=300)].astype(np.float32)
    rows = scaled(contexts)
    costs = ward_merges(rows @ rows.T)[1]
    np.testing.assert_allclose(np.sort(costs), linkage(rows, "ward")[:, 2] ** 2 / 2, rtol=1e-4, atol=1e-5)
    assert adjusted_rand_score(cluster_contexts(contexts, 10), ward(contexts, 10)) == 1


@pytest.mark.parametrize("row", [[1, 2, 4], [1, 1, 1]])
def test_equal_contexts_are_one_sense(row):
    assert not cluster_contexts(np.tile(np.float32(row), (50, 1)), 10).any()
