"""Practice, a guideline that changes under an open screen, the day's goal, and work beside the queue."""

import json

from playwright.sync_api import expect

from tests.browser.screen import member


def change(admin, project, **settings):
    admin.send("PATCH", f"projects/{project}/", json.dumps(settings).encode())


def test_a_newcomer_passes_the_practice_by_keys_and_only_then_labels(new_page, admin, project):
    change(admin, project, pass_mark=30)
    screen = member(new_page, admin, project, "annotator")
    page = screen.page
    page.goto(f"/projects/{project}/label/")
    page.get_by_role("button", name="Start practising").click()
    for place in range(1, 21):
        expect(page.get_by_role("link", name=f"Practice {place} / 20")).to_be_visible()
        page.wait_for_load_state()
        page.keyboard.press("1")
        expect(page.locator("#marked")).to_contain_text("Right answer")
        page.wait_for_load_state()
        page.keyboard.press("Enter")
    expect(page.locator(".figures")).to_contain_text("8 / 20")
    page.locator(".next-step").get_by_role("link", name="Start labelling").click()
    assert screen.label(1) == screen.stored()


def test_an_open_screen_is_told_of_a_new_guideline_between_sentences(screen, admin, project):
    change(admin, project, guideline="見通しは業績関連文です。")
    page = screen.open().page
    change(admin, project, guideline="見通しは間違いです。")
    expect(page.locator("#guideline-news")).to_be_visible()
    screen.press("1")
    expect(page.locator("#guideline-dialog ins").first).to_have_text("間違い")
    screen.press("2")  # It was meant for a sentence that the dialog covers.
    screen.press("Escape")
    screen.press("3")
    assert sorted(screen.stored().values()) == ["factor", "wrong"]
    assert [each["labels"] for each in admin.get(f"projects/{project}/guideline/versions/")] == [1, 1, 0]
    expect(page.locator("#guideline-news")).to_be_hidden()


def test_todays_count_follows_the_keys_to_the_goal(screen, admin, project):
    change(admin, project, daily_goal=3)
    page = screen.open().page
    screen.label(3)
    expect(page.locator("#goal-met")).to_be_visible()
    screen.press("u")
    expect(page.locator("#goal-met")).to_be_hidden()
    assert len(screen.stored()) == 2
    screen.open()
    expect(page.locator("#today")).to_have_text("2")


def test_an_empty_screen_learns_of_a_recheck_and_its_answers_go_there(new_page, admin):
    project = admin.post("projects/", name="小さな案件")["id"]
    admin.finish(admin.upload(project, "note.txt", "受注の回復により増収となった。".encode()))
    screen = member(new_page, admin, project, "annotator").open()
    screen.press("3")
    expect(screen.page.get_by_text("There is nothing for you to label")).to_be_visible()
    recheck = admin.post(f"projects/{project}/rechecks/", name="見直し")["id"]
    screen.page.get_by_role("link", name="Label these").click()
    screen.label(1)
    expect(screen.page.get_by_text("Nothing in this re-check is left")).to_be_visible()
    found = admin.get(f"rechecks/{recheck}/")
    assert (found["done"], found["changed"]) == (1, 1)
