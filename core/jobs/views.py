from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from core.jobs import services
from core.jobs.models import Job
from core.projects.access import administered_projects, signed_in


def _administered_job(request: HttpRequest, job_id: int) -> Job:
    return get_object_or_404(Job, pk=job_id, project__in=administered_projects(signed_in(request)))


def progress(request: HttpRequest, job_id: int) -> HttpResponse:
    job = _administered_job(request, job_id)
    if job.state != Job.State.RUNNING:
        return HttpResponseClientRefresh()  # the rest of the page has changed too
    return render(request, "jobs/progress.html", {"job": job, "brief": "brief" in request.GET})


@require_POST
def pause(request: HttpRequest, job_id: int) -> HttpResponse:
    services.pause(_administered_job(request, job_id), f"Stopped by {signed_in(request).name}.")
    return HttpResponseClientRefresh()


@require_POST
def resume(request: HttpRequest, job_id: int) -> HttpResponse:
    services.resume(_administered_job(request, job_id), skip_failures="skip" in request.POST)
    return HttpResponseClientRefresh()
