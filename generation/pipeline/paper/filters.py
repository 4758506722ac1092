"""Which adapted answers may serve as distractors."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from generation.documents.names import NameIndex
from generation.pipeline.neighbours import tokens
from generation.pipeline.sentences import OwnSentences

LENGTH_TOLERANCE = 0.5


@dataclass(frozen=True)
class OptionFilter:
    answer: str
    names: NameIndex
    allowed_companies: set[int]  # the item's own, and any that its question or source names
    own_sentences: OwnSentences

    def apply(self, options: Sequence[str]) -> tuple[list[str], Counter[str]]:
        """The options that survive, and why the others did not."""
        kept: list[str] = []
        discarded: Counter[str] = Counter()
        seen = {_wording(self.answer)}
        for option in options:
            if cause := self._cause(option, seen):
                discarded[cause] += 1
            else:
                kept.append(option)
                seen.add(_wording(option))
        mean = fmean(map(len, kept)) if kept else 0
        even = [option for option in kept if abs(len(option) - mean) <= LENGTH_TOLERANCE * mean]
        return even, discarded + Counter({"Far from the mean length": len(kept) - len(even)})

    def _cause(self, option: str, seen: set[tuple[str, ...]]) -> str:
        if _wording(option) in seen:
            return "The same as the answer or another option"
        if any(not mention.companies & self.allowed_companies for mention in self.names.mentions(option)):
            return "Names an irrelevant company"
        if self.own_sentences.nearly_states(option):
            return "May be true of the company"
        return ""


def _wording(text: str) -> tuple[str, ...]:
    return tuple(tokens(text))
