"""What a team lead does about bad labels: excluding them, and having sentences labelled again."""

from playwright.sync_api import expect

from tests.browser.screen import go_to, member


def test_removing_a_member_asks_about_their_labels_and_that_can_be_taken_back(
    new_page, admin, project, screen
):
    labelled = screen.label(3)
    assert screen.stored() == labelled
    page = member(new_page, admin, project, "owner").page
    go_to(page, "Project", "Members")
    row = page.get_by_role("listitem").filter(has_text=screen.name)
    row.get_by_role("link", name="Remove").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text(screen.name)
    page.get_by_role("button", name="Remove").click()  # The question is not answered yet.
    assert screen.name in [each["user"] for each in admin.list(f"projects/{project}/members/")]

    page.get_by_label("Exclude them all").check()
    page.get_by_role("button", name="Remove").click()
    expect(page.get_by_text("Labels of theirs that do not count: 3.")).to_be_visible()
    expect(row).to_have_count(0)
    assert screen.stored() == {}

    go_to(page, "Labels and team", "Exclusions")
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Take back the exclusion").click()
    expect(page.get_by_text("that count again: 3.")).to_be_visible()
    assert screen.stored() == labelled


def test_a_search_is_labelled_again_blind_and_shows_what_changed(new_page, admin, project, screen):
    ((text, label),) = screen.label(1).items()
    screen.sentences()
    page = member(new_page, admin, project, "reviewer").page
    page.goto(f"/projects/{project}/sentences/?annotator={screen.name}")
    page.get_by_role("link", name="Re-check these").click()
    page.get_by_label("Name", exact=True).fill("見直し")
    page.get_by_label("Give nobody a sentence").uncheck()
    page.get_by_role("button", name="Start the re-check").click()
    expect(page.get_by_text("wait to be labelled again: 1.")).to_be_visible()

    screen.page.goto(f"/projects/{project}/rechecks/")
    screen.page.get_by_role("link", name="Label these").click()
    expect(screen.page.locator("#sentence")).to_have_text(text)
    expect(screen.page.locator("#answers .tag, .is-suggested")).to_have_count(0)
    key, other = ("1", "factor") if label == "wrong" else ("3", "wrong")
    screen.press(key)
    expect(screen.page.get_by_text("Nothing in this re-check is left for you.")).to_be_visible()
    assert screen.stored() == {text: other}

    page.get_by_role("link", name="見直し").click()
    expect(page.get_by_role("listitem").filter(has_text=text)).to_contain_text(other.title())
    expect(page.get_by_text("Complete")).to_be_visible()
