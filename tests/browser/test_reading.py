from playwright.sync_api import expect

from tests.browser.screen import Screen, go_to, join


def test_from_a_company_to_labelling_in_its_document(new_page, admin, project):
    page = new_page()
    join(page, admin.post(f"projects/{project}/invitations/", role="reviewer")["url"])
    page.get_by_role("button", name="Extract").click()
    page.wait_for_url("**/drivers/")
    go_to(page, "Companies")
    page.get_by_role("link", name="架空0号株式会社").click()
    factor = page.locator(".timeline .rows > li > a").first
    text = factor.inner_text()
    factor.click()

    expect(page.locator(".line:focus")).to_contain_text(text)
    expect(page.locator(".strip").first.locator("rect")).to_have_count(6)
    for key in ("3", "2", "u", "k"):
        page.keyboard.press(key)
    expect(page.locator(".line:focus .tag.person")).to_have_text("Wrong")
    assert Screen(page, admin, project).stored() == {text: "wrong"}

    page.keyboard.press("Enter")
    expect(page.locator(".text .push").first).to_be_visible()
