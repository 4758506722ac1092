"""What a run would do, worked out before any call is made."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from core.errors import UserError
from core.hashing import digest
from core.llm.endpoints import endpoint_for
from core.projects.models import Project
from core.text import counted, language_name
from generation.documents.models import Document
from generation.pipeline.candidates import DISTRACTORS
from generation.pipeline.quality import KNOWN_ITEMS
from generation.pipeline.recipes import RECIPES

# With two, every distractor would come from one company, and the answer would be the odd one out.
FEWEST_COMPANIES = 3


@dataclass(frozen=True)
class Plan:
    project: Project
    recipe: str
    model: str
    endpoint: str
    language: str
    per_document: int
    item_limit: int | None
    document_ids: list[int]
    left_out: list[str]
    most_items: int

    @property
    def choices(self) -> dict[str, object]:
        return {
            name: getattr(self, name) for name in ("recipe", "language", "per_document", "item_limit", "document_ids")
        }

    @property
    def signature(self) -> str:
        return digest(self.choices, self.model, self.endpoint)

    @property
    def calls(self) -> int:
        return self.most_items * RECIPES[self.recipe].calls_per_item + KNOWN_ITEMS if self.model else 0

    @property
    def summary(self) -> str:
        work = f"Up to {counted(self.most_items, 'item')} from {counted(len(self.document_ids), 'document')}"
        if not self.model:
            return f"{work}, with no model calls."
        return f"{work}, for about {self.calls:,} calls to {self.model}, less any that are stored already."


def plan_run(
    *,
    project: Project,
    recipe: str,
    model: str = "",
    language: str = "",
    per_document: int | None = None,
    items: int | None = None,
) -> Plan:
    chosen = RECIPES[recipe]
    per_document = per_document or chosen.per_document
    if chosen.needs_model and not model:
        raise UserError(f"The {recipe} recipe needs a model. Name one, or use the quote recipe, which needs none.")
    endpoint = endpoint_for(model) if model else ""
    if items is not None and items < chosen.fewest_items:
        raise UserError(f"The {recipe} recipe takes distractors from other items, so it needs {chosen.fewest_items}.")

    unusable: Counter[str] = Counter()
    pools: dict[str, list[Document]] = defaultdict(list)
    for document in project.documents.defer("text").order_by("pk"):
        if document.company_id is None:
            unusable["no company is named. Ingest again and state it"] += 1
        elif asked_in := chosen.question_language(document.language, language):
            pools[asked_in].append(document)
        else:
            own = language_name(document.language)
            why = f"not in {language_name(language)}" if language else "which it does not support"
            unusable[f"{recipe} asks in the filing's own language, here {own}, {why}"] += 1

    document_ids, most_items = [], 0
    for asked_in, documents in pools.items():
        supply: Counter[int | None] = Counter()
        for document in documents:
            supply[document.company_id] += min(per_document, chosen.capacity(document))
        if shortage := _shortage(supply, asked_in, needs_other_items=chosen.fewest_items > 1):
            unusable[shortage] += len(documents)
        else:
            document_ids += [document.pk for document in documents]
            most_items += supply.total()

    left_out = [f"{counted(count, 'document')} left out: {cause}." for cause, count in unusable.items()]
    if not document_ids:
        raise UserError(" ".join(left_out) or f"{project.name} has no documents yet. Ingest some first.")
    most_items = min(most_items, items or most_items)
    return Plan(
        project,
        recipe,
        model,
        endpoint,
        language,
        per_document,
        items,
        sorted(document_ids),
        left_out,
        most_items,
    )


def _shortage(supply: Counter[int | None], language: str, *, needs_other_items: bool) -> str:
    if len(supply) < FEWEST_COMPANIES:
        return (
            f"too few companies for distractors. Questions in {language_name(language)} need filings of "
            f"{FEWEST_COMPANIES} companies, and the project has {len(supply)}"
        )
    if needs_other_items and supply.total() - min(supply.values()) < DISTRACTORS:
        return (
            f"too few companies for distractors. Each item needs {DISTRACTORS} questions about other companies, "
            "so add filings or ask for more items per document"
        )
    return ""
