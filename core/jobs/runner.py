"""Doing one batch. Celery workers, `serve` and a waiting command all come through here."""

import logging
import time
from typing import NoReturn

from django.db import InterfaceError, OperationalError, close_old_connections

from core.errors import UserError
from core.jobs.lease import Lease, LeaseLost, free_batches
from core.jobs.models import Job
from core.jobs.services import complete, pause
from core.jobs.stages import stages_of
from core.llm.endpoints import configured_endpoint

MAX_CRASHES = 5
POLL_SECONDS = 0.3

log = logging.getLogger(__name__)


def take_batch(job: Job | None = None) -> Lease | None:
    batches = free_batches().filter(job__endpoint__in=["", configured_endpoint()])
    return Lease.take(batches.filter(job=job) if job else batches)


def run_batch(lease: Lease) -> None:
    try:
        if lease.batch.crashes >= MAX_CRASHES:
            raise UserError(f"Workers died {MAX_CRASHES} times on the same step, perhaps for lack of memory.")
        with lease.heartbeat():
            outcome = stages_of(lease.job)[lease.job.stage].run(lease)
        complete(lease, outcome)
    except LeaseLost:
        pass
    except UserError as error:
        pause(lease.job, str(error))
    except (InterfaceError, OperationalError):
        raise  # nothing can be recorded now; the lease runs out and the batch is taken again
    except Exception as error:
        log.exception("Job %s failed", lease.job.pk)
        pause(
            lease.job,
            f"An unexpected error stopped this job ({type(error).__name__}). The server's log has it.",
        )
    finally:
        lease.hand_back()


def run_or_wait(job: Job | None = None) -> None:
    if lease := take_batch(job):
        run_batch(lease)
    else:
        time.sleep(POLL_SECONDS)


def run_forever() -> NoReturn:
    while True:
        try:
            run_or_wait()
        except (InterfaceError, OperationalError) as error:
            log.error("The database cannot be used: %s", error)
            close_old_connections()
            time.sleep(5)
