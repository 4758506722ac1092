"""Other companies' claims that resemble a gold one, and that its company is unlikely to make."""

import re
from collections import Counter
from collections.abc import Iterable

from generation.pipeline.quote.claims import Claim
from generation.pipeline.quote.records import DISTRACTORS
from generation.pipeline.quote.vocabulary import Vocabulary

SPARES_EACH_SIDE = 6  # shorter and longer than the gold, so that `compose` can hide its length
FOREIGN_MARKS = 2
YEAR = re.compile(r"(?<![\d,.])(?:19[5-9]\d|20[0-4]\d)(?!\d|,\d|'?s)")


def choose(gold: Claim, similar: Iterable[Claim], vocabulary: Vocabulary) -> list[Claim]:
    """Those on the gold's topic where there are enough, else those of its form; most similar first."""
    on_topic: list[Claim] = []
    others: list[Claim] = []
    for claim in similar:
        if _is_foreign(claim, gold, vocabulary):
            (on_topic if claim.topics & gold.topics else others).append(claim)
    chosen = _varied(on_topic, gold)
    if len(chosen) < DISTRACTORS:
        others.sort(key=lambda claim: len(claim.broad_topics ^ gold.broad_topics))
        chosen = _varied(on_topic + others, gold)
    return chosen


def redated(claim: Claim, year: int | None) -> str:
    """With its years moved to suit another report: a date after the report's own would give it away."""
    if year is None or claim.source.fiscal_year is None:
        return claim.text
    shift = year - claim.source.fiscal_year
    return YEAR.sub(lambda found: str(int(found[0]) + shift), claim.text)


def _is_foreign(claim: Claim, gold: Claim, vocabulary: Vocabulary) -> bool:
    """A claim in the company's own trade, or in words that it uses itself, may well be true of it."""
    if any(vocabulary.is_core(gold.source.company, term) for term in claim.terms):
        return False
    marks = vocabulary.marks(claim)
    foreign = sum(not vocabulary.uses(gold.source.company, term) for term in marks)
    return foreign >= FOREIGN_MARKS and 2 * foreign >= len(marks) and not claim.repeats(gold)


def _varied(claims: list[Claim], gold: Claim) -> list[Claim]:
    """No two alike, and a company lends a second claim only when there are too few companies."""
    chosen: list[Claim] = []
    lent: Counter[int] = Counter()
    longer: Counter[bool] = Counter()
    for most in range(1, DISTRACTORS + 1):
        for claim in claims:
            side = len(claim.text) > len(gold.text)
            if lent[claim.source.company] >= most or longer[side] >= SPARES_EACH_SIDE:
                continue
            if not any(claim.repeats(other) for other in chosen):
                chosen.append(claim)
                lent[claim.source.company] += 1
                longer[side] += 1
        if len(chosen) > SPARES_EACH_SIDE or (most > 1 and len(lent) >= DISTRACTORS):
            break
    return chosen
