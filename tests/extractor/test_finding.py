import extractor


def test_three_lines_give_a_files_factors(tmp_path):
    factor = "原材料価格の高騰により、営業利益は前期比12％減となりました。"
    (tmp_path / "note.txt").write_text(f"{factor}次回は来月10日に訪問予定。", encoding="cp932")
    assert [(found.text, found.label) for found in extractor.extract(tmp_path)] == [(factor, "factor")]
