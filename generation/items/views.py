from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from core.projects.access import administered_project, administered_projects, signed_in
from core.projects.models import Project
from core.web import page_of
from generation.items.bank import current_items
from generation.items.models import Item, Verdict


def items(request: HttpRequest, project_id: int) -> HttpResponse:
    project = administered_project(request, project_id)
    return item_list(request, project, current_items(project))


def item_list(request: HttpRequest, project: Project, listed: QuerySet[Item], title: str = "") -> HttpResponse:
    if (status := request.GET.get("status", "")) in Verdict.values:
        listed = listed.filter(verdict=status)
    page = page_of(request, listed.order_by("pk"))
    return render(request, "items/list.html", {"project": project, "page": page, "status": status, "title": title})


def item(request: HttpRequest, item_id: int) -> HttpResponse:
    visible = Item.objects.filter(project__in=administered_projects(signed_in(request)))
    found = get_object_or_404(visible.select_related("document").defer("document__text"), pk=item_id)
    return render(request, "items/detail.html", {"project": found.project, "item": found})
