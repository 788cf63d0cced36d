"""Who belongs to a project."""

from annotator.models import Label


def test_the_last_owner_cannot_leave(owner, annotator):
    mine, theirs = (row["id"] for row in owner.get("members/")["results"])
    owner.call("patch", f"/members/{mine}/", 409, role="reviewer")
    owner.call("delete", f"/members/{mine}/", 409)
    owner.call("patch", f"/members/{theirs}/", 200, role="owner")
    link = owner.post("invitations/", role="owner")["url"]
    annotator.call("delete", f"/members/{mine}/", 204)
    assert owner.browser.post(link).status_code == 404


def test_labels_outlive_their_author(project, annotator):
    annotator.label_all(3)
    annotator.user.delete()
    assert Label.objects.filter(is_current=True).count() == 3


def test_a_new_project_belongs_to_its_maker_and_has_the_default_settings(outsider):
    made = outsider.api.post("/api/projects/", {"name": "新規"}, format="multipart").json()
    assert (made["role"], made["show_suggestions"], made["clue_filter"]) == ("owner", True, False)
    assert [row["name"] for row in outsider.get("/projects/")["results"]] == ["新規"]
