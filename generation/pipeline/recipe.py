from collections.abc import Callable, Sequence
from dataclasses import dataclass

from core.jobs.stages import Stage
from generation.documents.models import Document


@dataclass(frozen=True)
class Recipe:
    summary: str
    stages: Sequence[Stage]
    needs_model: bool
    per_document: int  # the default
    calls_per_item: int  # when nothing has to be tried again
    fewest_items: int  # for each to find its distractors
    capacity: Callable[[Document], int]  # about how many items a document can give
    # From a document's language and the one chosen, if any: that of its questions, or "" if it gets none.
    question_language: Callable[[str, str], str]
