"""Quality control against people, from a sample stratified by QC's verdict. Positive means that QC passed it."""

from dataclasses import astuple, dataclass

from benchstats.proportions import Estimate, weighted_share, wilson


@dataclass(frozen=True)
class Confusion:
    passed_good: int = 0
    passed_bad: int = 0
    rejected_good: int = 0
    rejected_bad: int = 0

    @property
    def passed(self) -> int:
        return self.passed_good + self.passed_bad

    @property
    def rejected(self) -> int:
        return self.rejected_good + self.rejected_bad

    @property
    def total(self) -> int:
        return sum(astuple(self))


def bad_among_passed(counts: Confusion) -> Estimate | None:
    return wilson(counts.passed_bad, counts.passed)


def bad_among_rejected(counts: Confusion) -> Estimate | None:
    return wilson(counts.rejected_bad, counts.rejected)


def false_positive_rate(counts: Confusion, pass_rate: float) -> Estimate | None:
    """Of all bad items in the population, the share that QC passed."""
    return weighted_share(pass_rate, bad_among_passed(counts), bad_among_rejected(counts))


def good_thrown_away(counts: Confusion, pass_rate: float) -> Estimate | None:
    """Of all good items in the population, the share that QC rejected."""
    rejected, passed = (
        wilson(counts.rejected_good, counts.rejected),
        wilson(counts.passed_good, counts.passed),
    )
    return weighted_share(1 - pass_rate, rejected, passed)
