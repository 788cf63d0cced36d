import html
import re

from django.core.files.uploadedfile import SimpleUploadedFile

from tests import notes

FORM = {"name": "改名", "analyser": "janome"}


def test_the_guideline_is_the_standard_one_until_the_owner_writes_another(project, owner, annotator):
    standard = annotator.get("guideline/")["markdown"]
    owner.submit("settings/", guideline=standard.replace("\n", "\r\n"), **FORM)
    assert owner.get("")["guideline"] == ""

    owner.submit(
        "settings/", guideline="## 当行の基準\n<script>alert(1)</script> [x](javascript:alert(1))", **FORM
    )
    page = annotator.page("label/")
    assert "<h2>当行の基準</h2>" in page
    assert "<script>alert" not in page
    assert 'href="javascript' not in page


def test_a_bad_setting_is_shown_and_changes_nothing(project, owner):
    assert "errorlist" in owner.submit("settings/", **FORM | {"analyser": "other"})
    assert owner.get("")["name"] == "面談記録"
    owner.call("patch", "", 400, strategy="validation")


def opened(person, page):
    """What a tab that is open on the page would send back about how it found the settings."""
    return html.unescape(re.search(r'name="shown" value="([^"]*)"', person.page(page))[1])


def test_an_old_tab_saves_only_what_was_changed_in_it(project, owner):
    owner.change(guideline="最初の指針")
    form = {
        "shown": opened(owner, "settings/"),
        "name": "面談記録",
        "analyser": "janome",
        "guideline": "最初の指針",
    }
    owner.change(guideline="新しい指針")
    owner.submit("settings/", **form | {"name": "改名"})
    assert (owner.get("")["name"], owner.get("")["guideline"]) == ("改名", "新しい指針")


def test_two_edits_of_one_setting_keep_both_until_the_second_person_insists(project, owner):
    form = {
        "shown": opened(owner, "settings/"),
        "name": "面談記録",
        "analyser": "janome",
        "guideline": "古いタブの指針",
    }
    owner.change(guideline="新しい指針")
    page = owner.submit("settings/", **form)
    assert "Nothing has been saved" in page
    assert ("古いタブの指針" in page, owner.get("")["guideline"]) == (True, "新しい指針")
    owner.submit(
        "settings/", **form | {"shown": html.unescape(re.search(r'name="shown" value="([^"]*)"', page)[1])}
    )
    assert owner.get("")["guideline"] == "古いタブの指針"


def test_an_old_queue_tab_leaves_a_newer_narrowing(project, owner):
    form = {
        "shown": opened(owner, "queue/"),
        "strategy": "teach",
        "random_percent": 20,
        "third_percent": 0,
        "check_percent": 3,
        "show_suggestions": "on",
    }
    owner.submit("queue/narrow/", q="受注")
    owner.submit("queue/", **form, second_percent=30)
    assert (owner.get("")["scope"], owner.get("")["second_percent"]) == ({"q": "受注"}, 30)


def test_the_queue_is_never_narrowed_to_nothing(project, owner):
    (card,) = owner.label_all(1)
    assert "Send these" not in owner.page("sentences/", label=notes.label_of(card["text"]))
    assert "by label or person" in owner.submit("queue/narrow/", label="factor")
    assert "stays as it is" in owner.submit("queue/narrow/", q=card["text"])
    owner.call("patch", "", 400, scope={"annotator": "owner"})
    assert owner.get("")["scope"] == {}


def test_the_dictionarys_words_are_shown_and_a_wrong_file_leaves_them(project, owner):
    def upload(content):
        return owner.submit(
            "settings/dictionary/", "settings/", file=SimpleUploadedFile("a.csv", content.encode())
        )

    assert "2 (2 added, 0 removed)" in upload("No,用語\n1,貸倒引当金\n2,のれん償却\n")
    page = upload('{"words": ["受注残"]}')
    assert all(text in page for text in ("This is JSON", ">貸倒引当金<", ">のれん償却<"))


def test_the_starter_is_kept_once_and_a_refused_project_leaves_nothing(owner, settings):
    before = sorted(settings.MEDIA_ROOT.rglob("*"))
    owner.post("/projects/", 400, name="却下", third_percent=50)
    owner.post("/projects/", name="二つ目")
    assert sorted(settings.MEDIA_ROOT.rglob("*")) == before
