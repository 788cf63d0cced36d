"""From an empty installation to a gold set, by the pages alone, against real workers."""

import json

from playwright.sync_api import expect

from tests import notes
from tests.browser.screen import Screen, go_to, join


def test_the_whole_loop(server, admin, new_page):
    owner = new_page()
    join(owner, server.first_link())
    owner.get_by_label("Name").fill("はじめての案件")
    owner.get_by_role("button", name="Create").click()
    project = int(owner.url.rstrip("/").rpartition("/")[2])

    owner.get_by_role("link", name="Import files").click()
    table = "会社名,面談内容\r\n" + "".join(f"{row['company']},{row['text']}\r\n" for row in notes.rows(60))
    owner.set_input_files(
        "[name=file]", {"name": "面談.csv", "mimeType": "text/csv", "buffer": table.encode("cp932")}
    )
    owner.get_by_role("button", name="Import files").click()
    expect(owner.get_by_role("heading", name="Check the columns")).to_be_visible()
    owner.get_by_role("button", name="Import files").click()
    expect(owner.locator(".figures")).to_contain_text("360")

    go_to(owner, "Project", "Members")
    owner.get_by_role("button", name="Make a link").click()
    colleague = new_page()
    join(colleague, owner.locator("#link").input_value())
    screen = Screen(colleague, admin, project).open()
    labelled = screen.label(40)

    go_to(owner, "Models")
    retrained = owner.get_by_role("row").filter(has_text="ensemble").filter(has_text="In use")
    expect(retrained.first).to_be_visible(timeout=300_000)
    suggested = colleague.locator(".is-suggested")
    while not suggested.count():
        labelled |= screen.label(1)
        colleague.wait_for_timeout(300)
    suggestion = suggested.get_attribute("data-action")
    labelled[screen.press("Enter")] = suggestion
    assert screen.stored() == labelled

    go_to(owner, "Quality", "Gold sets")
    owner.get_by_role("link", name="New gold set").click()
    owner.get_by_role("button", name="Freeze the labels").click()
    with owner.expect_download() as download:
        owner.get_by_role("button", name="JSONL").click()
    rows = map(json.loads, download.value.path().read_bytes().splitlines())
    assert {row["text"]: row["label"] for row in rows} == labelled
