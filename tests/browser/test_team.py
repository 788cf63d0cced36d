"""Two annotators and a reviewer, from overlap to export; and an audit."""

import json

from playwright.sync_api import expect

from tests import notes
from tests.browser.screen import go_to, member


def test_from_overlap_through_a_ruling_to_an_export(new_page, admin, project):
    owner, first, second, reviewer = (
        member(new_page, admin, project, role) for role in ("owner", "annotator", "annotator", "reviewer")
    )
    go_to(owner.page, "Labels and team", "Queue")
    owner.page.get_by_label("Share that gets a second label").fill("100")
    owner.page.get_by_role("button", name="Save").click()
    expect(owner.page.get_by_text("have been saved")).to_be_visible()

    labelled = first.open().label(4)
    first.sentences()
    disputed = second.open().text()
    expect(second.page.locator("#answers")).to_be_empty()
    second.press("3" if labelled[disputed] == "factor" else "1")
    assert {disputed, *second.label(3)} == labelled.keys()
    second.sentences()

    page = reviewer.page
    go_to(page, "Labels and team", "Team and agreement")
    expect(page.locator(".figures")).to_contain_text("75.0%")
    page.get_by_role("link", name="Give rulings").click()
    expect(page.locator("#answers .tag")).to_have_count(2)
    assert reviewer.press("2") == disputed
    expect(page.get_by_text("nothing for you to label")).to_be_visible()

    page.goto(f"/projects/{project}/gold-sets/preview/")
    page.get_by_role("button", name="Freeze the labels").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="JSONL").click()
    rows = map(json.loads, download.value.path().read_bytes().splitlines())
    expected = {text: (label, "unanimous") for text, label in labelled.items()} | {
        disputed: ("related", "ruling")
    }
    assert {row["text"]: (row["label"], row["decided_by"]) for row in rows} == expected


def test_an_audit_from_extraction_to_report(new_page, admin, project):
    reviewer = member(new_page, admin, project, "reviewer")
    page = reviewer.page
    go_to(page, "Models", "Extractions")
    page.get_by_role("button", name="Extract").click()
    expect(page.get_by_role("link", name="JSONL")).to_be_visible()

    go_to(page, "Quality")
    form = page.get_by_role("form", name="Precision sample")
    form.get_by_label("Sentences").fill("5")
    expect(form).to_contain_text("Sentences to judge: 5")
    form.get_by_role("button").click()
    page.get_by_role("link", name="Review", exact=True).click()
    expect(page.locator("#sentence")).to_be_visible()
    expect(page.locator("#sentence mark, .is-suggested")).to_have_count(0)
    factors = sum(notes.label_of(text) == "factor" for text in reviewer.label(4))
    expect(page.locator("#sentence")).to_be_visible()
    held_up = []
    page.route("**/labels/", lambda route: held_up.append(route))
    factors += notes.label_of(*reviewer.label(1)) == "factor"
    with page.expect_response("**/next/"):
        pass
    expect(page.get_by_role("link", name="See the report")).to_be_hidden()
    for route in held_up:
        route.continue_()

    page.get_by_role("link", name="See the report").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Finished")
    expect(page.get_by_role("row", name="Precision").first).to_contain_text(f"{factors / 5:.1%}")
