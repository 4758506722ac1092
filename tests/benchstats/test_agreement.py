import csv

import pytest

from benchstats.agreement import gwet_ac1, krippendorff_alpha
from tests.shared_data import shared

RARE_DEFECTS = [["good", "good"]] * 196 + [["bad", "bad"]] + [["good", "bad"]] * 3


def test_rare_defects_sink_alpha_but_not_ac1():
    assert krippendorff_alpha(RARE_DEFECTS) == pytest.approx(1 - 6 * 399 / (2 * 395 * 5))
    assert gwet_ac1(RARE_DEFECTS, ["good", "bad"]) == pytest.approx(0.98, abs=0.005)


def test_agreement_is_undefined_without_pairs_or_without_variety():
    assert krippendorff_alpha([["good"], ["bad"]]) is None
    assert gwet_ac1([["good"], ["bad"]], ["good", "bad"]) is None
    assert krippendorff_alpha([["good", "good"]] * 3) is None


def test_alpha_equals_the_published_value_on_a_table_with_missing_labels():
    with (shared("agreement-tables") / "cac.raw4raters.csv").open() as file:
        units = [[label for label in row[1:] if label] for row in list(csv.reader(file))[1:]]
    assert krippendorff_alpha(units) == pytest.approx(0.743421, abs=1e-6)
