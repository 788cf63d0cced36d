import pytest

from annotator.models import GuidelineVersion, Label, Project
from annotator.services.projects.text_changes import compare

FIRST = "## 見通し\n見通しは業績関連文です。"
SECOND = "## 見通し\n理由のある見通しは業績要因文です。"


def edits(changes):
    pieces = [piece for change in changes for line in change["lines"] for piece in line]
    return [(piece["kind"], piece["text"]) for piece in pieces if piece["kind"] != "same"]


def versions(person):
    return [(each["number"], each["user"], each["labels"]) for each in person.get("guideline/versions/")]


def test_each_change_is_a_version_and_each_label_records_the_one_it_followed(project, owner, annotator):
    cards = annotator.next()
    annotator.label(cards[0])
    for text in (FIRST, FIRST.replace("\n", "\r\n") + "\n", SECOND):
        owner.change(guideline=text)
    assert annotator.next()[0]["guideline_version"] == 3
    annotator.label(cards[1], guideline_version=2)
    annotator.label(cards[2])
    annotator.label(cards[3], guideline_version=99)

    assert versions(owner) == [(3, "owner", 2), (2, "owner", 1), (1, None, 1)]
    assert [annotator.get("guideline/", version=n)["markdown"] for n in (2, 3)] == [FIRST, SECOND]
    assert "Borderline cases" in annotator.get("guideline/", version=1)["markdown"]
    assert "before_guideline=3" in owner.page("guideline/")
    assert "has been replaced" in annotator.page("guideline/", version=2)


def test_a_guideline_and_labels_from_before_there_were_versions_are_the_first(project, owner, annotator):
    annotator.label(annotator.next()[0])
    Project.objects.update(guideline=FIRST)
    Label.objects.update(guideline_version=None)
    assert versions(owner) == [(1, None, 1)]
    owner.change(guideline=SECOND)
    assert versions(owner) == [(2, "owner", 0), (1, None, 1)]
    assert owner.get("guideline/", version=1) == {"markdown": FIRST, "version": 1, "changes": []}


def test_a_preview_and_a_refused_change_save_nothing(project, owner):
    owner.change(guideline=FIRST)
    assert ("added", "理由のある") in edits(
        owner.post("guideline/preview/", 200, guideline=SECOND)["changes"]
    )
    page = owner.submit("guideline/preview/", guideline=FIRST + "\n<script>x</script>")
    assert "<ins>&lt;script&gt;" in page and "<script>" not in page
    owner.call("patch", "", 400, guideline=SECOND, third_percent=50)
    assert (owner.get("")["guideline"], GuidelineVersion.objects.count()) == (FIRST, 2)


def test_someone_who_was_away_is_shown_all_that_changed_until_they_label_again(project, owner, annotator):
    owner.change(guideline=FIRST)
    assert "What has changed" not in annotator.page("label/")  # A newcomer reads the whole.
    annotator.label(annotator.next()[0])
    owner.change(guideline=FIRST + "\n追加その一")
    owner.change(guideline=FIRST + "\n追加その一\n追加その二")
    page = annotator.page("label/")
    assert "<ins>追加その一</ins>" in page and "<ins>追加その二</ins>" in page
    annotator.label(annotator.next()[0])
    assert "What has changed" not in annotator.page("label/")


@pytest.mark.parametrize(("version", "status"), [("2", 404), ("0", 400), ("x", 400), ("9" * 30, 400)])
def test_a_version_that_is_not_there(project, annotator, version, status):
    annotator.get("guideline/", status, version=version)
    assert (
        annotator.browser.get(annotator.url("guideline/", root=""), {"version": version}).status_code == 404
    )
    assert "What has changed" not in annotator.page("label/", guideline_since=version)


def test_an_edit_of_the_japanese_standard_shows_only_the_edit_to_an_english_reader(project, owner):
    standard = owner.api.get(owner.url("guideline/"), headers={"Accept-Language": "ja"}).json()["markdown"]
    assert "迷いやすい例" in standard
    owner.change(guideline=standard + "| 補助金の受給 | 業績要因文 |")
    [change] = owner.get("guideline/")["changes"]
    assert (change["heading"], edits([change])) == ("迷いやすい例", [("added", "補助金の受給 | 業績要因文")])


def test_changes_are_marked_by_word_under_their_heading():
    [change] = compare(FIRST, SECOND)
    assert change["heading"] == "見通し"
    assert edits([change]) == [("added", "理由のある"), ("removed", "業績関連文"), ("added", "業績要因文")]
    assert edits(compare("甲乙丙", "全く別の行")) == [("removed", "甲乙丙"), ("added", "全く別の行")]
