"""Who may see what. Whatever a person may not see answers 404, as if it were not there."""

from collections.abc import Callable
from typing import Any, cast

from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django_htmx.http import HttpResponseClientRefresh

from core.projects.models import Project, Role, User


class SignInRequiredMiddleware(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., Any]) -> Any:
        if request.headers.get("HX-Request"):  # a redirect would put the sign-in page inside the fragment
            return HttpResponseClientRefresh()
        return super().handle_no_permission(request, view_func)


def signed_in(request: HttpRequest) -> User:
    return cast(User, request.user)


def joined_projects(user: User) -> QuerySet[Project]:
    return Project.objects.all() if user.is_superuser else Project.objects.filter(memberships__user=user)


def administered_projects(user: User) -> QuerySet[Project]:
    if user.is_superuser:
        return Project.objects.all()
    return Project.objects.filter(memberships__user=user, memberships__role=Role.ADMIN)


def administered_project(request: HttpRequest, project_id: int) -> Project:
    return get_object_or_404(administered_projects(signed_in(request)), pk=project_id)


def may_create_projects(user: User) -> bool:
    return user.is_superuser or administered_projects(user).exists()
