"""Which words mark one company's business, learnt by comparing the filings at hand."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence

from generation.pipeline.quote.claims import Claim
from generation.pipeline.quote.language import Language
from generation.pipeline.quote.records import Source

SHORT_REPORT = 2500  # terms; a longer report repeats the words that its business is about
TYPICAL = 4  # times as frequent as in the other companies' reports


class Vocabulary:
    def __init__(self, sources: Sequence[Source], language: Language) -> None:
        self._language = language
        self._marks: dict[Claim, frozenset[str]] = {}
        self._counts: dict[int, Counter[str]] = defaultdict(Counter)
        self._texts: dict[int, str] = defaultdict(str)
        self._reports = Counter(source.company for source in sources)
        for source in sources:
            business = "\n".join(source.text[start:end] for start, end in source.spans)
            self._counts[source.company].update(language.terms(business))
            if not language.spaced:
                self._texts[source.company] += unicodedata.normalize("NFKC", business).lower()
        self._sizes = {company: counts.total() for company, counts in self._counts.items()}
        self._users = Counter(term for counts in self._counts.values() for term in counts)
        self._shares: dict[str, float] = defaultdict(float)
        for company, counts in self._counts.items():
            for term, count in counts.items():
                self._shares[term] += count / self._sizes[company]

    def marks(self, claim: Claim) -> frozenset[str]:
        """The claim's terms that are typical of its company. A generic claim has none."""
        if claim not in self._marks:
            self._marks[claim] = self._typical(claim)
        return self._marks[claim]

    def _typical(self, claim: Claim) -> frozenset[str]:
        company = claim.source.company
        counts, size, reports = self._counts[company], self._sizes[company], self._reports[company]
        least = 1 if size < SHORT_REPORT * reports or not self._language.spaced else 2 * reports
        others = max(1, len(self._counts) - 1)
        return frozenset(
            term
            for term in claim.terms
            if counts[term] >= least
            and (share := counts[term] / size) * others >= TYPICAL * (self._shares[term] - share)
            and self._users[term] <= max(2, others / 2)
        )

    def uses(self, company: int, term: str) -> bool:
        return term in self._counts[company] or term in self._texts[company]

    def brands(self, claim: Claim) -> list[str]:
        """Proper names that few companies use: they may be this one's products or subsidiaries."""
        return [name for name in self._language.proper_names(claim.text) if not self._widely_used(name)]

    def _widely_used(self, name: str) -> bool:
        if not self._language.spaced:
            return False
        if name.isupper() or name[:-1].isupper():  # OEM, PCs
            return self._users[name.lower()] >= 3
        return name == "Internet"
