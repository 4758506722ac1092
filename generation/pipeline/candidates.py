"""What the stages of every recipe do with candidates: start them, load a batch, and save it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import QuerySet

from core.jobs.lease import Lease
from core.jobs.models import Job
from core.jobs.stages import Outcome
from core.llm.ledger import Reply
from generation.documents.models import Company, Document
from generation.documents.names import aliases_of
from generation.pipeline.models import Candidate, Run

DISTRACTORS = 4
WRITE_SIZE = 1000
DOCUMENTS_AT_ONCE = 50


def documents_of(run: Run) -> Iterator[Document]:
    for start in range(0, len(run.document_ids), DOCUMENTS_AT_ONCE):
        ids = run.document_ids[start : start + DOCUMENTS_AT_ONCE]
        yield from Document.objects.filter(pk__in=ids).select_related("company").order_by("pk")


def company_of(document: Document) -> Company:
    assert document.company, "a run takes only documents that have a company"
    return document.company


def aliases(document: Document) -> list[str]:
    return aliases_of(company_of(document).names)


def start(lease: Lease, candidates: list[Candidate]) -> Outcome:
    """Stores a run's candidates, given each document's best first, in short transactions."""
    run = lease.job.run
    kept = [candidate for candidate in candidates if not candidate.dropped]
    if run.item_limit is not None:
        chosen = {id(candidate) for candidate in _spread(kept)[: run.item_limit]}
        candidates = [candidate for candidate in kept if id(candidate) in chosen]
    for position, candidate in enumerate(candidates):
        candidate.run, candidate.position = run, position
    for first in range(0, len(candidates), WRITE_SIZE):
        with lease.writing():
            Candidate.objects.bulk_create(candidates[first : first + WRITE_SIZE], ignore_conflicts=True)
    return tally(candidates)


def _spread(candidates: list[Candidate]) -> list[Candidate]:
    """In turn from each country, within it from each company, and within that from each document."""
    for field in ("pk", "company_id", "country"):
        turns: Counter[Any] = Counter()
        rounds = defaultdict(list)
        for candidate in candidates:
            group = getattr(candidate.document, field)
            rounds[turns[group]].append(candidate)
            turns[group] += 1
        candidates = [candidate for turn in rounds.values() for candidate in turn]
    return candidates


def live(job: Job) -> QuerySet[Candidate]:
    return Candidate.objects.filter(run_id=job.pk, dropped="").order_by("position")


def live_ids(job: Job) -> list[int]:
    return list(live(job).values_list("pk", flat=True))


def load(ids: Sequence[int]) -> list[Candidate]:
    candidates = Candidate.objects.filter(pk__in=ids).select_related("document__company")
    return list(candidates.defer("document__text", "document__sections").order_by("position"))


def batch_size(job: Job) -> int:
    """Enough calls to keep every slot busy, and few enough that progress keeps moving."""
    return min(8 * int(job.params["concurrency"]), 2000) if job.params["model"] else 200


def note_call(candidate: Candidate, reply: Reply) -> None:
    if reply.call_id:
        candidate.call_ids.append(reply.call_id)


def tally(candidates: Sequence[Candidate]) -> Outcome:
    dropped = Counter(candidate.dropped for candidate in candidates if candidate.dropped)
    return Outcome(kept=len(candidates) - dropped.total(), dropped=dropped)


def save(candidates: Sequence[Candidate]) -> None:
    changing = [
        "question",
        "answer",
        "distractors",
        "written_by_model",
        "fault",
        "dropped",
        "call_ids",
        "item",
    ]
    # An upsert, because `bulk_update` builds a CASE over every row for every column.
    Candidate.objects.bulk_create(candidates, update_conflicts=True, unique_fields=["id"], update_fields=changing)


def saved(candidates: Sequence[Candidate], notes: Counter[str] | None = None) -> Outcome:
    outcome = tally(candidates)
    outcome.save, outcome.notes = lambda: save(candidates), notes or Counter()
    return outcome
