from django.contrib import messages
from django.core.files.storage import default_storage
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from core.projects.access import administered_project, administered_projects, signed_in
from core.web import errors_on, submitted
from releases.forms import UNAUDITED, ReleaseForm
from releases.models import Release
from releases.services import create_release, latest_labelled_study


def releases(request: HttpRequest, project_id: int) -> HttpResponse:
    project = administered_project(request, project_id)
    latest = latest_labelled_study(project)
    initial = {"version": f"{project.releases.count() + 1}.0", "study": latest and latest.pk}
    form = ReleaseForm(project, submitted(request), initial=initial)
    if form.is_valid():
        chosen, version = form.cleaned_data["study"], form.cleaned_data["version"]
        study = None if chosen == UNAUDITED else project.studies.get(pk=chosen)
        with errors_on(form):
            create_release(project=project, version=version, study=study, actor=signed_in(request))
            messages.success(request, f"Version {version} is ready to download.")
            return redirect("releases", project.pk)
    listed = project.releases.select_related("study").order_by("-pk")
    return render(request, "releases/list.html", {"project": project, "form": form, "releases": listed})


def download(request: HttpRequest, release_id: int) -> FileResponse:
    release = get_object_or_404(Release, pk=release_id, project__in=administered_projects(signed_in(request)))
    name = f"{release.manifest['task']}.zip"
    return FileResponse(default_storage.open(release.bundle), as_attachment=True, filename=name)
