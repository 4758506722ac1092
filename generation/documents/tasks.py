"""Reading uploads in a job, so that the page answers at once and a worker on another machine can do it."""

import uuid
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, BinaryIO, cast

from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction

from core.jobs.lease import Lease
from core.jobs.models import Job
from core.jobs.services import begin
from core.jobs.stages import Outcome, Stage
from core.projects.models import Project, User
from core.text import storable
from generation.documents.files import read_file
from generation.documents.services import ingest


def ingest_uploads(*, project: Project, files: Sequence[UploadedFile], stated: Mapping[str, Any], actor: User) -> Job:
    uploads = [(storable(file.name or ""), default_storage.save(f"uploads/{uuid.uuid4()}", file)) for file in files]
    with transaction.atomic():
        params = {"uploads": uploads, "stated": stated}
        job = Job.objects.create(project=project, kind="ingest", params=params, created_by=actor)
        begin(job)
    return job


def _read_upload(lease: Lease) -> Outcome:
    job, ((name, path),) = lease.job, lease.units
    with default_storage.open(path) as stream:
        filings = read_file(name, cast(BinaryIO, stream.file))
        result = ingest(
            project=job.project,
            filings=filings,
            stated=job.params["stated"],
            alone=len(job.params["uploads"]) == 1,
            actor=job.created_by,
        )
    return Outcome(
        save=lambda: transaction.on_commit(lambda: default_storage.delete(path)),
        kept=result.added,
        dropped=Counter(f"{failure['file']}: {failure['cause']}" for failure in result.unreadable),
        notes=Counter({"already in the project": result.known})
        + Counter(f"{name} names no company: upload it again and state one" for name in result.without_company),
    )


def stages(job: Job) -> list[Stage]:
    return [Stage("read", "Read filings", _read_upload, units=lambda job: job.params["uploads"])]
