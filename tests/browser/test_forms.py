"""Double clicks, questions before what cannot be undone, and dropping files."""

from playwright.sync_api import expect

from tests.browser.screen import PASSWORD, go_to, member, sign_in


def click_twice(page, name):
    """The second click comes while the server works on the first, whose answer the browser then drops."""
    page.get_by_role("button", name=name).evaluate(
        "button => { button.click(); setTimeout(() => button.click(), 30); }"
    )


def test_a_double_click_makes_one_account_and_one_project(new_page, admin, project):
    page = new_page()
    page.goto(admin.post(f"projects/{project}/invitations/", role="annotator")["url"])
    page.fill("[name=username]", f"山田 {project}郎")
    for field in ("password1", "password2"):
        page.fill(f"[name={field}]", PASSWORD)
    click_twice(page, "Create my account")
    expect(page.get_by_role("heading", level=1)).to_have_text("面談記録")

    page.goto("/")
    page.get_by_label("Name").fill(f"一度だけ{project}")
    click_twice(page, "Create")
    expect(page.get_by_role("heading", level=1)).to_have_text(f"一度だけ{project}")
    assert [row["name"] for row in admin.list("projects/")].count(f"一度だけ{project}") == 1


def test_a_post_on_an_expired_session_and_a_change_of_language_lead_to_a_page(new_page, admin, project):
    owner = member(new_page, admin, project, "owner")
    page = owner.page
    go_to(page, "Project", "Members")
    page.context.clear_cookies(name="sessionid")
    page.get_by_role("button", name="Make a link").click()
    sign_in(page, owner.name)
    page.get_by_role("button", name="Make a link").click()
    page.get_by_role("button", name="日本語").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("メンバー")


def test_each_drop_adds_its_files_and_the_report_asks_for_their_companies(new_page, admin, project):
    page = member(new_page, admin, project, "owner").page
    go_to(page, "Project", "Imports")
    for name in ("一.txt", "二.txt", "三.txt"):
        make = "name => { const d = new DataTransfer(); d.items.add(new File([`${name}の受注が増えた。`], name)); return d; }"
        page.dispatch_event(".drop", "drop", {"dataTransfer": page.evaluate_handle(make, name)})
    page.get_by_role("listitem").filter(has_text="二.txt").get_by_role("button").click()
    page.get_by_role("button", name="Import files").click()
    expect(page.get_by_text("Documents with no company: 2.")).to_be_visible()

    page.get_by_label("Company: 三.txt").fill("架空0号㈱")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_label("Company: 三.txt")).to_have_value("架空0号株式会社")
    expect(page.get_by_text("Documents with no company: 1.")).to_be_visible()


def redraw(page, part):
    """As the part does by itself each second while a job runs. Returns whether it was replaced."""
    return page.locator(part).evaluate(
        """async (old) => {
          old.setAttribute("hx-trigger", "every 1s");
          await htmx.ajax("GET", location.href, { target: old, select: `#${old.id}`, swap: "outerHTML" });
          return !old.isConnected;
        }"""
    )


def test_a_part_that_redraws_itself_keeps_what_is_being_filled_in(new_page, admin, project):
    page = member(new_page, admin, project, "owner").page
    page.goto(f"/projects/{project}/watchers/")
    page.set_input_files("#survey", {"name": "watcher4.csv", "mimeType": "text/csv", "buffer": b"a"})
    page.check("#paper")
    page.fill("#size", "500")
    assert redraw(page, "#steps")
    expect(page.locator("#size")).to_be_focused()
    assert (page.input_value("#size"), page.is_checked("#paper")) == ("500", True)
    assert page.input_value("#survey").endswith("watcher4.csv")

    page.goto(f"/projects/{project}/progress/")
    page.select_option("#aim", "recall")
    page.fill("#aim-percent", "85")
    redraw(page, "#progress")
    page.get_by_role("button", name="Aim for this").click()
    expect(page.get_by_text("Aim: recall of at least 85%.")).to_be_visible()
