"""The log. That every export is in it is tested with the routes."""

from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.models import Event
from annotator.services.accounts import api_tokens, users
from tests.annotator.people import run_jobs


def lines(person, path):
    rows = person.get(path, page_size=1000)["results"]
    return [(row["user"], row["action"], row["subject"]) for row in reversed(rows)]


def test_every_change_of_rights_in_a_project_is_logged_for_its_owners(owner, outsider):
    revoked, used = (owner.post("invitations/", role="reviewer") for _ in range(2))
    owner.call("delete", f"/invitations/{revoked['id']}/", 204)
    outsider.browser.post(used["url"])
    member = f"/members/{outsider.user.membership_set.get().pk}/"
    for _ in range(2):
        owner.call("patch", member, 200, role="annotator")
    owner.call("delete", member, 204)
    outsider.post("/projects/", name="別の案件")
    assert lines(owner, "events/") == [
        ("", "create-project", "面談記録"),
        ("owner", "invite", f"#{revoked['id']}"),
        ("owner", "invite", f"#{used['id']}"),
        ("owner", "revoke-invitation", f"#{revoked['id']}"),
        ("outsider", "join", f"#{used['id']}"),
        ("owner", "change-role", "outsider"),
        ("owner", "remove-member", "outsider"),
    ]
    assert "Reviewer → Annotator" in owner.page("log/")


def test_every_change_to_an_account_is_logged_for_administrators(owner, annotator, client):
    Event.objects.all().delete()
    api_tokens.issue_token(username="script")
    users.change_rights(user=owner.user, by=None, is_superuser=True)
    token = annotator.post("/tokens/", name="mine")
    annotator.call("delete", f"/tokens/{token['id']}/", 204)
    account = f"/users/{annotator.user.pk}/"
    for change in ({"is_superuser": True}, {"is_superuser": False, "is_active": False}, {"is_active": True}):
        owner.call("patch", account, 200, **change)
    link = owner.post(f"{account}reset/", 200)["url"]
    client.post(link, dict.fromkeys(["new_password1", "new_password2"], "a long enough phrase"))
    by_owner = ["grant-administrator", "revoke-administrator", "deactivate", "reactivate", "reset-password"]
    assert lines(owner, "/events/") == [
        ("", "create-account", "script"),
        ("", "make-token", "script"),
        ("", "grant-administrator", "owner"),
        ("annotator", "make-token", "annotator"),
        ("annotator", "revoke-token", "annotator"),
        *(("owner", action, "annotator") for action in by_owner),
        ("annotator", "set-password", "annotator"),
    ]
    stored = str(list(Event.objects.values()))
    assert token["secret"] not in stored and link.split("/")[-2] not in stored


def test_the_log_outlives_the_project_and_the_user_and_holds_no_text(project, owner, outsider):
    users.change_rights(user=outsider.user, by=None, is_superuser=True)
    assert owner.rows("sentences/export.jsonl", q="売上高")
    owner.post("delete/", 204, name="面談記録")
    run_jobs()
    owner.user.delete()
    assert lines(outsider, "/events/")[-2:] == [
        ("owner", "export", "sentences.jsonl"),
        ("owner", "delete-project", "面談記録"),
    ]
    assert f'面談記録 <span class="help">#{project.pk}' in outsider.page("/log/")
    assert "売上高" not in str(list(Event.objects.values()))


def newest(owner):
    event = owner.get("events/")["results"][0]
    return event["action"], event["details"]


def test_an_import_is_logged_as_what_became_of_it_with_every_file(empty_project, owner):
    files = {"a.txt": "受注が増えた。", "b.txt": "利益が減った。", "c.pdf": "壊れている"}
    owner.run("imports/", file=[SimpleUploadedFile(name, text.encode()) for name, text in files.items()])
    action, details = newest(owner)
    assert (action, details["file_names"], details["refused_names"]) == (
        "import",
        ["a.txt", "b.txt"],
        ["c.pdf"],
    )
    assert "a.txt, b.txt" in owner.page("log/")

    job = owner.upload("d.pdf", b"broken", expect="failed")
    assert newest(owner)[0] == "start-import"
    owner.call("delete", f"/imports/{job['params']['import_id']}/", 202)
    run_jobs()
    assert newest(owner)[0] == "abandon-import"


def test_freezing_and_each_export_are_logged_with_their_rows_and_names(trained, owner):
    gold = owner.post("gold-sets/")
    assert newest(owner) == ("freeze", {"rows": 60, "sha256": gold["sha256"]})
    owner.download(f"/gold-sets/{gold['id']}/export.csv", names=True)
    assert newest(owner) == ("export", {"rows": 60, "with_names": True})
    for extension in ("jsonl", "csv", "xlsx"):
        owner.download(f"sentences/export.{extension}", label="factor")
        assert newest(owner) == ("export", {"rows": 20, "with_names": False, "is_complete": True})
    assert all(text in owner.page("log/") for text in ("Rows 60", "With people's names"))
