"""Who belongs to a project."""

from annotator.models import Event, Label, Membership, QueueItem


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


def address_of(person):
    return f"/members/{Membership.objects.get(user=person.user).pk}/"


def test_reviewers_and_owners_can_download_until_an_owner_says_otherwise(owner, reviewer, annotator, viewer):
    def rights():
        listed = [row["can_download"] for row in owner.get("members/")["results"]]
        assert listed == [person.get("")["can_download"] for person in (owner, reviewer, annotator, viewer)]
        return listed

    assert rights() == [True, True, False, False]
    for _ in range(2):
        owner.call("patch", address_of(viewer), 200, can_download=True)
        said = owner.submit(address_of(reviewer) + "role/", "members/", can_download="false")
    assert "reviewer now has the role Reviewer, and cannot download." in said
    owner.call("patch", address_of(owner), 400, can_download=False)
    owner.call("patch", address_of(annotator), 400, can_download=True)
    owner.call("patch", address_of(annotator), 400)
    assert rights() == [True, False, False, True]
    logged = Event.objects.filter(action__endswith="downloads").order_by("id")
    assert list(logged.values_list("action", "subject")) == [
        ("allow-downloads", "viewer"),
        ("forbid-downloads", "reviewer"),
    ]


def test_a_new_role_comes_with_its_usual_right_to_download(owner, reviewer):
    def change(**given):
        return owner.call("patch", address_of(reviewer), 200, **given)["can_download"]

    assert change(role="viewer") is False
    assert change(can_download=True) is True
    assert change(role="viewer") is True
    assert change(role="annotator") is False
    assert change(role="viewer") is False
    assert change(role="reviewer", can_download=False) is False
    assert change(role="owner") is True


def test_an_invitation_carries_the_right_to_download(owner, outsider):
    assert owner.post("invitations/", role="viewer")["can_download"] is False
    owner.post("invitations/", 400, role="annotator", can_download=True)
    assert "Cannot download" not in owner.submit("members/invite/", role="reviewer", can_download="")
    outsider.browser.post(owner.post("invitations/", role="viewer", can_download=True)["url"])
    assert outsider.get("") == {
        "id": owner.project.pk,
        "name": "面談記録",
        "role": "viewer",
        "can_download": True,
    }
    assert "Can download" in owner.page("log/")


def test_an_invitation_takes_no_work_away(owner, annotator, viewer):
    for person, offered in ((annotator, "viewer"), (viewer, "annotator")):
        link = owner.post("invitations/", role=offered)["url"]
        assert "still unused" in person.browser.post(link, follow=True).text
        assert person.get("")["role"] == person.user.username
    viewer.browser.post(owner.post("invitations/", role="reviewer")["url"])
    assert viewer.get("")["can_download"]


def test_a_new_viewer_gives_up_their_sentences_and_keeps_their_labels(project, owner, annotator, viewer):
    annotator.label_all(1)
    held = annotator.next()
    owner.call("patch", address_of(annotator), 200, role="viewer")
    assert not QueueItem.objects.filter(holder=annotator.user).exists()
    annotator.label(held[0], expect=403)
    assert {row["name"]: row["labels"] for row in owner.get("team/")["people"]} == {
        "annotator": 1,
        "owner": 0,
    }
    # No share of the last sentences is kept for those who cannot label.
    assert len(owner.next(count=40)) == 40
