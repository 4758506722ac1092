"""Ingesting from the command line."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from core.jobs.terminal import progress_bar
from core.projects.models import Project
from core.text import counted
from generation.documents.files import read_paths
from generation.documents.services import Ingested, ingest


def ingest_paths(project: Project, paths: Sequence[Path], stated: Mapping[str, Any] | None = None) -> Ingested:
    with progress_bar() as bar:
        filings = bar.track(read_paths(paths), description="Read filings")
        result = ingest(project=project, filings=filings, stated=stated)
    for failure in result.unreadable:
        print(f"{failure['file']}: {failure['cause']}", file=sys.stderr)
    for name in result.without_company:
        print(
            f"{name} names no company, so it yields no items. Ingest it again with --company.",
            file=sys.stderr,
        )
    return result


def summary(project: Project, result: Ingested) -> str:
    return (
        f"{counted(result.added, 'document')} added, {result.known:,} already there, "
        f"{len(result.unreadable):,} unreadable. {project.name} has {counted(project.documents.count(), 'document')} "
        f"of {counted(project.companies.count(), 'company', 'companies')}."
    )
