"""However an answer is given, it is kept, and the page ends up showing what is stored."""

import json
import uuid

import pytest
from playwright.sync_api import expect

from tests import notes
from tests.browser.screen import Screen, member, sign_in


@pytest.fixture
def my_labels(screen):
    """The page, with one sentence that is labelled a factor."""
    screen.press("1")
    screen.stored()
    screen.page.get_by_role("link", name="My labels").click()
    return screen.page


def stored_labels(screen):
    return list(screen.stored().values())


def expect_pressed(page, name):
    expect(page.locator("[aria-pressed=true]")).to_have_text(name)


def test_a_change_on_an_expired_session_is_sent_after_signing_in(screen, my_labels):
    my_labels.context.clear_cookies()
    my_labels.get_by_role("button", name="Wrong").click()
    my_labels.locator("[data-trouble=signed-out]").get_by_role("link", name="Sign in").click()
    sign_in(my_labels, screen.name)
    expect_pressed(my_labels, "Wrong")
    assert stored_labels(screen) == ["wrong"]


def test_changes_made_offline_or_whose_reply_is_lost_all_arrive_in_order(screen, my_labels):
    my_labels.route("**/api/**/labels/", lambda route: route.abort())
    my_labels.get_by_role("button", name="Wrong").click()
    my_labels.reload()
    expect_pressed(my_labels, "Wrong")
    my_labels.unroute("**/api/**/labels/")
    my_labels.route("**/api/**/labels/", lambda route: (route.fetch(), route.abort()), times=1)
    for name in ("Factor", "Related"):
        my_labels.get_by_role("button", name=name).click()
        my_labels.wait_for_timeout(250)
    assert stored_labels(screen) == ["related"]
    expect_pressed(my_labels, "Related")


def test_a_change_works_after_signing_in_again_in_another_tab(screen, my_labels):
    other = my_labels.context.new_page()
    other.goto("/")
    other.get_by_role("button", name="Sign out").click()
    sign_in(other, screen.name)
    my_labels.get_by_role("button", name="Wrong").click()
    assert stored_labels(screen) == ["wrong"]


def test_a_refused_change_gives_way_to_what_is_stored(my_labels):
    my_labels.route("**/api/**/labels/", lambda route: route.fulfill(status=409, json={"detail": "No."}))
    my_labels.get_by_role("button", name="Wrong").click()
    expect(my_labels.locator("[data-trouble=refused]")).to_be_visible()
    expect_pressed(my_labels, "Factor")


def test_an_answer_that_always_fails_is_set_aside_and_never_overwrites_a_newer_one(screen):
    failing = int(screen.page.locator("#card").get_attribute("data-sentence"))

    def fail_its_factor(route):
        body = route.request.post_data_json
        return (
            route.fulfill(status=500)
            if (body["sentence"], body["label"]) == (failing, "factor")
            else route.fallback()
        )

    screen.page.route("**/labels/", fail_its_factor)
    first, second = screen.press("1"), screen.press("2")
    expect(screen.page.locator("[data-trouble=refused]")).to_contain_text("HTTP 500")
    expect(screen.page.locator("#done")).to_have_text("1")
    for key in "uu32":
        screen.press(key)
    assert screen.stored() == {first: "wrong", second: "related"}


def test_the_counter_keeps_the_answers_that_waited_for_a_sign_in(screen):
    screen.label(1)
    screen.stored()
    screen.page.context.clear_cookies()
    screen.label(3)
    screen.page.locator("[data-trouble=signed-out]").get_by_role("link", name="Sign in").click()
    sign_in(screen.page, screen.name)
    assert len(screen.stored()) == 4
    expect(screen.page.locator("#done")).to_have_text("4")


def test_one_person_in_two_browsers_gets_other_sentences_and_a_reload_the_same(screen, new_page):
    other = new_page()
    other.goto("/sign-in/")
    sign_in(other, screen.name)
    second = Screen(other, screen.admin, screen.project).open()
    labelled = screen.label(3) | second.label(3)
    second.stored()
    assert screen.stored() == labelled
    assert len(labelled) == 6
    screens = []
    screen.page.on(
        "request",
        lambda request: "/next/" in request.url and screens.append(json.loads(request.post_data)["screen"]),
    )
    screen.open().open()
    assert len(set(screens)) == 1 < len(screens)


def test_undoing_later_gives_way_to_a_colleague_who_has_the_sentence(new_page, admin):
    project = admin.post("projects/", name="小さい")["id"]
    admin.finish(admin.upload(project, "notes.jsonl", notes.jsonl(notes.rows(1))))
    screen = member(new_page, admin, project, "annotator").open()
    screen.page.route("**/next/", lambda route: route.abort())  # Or it would take the sentence again itself.
    put_off = screen.press("l")
    expect(screen.page.get_by_text("All saved")).to_be_visible()
    assert any(
        put_off == card["text"]
        for _ in range(3)
        for card in admin.post(f"projects/{project}/next/", screen=str(uuid.uuid4()))
    )
    screen.page.unroute("**/next/")
    assert screen.press("u") != put_off
    expect(screen.page.get_by_text("A colleague has the sentence")).to_be_visible()
    assert screen.text() != put_off


def test_a_double_click_labels_one_sentence(screen):
    text = screen.text()
    screen.page.get_by_role("button", name="Related").dblclick()
    assert screen.stored() == {text: "related"}


def test_someone_who_is_removed_gets_no_more_sentences(screen, admin, project):
    (membership,) = (row for row in admin.list(f"projects/{project}/members/") if row["user"] == screen.name)
    admin.send("DELETE", f"members/{membership['id']}/")
    screen.press("1")
    expect(screen.page.get_by_text("You can no longer answer here")).to_be_visible()
    expect(screen.page.locator("#sentence")).to_be_hidden()


def test_the_reader_shows_a_conflict_and_a_ruling_and_the_ruling_goes_through_the_outbox(
    new_page, admin, project
):
    page = member(new_page, admin, project, "reviewer").page
    sentence = admin.get(f"projects/{project}/sentences/")["results"][2]
    admin.label(project, sentence["id"], "wrong")
    line = page.locator(f"#s{sentence['id']}")
    page.goto(f"/sentences/{sentence['id']}/place/")
    line.press("2")
    expect(line).to_contain_text("Labels disagree")

    line.press("Enter")
    page.route("**/labels/", lambda route: route.abort(), times=1)
    page.get_by_role("button", name="Factor").click()
    expect(page.locator("#history")).to_contain_text("Ruling: Factor")

    page.goto(f"/sentences/{sentence['id']}/place/")
    line.press("3")
    expect(line).to_contain_text("Ruling: Factor Your label: Wrong")
