"""The browser must reach the provider in spite of the content security policy, and come back with its session."""

import pytest
from playwright.sync_api import expect

from tests.provider import Provider
from tests.server import Server


@pytest.fixture
def server(tmp_path, monkeypatch):
    with Provider() as provider:
        provider.claims = {"preferred_username": "佐藤"}
        for name, value in provider.settings.items():
            monkeypatch.setenv(f"YOUIN_{name}", value)
        with Server(tmp_path, command="web") as running:
            yield running


def test_joining_and_signing_in_through_the_provider(chromium, server):
    page = chromium.new_page(locale="en-GB")

    def pass_through(button):
        page.get_by_role("button", name=button).click()
        page.get_by_label("Staff number").fill("1001")
        page.get_by_role("button", name="Allow").click()
        expect(page.get_by_role("link", name="佐藤")).to_be_visible()

    page.goto(server.first_link())
    pass_through("Join with single sign-on")
    page.get_by_role("button", name="Sign out").click()
    page.goto(f"{server.url}/users/")
    pass_through("Sign in with single sign-on")
    expect(page.get_by_role("heading", name="Administration")).to_be_visible()
    page.close()
