"""Causes in `youin extract` and `youin evaluate`."""

import json

import pytest

from annotator.cli import main
from extractor import Cause, find_causes
from tests import notes
from tests.annotator.causes import marked_rows, odd_causes


@pytest.fixture
def youin(capsys, tmp_path):
    def run(command, rows, *options):
        (tmp_path / "rows.jsonl").write_bytes(notes.jsonl(rows))
        assert not main([command, str(tmp_path / "rows.jsonl"), *options])
        output = capsys.readouterr().out
        return output if "table" in options else [json.loads(line) for line in output.splitlines()]

    return run


def test_extract_gives_factors_the_models_causes_unless_declined(youin):
    given = marked_rows(2, 0, odd_causes)
    rows = youin("extract", given, "--all")
    assert {row["label_source"] for row in rows} == {"model"}
    assert all(("causes" in row) == (row["label"] == "factor") for row in rows)
    assert all("confidence" in cause for row in rows for cause in row.get("causes", ()))
    assert not any("causes" in row for row in youin("extract", given, "--all", "--no-causes"))

    text = "原材料価格の高騰により、営業利益は減少しました。"
    (row,) = youin("extract", [{"text": text}])
    assert [Cause(**cause) for cause in row["causes"]] == find_causes([text])[0]
    assert "【原材料価格の高騰】▼input" in youin("extract", [{"text": text}], "--format", "table")


def test_evaluate_scores_causes_where_the_rows_have_them(youin):
    assert "causes" not in youin("evaluate", notes.rows(2, labelled=True))[0]
    rows = marked_rows(3, 0)
    del rows[2]["causes"]
    missed = {"text": "次回は社長と面談する予定。", "label": "factor"}
    rows.append(missed | {"causes": [{"start": 0, "end": 2, "direction": "up", "driver": "timing"}]})
    (result,) = youin("evaluate", rows)
    known, whole = result["causes"]["known_factors"], result["causes"]["end_to_end"]
    assert (result["n"], known["n"], whole["n"]) == (19, 6, 18)
    assert 0 < whole["spans"]["recall"] <= min(known["spans"]["recall"], 5 / 6)
    assert "causes end to end, on 18 sentences" in youin("evaluate", rows, "--format", "table")
