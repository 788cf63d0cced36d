"""Each limit in docs/formats.md, at it and one past it, in a process with capped memory and CPU time."""

import io
import struct
import zipfile

import pytest

from tests.extractor.readers import samples
from tests.limits.caps import MEGABYTE, run_capped

TEXT = "受注が好調だったため、増収となりました。"
ROW = samples.jsonl({"text": TEXT}).encode()
SHEETS = {"記録": [["本文"], [TEXT]]}


@pytest.fixture
def read(tmp_path):
    """Give a file's content, and a `size` to lengthen it to with a hole, which costs no disk."""

    def read(name, content, *, size=None, megabytes=500):
        path = samples.save(tmp_path, name, content)
        if size:
            with path.open("r+b") as file:
                file.truncate(size)
        outcome = run_capped("tests.limits.reading", path, megabytes=megabytes, seconds=120)
        path.unlink()
        return outcome

    return read


def is_read(outcome, sentences=1):
    return (outcome["sentences"], outcome["problems"]) == (sentences, [])


def is_refused(outcome, words):
    return outcome["sentences"] == 0 and words in outcome["problems"][0]


def padded(start, end, size):
    """With blanks between, broken up by empty tags, since libxml2 has a limit of its own on one run of text."""
    start, end, filler = start.encode(), end.encode(), b" " * 1020 + b"<i/>"
    whole, rest = divmod(size - len(start) - len(end), len(filler))
    return start + filler * whole + b" " * rest + end


def declaring(files, size):
    """A zip whose last member claims this size. One that has it would take a minute to make."""
    data = bytearray(samples.zipped(files))
    struct.pack_into("<I", data, data.rindex(b"PK\x01\x02") + 24, size)
    return bytes(data)


@pytest.mark.parametrize(
    ("name", "start", "limit"),
    [
        *((name, ROW * 50_000, 2048) for name in ("a.csv", "a.jsonl", "a.txt")),
        ("a.zip", b"PK", 2048),
        ("a.pdf", b"%PDF-", 256),
        ("a.xlsx", b"PK", 256),
        ("a.json", b"[" + ROW * 50_000, 256),
        ("a.htm", b"<html>", 64),
        ("a.xbrl", b"<xbrl>", 64),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_past_its_size_is_refused_unread(read, name, start, limit):
    assert is_refused(read(name, start, size=limit * MEGABYTE + 1, megabytes=200), f"is {limit} MB")


def test_a_streamed_file_needs_less_memory_than_its_size(read):
    row = samples.jsonl({"text": TEXT, "attachment": "x" * 10_000}).encode()
    assert is_read(read("a.jsonl", row * 30_000, megabytes=250), 30_000)


def test_a_json_array_at_its_size(read):
    assert is_read(read("a.json", (b"[" + ROW + b"]\n").ljust(256 * MEGABYTE), megabytes=1500))


def test_a_pdf_at_its_size(read):
    body, mark, end = samples.pdf(samples.column([TEXT])).rpartition(b"startxref")
    assert is_read(read("a.pdf", body.ljust(256 * MEGABYTE - len(mark + end)) + mark + end))


def test_a_workbook_at_its_size(read):
    with zipfile.ZipFile(buffer := io.BytesIO(samples.xlsx(SHEETS)), "a") as workbook:
        workbook.writestr("xl/media/image1.png", bytes(256 * MEGABYTE - 10_000))
    assert is_read(read("a.xlsx", buffer.getvalue(), megabytes=1500))


def test_markup_at_its_size(read):
    html = samples.page(f"<p>{TEXT}</p>")
    assert is_read(read("a.htm", padded(html[:-14], html[-14:], 64 * MEGABYTE), megabytes=1000))
    xbrl = samples.xbrl(BusinessResultsTextBlock=f"<p>{TEXT}</p>")
    assert is_read(read("a.xbrl", padded(xbrl[:-9], xbrl[-9:], 64 * MEGABYTE), megabytes=1000))


def test_the_xml_of_a_docx(read):
    xml = samples.members(samples.docx(samples.paragraph(TEXT)))["word/document.xml"].decode()

    def docx(size):
        return samples.zipped({"word/document.xml": padded(xml[:-13], xml[-13:], size)})

    assert is_read(read("a.docx", docx(64 * MEGABYTE)))
    assert is_refused(read("a.docx", docx(64 * MEGABYTE + 1)), "is 64 MB")


def test_the_limits_of_the_xml_parser(read):
    def docx(levels, blanks):
        return samples.docx("<w:sdt>" * levels + samples.paragraph(TEXT) + " " * blanks + "</w:sdt>" * levels)

    assert is_read(read("a.docx", docx(250, 9_900_000)))
    assert is_refused(read("a.docx", docx(257, 0)), "too deep")
    assert is_refused(read("a.docx", docx(0, 10_000_001)), "over 10 MB")


def test_what_a_zip_unpacks_to(read):
    def archive(size):
        return declaring({"a.jsonl": ROW, "film.mp4": b"x"}, size - len(ROW))

    assert read("a.zip", archive(4096 * MEGABYTE))["sentences"] == 1
    assert is_refused(read("a.zip", archive(4096 * MEGABYTE + 1)), "more than 4096 MB")


def test_what_a_workbook_unpacks_to(read):
    parts = samples.members(samples.xlsx(SHEETS))
    room = 1024 * MEGABYTE - sum(map(len, parts.values()))
    assert is_read(read("a.xlsx", declaring(parts | {"xl/media/a.png": b"x"}, room)))
    assert is_refused(read("a.xlsx", declaring(parts | {"xl/media/a.png": b"x"}, room + 1)), "is 1024 MB")


def test_the_files_in_a_zip(read):
    def archive(count):
        return samples.zipped({"a.jsonl": ROW} | {f"{number}.jpg": b"" for number in range(count - 1)})

    assert read("a.zip", archive(50_000))["sentences"] == 1
    assert is_refused(read("a.zip", archive(50_001)), "more than 50000 files")


def test_millions_of_files_are_refused_before_they_are_listed(read):
    data = samples.zipped({"a": b""})
    start, end = data.index(b"PK\x01\x02"), data.index(b"PK\x05\x06")
    listing, ending = data[start:end] * 2_000_000, bytearray(data[end:])
    struct.pack_into("<I", ending, 12, len(listing))
    assert is_refused(read("a.zip", data[:start] + listing + ending, megabytes=200), "more than 50000 files")


def test_zips_in_zips(read):
    def nested(levels):
        return samples.zipped({"a.zip": nested(levels - 1)} if levels > 1 else {"a.jsonl": ROW})

    assert is_read(read("a.zip", nested(3)))
    assert is_refused(read("a.zip", nested(4)), "more than 3 deep")


def test_a_sheet_needs_memory_only_for_its_filled_cells(read):
    def stray(rows, columns):
        return samples.xlsx(SHEETS, lambda book: book.worksheets()[0].write(rows - 1, columns - 1, " "))

    for rows, columns in ((1_048_576, 10), (5_000, 16_384), (1_048_576, 16_384)):
        assert is_read(read("a.xlsx", stray(rows, columns), megabytes=200))


def test_the_pages_of_a_pdf(read):
    def pdf(pages):
        return samples.pdf(*[[]] * (pages - 1), samples.column([TEXT]))

    assert is_read(read("a.pdf", pdf(2000)))
    assert is_refused(read("a.pdf", pdf(2001)), "more than 2000 pages")


def test_the_characters_of_a_page(read):
    def pdf(lines):
        return samples.pdf(samples.column([f"{number:04}の{TEXT}" for number in range(lines)]))

    assert is_read(read("a.pdf", pdf(7300)), 7300)
    assert is_refused(read("a.pdf", pdf(8001)), "more than 200000 characters")


def test_a_line_of_text(read):
    sentence = "あ" * 97 + "した。"
    assert is_read(read("a.txt", sentence * 100_000 + "\r\n"), 100_000)
    assert is_refused(read("a.txt", sentence * 100_000 + "。\r\n"), "longer than 10000000 characters")


def test_a_sentence(read):
    assert is_read(read("a.jsonl", samples.jsonl({"text": "あ" * 4997 + "した。"})))
    assert is_refused(
        read("a.jsonl", samples.jsonl({"text": "あ" * 4998 + "した。"})), "over 5000 characters"
    )


@pytest.mark.parametrize("length", [200, 201, 1_000_000])
def test_a_long_name_is_shortened(read, length):
    company = read("a.jsonl", samples.jsonl({"text": TEXT, "company": "あ" * length}))["company"]
    assert (len(company), "…" in company) == (200, length > 200)


@pytest.mark.parametrize("levels", [1000, 100_000])
def test_deep_json_spoils_no_other_row(read, levels):
    deep = f'{{"text": "{TEXT}", "label": {"[" * levels}{"]" * levels}}}\n'
    outcome = read("a.jsonl", ROW + deep.encode())
    assert (outcome["sentences"], len(outcome["problems"])) == (1, 1)


def test_an_exported_sheet():
    def refusal(rows, characters):
        return run_capped("tests.limits.writing", rows, characters, megabytes=300, seconds=120)

    assert refusal(1_048_575, 0) is refusal(1, 32_767) is None
    assert "1048575 rows at most" in refusal(1_048_576, 0)
    assert "32767 characters" in refusal(1, 32_768)
