import pytest
from playwright.sync_api import expect

from tests.browser.screen import KEYS, sign_in


def key_down(page, **event):
    page.evaluate(
        "event => document.body.dispatchEvent(new KeyboardEvent('keydown', {bubbles: true, ...event}))", event
    )


@pytest.mark.parametrize("latency", [0, 400])
def test_thirty_labels_80_ms_apart_land_on_the_sentences_that_were_on_screen(screen, latency):
    link = {"offline": False, "latency": latency, "downloadThroughput": -1, "uploadThroughput": -1}
    screen.page.context.new_cdp_session(screen.page).send("Network.emulateNetworkConditions", link)
    typed = {}
    for label in list(KEYS) * 10:
        typed[screen.press(KEYS[label])] = label
        screen.page.wait_for_timeout(80)
    assert len(typed) == 30
    assert screen.stored() == typed


def test_keys_work_with_the_ime_on(screen):
    typed = {}
    for label, event in [
        ("factor", {"key": "Process", "code": "Digit1", "keyCode": 229}),
        ("related", {"key": "２", "code": ""}),
        ("wrong", {"key": "あ", "code": "Digit3"}),
    ]:
        typed[screen.text()] = label
        key_down(screen.page, **event)
    assert screen.stored() == typed


def test_composition_repeat_shortcuts_and_typing_never_label(screen):
    first = screen.text()
    for event in ({"isComposing": True}, {"repeat": True}, {"ctrlKey": True}):
        key_down(screen.page, key="1", code="Digit1", **event)
    screen.press("g")
    expect(screen.page.get_by_role("heading", name="Borderline cases")).to_be_visible()
    screen.press("1")
    screen.press("g")
    screen.press("c")
    screen.page.keyboard.type("123 u <b>")
    screen.press("Enter")

    expect(screen.page.locator("#comments")).to_have_text("123 u <b>")
    assert (screen.text(), screen.stored()) == (first, {})
    assert [(row["text"], c["value"]) for row in screen.sentences() for c in row["comments"]] == [
        (first, "123 u <b>")
    ]
    assert {screen.press("2"): "related"} == screen.stored()


def test_undo_walks_back_and_later_labels_nothing(screen):
    first, second, third = screen.press("1"), screen.press("l"), screen.press("3")
    for text in (third, second, first):
        screen.press("u")
        assert screen.text() == text
    assert screen.stored() == {}
    assert [screen.press("2"), screen.press("l"), screen.text()] == [first, second, third]
    assert screen.stored() == {first: "related"}


def test_the_buttons_work_and_never_move(screen):
    button = screen.page.get_by_role("button", name="Related")
    typed, places = {}, []
    for _ in range(5):
        typed[screen.text()] = "related"
        places.append(button.bounding_box())
        button.click()
    assert screen.stored() == typed
    assert places == places[:1] * 5


def test_a_failed_save_is_shown_kept_across_a_reload_and_retried(screen):
    screen.page.route("**/labels/", lambda route: route.abort())
    typed = screen.label(3)
    expect(screen.page.locator("[data-trouble=offline]")).to_contain_text("Not saved yet: 3")
    screen.open()
    expect(screen.page.locator("[data-trouble=offline]")).to_be_visible()
    assert screen.text() not in typed
    screen.page.unroute("**/labels/")
    assert screen.stored() == typed
    expect(screen.page.locator("[data-trouble=offline]")).to_be_hidden()


def test_a_save_whose_reply_is_lost_is_stored_once(screen):
    screen.page.route("**/labels/", lambda route: (route.fetch(), route.abort()), times=1)
    typed = screen.label(2)
    assert screen.stored() == typed


def test_labels_typed_after_the_session_expired_are_saved_on_signing_in(screen):
    screen.page.context.clear_cookies()
    typed = screen.label(2)
    screen.page.locator("[data-trouble=signed-out]").get_by_role("link", name="Sign in").click()
    sign_in(screen.page, screen.name)
    assert screen.stored() == typed


def test_a_refused_save_is_shown_until_it_is_discarded(screen, admin, project):
    admin.send("DELETE", f"imports/{admin.get(f'projects/{project}/imports/')['results'][0]['id']}/")
    screen.press("1")
    refusal = screen.page.locator("[data-trouble=refused]")
    refusal.get_by_role("button", name="Discard").click()
    expect(refusal).to_be_hidden()


def test_a_screen_left_alone_pauses_and_the_key_that_wakes_it_labels_nothing(screen):
    screen.page.evaluate("() => { const now = Date.now; Date.now = () => now() + 11 * 60 * 1000; }")
    screen.page.keyboard.press("1")
    expect(screen.page.locator("#sentence")).to_be_visible()
    assert screen.stored() == {}


def test_my_labels_changes_a_label_in_place(screen):
    text = screen.press("1")
    screen.stored()
    screen.page.get_by_role("link", name="My labels").click()
    screen.page.get_by_role("button", name="Wrong").click()
    expect(screen.page.get_by_role("button", name="Wrong")).to_have_attribute("aria-pressed", "true")
    assert screen.open().stored() == {text: "wrong"}
