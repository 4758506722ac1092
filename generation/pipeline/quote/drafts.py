"""For each document, its best statements, each with distractors."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from generation.documents.names import short_name
from generation.pipeline.neighbours import scores
from generation.pipeline.quote import distractors
from generation.pipeline.quote.claims import Claim, claims_in
from generation.pipeline.quote.language import Language
from generation.pipeline.quote.languages import BY_CODE
from generation.pipeline.quote.records import DISTRACTORS, TOO_FEW, Draft, Source
from generation.pipeline.quote.vocabulary import Vocabulary

COMPANIES_COMPARED = 60  # at a time, which keeps the work in proportion to the number of filings
NEIGHBOURS = 80
LEAST_MARKS = 2


def draft_items(sources: Sequence[Source], per_document: int) -> Iterator[Draft]:
    """Each document's drafts, best first. Documents in other languages than the recipe's yield none."""
    for language in BY_CODE.values():
        filings = defaultdict(list)
        for source in sorted(sources, key=lambda source: source.key):
            if source.language == language.code:
                filings[source.company].append(source)
        companies = list(filings.values())
        batches = -(-len(companies) // COMPANIES_COMPARED)
        for batch in range(batches):
            compared = [source for company in companies[batch::batches] for source in company]
            yield from _drafts(compared, language, per_document)


def _drafts(sources: list[Source], language: Language, per_document: int) -> Iterator[Draft]:
    vocabulary = Vocabulary(sources, language)
    claims = [
        claim
        for source in sources
        for claim in claims_in(source, language)
        if _is_specific(claim, vocabulary, language)
    ]
    lendable = (claim for claim in claims if _can_be_lent(claim, vocabulary, language))
    pool = list({(claim.source.company, claim.text): claim for claim in lendable}.values())
    # No distractor has a brand in it, so a gold answer full of them would stand out.
    askable = [claim for claim in claims if len(vocabulary.brands(claim)) <= language.most_brands]
    golds = _share_out(sorted(askable, key=_Merit(pool, vocabulary, language), reverse=True))
    rows = scores([claim.text for claim in pool + golds], range(len(pool), len(pool) + len(golds)))
    kept = dict.fromkeys((source.key for source in sources), 0)
    for gold, row in zip(golds, rows, strict=True):
        source = gold.source
        if kept[source.key] >= per_document:
            continue
        ranked = [pool[i] for i in (-row[: len(pool)].round(9)).argsort(kind="stable").tolist()]
        chosen = distractors.choose(gold, _candidates(gold, ranked), vocabulary)
        name = short_name(source.name)
        wrong = tuple(language.statement(name, distractors.redated(c, source.fiscal_year)) for c in chosen)
        dropped = "" if len(wrong) >= DISTRACTORS else TOO_FEW
        kept[source.key] += not dropped
        yield Draft(source, gold.start, gold.end, language.statement(name, gold.text), wrong, dropped)


def _is_specific(claim: Claim, vocabulary: Vocabulary, language: Language) -> bool:
    """Puffery, a commonplace or an unusual topic must be made up for with words typical of the company."""
    needed = LEAST_MARKS + len(language.vague.findall(claim.text)) + (not claim.topics)
    needed += 2 * bool(language.commonplace.search(claim.text))
    return len(vocabulary.marks(claim)) >= needed + (not vocabulary.names_its_trade(claim))


def _can_be_lent(claim: Claim, vocabulary: Vocabulary, language: Language) -> bool:
    """Whether it would be false of another company, without showing where it came from."""
    plain = not vocabulary.brands(claim) and len(language.vague.findall(claim.text)) <= 1
    return plain and not language.commonplace.search(claim.text) and vocabulary.names_its_trade(claim)


def _candidates(gold: Claim, ranked: list[Claim]) -> list[Claim]:
    others = [claim for claim in ranked if claim.source.company != gold.source.company]
    on_topic = [claim for claim in others if not gold.topics.isdisjoint(claim.topics)]
    return list(dict.fromkeys(on_topic[:NEIGHBOURS] + others[:NEIGHBOURS]))


class _Merit:
    """A good claim is specific and plain, and other companies have their own answers on its topic."""

    def __init__(self, pool: list[Claim], vocabulary: Vocabulary, language: Language) -> None:
        self._vocabulary, self._language = vocabulary, language
        self._companies = defaultdict(set)
        for claim in pool:
            for topic in claim.topics:
                self._companies[topic].add(claim.source.company)

    def __call__(self, claim: Claim) -> float:
        lenders = max((len(self._companies[topic] - {claim.source.company}) for topic in claim.topics), default=0)
        return (
            1.5 * min(lenders, DISTRACTORS)
            + 3 * bool(claim.broad_topics)
            + min(len(self._vocabulary.marks(claim)), 4)
            - 1.5 * len(self._language.vague.findall(claim.text))
            - 3 * bool(self._vocabulary.brands(claim))
            - 2 * len(claim.text) / self._language.lengths.stop
        )


def _share_out(ranked: list[Claim]) -> list[Claim]:
    """By document. A company's reports take turns, so what they repeat is used once and each gets good ones."""
    waiting: dict[str, list[Claim]] = defaultdict(list)
    for claim in reversed(ranked):
        waiting[claim.source.key].append(claim)
    taken: dict[str, list[Claim]] = {key: [] for key in sorted(waiting)}
    used: dict[int, list[Claim]] = defaultdict(list)
    while any(waiting.values()):
        for key, claims in taken.items():
            while waiting[key]:
                claim = waiting[key].pop()
                if not any(claim.repeats(other) for other in used[claim.source.company]):
                    claims.append(claim)
                    used[claim.source.company].append(claim)
                    break
    return [claim for claims in taken.values() for claim in claims]
