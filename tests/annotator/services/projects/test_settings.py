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
