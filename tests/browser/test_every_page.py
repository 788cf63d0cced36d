"""Every page: by axe-core, and under a finger at a tablet's and a phone's width."""

import re
import uuid
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests import notes
from tests.annotator import routes
from tests.browser.screen import join
from tests.server import wait_for

LAYOUT = (Path(__file__).parent / "layout.js").read_text("utf-8")
UNFOLD = "[...document.querySelectorAll('details')].slice(0, 5).forEach((part) => (part.open = true))"
LAPTOP, TABLET, PHONE = (
    {"width": width, "height": height} for width, height in ((1366, 768), (768, 1024), (360, 740))
)
# Pieces of a page, which htmx fetches.
FRAGMENTS = {"documents/ID/strip/", "sentences/ID/why/", "projects/ID/audits/preview/"}
QUERIES = {
    "gold-sets/ID/difference/": "?since={gold-sets}",
    "projects/ID/drivers/companies/": "?driver=input",
}
PAGES = [
    *(route for route, least in routes.IN_PROJECT.items() if least[0] != "-" and route not in FRAGMENTS),
    *routes.SIGNED_IN,
    *routes.ADMINISTRATORS,
]
MAIN_PAGES = {route for route, least in routes.IN_PROJECT.items() if least[0] in "va"}


@pytest.fixture
def ids(admin):
    """Of a row in each table, in a project that has results."""
    project = admin.post("projects/", name="法人営業部の面談記録（2024年度から）")["id"]
    inside = f"projects/{project}/"
    rows = [row | {"industry": "製造業"} for row in notes.rows(4)]
    admin.finish(admin.upload(project, "notes.jsonl", notes.jsonl(rows)))
    predicted = [
        row | {"predicted": "factor", "score": 0.8, "reason": "増収の理由を述べている。"} for row in rows
    ]
    admin.finish(admin.upload(project, "llm.jsonl", notes.jsonl(predicted)))
    admin.finish(admin.post(inside + "extractions/"))
    wait_for(lambda: any(row["causes"] for row in admin.list(inside + "sentences/")))
    for row in admin.list(inside + "sentences/")[:3]:
        admin.label(project, row["id"], notes.label_of(row["text"]))
    audit = admin.post(inside + "audits/", size=2)["id"]
    for card in admin.post(inside + "next/", audit=audit):
        admin.post(
            inside + "labels/", sentence=card["id"], label="wrong", audit=audit, request_id=str(uuid.uuid4())
        )
    admin.post(inside + "gold-sets/")
    admin.post(inside + "rechecks/", name="為替の文", scope={"q": "円"})
    tables = (
        "imports",
        "companies",
        "documents",
        "sentences",
        "audits",
        "gold-sets",
        "rechecks",
        "sources",
        "members",
    )
    return {"projects": project} | {table: admin.list(f"{inside}{table}/")[0]["id"] for table in tables}


def axe_findings(page, **options):
    run = "async (options) => (await axe.run(options)).violations"
    violations = page.evaluate(run, {"resultTypes": ["violations"], **options})
    return [f"{rule['id']}: {rule['nodes'][0]['html'][:150]}" for rule in violations]


def findings(page, *, in_the_dark=True):
    page.set_viewport_size(LAPTOP)
    page.emulate_media(color_scheme="light")
    expect(page.locator("[data-view=loading]:visible")).to_have_count(0)
    page.evaluate(UNFOLD)
    page.evaluate(Axe().axe_script)
    found = axe_findings(page)
    if in_the_dark:
        page.emulate_media(color_scheme="dark")
        found += [f"in the dark, {each}" for each in axe_findings(page, runOnly=["color-contrast"])]
    for size in (TABLET, PHONE):
        page.set_viewport_size(size)
        found += [f"at {size['width']} px, {each}" for each in page.evaluate(LAYOUT)]
    return found


def pages(page, ids):
    """Open each in turn, and give its route."""
    for route in PAGES:
        table = re.search(r"([\w-]+)/ID", route)
        is_call = route.startswith("api/") and route != "api/docs/"
        if is_call or (table and table[1] not in ids):
            assert route not in routes.IN_PROJECT or is_call, f"{route} needs a row in `ids`"
            continue
        address = "/" + route.replace("ID", str(table and ids[table[1]]))
        address += QUERIES.get(route, "").format_map(ids)
        if page.request.get(address, max_redirects=0).status not in (302, 303, 405):
            assert page.goto(address).ok, route
            yield route


def test_every_page_is_accessible_and_fits_a_tablet_and_a_phone(server, admin, ids, new_page):
    page = new_page(has_touch=True)
    link = admin.post(f"projects/{ids['projects']}/invitations/", role="owner")["url"]
    found = {}
    for address in ("/sign-in/", link):
        page.goto(address)
        found[address] = findings(page)
    name = join(page, link)
    (user,) = (row["id"] for row in admin.list("users/") if row["username"] == name)
    admin.send("PATCH", f"users/{user}/", b'{"is_superuser": true}')
    page.get_by_role("button", name="日本語").click()
    expect(page.get_by_role("button", name="English")).to_be_visible()
    found |= {route: findings(page, in_the_dark=route in MAIN_PAGES) for route in pages(page, ids)}
    page.goto(f"/projects/{ids['projects']}/my-labels/?show=causes")
    found["my confirmed causes"] = findings(page)
    assert len(found) > 40
    assert [f"{route}: {each}" for route in found for each in found[route]] == []
