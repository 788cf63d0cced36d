"""The home page."""

from tests import notes


def test_the_home_page_gives_the_next_step(empty_project, owner, annotator):
    def steps():
        assert owner.page("overview/")
        return owner.get("overview/")["step"], annotator.get("overview/")["step"]

    assert steps() == ("import", "wait")
    owner.upload("notes.jsonl", notes.jsonl(notes.rows(1)))
    assert steps() == ("extract", "label")
    owner.run("extractions/")
    assert steps()[0] == "label"
    owner.label_all()
    assert steps()[0] == "audit"
    audit = owner.post("audits/")["id"]
    assert steps()[0] == "review"
    owner.label_all(audit=audit)
    assert steps()[0] == "freeze"


def test_the_labels_of_an_unfinished_import_are_not_counted(empty_project, owner):
    owner.upload("labelled.jsonl", notes.jsonl(notes.rows(2, labelled=True)))
    assert owner.get("overview/")["label_total"] == 12
    empty_project.import_set.update(status="loading")
    assert owner.get("overview/")["label_total"] == 0
