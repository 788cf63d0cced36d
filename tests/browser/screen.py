"""The labelling screen, as a test drives it."""

import uuid

from playwright.sync_api import expect

from tests import notes

PASSWORD = "a long enough phrase"
KEYS = {"factor": "1", "related": "2", "wrong": "3"}


def join(page, link):
    name = f"person-{uuid.uuid4().hex[:8]}"
    page.goto(link)
    page.fill("[name=username]", name)
    for field in ("password1", "password2"):
        page.fill(f"[name={field}]", PASSWORD)
    page.get_by_role("button", name="Create my account").click()
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()
    return name


def sign_in(page, name):
    page.fill("[name=username]", name)
    page.fill("[name=password]", PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


def go_to(page, item, tab=None):
    """By the menu."""
    page.locator(".side").get_by_role("link", name=item, exact=True).click()
    if tab:
        page.locator(".pane > .tabs").get_by_role("link", name=tab, exact=True).click()


def member(new_page, admin, project, role):
    page = new_page()
    return Screen(
        page, admin, project, join(page, admin.post(f"projects/{project}/invitations/", role=role)["url"])
    )


class Screen:
    def __init__(self, page, admin, project, name=None):
        self.page, self.admin, self.project, self.name = page, admin, project, name

    def open(self):
        self.page.goto(f"/projects/{self.project}/label/")
        expect(self.page.locator("#sentence")).to_be_visible()
        return self

    def text(self):
        return self.page.locator("#sentence").inner_text()

    def press(self, key):
        """Returns the sentence that was on screen."""
        text = self.text()
        self.page.keyboard.press(key)
        return text

    def label(self, count):
        labelled = {}
        for _ in range(count):
            expect(self.page.locator("#sentence")).to_be_visible()
            label = notes.label_of(self.text())
            labelled[self.press(KEYS[label])] = label
        return labelled

    def sentences(self):
        expect(self.page.get_by_text("All saved")).to_be_visible()
        return self.admin.get(f"projects/{self.project}/sentences/?page_size=1000")["results"]

    def stored(self):
        return {row["text"]: label["value"] for row in self.sentences() for label in row["labels"]}
