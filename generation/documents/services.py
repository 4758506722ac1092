from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from django.db import transaction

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
    actor: User | None = None,
) -> Ingested:
    """`stated` holds what the user says of the files. It fills only what a file leaves empty."""
    result = Ingested()
    for name, filing in filings:
        if isinstance(filing, Unreadable):
            result.unreadable.append({"file": name, "cause": filing.cause})
            continue
        blanks = {key: value for key, value in (stated or {}).items() if value and not getattr(filing, key)}
        document, is_new = _store(project, name, replace(filing, **blanks))
        result.added += is_new
        result.known += not is_new
        if document.company is None:
            result.without_company.append(name)
    if result.added:
        record(project, actor, "ingested", f"{result.added} documents")
    return result


@transaction.atomic
def _store(project: Project, name: str, filing: Filing) -> tuple[Document, bool]:
    text = SECTION_BREAK.join(section.text for section in filing.sections)
    text_digest = digest(text)
    lock(project)
    known = project.documents.defer("text").filter(digest=text_digest).first()
    document = known or Document(
        project=project, digest=text_digest, file_name=name, text=text, sections=_outline(filing)
    )
    document.company = identify(project, filing, co_filer=document.company)
    document.filed_as = document.filed_as or filing.company
    document.country = document.country or filing.country or (document.company.country if document.company else "")
    document.language = document.language or filing.language
    document.fiscal_year = document.fiscal_year or filing.fiscal_year
    document.save(update_fields=["company", "filed_as", "country", "language", "fiscal_year"] if known else None)
    return document, known is None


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
