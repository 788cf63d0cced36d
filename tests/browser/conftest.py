import pytest
from playwright.sync_api import expect, sync_playwright

from tests import notes
from tests.browser.screen import Screen, join

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def chromium(find_program):
    path = find_program("chromium", "chromium-browser", "google-chrome", "chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def new_page(chromium, server):
    """Each page is another person's browser. A script error, or a request to another host, fails the test."""
    contexts, faults = [], []

    def open_page(**options):
        laptop = {"width": 1366, "height": 768}
        contexts.append(chromium.new_context(base_url=server.url, locale="en-GB", viewport=laptop, **options))
        page = contexts[-1].new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on("request", lambda request: request.url.startswith(server.url) or faults.append(request.url))
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture(scope="module")
def admin(server):
    return server.client("admin")


@pytest.fixture
def project(admin):
    made = admin.post("projects/", name="面談記録")["id"]
    admin.finish(admin.upload(made, "notes.jsonl", notes.jsonl(notes.rows(30))))
    return made


@pytest.fixture
def screen(new_page, admin, project):
    page = new_page()
    name = join(page, admin.post(f"projects/{project}/invitations/", role="annotator")["url"])
    return Screen(page, admin, project, name).open()
