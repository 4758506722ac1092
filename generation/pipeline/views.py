from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from core.llm.budget import usage
from core.llm.endpoints import EMBEDDED_MODEL
from core.projects.access import administered_project, administered_projects, signed_in
from core.web import errors_on, page_of, submitted
from generation.items.views import item_list
from generation.pipeline.forms import RunForm
from generation.pipeline.models import Run
from generation.pipeline.quality import checker_note
from generation.pipeline.services import item_counts


def runs(request: HttpRequest, project_id: int) -> HttpResponse:
    project = administered_project(request, project_id)
    form, plan = RunForm(submitted(request)), None
    if form.is_valid():
        with errors_on(form):
            plan = form.plan(project)
            # What may cost money starts only once the person has seen this very estimate.
            if not plan.endpoint or request.POST.get("accepted") == plan.summary:
                return redirect("run", form.start(plan, signed_in(request)).pk)
    listed = Run.objects.filter(job__project=project).select_related("job").defer("document_ids").order_by("-pk")
    context = {"project": project, "form": form, "plan": plan, "page": page_of(request, listed)}
    return render(request, "pipeline/list.html", context | {"embedded_model": EMBEDDED_MODEL})


def _administered_run(request: HttpRequest, run_id: int) -> Run:
    return get_object_or_404(Run, pk=run_id, job__project__in=administered_projects(signed_in(request)))


def run_items(request: HttpRequest, run_id: int) -> HttpResponse:
    found = _administered_run(request, run_id)
    return item_list(request, found.job.project, found.items, f"Items of run {found.number}")


def run(request: HttpRequest, run_id: int) -> HttpResponse:
    found = _administered_run(request, run_id)
    context = {
        "project": found.job.project,
        "run": found,
        "job": found.job,
        "counts": item_counts(found),
        "usage": usage(found.job),
        "checker_note": checker_note(found),
    }
    return render(request, "pipeline/run.html", context)
