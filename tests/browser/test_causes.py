"""The cause editor, in its queue, in the reader and among a person's confirmations."""

from playwright.sync_api import expect

from tests import notes
from tests.annotator.causes import cause
from tests.browser.screen import member

TEXT = "𠮷田屋向けの販売は、原材料価格の高騰により、利益が減少しました。"


def factor_project(admin, rows):
    project = admin.post("projects/", name="要因")["id"]
    admin.finish(admin.upload(project, "notes.jsonl", notes.jsonl(rows)))
    return project


def press_with_ime(page, *codes):
    for code in codes:
        page.locator(":focus, body").last.dispatch_event(
            "keydown", {"key": "Process", "keyCode": 229, "code": code}
        )


def drag(page, first, last):
    words = page.locator("#sentence .word")
    words.filter(has_text=first).first.hover(position={"x": 3, "y": 12})
    page.mouse.down()
    words.filter(has_text=last).first.hover()
    page.mouse.up()


def test_the_queue_by_keys_with_the_ime_on(new_page, admin):
    text = "原材料価格の高騰により、営業利益は減少しました。"
    project = factor_project(admin, [{"text": text, "label": "factor"}])
    screen = member(new_page, admin, project, "annotator")
    page, phrases = screen.page, screen.page.locator("#sentence mark")
    page.goto(f"/projects/{project}/causes/")
    expect(phrases).to_have_text(["原材料価格の高騰"])
    suggested = cause(text, "原材料価格の高騰", "down", "input")

    def stored_after(*codes):
        press_with_ime(page, *codes)
        (row,) = screen.sentences()
        return row["causes"] if row["causes_source"] == "person" else row["label"]

    assert stored_after("Enter") == [suggested]
    expect(page.get_by_text("There are no causes for you")).to_be_visible()
    assert stored_after("KeyU") == "factor"
    assert stored_after("Digit1", "KeyF", "Enter") == [suggested | {"direction": "up"}]

    press_with_ime(page, "KeyU", "KeyE", "KeyE")
    expect(phrases).to_have_text(["原材料価格"])
    press_with_ime(page, "KeyA", "ArrowDown", "KeyR")
    expect(phrases).to_have_text(["原材料価格", "営業利益"])
    added = cause(text, "営業利益", "up", "weather")
    assert stored_after("Enter", "KeyB", "KeyD", "ArrowUp", "Enter", "KeyK", "KeyX", "Enter") == [added]

    page.context.set_offline(True)
    press_with_ime(page, "KeyU", "KeyX", "Enter")
    expect(page.get_by_text("The server cannot be reached")).to_be_visible()
    page.context.set_offline(False)
    assert stored_after() == []
    expect(page.locator("#done")).to_have_text("1")

    press_with_ime(page, "KeyU", "KeyN", "Digit3")
    assert screen.sentences()[0]["label_source"] == "conflict"


def test_the_reader_by_dragging_and_a_change_afterwards(new_page, admin):
    project = factor_project(admin, [{"text": TEXT, "label": "factor", "causes": []}])
    screen = member(new_page, admin, project, "reviewer")
    page, (row,) = screen.page, admin.get(f"projects/{project}/sentences/")["results"]
    page.route("**/strip/*", lambda route: route.fulfill(body=""))  # It would load a model.
    page.goto(f"/documents/{row['document_id']}/#s{row['id']}")
    expect(page.locator(".line")).to_be_focused()
    page.keyboard.press("e")
    drag(page, "原材料", "価格")
    page.get_by_role("button", name="Materials and energy").click()
    page.keyboard.press("f")
    expect(page.locator("#sentence .chip")).to_contain_text("▼")
    page.keyboard.press("f")
    drag(page, "価格", "高騰")
    page.locator("#sentence [data-edit=flip]").click()
    page.keyboard.press("3")
    page.keyboard.press("Enter")
    expect(page.locator(".line mark")).to_have_text(["原材料価格の高騰"])
    (saved,) = screen.sentences()
    assert (saved["label"], saved["causes"]) == ("factor", [cause(TEXT, "原材料価格の高騰", "down", "input")])

    page.keyboard.press("u")
    expect(page.locator(".line mark")).to_have_count(0)
    assert screen.sentences()[0]["causes"] == []

    page.keyboard.press("e")
    for key in ("a", "Enter", "w", "a", "ArrowDown", "Enter", "t", "Enter"):
        page.keyboard.press(key)
    first, second = screen.sentences()[0]["causes"]

    page.goto(f"/projects/{project}/my-labels/?show=causes")
    page.locator("#confirmations .chip").last.click()
    page.keyboard.press("f")
    page.keyboard.press("Enter")
    expect(page.locator("#confirmations .cause.down")).to_have_count(1)
    assert screen.sentences()[0]["causes"] == [first, second | {"direction": "down"}]
