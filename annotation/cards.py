"""All that a rater may see. Their pages and API replies are built from a Card, never from an Item."""

from dataclasses import dataclass
from uuid import UUID

from annotation.models import Assignment
from generation.documents.models import Document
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


def whole_source(assignment: Assignment) -> tuple[str, str]:
    """The text that the item was drawn from, and its language. A second true option may lie anywhere in it."""
    document = Document.objects.filter(items__units=assignment.unit_id).first()
    return (document.business_text, document.language) if document else ("", "")


def card_for(assignment: Assignment) -> Card:
    seen = Item.objects.values_list(
        *("question", "choices", "answer", "language"),
        *("document__filed_as", "document__fiscal_year", "document__language"),
        *("before", "quote", "after"),
    )
    return Card(assignment.pk, *seen.get(units=assignment.unit_id))
