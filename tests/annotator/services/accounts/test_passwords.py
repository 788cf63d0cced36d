"""Signing in, passwords, and what an administrator does to an account."""

import re
from datetime import timedelta

import pytest
from django.db.models import F
from django.test import Client

from annotator.models import Label, PasswordTries, User
from annotator.services.accounts import api_tokens, throttle, users
from extractor import InputError

OLD, NEW = "the phrase of old", "quite another phrase"
CHOSEN = {"new_password1": NEW, "new_password2": NEW}


@pytest.fixture
def person(annotator):
    users.set_password(user=annotator.user, password=OLD)
    assert sign_in(annotator.browser, OLD)
    return annotator


@pytest.fixture
def admin(outsider):
    users.change_rights(user=outsider.user, by=None, is_superuser=True)
    return outsider


def sign_in(browser, password, name="annotator"):
    return browser.post("/sign-in/", {"username": name, "password": password}).status_code == 302


def is_signed_in(browser):
    return browser.get("/account/").status_code == 200


def guess(times, name="annotator", browser=None):
    """By default, each from a new browser."""
    assert not any(sign_in(browser or Client(), "a guess", name) for _ in range(times))


def test_changing_a_password_signs_other_browsers_out(person):
    other = Client()
    assert sign_in(other, OLD)
    assert "not your current password" in person.submit("/account/password/", old_password="no", **CHOSEN)
    assert is_signed_in(other)
    assert "has been changed" in person.submit("/account/password/", old_password=OLD, **CHOSEN)
    assert (is_signed_in(person.browser), is_signed_in(other)) == (True, False)
    assert (sign_in(other, OLD), sign_in(other, NEW)) == (False, True)


def test_the_api_changes_a_password_by_the_same_rules(person):
    person.post("/account/password/", 400, old_password="no", new_password=NEW)
    assert "new_password" in person.post("/account/password/", 400, old_password=OLD, new_password="12345678")
    person.post("/account/password/", 204, old_password=OLD, new_password=NEW)
    assert (is_signed_in(person.browser), sign_in(Client(), NEW)) == (False, True)


def test_a_stolen_token_cannot_guess_the_password_freely(person):
    for _ in range(throttle.MAX_TRIES):
        person.post("/account/password/", 400, old_password="no", new_password=NEW)
    person.post("/account/password/", 409, old_password=OLD, new_password=NEW)


def test_guessing_stops_for_a_while_even_with_the_right_password(person):
    guess(throttle.MAX_TRIES - 1)
    assert sign_in(Client(), OLD)
    guess(throttle.MAX_TRIES)
    assert not sign_in(Client(), OLD)
    PasswordTries.objects.update(first_at=F("first_at") - timedelta(minutes=throttle.MINUTES))
    assert sign_in(Client(), OLD)


def test_a_blank_password_or_another_spelling_of_the_name_does_not_start_the_count_again(person):
    guess(throttle.MAX_TRIES - 1)
    assert not sign_in(Client(), "")
    guess(1, " ａｎｎｏｔａｔｏｒ")
    assert not sign_in(Client(), OLD)


def test_a_guesser_locks_nobody_out_of_their_own_browser_or_another_account(person, reviewer):
    users.set_password(user=reviewer.user, password=OLD)
    person.browser.post("/sign-out/")
    guess(throttle.MAX_TRIES)
    assert (sign_in(person.browser, OLD), sign_in(Client(), OLD, "reviewer")) == (True, True)


def test_a_known_browser_is_throttled_too_and_is_known_for_one_account_only(person, reviewer):
    users.set_password(user=reviewer.user, password=OLD)
    guess(throttle.MAX_TRIES, "reviewer")
    assert not sign_in(person.browser, OLD, "reviewer")
    guess(throttle.MAX_TRIES, browser=person.browser)
    assert not sign_in(person.browser, OLD)


def spray(count, address="127.0.0.1"):
    for number in range(count):
        guess(
            1,
            f"name {number} from {address}",
            Client(REMOTE_ADDR=address, headers={"X-Forwarded-For": number}),
        )


def test_guesses_over_many_names_stop_new_browsers_at_that_address_only(person):
    person.browser.post("/sign-out/")
    spray(throttle.MAX_TRIES_BY_ADDRESS - 1)
    assert sign_in(Client(), OLD)  # A right password neither counts nor clears the count.
    assert sign_in(Client(), OLD)
    spray(1)
    assert not any(sign_in(Client(), OLD) for _ in range(throttle.MAX_TRIES))
    assert (sign_in(person.browser, OLD), sign_in(Client(REMOTE_ADDR="127.0.0.2"), OLD)) == (True, True)
    PasswordTries.objects.update(first_at=F("first_at") - timedelta(minutes=throttle.MINUTES))
    assert sign_in(Client(), OLD)


def test_guesses_from_many_addresses_stop_every_new_browser_but_no_usual_one(person):
    person.browser.post("/sign-out/")
    for number in range(throttle.MAX_TRIES_BY_STRANGERS):
        spray(1, f"127.0.1.{number}")
    assert (sign_in(Client(), OLD), sign_in(person.browser, OLD)) == (False, True)


def test_tries_that_are_refused_anyway_do_not_stop_other_names(person):
    guess(throttle.MAX_TRIES_BY_ADDRESS, "nobody")
    assert sign_in(Client(), OLD)


def test_a_name_that_is_not_in_use_is_throttled_alike_and_not_stored(client):
    guess(throttle.MAX_TRIES, "nobody")
    refusal = client.post(
        "/sign-in/", {"username": "nobody", "password": "x"}, headers={"Accept-Language": "en"}
    )
    assert "Too many wrong passwords" in refusal.text
    assert "nobody" not in str(list(PasswordTries.objects.values()))


def test_a_reset_closes_every_way_in_and_its_link_works_once(person, admin):
    stale = admin.post(f"/users/{person.user.pk}/reset/", 200)["url"]
    link = re.search(r'id="link"[^>]*value="([^"]+)"', admin.submit(f"/users/{person.user.pk}/reset/"))[1]
    person.get("/account/", 401)
    assert (is_signed_in(person.browser), sign_in(Client(), OLD)) == (False, False)

    browser = Client()
    assert browser.post(stale, CHOSEN).status_code == 404
    assert browser.post(link.replace(f"/{person.user.pk}/", f"/{admin.user.pk}/"), CHOSEN).status_code == 404
    assert browser.post(link, {"new_password1": "1234", "new_password2": "1234"}).status_code == 200
    assert browser.post(link, CHOSEN).status_code == 302
    assert (is_signed_in(browser), Client().post(link, CHOSEN).status_code) == (True, 404)
    guess(throttle.MAX_TRIES)
    assert sign_in(browser, NEW)


def test_a_reset_link_expires_and_does_not_open_a_deactivated_account(person, admin, client, settings):
    link = admin.post(f"/users/{person.user.pk}/reset/", 200)["url"]
    assert client.get(link).status_code == 200
    admin.call("patch", f"/users/{person.user.pk}/", 200, is_active=False)
    assert client.get(link).status_code == 404
    admin.call("patch", f"/users/{person.user.pk}/", 200, is_active=True)
    link = admin.post(f"/users/{person.user.pk}/reset/", 200)["url"]
    settings.PASSWORD_RESET_TIMEOUT = -1
    assert client.get(link).status_code == 404


def test_deactivation_ends_sessions_and_tokens_for_good_and_keeps_labels(project, person, admin):
    person.label_all(3)
    idle = Client()
    assert sign_in(idle, OLD)
    admin.submit(f"/users/{person.user.pk}/rights/", is_active="false")
    person.get("", 401)
    assert (is_signed_in(person.browser), sign_in(Client(), OLD)) == (False, False)
    with pytest.raises(InputError):
        api_tokens.issue_token(username="annotator")

    admin.submit(f"/users/{person.user.pk}/rights/", is_active="true")
    person.get("", 401)
    assert (is_signed_in(idle), sign_in(idle, OLD)) == (False, True)
    assert Label.objects.filter(user=person.user, is_current=True).count() == 3


def test_a_deactivated_owners_invitations_are_dead_and_they_count_as_no_owner(owner, reviewer, admin, client):
    link = owner.post("invitations/", role="owner")["url"]
    promoted = f"/members/{reviewer.user.membership_set.get().pk}/"
    owner.call("patch", promoted, 200, role="owner")
    admin.call("patch", f"/users/{owner.user.pk}/", 200, is_active=False)
    assert client.get(link).status_code == 404
    reviewer.call("delete", promoted, 409)


@pytest.mark.parametrize("right", ["is_active", "is_superuser"])
def test_the_last_administrator_cannot_go(admin, owner, right):
    admin.call("patch", f"/users/{admin.user.pk}/", 409, **{right: False})
    admin.submit(f"/users/{owner.user.pk}/rights/", is_superuser="true")
    admin.call("patch", f"/users/{admin.user.pk}/", 200, **{right: False})
    owner.call("patch", f"/users/{owner.user.pk}/", 409, **{right: False})
    assert User.objects.get(is_superuser=True, is_active=True) == owner.user
