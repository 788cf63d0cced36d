"""Why a sentence scored as it did, and Try it."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotator.models import Document

TEXT = "原材料価格の高騰により、営業利益は前期比12％減となりました。次回は来月10日に訪問予定。"


def test_the_strip_has_scores_before_and_after_context(project, owner):
    bars = owner.get(f"/documents/{Document.objects.earliest('id').pk}/scores/")["results"]
    assert [bar["in_context"] > 0.5 for bar in bars] == [False, False, True, True, False, False]
    assert any(bar["alone"] != bar["in_context"] for bar in bars)


def test_an_explanation_names_the_words_that_pushed_and_each_members_vote(empty_project, owner):
    owner.upload("note.txt", TEXT.encode())
    why = owner.get(f"/sentences/{owner.get('sentences/')['results'][0]['id']}/explanation/")
    assert max(why["words"], key=lambda word: word["push"])["text"] in "原材料価格の高騰により、営業利益"
    assert sum(vote["share"] for vote in why["votes"]) == pytest.approx(1)
    assert max(vote["p_factor"] for vote in why["votes"]) > 0.5


def test_text_or_a_file_can_be_tried_with_no_project(outsider):
    by_text = outsider.post("/try/", 200, text=TEXT)
    by_file = outsider.post("/try/", 200, file=SimpleUploadedFile("note.txt", TEXT.encode("cp932")))
    assert [[row["label"] for row in found["sentences"]] for found in (by_text, by_file)] == [
        ["factor", "wrong"]
    ] * 2
    assert "1 / 2" in outsider.submit("/try/", text=TEXT)
    assert "damaged" in outsider.submit("/try/", file=SimpleUploadedFile("a.pdf", b"%PDF-1.4"))
    assert "up to 5000" in outsider.post("/try/", 400, text="売上が増えた。" * 5001)["detail"]
    assert not Document.objects.exists()
