"""Single sign-on, against a provider on the loopback."""

from datetime import timedelta

import pytest
import requests
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from annotator.models import Identity, User
from annotator.runtime import logs
from annotator.services.accounts import api_tokens, invitations, users
from extractor import InputError
from tests.provider import Provider, new_key

PASSWORD = "a long enough phrase"


@pytest.fixture(scope="module")
def running_provider():
    with Provider() as provider:
        yield provider


@pytest.fixture
def provider(running_provider, settings):
    running_provider.claims, running_provider.signer = {"preferred_username": "佐藤"}, running_provider.key
    for name, value in running_provider.settings.items():
        setattr(settings, name, value)
    return running_provider


@pytest.fixture
def pass_time(monkeypatch):
    def move(**span):
        later = timezone.now() + timedelta(**span)
        monkeypatch.setattr(timezone, "now", lambda: later)

    return move


def new_browser():
    return Client(headers={"Accept-Language": "en"})


def way_back(browser, subject, path="/sso/", **form):
    address = browser.post(path, form)["Refresh"].removeprefix("0; url=")
    return requests.post(address, {"sub": subject}, allow_redirects=False, timeout=60).headers["Location"]


def sign_on(subject, browser=None, path="/sso/", **form):
    """Who is then signed in, and the page that they see."""
    browser = browser or new_browser()
    page = browser.get(way_back(browser, subject, path, **form), follow=True)
    return browser.get("/api/account/").json().get("username"), page


def invitation(owner):
    return owner.post("invitations/", role="reviewer")["url"].split("/")[-2]


def test_it_is_off_unless_configured(client):
    assert "/sso/" not in client.get("/sign-in/").text
    assert (client.post("/sso/").status_code, client.get("/sso/return/").status_code) == (404, 404)


def test_a_newcomer_needs_an_invitation_and_only_once(provider, owner):
    name, page = sign_on("1001")
    assert (name, "Open an invitation link" in page.text) == (None, True)
    name, page = sign_on("1001", invitation=invitation(owner))
    assert (name, page.request["PATH_INFO"]) == ("佐藤", f"/projects/{owner.project.pk}/")
    joined = owner.get("members/")["results"][-1]
    assert (joined["user"], joined["role"]) == ("佐藤", "reviewer")

    provider.claims = {"preferred_username": "renamed"}
    name, page = sign_on("1001", next="/account/")
    assert (name, page.request["PATH_INFO"]) == ("佐藤", "/account/")
    assert sign_on("1001", next="//localhost:1/")[1].redirect_chain == [("/", 302)]


def test_an_invitation_that_is_revoked_meanwhile_admits_nobody(provider, owner):
    browser = new_browser()
    back = way_back(browser, "1001", invitation=invitation(owner))
    owner.call("delete", f"/invitations/{owner.get('invitations/')['results'][0]['id']}/", 204)
    browser.get(back)
    assert User.objects.count() == 1


def test_no_claim_takes_over_an_account(provider, owner):
    User.objects.update(email="owner@bank.example")
    provider.claims = {"preferred_username": "owner", "email": "owner@bank.example", "email_verified": True}
    assert sign_on("owner")[0] is None
    assert sign_on("owner", invitation=invitation(owner))[0] == "owner-2"
    Identity.objects.update(issuer="https://former-provider.example")
    assert sign_on("owner")[0] is None


@pytest.mark.parametrize(
    "lie", [{"iss": "https://other.example"}, {"aud": "other"}, {"exp": 1}, {"nonce": "other"}, {"sub": ""}]
)
def test_a_token_with_a_wrong_claim_is_refused_and_the_log_names_it(provider, owner, lie, caplog):
    provider.claims |= lie
    name, page = sign_on("1001", invitation=invitation(owner))
    assert (name, "did not succeed" in page.text, User.objects.count()) == (None, True, 1)
    assert f"claim {next(iter(lie))!r}" in logs.WithoutText().format(caplog.records[-1])


def test_a_key_that_the_provider_withdraws_signs_nobody_in_and_its_successor_does(provider, owner):
    assert sign_on("1001", invitation=invitation(owner))[0] == "佐藤"
    provider.key = new_key()
    assert sign_on("1001")[0] is None
    provider.signer = provider.key
    assert sign_on("1001")[0] == "佐藤"


@pytest.mark.parametrize(
    ("claims", "name"),
    [
        ({"upn": "sato@bank.example", "unique_name": "BANK\\sato"}, "sato@bank.example"),
        ({"unique_name": "BANK\\sato"}, "sato"),
    ],
)
def test_adfs_names_people_by_its_own_claims(provider, owner, claims, name):
    provider.claims = claims
    assert sign_on("1001", invitation=invitation(owner))[0] == name


def test_a_session_ends_after_a_working_day_however_busy(provider, owner, annotator, pass_time):
    newcomer, switcher = new_browser(), annotator.browser
    sign_on("1001", newcomer, invitation=invitation(owner))
    users.set_password(user=annotator.user, password=PASSWORD)
    switcher.force_login(annotator.user)
    sign_on("1002", switcher, "/account/sso/", password=PASSWORD)

    def are_signed_in():
        """Each request leaves a message, and so saves the session."""
        browsers = newcomer, switcher, owner.browser
        return [b.post("/account/time-zone/", {"time_zone": "UTC"}).url == "/account/" for b in browsers]

    pass_time(hours=9)
    assert are_signed_in() == [True, True, True]
    pass_time(hours=2)
    assert are_signed_in() == [False, False, True]


def test_tokens_stop_thirty_days_after_the_last_sign_in_until_the_next(provider, owner, pass_time):
    sign_on("1001", invitation=invitation(owner))
    tokens = [api_tokens.issue_token(username=name) for name in ("佐藤", "owner")]

    def statuses():
        return [
            Client().get("/api/account/", headers={"Authorization": f"Token {t}"}).status_code for t in tokens
        ]

    pass_time(days=29)
    assert statuses() == [200, 200]
    pass_time(days=2)
    assert statuses() == [401, 200]
    with pytest.raises(InputError, match="sign in by single sign-on again"):
        api_tokens.issue_token(username="佐藤")
    assert "30 days after" in sign_on("1001", next="/account/")[1].text
    assert statuses() == [200, 200]


@pytest.mark.parametrize("make_signer", [new_key, lambda: None])
def test_a_token_that_the_provider_did_not_sign_is_refused(provider, owner, make_signer):
    provider.signer = make_signer()
    name, page = sign_on("1001", invitation=invitation(owner))
    assert (name, "did not succeed" in page.text) == (None, True)


def test_the_way_back_works_once_and_in_one_browser(provider, owner):
    browser, other = new_browser(), new_browser()
    back = way_back(browser, "1001", invitation=invitation(owner))
    assert other.get(back)["Location"] == "/sign-in/"
    assert browser.get(back)["Location"].startswith("/projects/")
    browser.post("/sign-out/")
    assert browser.get(back)["Location"] == "/sign-in/"


def test_a_provider_that_is_down_or_refuses_gives_a_message(provider, settings):
    assert "did not succeed" in new_browser().get("/sso/return/?error=access_denied", follow=True).text
    with Provider() as stopped:
        settings.OIDC_ISSUER = stopped.url
    assert "did not succeed" in new_browser().post("/sso/", follow=True).text


def test_an_account_switches_over_with_its_password_and_loses_it(provider, owner, annotator):
    for person in (owner, annotator):
        users.set_password(user=person.user, password=PASSWORD)
        person.browser.force_login(person.user)
    assert "not your current password" in owner.submit("/account/sso/", "/account/", password="a guess")
    assert sign_on("1001", owner.browser, "/account/sso/", password=PASSWORD)[0] == "owner"
    assert sign_on("1001")[0] == "owner"
    assert not new_browser().login(username="owner", password=PASSWORD)

    name, page = sign_on("1001", annotator.browser, "/account/sso/", password=PASSWORD)
    assert (name, "in use by an account" in page.text) == ("annotator", True)


def test_deactivation_and_a_reset_close_this_way_in_too(provider, owner):
    user = User.objects.get(username=sign_on("1001", invitation=invitation(owner))[0])
    users.change_rights(user=user, by=None, is_active=False)
    name, page = sign_on("1001")
    assert (name, "is deactivated" in page.text) == (None, True)
    users.change_rights(user=user, by=None, is_active=True)
    assert sign_on("1001")[0] == "佐藤"
    users.reset_password(user=user, by=None)
    assert sign_on("1001")[0] is None


def test_the_first_administrator_can_come_this_way(provider):
    sign_on("1001", invitation=invitations.invite_first_administrator().split("/")[-2])
    assert (User.objects.get().is_superuser, invitations.invite_first_administrator()) == (True, None)


def test_it_adds_no_query_to_labelling(provider, project, owner):
    def queries(browser):
        browser.post(owner.url("next/"))
        with CaptureQueriesContext(connection) as made:
            assert browser.post(owner.url("next/")).json()
        return len(made)

    browser = new_browser()
    sign_on("1001", browser, invitation=invitation(owner))
    assert queries(browser) == queries(owner.browser)
