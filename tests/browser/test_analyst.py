"""The analyst's path from the dashboard to a printed brief."""

import pypdfium2
from playwright.sync_api import expect

from extractor.sentences import DIRECTIONS, DRIVERS
from tests import notes
from tests.browser.screen import join


def wordy_rows():
    """More of everything than a brief has room for, and all of it long."""
    for number in range(68):
        text = (
            f"第{number}部門では"
            + "取引先の在庫調整と海外需要の変動が続いたこと" * 8
            + "により、利益が動きました。"
        )
        driver, year = DRIVERS[number % 17], 2024 + number // 34
        direction = DIRECTIONS[(number % 17 + year) % 2]
        place = {
            "document": f"{number}" + "とても長い表題" * 9,
            "company": "株式会社" + "架空精密" * 20,
            "industry": "製造業" * 30,
            "section": "とても長い見出し" * 9,
            "date": f"{year}-05-{1 + number % 28:02}",
        }
        cause = {"start": 30, "end": 120, "direction": direction, "driver": driver}
        yield place | {"position": 0, "text": text, "label": "factor", "causes": [cause]}
        yield place | {"position": 1, "text": f"売上高{text}", "label": "related"}
        yield place | {"position": 2, "text": f"なお、{text}", "label": "factor"}


def test_three_clicks_lead_to_a_brief_of_one_a4_page(admin, new_page):
    project = admin.post("projects/", name="面談記録")["id"]
    admin.finish(admin.upload(project, "notes.jsonl", notes.jsonl(wordy_rows())))
    page = new_page()
    join(page, admin.post(f"projects/{project}/invitations/", role="viewer")["url"])
    page.get_by_label("Period").select_option("2025Q2")
    expect(page).to_have_url(f"/projects/{project}/drivers/?period=2025Q2&industry=")

    page.get_by_label("Period").press("ArrowUp")  # It must not leave the page before the choice is made.
    page.get_by_label("Period").press("ArrowUp")
    expect(page.get_by_label("Period")).to_have_value("")
    expect(page.get_by_label("Period")).to_be_focused()

    page.locator("a.diverging", has_text="Exchange rates").click()
    page.locator("#up .strong").click()
    page.get_by_role("link", name="Visit brief").click()

    expect(page.locator(".brief ul > li")).to_have_count(4 * 4)
    printed = pypdfium2.PdfDocument(page.pdf(prefer_css_page_size=True))
    assert len(printed) == 1
    assert [round(points) for points in printed[0].get_size()] == [595, 842]
