"""Agreement on nominal labels. Each unit is the labels that one item received."""

from collections import Counter
from collections.abc import Iterable, Sequence


def _patterns(units: Iterable[Sequence[str]]) -> list[tuple[Counter[str], int]]:
    """Each distinct set of labels, with the number of units that have it."""
    return [(Counter(labels), count) for labels, count in Counter(map(tuple, units)).items() if labels]


def _agreeing_pairs(labels: Counter[str]) -> int:
    return sum(count * (count - 1) for count in labels.values())


def krippendorff_alpha(units: Iterable[Sequence[str]]) -> float | None:
    totals: Counter[str] = Counter()
    agreeing = 0.0
    for labels, count in _patterns(units):
        if labels.total() > 1:
            totals.update({label: times * count for label, times in labels.items()})
            agreeing += count * _agreeing_pairs(labels) / (labels.total() - 1)
    if len(totals) < 2:
        return None
    size = totals.total()
    return 1 - (size - agreeing) * (size - 1) / (size * (size - 1) - _agreeing_pairs(totals))


def gwet_ac1(units: Iterable[Sequence[str]], categories: Sequence[str]) -> float | None:
    """Unlike kappa and alpha, it does not collapse when nearly every item has the same label."""
    patterns = _patterns(units)
    paired = [(labels, count) for labels, count in patterns if labels.total() > 1]
    if not paired:
        return None
    observed = sum(
        count * _agreeing_pairs(labels) / (labels.total() * (labels.total() - 1)) for labels, count in paired
    ) / sum(count for _, count in paired)
    size = sum(count for _, count in patterns)
    shares = [sum(count * labels[each] / labels.total() for labels, count in patterns) / size for each in categories]
    chance = sum(share * (1 - share) for share in shares) / (len(categories) - 1)
    return (observed - chance) / (1 - chance)
