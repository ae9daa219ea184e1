import re
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.core import serializers
from django.test import Client
from django.utils import timezone

from annotation import projects
from annotation.models import Role
from modeling.errors import SituateError
from tests import making
from webapp.accounts import links
from webapp.accounts.models import Link, Token

PASSWORD = "tram lantern orchard"


def sign_up(link, name):
    return Client().post(link, {"username": name, "password1": PASSWORD, "password2": PASSWORD})


def test_only_the_printed_link_makes_the_first_administrator(db, client):
    assert "Sign in" in client.get("/", follow=True).text
    link = links.administrator_link()
    assert client.get(link).status_code == 200  # a preview does not spend it
    assert sign_up(link, "first").status_code == 302
    assert "already used" in sign_up(link, "second").text
    assert [(user.username, user.is_superuser) for user in User.objects.all()] == [("first", True)]


def test_a_later_start_signs_the_administrator_in_and_ends_the_earlier_link(db, client):
    User.objects.create_superuser("first")
    earlier, link = links.administrator_link(), links.administrator_link()
    assert client.post(earlier).status_code == 400
    assert client.post(link, follow=True).context["user"].username == "first"


def test_an_invitation_gives_its_role_and_never_an_imported_annotators_answers(lead):
    imported = lead.project.members.create(name="RA")
    sign_up(links.invitation_link(lead, Role.REVIEWER), "RA")
    joined = lead.project.members.get(user__username="RA")
    assert (joined.name, joined.role, joined.user.is_superuser) == ("RA (2)", Role.REVIEWER, False)
    assert joined != imported


def test_links_end_with_time_and_with_their_issuers_role(lead):
    expired = links.invitation_link(lead, Role.LEAD)
    Link.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert sign_up(expired, "late").status_code == 400
    orphaned = links.invitation_link(lead, Role.LEAD)
    making.member(lead.project, "successor", Role.LEAD)
    projects.remove(lead)
    assert sign_up(orphaned, "late").status_code == 400


def test_a_reset_link_sets_the_password_and_revokes_tokens(lead, annotator):
    Token(user=annotator.user, name="old").issue()
    link = links.reset_link(annotator.user, lead.user)
    Client().post(link, {"new_password1": PASSWORD, "new_password2": PASSWORD})
    assert User.objects.get(pk=annotator.user_id).check_password(PASSWORD)
    assert not Token.objects.exists()


def test_a_lead_cannot_open_an_account_that_reaches_further_than_their_own(lead, annotator):
    link = links.reset_link(annotator.user, lead.user)
    projects.create_project("Elsewhere", annotator.user)
    assert Client().get(link).status_code == 400
    administrator = projects.join(lead.project, User.objects.create_superuser("root"), Role.ANNOTATOR)
    for member in (annotator, administrator):
        with pytest.raises(SituateError, match="administrator"):
            links.reset_link(member.user, lead.user)


def test_a_token_is_stored_hashed_and_works_until_revoked(annotator, client_of):
    browser = client_of(annotator)
    secret = re.findall(r'class="secret">([^<]+)', browser.post("/account/", {"name": "notebook"}).text)[0]
    script = Client(headers={"Authorization": f"Bearer {secret}"})
    assert secret not in serializers.serialize("json", Token.objects.all())
    assert [project["slug"] for project in script.get("/api/projects/").json()] == ["test"]
    browser.post(f"/account/tokens/{Token.objects.get().pk}/revoke/")
    assert script.get("/api/projects/").status_code == 401


@pytest.mark.parametrize("page", ["/sign-in/", "/admin/login/"])
def test_guessing_passwords_is_throttled(db, client, settings, page):
    User.objects.create_user("someone", password=PASSWORD)
    for _ in range(settings.AXES_FAILURE_LIMIT):
        client.post(page, {"username": "someone", "password": "wrong"})
    assert client.post(page, {"username": "someone", "password": PASSWORD}).status_code == 429


def test_a_project_keeps_its_last_lead(lead):
    with pytest.raises(SituateError, match="needs a lead"):
        projects.change_role(lead, Role.ANNOTATOR)


def test_the_secret_key_is_private(settings):
    assert (settings.HOME / "secret_key").stat().st_mode & 0o077 == 0


def test_an_oversized_upload_is_refused_unread(lead, client_of, settings):
    settings.MAX_UPLOAD_BYTES = 2**20
    reply = client_of(lead).post("/api/projects/test/documents/", b"x" * (2**20 + 1), content_type="text/plain")
    assert (reply.status_code, reply.json()["detail"][:22]) == (413, "An upload may be 1 MB.")
