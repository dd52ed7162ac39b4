import numpy as np
import pytest
from scipy.spatial.distance import cosine
from scipy.special import log_expit
from scipy.stats import chisquare

from compbench import ADJ, NOUN, VERB, Word, parse_phrase, small_product
from compbench.running.planning import plan
from compbench.running.runner import Runner
from compbench_models.tbsg import Tbsg, matsim
from compbench_models.tbsg_training import MatrixTrainer, gradient
from toy import AN, VO, assert_close, composed, fitted, scaled, sentences, vector


def test_gradient_equals_finite_differences_of_equation_2():
    random, k = np.random.default_rng(0), 5
    A, nouns, contexts = (random.normal(0, 0.6, (rows, 4)).astype("f4") for rows in (4, 9, 9))
    kept = random.uniform(0.2, 1, 9).astype("f4")
    arguments, positives, negatives = (random.integers(9, size=shape) for shape in (3, (3, 2), 6))

    def objective(A):
        total = 0
        for noun, words in zip(arguments, positives, strict=True):
            phrase = nouns[noun] @ A
            noise = k * np.mean([log_expit(-phrase @ contexts[word]) for word in negatives])
            total += sum(kept[word] * (log_expit(phrase @ contexts[word]) + noise) for word in words)
        return total

    steps = 1e-5 * np.eye(16).reshape(16, 4, 4)
    slopes = np.reshape([(objective(A + step) - objective(A - step)) / 2e-5 for step in steps], (4, 4))
    assert_close(gradient(A, nouns, contexts, kept, arguments, positives.astype("i4"), negatives, k), slopes)


def test_training_raises_equation_2_over_the_whole_corpus(skipgram):
    model = Tbsg(subsample=0)
    noise = skipgram.word_counts**0.75 / (skipgram.word_counts**0.75).sum()

    def objective(A):
        total = 0
        for _, noun, *around in (sentence for sentence in sentences() if sentence[0] == "old"):
            scores = skipgram.context_vectors @ A @ vector(skipgram, noun)
            total += log_expit(scores[[skipgram.word_id(Word(word)) for word in around]]).sum()
            total += len(around) * model.negatives * noise @ log_expit(-scores)
        return total

    A = MatrixTrainer(skipgram, model).matrix(AN, Word("old", ADJ))
    assert objective(A) > objective(np.eye(len(A)))


def test_a_matrix_starts_at_the_identity_plus_noise(skipgram):
    A = MatrixTrainer(skipgram, Tbsg(rate=0, noise=0.01)).matrix(AN, Word("old", ADJ))
    assert 0.005 < np.abs(A - np.eye(len(A))).max() <= 0.01001


def test_batches_pair_each_noun_with_its_own_contexts(skipgram):
    observed = skipgram.observed(AN, Word("old", ADJ))
    nouns, positives, _ = MatrixTrainer(skipgram, Tbsg(steps=3)).batches(observed, np.random.default_rng(0))
    seen = {(noun, word) for first, noun, *around in sentences() if first == "old" for word in around}
    drawn = zip(np.repeat(nouns, positives.shape[-1]), positives.ravel(), strict=True)
    assert {(skipgram.words[noun].lemma, skipgram.words[word].lemma) for noun, word in drawn} <= seen


def test_a_phrase_is_each_matrix_applied_in_turn(skipgram):
    trainer = MatrixTrainer(skipgram, Tbsg())
    expected = trainer.matrix(VO, Word("play", VERB)) @ trainer.matrix(AN, Word("loud", ADJ))
    actual = composed(Tbsg(), skipgram, "play-v loud-j piano-n", holdout="none")
    assert_close(actual, expected @ vector(skipgram, "piano"))


def test_a_word_with_no_phrases_backs_off_to_addition(skipgram):
    phrase = parse_phrase("drum piano", "adjective-noun")
    composer = fitted(Tbsg(), skipgram, phrase)
    assert composer.backs_off(phrase)
    assert_close(composer.vector(phrase), vector(skipgram, "drum") + vector(skipgram, "piano"))


def test_matsim_worked_example():
    # The three cosines are 1, 0 and 1 / sqrt(2).
    A, B = np.eye(3), np.array([[1.0, 1, 1], [0, 0, 0], [0, 0, 1]])
    assert matsim(A, B, np.eye(3)) == pytest.approx(0.5**0.5)


@pytest.mark.parametrize(("relation", "first", "second"), [(AN, "loud-j", "old-j"), (VO, "play-v", "win-v")])
def test_adjectives_and_verbs_are_compared_by_their_matrices(skipgram, relation, first, second):
    words = Word.parse(first), Word.parse(second)
    A, B = (MatrixTrainer(skipgram, Tbsg()).matrix(relation, word) for word in words)
    # With no more nouns than centroids, each noun is its own centroid.
    nouns = [skipgram.vector(word) for word in skipgram.words if word.pos == NOUN]
    expected = {
        "matsim": np.median([1 - cosine(A @ noun, B @ noun) for noun in nouns]),
        "cosine": 1 - cosine(A.ravel(), B.ravel()),
    }
    for similarity, value in expected.items():
        composer = fitted(Tbsg(similarity=similarity, centroids=100), skipgram, *words)
        assert composer.similarities([words]) == pytest.approx([value], abs=1e-5)


@pytest.mark.parametrize("texts", [("piano-n", "eel-n"), ("loud-j", "piano-n"), ("loud-j", "play-v")])
def test_other_word_pairs_are_compared_by_their_vectors(skipgram, texts):
    a, b = map(Word.parse, texts)
    expected = scaled(skipgram.vector(a)) @ scaled(skipgram.vector(b))
    assert fitted(Tbsg(), skipgram, a, b).similarities([(a, b)]) == pytest.approx([expected], abs=1e-5)


@pytest.mark.parametrize("model", ["tbsg", "disamb:model=tbsg"])
def test_a_space_without_context_vectors_is_refused_before_any_work(bench, model):
    # The task's data is absent, so the refusal comes before it is read.
    (result,) = Runner(bench).run(plan(bench, model, "ml2010-an", "lmi"))
    assert result.status == "skipped" and "needs context vectors" in result.reason


def test_negatives_follow_the_smoothed_counts(skipgram):
    observed, chances = skipgram.observed(AN, Word("old", ADJ)), skipgram.word_counts**0.75
    *_, negatives = MatrixTrainer(skipgram, Tbsg(steps=2000)).batches(observed, np.random.default_rng(0))
    drawn = np.bincount(negatives.ravel(), minlength=len(chances))
    assert chisquare(drawn, chances / chances.sum() * negatives.size).pvalue > 0.001


def test_small_products_equal_numpys_for_any_shape():
    random = np.random.default_rng(0)
    shapes = [(1, 1, 1), (7, 0, 40), (64, 100, 100)] + [(5, 3, width) for width in range(2, 84)]
    for height, depth, width in shapes:
        left, right = (random.normal(size=shape).astype("f4") for shape in ((height, depth), (depth, width)))
        for operands in [(left, right), (np.asfortranarray(left), right)]:
            np.testing.assert_allclose(small_product(*operands), left @ right, atol=1e-4)
    with pytest.raises(ValueError, match="as many columns"):
        small_product(left, left)
    with pytest.raises(ValueError, match="contiguous"):
        small_product(left, np.asfortranarray(right))
