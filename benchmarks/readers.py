"""How well and how fast the file readers read the sample files."""

import argparse
import csv
import json
import multiprocessing
import os
import tempfile
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle, islice
from pathlib import Path

import psutil
from lxml import etree, html

from extractor.errors import InputError
from extractor.readers import Document, Skipped, find_files, read, read_sentences
from extractor.text.normalise import normalise
from extractor.text.split import split

PARTS = ("samples", "recall", "watchers", "speed")
ENCODINGS = {".csv": "cp932", ".jsonl": "utf-8"}
MAX_TIMES_BARE_PARSING = {".csv": 20, ".jsonl": 10}
"""Reading also finds columns, splits and checks. These are twice what was measured, to catch a slide on any machine."""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--only", choices=PARTS, help="run one part")
    parser.add_argument("--rows", type=int, default=1_000_000, help="the size of the files timed")


def run(args: argparse.Namespace) -> int:
    files = args.data / "files"
    parts = {
        "samples": lambda: samples(files),
        "recall": lambda: recall(files / "pdf-xbrl"),
        "watchers": lambda: watchers(files / "watchers"),
        "speed": lambda: speed(args.data / "corpus" / "watchers.jsonl", args.rows),
    }
    missed = [name for name, part in parts.items() if args.only in (None, name) and not part()]
    print("Targets missed:", ", ".join(missed) or "none")
    return bool(missed)


def samples(folder: Path) -> bool:
    """Every sample gives sentences or a cause, and a 決算短信 PDF takes under a second."""
    slowest = 0.0
    for path in find_files(
        child for child in sorted(folder.iterdir()) if child.is_dir() and child.name != "watchers"
    ):
        start = time.process_time()
        try:
            outcome = "; ".join(map(describe, islice(list(read(path)), 2)))
        except InputError as error:
            outcome = f"refused: {error}"
        seconds = time.process_time() - start
        print(f"{path.relative_to(folder).as_posix():45} {seconds:5.2f} s  {outcome}")
        if path.parent.name == "tanshin-pdf":
            slowest = max(slowest, seconds)
    return slowest < 1


def describe(item: Document | Skipped) -> str:
    if isinstance(item, Document):
        return f"{len(item.sentences)} sentences, {item.company or '-'} {item.code or '-'} {item.date or '-'}"
    return f"skipped: {item.error}"


def recall(folder: Path) -> bool:
    """The share of the XBRL's management discussion that comes out of the PDF as whole sentences."""
    shares = []
    for pdf in sorted(folder.glob("*.pdf")):
        found = {comparable(sentence.text) for sentence in read_sentences([pdf])}
        wanted = list(discussion(pdf.with_suffix(".xbrl")))
        missing = [sentence for sentence in wanted if comparable(sentence) not in found]
        shares.append(1 - len(missing) / len(wanted))
        print(f"{pdf.name}: {len(wanted) - len(missing)} of {len(wanted)} whole ({shares[-1]:.1%})")
        for sentence in missing:
            print("  missing:", sentence)
    return min(shares) >= 0.98


def discussion(xbrl: Path) -> Iterator[str]:
    """The reference takes each paragraph as it stands, and so shares no rejoining with the readers."""
    for block in etree.parse(xbrl).getroot().iterchildren("{*}*"):
        if etree.QName(block).localname.startswith("ManagementAnalysisOf") and block.text:
            for paragraph in html.fromstring(block.text).iter("p"):
                yield from (
                    piece for piece in split(str(paragraph.xpath("string()"))) if piece.endswith("。")
                )


def comparable(text: str) -> str:
    return normalise(text).replace(" ", "")


def watchers(folder: Path) -> bool:
    """Comments in each file against an independent count of those over three characters long."""
    with (folder / "counts.tsv").open(encoding="utf-8") as file:
        expected = {row["file"]: int(row["comments"]) for row in csv.DictReader(file, delimiter="\t")}
    found = {}
    for name, count in expected.items():
        comments = [item for item in read(folder / name) if isinstance(item, Document) and item.survey]
        found[name] = sum(
            sum(len(sentence.text) for sentence in comment.sentences) > 3 for comment in comments
        )
        if found[name] != count:
            print(f"{name}: {found[name]} comments against {count}")
    same = sum(found[name] == count for name, count in expected.items())
    print(f"Watchers: {same} of {len(expected)} files agree, with {sum(found.values())} comments")
    return same == len(expected)


def speed(corpus: Path, rows: int) -> bool:
    """CPU time against the standard library's bare parsing, and peak memory in a process of its own."""
    with corpus.open(encoding="utf-8") as file:
        texts = [json.loads(line)["text"] for line in file]
    met = True
    with tempfile.TemporaryDirectory() as folder:
        for name in ("notes.jsonl", "notes.csv", "sentences.jsonl"):
            path = Path(folder, name)
            write_rows(path, texts, rows)
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                sentences, seconds, megabytes = watched_read(pool, path)
            ratio = seconds / timed_parse(path)
            path.unlink()
            print(
                f"{name}: {rows / seconds:,.0f} rows and {sentences / seconds:,.0f} sentences a second, "
                f"{ratio:.1f} times as long as bare parsing, {megabytes:.0f} MB at most"
            )
            met &= ratio <= MAX_TIMES_BARE_PARSING[path.suffix] and megabytes < 500
    return met


def write_rows(path: Path, texts: list[str], count: int) -> None:
    """Survey comments as notes with an id, a company and a date, or as the sentence rows of a gold set."""
    placed = path.stem == "sentences"
    with path.open("w", encoding=ENCODINGS[path.suffix], errors="replace", newline="") as file:
        writer = csv.writer(file)
        for index, text in enumerate(islice(cycle(texts), count)):
            note = index // 10 if placed else index
            row: dict[str, object] = {
                "document": f"note-{note}",
                "company": f"株式会社見本{note % 5000}",
                "date": f"{2015 + note % 10}/{1 + note % 12}/{1 + note % 28}",
                "text": text,
            }
            if path.suffix == ".csv":
                writer.writerows([row.values()] if index else [row, row.values()])
            else:
                row |= {"position": index % 10, "label": "related"} if placed else {}
                file.write(json.dumps(row, ensure_ascii=False) + "\n")


def watched_read(pool: ProcessPoolExecutor, path: Path) -> tuple[int, float, float]:
    worker = psutil.Process(pool.submit(os.getpid).result())
    reading = pool.submit(timed_read, path)
    peak = 0
    while not reading.done():
        peak = max(peak, worker.memory_info().rss)
        time.sleep(0.01)
    return *reading.result(), peak / 2**20


def timed_read(path: Path) -> tuple[int, float]:
    start = time.process_time()
    sentences = sum(len(item.sentences) for item in read(path) if isinstance(item, Document))
    return sentences, time.process_time() - start


def timed_parse(path: Path) -> float:
    start = time.process_time()
    with path.open(encoding=ENCODINGS[path.suffix], newline="") as file:
        deque(csv.reader(file) if path.suffix == ".csv" else map(json.loads, file), maxlen=0)
    return time.process_time() - start
