from itertools import product

import pytest
from scipy.stats import binom, binomtest

from benchstats.audit import Confusion, bad_among_passed, false_positive_rate, good_thrown_away
from benchstats.proportions import exact_upper_bound, wilson

PAPER = Confusion(passed_good=98, passed_bad=2, rejected_good=14, rejected_bad=86)


@pytest.mark.parametrize(("count", "total"), [(0, 1), (0, 20), (2, 100), (93, 150), (7, 7)])
def test_wilson_equals_scipys(count, total):
    expected = binomtest(count, total).proportion_ci(method="wilson")
    estimate = wilson(count, total)
    assert (estimate.low, estimate.high) == pytest.approx(tuple(expected))


def test_one_bad_item_in_a_hundred_proves_only_4_7_percent():
    assert exact_upper_bound(1, 100) == pytest.approx(0.047, abs=5e-4)
    assert exact_upper_bound(2, 100) == pytest.approx(0.062, abs=5e-4)
    assert exact_upper_bound(3, 3) == 1


def test_the_false_positive_rate_is_weighted_by_the_pass_rate():
    assert bad_among_passed(PAPER).value == 0.02
    assert false_positive_rate(PAPER, 0.5).value == pytest.approx(0.023, abs=5e-4)
    assert false_positive_rate(PAPER, 0.9).value == pytest.approx(0.173, abs=5e-4)
    assert good_thrown_away(PAPER, 0.9).value == pytest.approx(0.1 * 0.14 / (0.9 * 0.98 + 0.1 * 0.14))


def test_what_the_data_cannot_define_is_undefined():
    assert wilson(0, 0) is None
    assert exact_upper_bound(0, 0) is None
    assert false_positive_rate(Confusion(passed_good=9, passed_bad=1), 1.0) is None
    assert false_positive_rate(Confusion(passed_good=5, rejected_good=5), 0.5) is None


def test_a_weighted_rate_at_either_end_keeps_a_wide_interval():
    none = false_positive_rate(Confusion(10, 0, 2, 8), 0.9)
    every = false_positive_rate(Confusion(8, 2, 10, 0), 0.9)
    assert none.value == none.low == 0 and none.high > 0.5
    assert every.value == every.high == 1 and every.low < 0.9


@pytest.mark.parametrize(("bad_passed", "bad_rejected"), [(0.02, 0.86), (0.1, 0.5), (0.3, 0.3)])
def test_the_weighted_interval_covers_the_truth_about_95_times_in_100(bad_passed, bad_rejected):
    size, pass_rate = 100, 0.8
    truth = pass_rate * bad_passed / (pass_rate * bad_passed + (1 - pass_rate) * bad_rejected)
    chances = [binom.pmf(range(size + 1), size, share) for share in (bad_passed, bad_rejected)]
    covered = 0
    for first, second in product(range(size + 1), repeat=2):
        estimate = false_positive_rate(Confusion(size - first, first, size - second, second), pass_rate)
        if estimate and estimate.low <= truth <= estimate.high:
            covered += chances[0][first] * chances[1][second]
    assert 0.94 < covered < 0.965
