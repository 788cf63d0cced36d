"""Archives, folders, limits, and files that are not what they should be."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from extractor.base import limits
from extractor.errors import InputError
from extractor.readers import MAX_FILE_BYTES, Document, archive, find_files, preview, read, read_sentences
from tests.extractor.readers import samples
from tests.extractor.readers.samples import documents, jsonl, outcome, save, texts, zipped

TEXT = "円安で増収となりました。"
SOUND = {
    "a.txt": f"【業況】\n{TEXT}".encode("cp932"),
    "a.csv": f'会社名,日付,本文\n甲社,2024/4/1,"{TEXT}"\n'.encode(),
    "a.jsonl": jsonl({"document": "a", "position": 0, "text": TEXT, "label": "factor"}).encode(),
    "a.htm": samples.page(f"<p>{TEXT}</p>").encode(),
    "a.xbrl": samples.xbrl(ATextBlock=f"<p>{TEXT}</p>").encode(),
    "a.docx": samples.docx(samples.paragraph(TEXT)),
    "a.xlsx": samples.xlsx({"記録": [["本文"], [TEXT]]}),
    "a.pdf": samples.pdf(samples.column([TEXT])),
}
SOUND["a.zip"] = zipped({"a.csv": SOUND["a.csv"], "a.txt": SOUND["a.txt"]})


def test_a_zip_holds_any_format_and_one_bad_member_stops_nothing(tmp_path):
    junk_files = {"__MACOSX/._a.txt": "x", "folder/": "", "~$a.docx": "x", "Thumbs.db": "x"}
    path = save(tmp_path, "all.zip", zipped({"bad.pdf": "x", "photo.png": "x", **junk_files, **SOUND}))
    found, skipped = outcome(path)
    assert texts(found) == [TEXT] * 10
    assert len({document.name for document in found}) == 10
    assert [skip.source for skip in skipped] == ["all.zip/bad.pdf", "all.zip/photo.png"]


@pytest.mark.parametrize("encoding", ["cp932", "utf-8"])
def test_member_names_without_a_stated_encoding(tmp_path, encoding):
    name = "訪問記録/予定表ソ.txt".encode(encoding)
    placeholder = "x" * len(name)
    content = zipped({placeholder: TEXT}).replace(placeholder.encode(), name)
    assert documents(save(tmp_path, "a.zip", content))[0].name == "a.zip/訪問記録/予定表ソ.txt"


@pytest.mark.parametrize("held", [100_000, 2])
def test_a_member_is_all_or_nothing(tmp_path, monkeypatch, held):
    monkeypatch.setattr(archive, "_HELD_SENTENCES", held)
    rows = "会社名,本文\n" + f"甲,{TEXT}\n" * 300
    found, skipped = outcome(
        save(tmp_path, "a.zip", zipped({"bad.csv": rows + '乙,"未完\n続き\n', "good.csv": rows}))
    )
    assert {document.name.partition(":")[0] for document in found} == {"a.zip/good.csv"}
    assert (len(found), [skip.source for skip in skipped]) == (300, ["a.zip/bad.csv"])


def test_members_that_give_one_identifier_get_distinct_names(tmp_path):
    first, second = documents(
        save(tmp_path, "a.zip", zipped(dict.fromkeys(["1.jsonl", "2.jsonl"], SOUND["a.jsonl"])))
    )
    assert first.identifier == second.identifier == first.name != second.name == second.sentences[0].document


def test_nesting_is_limited(tmp_path):
    content = zipped({"a.txt": TEXT})
    for _ in range(limits.MAX_NESTING - 1):
        content = zipped({"inner.zip": content})
    assert texts(documents(save(tmp_path, "a.zip", content))) == [TEXT]
    found, (skip,) = outcome(save(tmp_path, "a.zip", zipped({"inner.zip": content})))
    assert not found
    assert "deep" in str(skip.error)


def test_a_zip_that_declares_too_much_is_refused_before_unpacking(tmp_path):
    content = zipped({"a.txt": "x" * 12345, "b.txt": "x" * 12345})
    content = content.replace((12345).to_bytes(4, "little"), (3 * 2**30).to_bytes(4, "little"))
    with pytest.raises(InputError, match="unpacks to more"):
        list(read(save(tmp_path, "a.zip", content)))


def test_a_file_past_the_size_limit_is_refused(tmp_path):
    with (tmp_path / "a.csv").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(InputError, match="limit"):
        list(read(tmp_path / "a.csv"))


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.txt", b"", "empty"),
        ("a.csv", "会社名,本文\n", "no sentences"),
        ("a.csv", "店番,残高\n1,200\n", "No column"),
        ("a.csv", SOUND["a.xlsx"], "not text"),
        ("a.doc", "x", "kind of file"),
        ("a.docx", SOUND["a.xlsx"], "not a Word"),
        ("a.xls", "<table></table>", "not a workbook"),
        ("a.jsonl", TEXT, "not JSON"),
        ("a.txt", "x" * limits.MAX_LINE_CHARACTERS * 2, "Line 1 is longer"),
    ],
    ids=range(9),
)
def test_a_useless_file_says_why(tmp_path, name, content, cause):
    with pytest.raises(InputError, match=cause):
        list(read(save(tmp_path, name, content)))


@pytest.mark.parametrize("name", SOUND)
@settings(derandomize=True, max_examples=40, deadline=None, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_truncated_and_corrupted_files_fail_cleanly(tmp_path, name, data):
    content = bytearray(SOUND[name])
    places = st.integers(0, len(content) - 1)
    for place, byte in data.draw(st.lists(st.tuples(places, st.integers(0, 255)), max_size=4)):
        content[place] = byte
    path = save(tmp_path, name, bytes(content[: data.draw(st.none() | places)]))
    try:
        preview(path)
        items = list(read(path))
    except InputError as error:
        assert str(error).endswith(".")
        return
    assert items
    for text in texts(item for item in items if isinstance(item, Document)):
        assert text.strip()
        assert b"\x00" not in text.encode()


@pytest.mark.parametrize("name", SOUND)
def test_progress_rises_to_one_and_can_cancel(tmp_path, name):
    path, shares = save(tmp_path, name, SOUND[name]), []
    documents(path, progress=shares.append)
    assert shares == sorted(shares)
    assert shares[-1] == 1
    with pytest.raises(ZeroDivisionError):
        documents(path, progress=lambda share: 1 / 0)


def test_folders_are_expanded_and_files_of_one_name_stay_apart(tmp_path):
    for name in ("b/note.txt", "a/note.txt", "a/.hidden.txt", "a/~$note.docx", ".git/config"):
        save(tmp_path, name, TEXT)
    assert find_files([tmp_path, tmp_path / "a/note.txt"]) == [
        tmp_path / "a/note.txt",
        tmp_path / "b/note.txt",
    ]
    assert len({sentence.document for sentence in read_sentences([tmp_path])}) == 2
    with pytest.raises(InputError, match="no file or folder"):
        find_files([tmp_path / "missing"])


def test_read_sentences_raises_at_a_bad_file_unless_told_what_to_do(tmp_path):
    paths = [save(tmp_path, "bad.pdf", "x"), save(tmp_path, "good.txt", TEXT)]
    with pytest.raises(InputError, match=r"bad\.pdf: The PDF is damaged"):
        list(read_sentences(paths))
    skipped = []
    assert [sentence.text for sentence in read_sentences(paths, skipped.append)] == [TEXT]
    assert [skip.source for skip in skipped] == ["bad.pdf"]
