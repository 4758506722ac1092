from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from typing import Any

from django.db import transaction

from core.errors import UserError
from core.hashing import digest
from core.projects.models import Project, User
from core.projects.services import lock, record
from core.tables import Table
from generation.documents.companies import identify
from generation.documents.filing import Filing, Unreadable
from generation.documents.models import Document

SECTION_BREAK = "\n\n"


@dataclass
class Ingested:
    added: int = 0
    known: int = 0
    without_company: list[str] = field(default_factory=list)
    unreadable: list[dict[str, str]] = field(default_factory=list)


def ingest(
    *,
    project: Project,
    filings: Iterable[tuple[str, Filing | Unreadable]],
    stated: Mapping[str, Any] | None = None,
    alone: bool = True,
    actor: User | None = None,
) -> Ingested:
    """`stated` holds what the user says. It fills what files leave empty, and corrects a file that comes alone."""
    result, filings = Ingested(), iter(filings)
    first_two = list(islice(filings, 2))
    for name, filing in chain(first_two, filings):
        if isinstance(filing, Unreadable):
            result.unreadable.append({"file": name, "cause": filing.cause})
            continue
        corrects = alone and len(first_two) == 1 and not filing.code
        said = {key: value for key, value in (stated or {}).items() if value and (corrects or not getattr(filing, key))}
        try:
            document, is_new = _store(project, name, replace(filing, **said), corrected=said if corrects else {})
        except UserError as error:
            result.unreadable.append({"file": name, "cause": str(error)})
            continue
        result.added += is_new
        result.known += not is_new
        if document.company is None:
            result.without_company.append(name)
    if result.added:
        record(project, actor, "ingested", f"{result.added} documents")
    return result


@transaction.atomic
def _store(project: Project, name: str, filing: Filing, *, corrected: Mapping[str, Any]) -> tuple[Document, bool]:
    text = SECTION_BREAK.join(section.text for section in filing.sections)
    text_digest = digest(text)
    lock(project)
    known = project.documents.defer("text").filter(digest=text_digest).first()
    document = known or Document(
        project=project, digest=text_digest, file_name=name, text=text, sections=_outline(filing)
    )
    if known and corrected:
        _forget(known, corrected)
    document.company = identify(project, filing, co_filer=document.company)
    document.filed_as = document.filed_as or filing.company
    document.country = document.country or filing.country or (document.company.country if document.company else "")
    document.language = document.language or filing.language
    document.fiscal_year = document.fiscal_year or filing.fiscal_year
    document.save(update_fields=["company", "filed_as", "country", "language", "fiscal_year"] if known else None)
    return document, known is None


def _forget(document: Document, corrected: Mapping[str, Any]) -> None:
    """Empties the details that differ, so that they are filled in again."""
    fields = {"filed_as" if key == "company" else key: value for key, value in corrected.items()}
    wrong = [name for name, value in fields.items() if getattr(document, name) not in (value, "", None)]
    if wrong and document.items.exists():
        raise UserError("items have been drawn from it, so its details stay; use a new project")
    for name in wrong:
        setattr(document, name, None if name == "fiscal_year" else "")
    if "filed_as" in wrong:
        document.company = None
        document.save(update_fields=["company"])
        document.project.companies.filter(documents=None).delete()


def _outline(filing: Filing) -> list[dict[str, Any]]:
    outline, start = [], 0
    for section in filing.sections:
        end = start + len(section.text)
        outline.append({"title": section.title, "start": start, "end": end, "business": section.business})
        start = end + len(SECTION_BREAK)
    return outline


def document_table(project: Project) -> Table:
    documents = project.documents.select_related("company").order_by("pk").iterator(chunk_size=20)
    rows = (
        {
            "company": document.company.name if document.company else None,
            "filed_as": document.filed_as or None,
            "country": document.country or None,
            "language": document.language or None,
            "fiscal_year": document.fiscal_year,
            "file": document.file_name,
            "text": document.business_text,
        }
        for document in documents
    )
    return Table(("company", "filed_as", "country", "language", "fiscal_year", "file", "text"), rows)
