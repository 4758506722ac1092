"""All that a rater may see. Their pages and API replies are built from a Card, never from an Item."""

from dataclasses import dataclass
from uuid import UUID

from annotation.models import Assignment
from generation.items.models import Item


@dataclass(frozen=True)
class Card:
    assignment: UUID
    question: str
    choices: list[str]
    answer: int | None
    language: str
    company: str | None
    fiscal_year: int | None
    source_language: str | None
    before: str
    quote: str
    after: str

    @property
    def languages(self) -> list[str]:
        return list(dict.fromkeys(filter(None, (self.source_language, self.language))))


def card_for(assignment: Assignment) -> Card:
    seen = Item.objects.values_list(
        *("question", "choices", "answer", "language"),
        *("document__filed_as", "document__fiscal_year", "document__language"),
        *("before", "quote", "after"),
    )
    return Card(assignment.pk, *seen.get(units=assignment.unit_id))
