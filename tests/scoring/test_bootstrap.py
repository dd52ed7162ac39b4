import numpy as np
import pytest
from scipy import stats

from compbench.scoring.bootstrap import interval, resample
from compbench.scoring.kernels import draw_weights
from compbench.scoring.statistics import mean, spearman


def test_the_draws_never_change():
    """Stored results are paired by resample, so other draws would silently spoil their tests."""

    def splitmix(index):
        z = index * 0x9E3779B97F4A7C15 % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        return (z ^ z >> 27) * 0x94D049BB133111EB % 2**64

    draws = np.array([(splitmix(index + 1) >> 32) * 7 >> 32 for index in range(35)]).reshape(5, 7)
    assert draw_weights(2, 3, 7).tolist() == [np.bincount(row, minlength=7).tolist() for row in draws[2:]]


def test_groups_are_drawn_whole_and_excluded_items_weigh_nothing():
    values, groups = np.arange(6.0), np.array([0, 1, 0, 2, 1, 2])
    included = values != 3
    (value,), (replicates,) = resample([mean(values)], groups, included, resamples=20)
    weights = draw_weights(0, 20, 3)[:, groups] * included
    assert value == pytest.approx(values[included].mean())
    np.testing.assert_allclose(replicates, [np.average(values, weights=row) for row in weights])


def test_the_thread_count_changes_nothing(monkeypatch):
    statistic = spearman(*np.random.default_rng(0).normal(size=(2, 2000)))
    replicates = []
    for threads in "13":
        monkeypatch.setenv("COMPBENCH_THREADS", threads)
        replicates.append(resample([statistic], np.arange(2000))[1])
    np.testing.assert_array_equal(*replicates)


def test_the_interval_of_a_mean_is_close_to_students():
    values = np.random.default_rng(0).normal(size=20)
    _, (replicates,) = resample([mean(values)], np.arange(20), resamples=20_000)
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert interval(replicates, 20) == pytest.approx(tuple(expected), abs=0.03)


def test_there_is_no_interval_without_enough_to_resample():
    assert interval(np.array([0.1, np.nan, np.nan]), 9) is None
    assert interval(np.empty(0), 9) is None
    assert interval(np.ones(9), 4) is None
    assert interval(np.ones(9), 5) == (1, 1)


def test_a_tasks_own_statistic_gets_weights_that_do_not_overflow():
    _, (replicates,) = resample([lambda weights: (300 * weights).sum(1)], np.arange(5000))
    assert set(replicates) == {300 * 5000}
