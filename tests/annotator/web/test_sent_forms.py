"""Forms that are sent twice, from an expired session, or whose address is opened as a page."""

import re
from datetime import timedelta

import pytest
from django.db import OperationalError
from django.test import Client
from django.utils import timezone

from annotator.models import Audit, GoldSet, Invitation, Project, SentForm, User
from annotator.services.accounts import sent_forms, users
from annotator.views import projects

PASSWORD = "a long enough phrase"


def token_of(browser, page):
    return {
        "csrfmiddlewaretoken": re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', browser.get(page).text)[
            1
        ]
    }


@pytest.mark.parametrize(
    ("path", "fields", "table"),
    [
        ("/projects/new/", {"name": "新規"}, Project),
        ("audits/new/", {"size": 3}, Audit),
        ("gold-sets/new/", {}, GoldSet),
        ("members/invite/", {"role": "owner"}, Invitation),
    ],
)
def test_a_second_copy_gets_the_first_answer_and_a_new_page_acts_again(trained, owner, path, fields, table):
    owner.run("extractions/")
    address, before = owner.url(path, root=""), table.objects.count()
    form = fields | token_of(owner.browser, "/")
    first, second = owner.browser.post(address, form), owner.browser.post(address, form)
    assert (second.status_code, second.get("Location"), second.text) == (
        first.status_code,
        first.get("Location"),
        first.text,
    )
    assert table.objects.count() == before + 1
    owner.browser.post(address, fields | token_of(owner.browser, "/"))
    assert table.objects.count() == before + 2


@pytest.mark.parametrize("link", ["invitation", "reset"])
def test_the_second_click_on_a_one_time_link_signs_in_though_the_first_answer_was_dropped(
    project, owner, annotator, link
):
    if link == "invitation":
        address = owner.post("invitations/", role="annotator")["url"]
        fields = {"username": "newcomer", "password1": PASSWORD, "password2": PASSWORD}
    else:
        address = users.reset_password(user=annotator.user, by=owner.user)
        fields = {"new_password1": PASSWORD, "new_password2": PASSWORD}
    browser, dropped = Client(enforce_csrf_checks=True), Client(enforce_csrf_checks=True)
    fields |= token_of(browser, address)
    dropped.cookies["csrftoken"] = browser.cookies["csrftoken"].value
    dropped.post(address, fields)
    assert browser.post(address, fields).status_code == 302
    assert browser.get(f"/projects/{project.pk}/").status_code == 200


def test_reloading_a_reset_resets_nothing_and_its_link_is_neither_stored_nor_shown_later(owner, annotator):
    users.change_rights(user=owner.user, by=None, is_superuser=True)
    address = f"/users/{annotator.user.pk}/reset/"
    form = token_of(owner.browser, address)
    link = re.search(r'value="(http\S+/reset/\S+)"', owner.browser.post(address, form).text)[1]
    assert link.split("/")[-2].encode() not in bytes(SentForm.objects.get().answer)
    assert link not in Client().post(address, form).text

    SentForm.objects.update(changed_at=timezone.now() - timedelta(hours=5))
    sent_forms.clear_old()
    later = owner.browser.post(address, form)
    assert (later.status_code, link in later.text, bytes(SentForm.objects.get().answer)) == (409, False, b"")
    assert Client().get(link).status_code == 200


def test_a_form_that_met_an_outage_can_be_sent_again(owner, monkeypatch):
    def outage(**_):
        raise OperationalError

    form = {"name": "新規"} | token_of(owner.browser, "/")
    owner.browser.raise_request_exception = False
    with monkeypatch.context() as broken:
        broken.setattr(projects, "create_project", outage)
        assert owner.browser.post("/projects/new/", form).status_code == 503
    assert owner.browser.post("/projects/new/", form).status_code == 302


def test_signing_in_after_a_post_leads_back_to_its_page(project, owner):
    owner.user.set_password(PASSWORD)
    User.objects.filter(pk=owner.user.pk).update(password=owner.user.password)  # This ends the session.
    members = f"/projects/{project.pk}/members/"
    response = owner.browser.post(
        members + "invite/",
        {"role": "owner"},
        headers={"Referer": f"http://testserver{members}"},
        follow=True,
    )
    assert "nothing was done" in response.text
    signed_in = owner.browser.post(
        response.redirect_chain[-1][0], {"username": "owner", "password": PASSWORD}
    )
    assert signed_in["Location"] == members


@pytest.mark.parametrize(
    ("address", "page"),
    [
        ("/projects/{}/members/invite/", "/projects/{}/members/"),
        ("/account/tokens/new/", "/account/"),
        ("/sign-out/", "/"),
    ],
)
def test_a_forms_address_opened_as_a_page_shows_the_page_above(project, owner, address, page):
    origin = {"Referer": "http://testserver" + address.format(project.pk)}
    response = owner.browser.post("/language/", {"language": "ja"}, headers=origin, follow=True)
    assert (response.status_code, response.redirect_chain[-1][0]) == (200, page.format(project.pk))
