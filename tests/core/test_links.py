import re
from datetime import timedelta

from django.test import Client
from django.utils import timezone

from core.projects.links import first_operator_link, invite, sign_in_link
from core.projects.models import Link, User

ACCOUNT = {"name": "새 annotator", "password": "a long pass phrase"}


def invitation(project, role="annotator"):
    return invite(project=project, role=role, count=1)[0]


def test_a_preview_does_not_spend_an_invitation_and_the_button_does(project):
    path = invitation(project)
    assert [Client().get(path).status_code, Client().head(path).status_code] == [200, 200]
    visitor = Client()
    assert visitor.post(path, ACCOUNT).url == "/"
    assert project.memberships.get().user.name == ACCOUNT["name"]
    assert visitor.get("/").status_code == 200
    assert Client().post(path, ACCOUNT | {"name": "second"}).status_code == 410


def test_someone_who_joined_signs_in_again_in_any_letter_case(project):
    Client().post(invitation(project), ACCOUNT)
    assert Client().post("/sign-in/", {"username": "새 ANNOTATOR", "password": ACCOUNT["password"]}).url == "/"


def test_a_taken_name_neither_opens_that_account_nor_spends_the_invitation(project, owner):
    path, visitor = invitation(project), Client()
    assert "is taken" in visitor.post(path, ACCOUNT | {"name": "OWNER"}).text
    assert visitor.get("/").status_code == 302
    assert visitor.post(path, ACCOUNT).status_code == 302


def test_an_admin_who_tries_an_invitation_keeps_their_role_and_the_invitation(project, owner):
    path = invitation(project)
    assert "in this project already" in owner.post(path).text
    assert Client().get(path).status_code == 200
    assert project.memberships.get().role == "admin"


def test_expired_and_revoked_invitations_do_not_work(project, owner):
    expired = invitation(project)
    Link.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    page = owner.post(f"/projects/{project.pk}/people/", {"count": 2, "role": "annotator"}).text
    paths = re.findall(r'value="http://testserver(/join/[^"]+)"', page)
    assert [Client().get(path).status_code for path in paths] == [200, 200]
    owner.post(f"/projects/{project.pk}/people/revoke/")
    assert [Client().get(path).status_code for path in (expired, *paths)] == [410] * 3


def test_a_sign_in_link_works_once_and_is_not_stored(project, owner):
    link = sign_in_link(owner.user, project)
    path = link[link.index("/join/") :]
    assert path.split("/")[2] not in str(list(Link.objects.values()))
    assert Client().post(path).url == f"/projects/{project.pk}/"
    assert Client().post(path).status_code == 410


def test_the_first_admin_has_no_default_password_and_gets_links_until_they_choose_one(db):
    first, second = ("/join/" + first_operator_link().split("/join/")[1] for _ in range(2))
    assert not User.objects.get().has_usable_password()
    admin = Client()
    assert admin.post(first).status_code == 410
    admin.post(second)
    admin.post("/password/", dict.fromkeys(("new_password1", "new_password2"), ACCOUNT["password"]))
    assert first_operator_link() is None
