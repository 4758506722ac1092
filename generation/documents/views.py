from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from core.jobs.models import Job
from core.projects.access import administered_project, administered_projects, signed_in
from core.web import page_of, submitted
from generation.documents.forms import StatedFactsForm
from generation.documents.models import Document
from generation.documents.tasks import ingest_uploads


def documents(request: HttpRequest, project_id: int) -> HttpResponse:
    project = administered_project(request, project_id)
    form = StatedFactsForm(submitted(request))
    if form.is_valid():
        if files := request.FILES.getlist("files"):
            job = ingest_uploads(project=project, files=files, stated=form.cleaned_data, actor=signed_in(request))
            return redirect("upload", job.pk)
        form.add_error(None, "Choose at least one file.")
    listed = project.documents.select_related("company").defer("text")
    page = page_of(request, listed.order_by("country", "company__name", "fiscal_year", "pk"))
    return render(request, "documents/list.html", {"project": project, "form": form, "page": page})


def upload(request: HttpRequest, job_id: int) -> HttpResponse:
    jobs = Job.objects.filter(kind="ingest", project__in=administered_projects(signed_in(request)))
    job = get_object_or_404(jobs, pk=job_id)
    return render(request, "documents/upload.html", {"project": job.project, "job": job})


def document(request: HttpRequest, document_id: int) -> HttpResponse:
    visible = Document.objects.filter(project__in=administered_projects(signed_in(request)))
    found = get_object_or_404(visible, pk=document_id)
    return render(request, "documents/detail.html", {"project": found.project, "document": found})
