import numpy as np
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

from compbench.scoring import statistics
from compbench.scoring.bootstrap import resample
from compbench.scoring.kernels import draw_weights
from compbench.scoring.statistics import mean, pearson, spearman

ITEMS = 60


@pytest.fixture(params=range(3))
def sample(request):
    """Predictions and gold with many ties, in the order of the data."""
    random = np.random.default_rng(request.param)
    gold = random.normal(size=ITEMS)
    return (gold + random.normal(size=ITEMS)).round(request.param), gold.round(1)


def assert_equals_on_drawn_items(statistic, reference):
    weights = np.vstack([np.ones((1, ITEMS), np.int32), draw_weights(0, 5, ITEMS)])
    expected = [reference(np.repeat(np.arange(ITEMS), row)) for row in weights]
    np.testing.assert_allclose(statistic(weights), expected, atol=1e-12)


def test_mean(sample):
    assert_equals_on_drawn_items(statistics.mean(sample[0]), lambda drawn: sample[0][drawn].mean())


@pytest.mark.parametrize(
    ("ours", "scipys"), [(statistics.spearman, stats.spearmanr), (statistics.pearson, stats.pearsonr)]
)
def test_correlations(sample, ours, scipys):
    x, y = sample
    assert_equals_on_drawn_items(ours(x, y), lambda drawn: scipys(x[drawn], y[drawn]).statistic)


def test_spearman_against_single_ratings_draws_all_ratings_of_an_item(sample):
    x, y = sample
    random = np.random.default_rng(0)
    owners = random.integers(ITEMS, size=400)
    ratings = (y[owners] + random.normal(size=400)).round()

    def reference(drawn):
        chosen = np.concatenate([np.flatnonzero(owners == item) for item in drawn])
        return stats.spearmanr(x[owners[chosen]], ratings[chosen]).statistic

    assert_equals_on_drawn_items(statistics.spearman(x, ratings, owners), reference)


def test_auc_leaves_out_items_of_neither_class(sample):
    x, y = sample

    def reference(drawn):
        drawn = drawn[abs(y[drawn]) > 0.3]
        return roc_auc_score(y[drawn] > 0, x[drawn])

    assert_equals_on_drawn_items(statistics.auc(x, y > 0.3, y < -0.3), reference)


def test_welch_t(sample):
    x, y = sample

    def reference(drawn):
        return stats.ttest_ind(x[drawn][y[drawn] > 0.3], x[drawn][y[drawn] < -0.3], equal_var=False).statistic

    assert_equals_on_drawn_items(statistics.welch_t(x, y > 0.3, y < -0.3), reference)


def test_any_function_of_items(sample):
    def median(drawn):
        return np.median(sample[0][drawn])

    assert_equals_on_drawn_items(statistics.of_items(median), median)


@pytest.mark.parametrize("correlation", [statistics.spearman, statistics.pearson])
def test_predictions_that_differ_only_by_rounding_have_no_correlation(correlation):
    gold = np.arange(float(ITEMS))
    values, _ = resample([correlation(1 + 1e-10 * gold, gold)], np.arange(ITEMS), resamples=2)
    assert np.isnan(values[0])


def test_pearson_is_undefined_in_a_resample_where_one_side_is_constant():
    random = np.random.default_rng(0)
    for _ in range(50):
        predicted, gold = random.normal(size=6), np.repeat(random.normal(size=2), 3)
        weights = np.array([[3, 2, 1, 0, 0, 0], [1, 1, 1, 1, 1, 1]], np.int32)
        values = statistics.pearson(predicted, gold)(weights)
        assert np.isnan(values[0]) and values[1] == pytest.approx(np.corrcoef(predicted, gold)[0, 1])


@pytest.mark.parametrize("cells", [1, 1 << 22])
def test_many_resamples_at_once_each_equal_scipy(cells, monkeypatch):
    monkeypatch.setattr("compbench.scoring.statistics._CELLS_AT_ONCE", cells)
    random = np.random.default_rng(0)
    x, y = random.normal(size=5000).round(2), random.normal(size=5000)
    weights = draw_weights(0, 37, 5000)
    drawn = [(x.repeat(row), y.repeat(row)) for row in weights]
    np.testing.assert_allclose(spearman(x, y)(weights), [stats.spearmanr(*own)[0] for own in drawn])
    np.testing.assert_allclose(pearson(x, y)(weights), [stats.pearsonr(*own)[0] for own in drawn])
    np.testing.assert_allclose(mean(x)(weights), [own.mean() for own, _ in drawn])


@pytest.mark.parametrize("make", [spearman, pearson])
def test_columns_or_weights_of_another_length_are_refused(make):
    with pytest.raises(ValueError):
        make(np.arange(5.0), np.arange(4.0))
    with pytest.raises(ValueError):
        make(np.arange(5.0), np.arange(5.0))(np.ones((1, 3), np.int32))
