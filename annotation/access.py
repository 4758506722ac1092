from uuid import UUID

from django.db.models import OuterRef, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from annotation.models import Study
from core.projects.access import administered_projects
from core.projects.models import Membership, Role, User


def administered_study(user: User, study_id: int) -> Study:
    return get_object_or_404(Study, pk=study_id, project__in=administered_projects(user))


def joined_study(user: User, study_id: int) -> tuple[Study, bool]:
    """The study, and whether this person reviews it blind."""
    return _joined(user, Study.objects.filter(pk=study_id))


def study_of_assignment(user: User, assignment_id: UUID) -> tuple[Study, bool]:
    return _joined(user, Study.objects.filter(assignments=assignment_id, assignments__seat__user=user))


def _joined(user: User, studies: QuerySet[Study]) -> tuple[Study, bool]:
    roles = Membership.objects.filter(project=OuterRef("project"), user=user).values("role")
    for study in studies.annotate(role=roles):
        if study.role or user.is_superuser:
            return study, study.role != Role.ADMIN and not user.is_superuser
    raise Http404
