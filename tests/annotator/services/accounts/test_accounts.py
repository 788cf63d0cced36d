import re
from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from annotator.models import ApiToken, Invitation, Membership, User
from annotator.services.accounts import api_tokens, invitations, users
from extractor import InputError

ACCOUNT = {"username": "newcomer", "password1": "a long enough phrase", "password2": "a long enough phrase"}


def link_from(owner, role="annotator"):
    return re.search(r'value="http://testserver(/join/[^"]+)"', owner.submit("members/invite/", role=role))[1]


def test_the_first_link_makes_an_administrator_and_works_once(client):
    link = invitations.invite_first_administrator()
    assert client.post(link, ACCOUNT).status_code == 302
    assert User.objects.get().is_superuser
    assert Client().post(link, ACCOUNT | {"username": "second"}).status_code == 404
    assert invitations.invite_first_administrator() is None


def test_a_token_only_administrator_does_not_use_up_the_first_link():
    api_tokens.issue_token(username="script", admin=True)
    old, new = invitations.invite_first_administrator(), invitations.invite_first_administrator()
    assert (Client().get(old).status_code, Client().get(new).status_code) == (404, 200)


def test_an_invitation_signs_a_newcomer_up_in_its_role(owner, client):
    client.post(link_from(owner, "reviewer"), ACCOUNT)
    joined = Membership.objects.get(user__username="newcomer")
    assert (joined.role, joined.user.is_superuser) == ("reviewer", False)
    assert client.get(f"/projects/{owner.project.pk}/sentences/").status_code == 200


def test_a_weak_password_does_not_use_the_link_up(owner, client):
    link = link_from(owner)
    assert client.post(link, ACCOUNT | {"password1": "1234", "password2": "1234"}).status_code == 200
    assert client.post(link, ACCOUNT).status_code == 302


def test_an_existing_account_can_join(owner, outsider):
    outsider.browser.post(link_from(owner))
    assert outsider.get("")["role"] == "annotator"


def test_an_expired_or_revoked_link_is_dead(owner, client):
    expired = link_from(owner)
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    revoked = owner.post("invitations/", role="owner")
    owner.call("delete", f"/invitations/{revoked['id']}/", 204)
    assert [client.post(link, ACCOUNT).status_code for link in (expired, revoked["url"])] == [404, 404]


def test_a_link_made_at_the_server_carries_the_address_that_colleagues_use(owner, settings):
    settings.BASE_URL = "http://office-pc:8000"
    reply = owner.api.post(owner.url("invitations/"), {"role": "annotator"}, HTTP_HOST="127.0.0.1:8000")
    assert reply.json()["url"].startswith("http://office-pc:8000/join/")


def test_tokens_are_stored_hashed_and_stop_with_the_account(client):
    token = api_tokens.issue_token(username="script")
    assert token not in str(list(ApiToken.objects.values()))
    assert client.get("/api/projects/", headers={"Authorization": f"Token {token}"}).status_code == 200
    User.objects.update(is_active=False)
    assert client.get("/api/projects/", headers={"Authorization": f"Token {token}"}).status_code == 401


def test_a_user_name_is_checked():
    with pytest.raises(InputError):
        api_tokens.issue_token(username="a/b")


def test_a_japanese_name_may_hold_a_space_of_either_width(project, owner, client):
    link = owner.post("invitations/", role="annotator")["url"]
    assert "使えます" in client.post(link, ACCOUNT | {"username": "山田/太郎"}).text
    assert client.post(link, ACCOUNT | {"username": " 山田　 太郎"}).status_code == 302
    assert User.objects.latest("id").username == "山田 太郎"
    signing_in = {"username": "山田　太郎", "password": ACCOUNT["password1"]}
    assert Client().post("/sign-in/", signing_in).status_code == 302


def test_an_invitation_raises_a_members_role_and_is_not_used_up_for_nothing(
    project, owner, annotator, reviewer
):
    link = owner.post("invitations/", role="reviewer")["url"]
    for person in (owner, reviewer):
        assert "still unused" in person.browser.post(link, follow=True).text
    annotator.browser.post(link)
    assert [person.get("")["role"] for person in (owner, reviewer, annotator)] == [
        "owner",
        "reviewer",
        "reviewer",
    ]
    assert not Invitation.objects.exists()


def test_a_deactivated_person_is_told_so_and_a_guesser_is_not(project, owner, annotator, client):
    users.set_password(user=annotator.user, password=ACCOUNT["password1"])
    annotator.browser.force_login(annotator.user)
    users.change_rights(user=annotator.user, by=owner.user, is_active=False)
    assert "has been deactivated" in annotator.browser.get("/", follow=True).text
    assert annotator.browser.post(annotator.url("next/")).json()["code"] == "deactivated"
    for password, is_told in ((ACCOUNT["password1"], True), ("a guess", False)):
        page = client.post("/sign-in/", {"username": "annotator", "password": password}).text
        assert ("停止されています" in page) == is_told


def test_a_reset_link_stays_dead_after_reactivation(project, owner, annotator, client):
    link = users.reset_password(user=annotator.user, by=owner.user)
    assert client.get(link).status_code == 200
    for is_active in (False, True):
        users.change_rights(user=annotator.user, by=owner.user, is_active=is_active)
        assert client.get(link).status_code == 404


def test_a_page_cannot_send_its_answers_as_whoever_signed_in_later(project, annotator, owner):
    def ask(author):
        return annotator.browser.post(annotator.url("next/"), headers={"X-Youin-User": str(author.user.pk)})

    assert (ask(annotator).status_code, ask(owner).status_code) == (200, 401)


def test_people_make_and_revoke_their_own_tokens(owner, annotator, client):
    secret = re.search(
        r'id="secret"[^>]*value="(\w+)"', annotator.submit("/account/tokens/new/", name="script")
    )[1]
    signed = {"headers": {"Authorization": f"Token {secret}"}}
    made = client.get("/api/tokens/", **signed).json()["results"][-1]
    assert (made["name"], "secret" in made) == ("script", False)
    owner.call("delete", f"/tokens/{made['id']}/", 404)
    assert owner.browser.post(f"/account/tokens/{made['id']}/revoke/").status_code == 404
    annotator.submit(f"/account/tokens/{made['id']}/revoke/")
    assert client.get("/api/tokens/", **signed).status_code == 401


def test_times_are_in_the_users_zone(annotator):
    ApiToken.objects.update(created_at="2024-04-01T00:00Z")
    assert "2024-04-01 09:00" in annotator.page("/account/")
    annotator.call("patch", "/account/", 400, time_zone="../etc")
    assert "2024-04-01 01:00" in annotator.submit("/account/time-zone/", time_zone="Europe/London")
