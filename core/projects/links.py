"""Invitations, sign-in links and API tokens. Only a hash of each secret is stored."""

import secrets
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone

from core.errors import UserError
from core.hashing import digest
from core.projects.models import ApiToken, Link, Project, Role, User
from core.projects.services import create_user, record, set_role

LINK_DAYS = 7
DEFAULT_ADDRESS = "http://127.0.0.1:8000"


def remember_address(address: str) -> None:
    """So that links printed by other commands lead to the server that is running."""
    (settings.HOME / "address").write_text(address)


def address() -> str:
    last_served = settings.HOME / "address"
    return settings.PUBLIC_URL or (last_served.read_text() if last_served.exists() else DEFAULT_ADDRESS)


def _new_link(**fields: object) -> str:
    secret = secrets.token_urlsafe(24)
    expires_at = timezone.now() + timedelta(days=LINK_DAYS)
    Link.objects.create(secret_hash=digest(secret), expires_at=expires_at, **fields)
    return reverse("link", args=[secret])


def sign_in_link(user: User, project: Project | None = None) -> str:
    """For the command line alone: whoever holds this link is that user, in all their projects."""
    return address() + _new_link(user=user, project=project)


@transaction.atomic
def invite(*, project: Project, role: str, count: int, actor: User | None = None) -> list[str]:
    """The paths of new invitations, one for each person."""
    record(project, actor, "invited", f"{count} as {role}")
    return [_new_link(project=project, role=role) for _ in range(count)]


def live_links() -> QuerySet[Link]:
    return Link.objects.filter(used_at=None, expires_at__gt=timezone.now())


def open_invitations(project: Project) -> QuerySet[Link]:
    return live_links().filter(project=project, user=None)


@transaction.atomic
def revoke_invitations(*, project: Project, actor: User) -> None:
    count = open_invitations(project).update(expires_at=timezone.now())
    record(project, actor, "revoked invitations", str(count))


def find_link(secret: str) -> Link | None:
    return live_links().select_related("user", "project").filter(secret_hash=digest(secret)).first()


@transaction.atomic
def spend(link: Link, *, user: User | None = None, name: str = "", password: str = "") -> User:
    """Uses the link up and returns who to sign in: its own user, the visitor, or a new account."""
    if not live_links().filter(pk=link.pk).update(used_at=timezone.now()):
        raise UserError("This link has been used.")
    if link.user:
        return link.user
    assert link.project
    user = user or create_user(name=name, password=password)
    at_least_as_high = Role.values[Role.values.index(link.role) :]
    if user.is_superuser or user.memberships.filter(project=link.project, role__in=at_least_as_high).exists():
        raise UserError("You are in this project already. Pass the link on, or open it in a private window.")
    set_role(project=link.project, user=user, role=link.role, actor=user)
    return user


def first_operator_link() -> str | None:
    """A link for the first admin, until they have chosen a password."""
    operator = User.objects.filter(is_superuser=True).order_by("pk").first()
    if operator is None:
        name = "admin" if not User.objects.filter(name__iexact="admin") else f"admin-{secrets.token_hex(2)}"
        operator = create_user(name=name, operator=True)
    if operator.has_usable_password():
        return None
    live_links().filter(user=operator).update(expires_at=timezone.now())
    return sign_in_link(operator)


def new_api_token(user: User) -> str:
    secret = secrets.token_hex(24)
    ApiToken.objects.create(user=user, secret_hash=digest(secret))
    return secret
