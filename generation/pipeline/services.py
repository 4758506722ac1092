from typing import Any

from django.db import transaction
from django.db.models import Count, QuerySet

from core.errors import UserError
from core.jobs.models import Job
from core.jobs.services import begin, resume
from core.llm.budget import Price, usage
from core.llm.endpoints import is_local
from core.projects.models import Project, User
from core.projects.services import lock, record
from generation.items.models import Verdict
from generation.pipeline.models import Run
from generation.pipeline.planning import Plan

HOSTED_CONCURRENCY = 16
LOCAL_CONCURRENCY = 1


@transaction.atomic
def start_run(
    plan: Plan,
    *,
    concurrency: int | None = None,
    budget: float | None = None,
    price: Price | None = None,
    skip_failures: bool = False,
    actor: User | None = None,
) -> Run:
    """Starts the plan or, if an unfinished run has the same settings, continues that one."""
    if not plan.endpoint:
        budget = price = None  # a local model costs nothing
    params = {
        "model": plan.model,
        "concurrency": concurrency or (LOCAL_CONCURRENCY if is_local(plan.model) else HOSTED_CONCURRENCY),
        "price": price and [price.input, price.output],
    }
    lock(plan.project)
    if run := _runs_of(plan).exclude(job__state=Job.State.DONE).first():
        _update_terms(run.job, params, budget)
        resume(run.job, skip_failures=skip_failures)
        return run
    job = Job.objects.create(
        project=plan.project,
        kind="generate",
        params=params,
        endpoint=plan.endpoint,
        budget_usd=budget,
        created_by=actor,
    )
    number = plan.project.jobs.filter(kind="generate").count()
    run = Run.objects.create(job=job, number=number, left_out=plan.left_out, signature=plan.signature, **plan.choices)
    record(plan.project, actor, "started run", f"{run.number} ({plan.recipe})")
    begin(job)
    return run


def _runs_of(plan: Plan) -> QuerySet[Run]:
    return Run.objects.filter(job__project=plan.project, signature=plan.signature)


def finished_run(plan: Plan) -> Run | None:
    return _runs_of(plan).filter(job__state=Job.State.DONE).last()


def _update_terms(job: Job, params: dict[str, Any], budget: float | None) -> None:
    """A cap stays until another replaces it, and a new one counts what the run has spent so far."""
    job.params = params | {"price": params["price"] or job.params["price"]}
    changed = ["params"]
    if budget is not None:
        if job.budget_usd is None:
            job.committed_usd = usage(job)["cost_usd"]
            changed.append("committed_usd")
        job.budget_usd = budget
        changed.append("budget_usd")
    job.save(update_fields=changed)


def item_counts(run: Run) -> dict[str, int]:
    counts = dict(run.candidates.values_list("item__verdict").annotate(Count("pk")))
    return {verdict: counts.get(verdict, 0) for verdict in Verdict.values}


def run_with_items(project: Project, number: int) -> Run:
    run = Run.objects.filter(job__project=project, number=number).first()
    if run is None or not run.items.exists():
        raise UserError(f"{project.name} has no run {number} with items.")
    return run
