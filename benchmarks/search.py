"""A search with its exact count through the API, beside a bare scan of the text and doccano's search."""

import argparse
import os
import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import quote

from annotator.runtime import startup
from benchmarks import _doccano
from benchmarks._corpus import DATABASE, sentence_rows, write_jsonl
from benchmarks._load import Targets, repeat
from benchmarks.labelling import settle
from tests.server import Server

WORDS = ("円安", "原材料価格", "売上", "該当なしの語")
SCAN = "SELECT count(*) FROM annotator_sentence WHERE text LIKE %s"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--sentences", type=int, default=100_000)
    parser.add_argument("--doccano", type=Path, metavar="VENV", help="a virtual environment that has doccano")


def median_ms(work: Callable[[], Any]) -> float:
    work()
    return statistics.median(repeat(work, 1))


def compare(word: str, ours: Any, theirs: list[Any], targets: Targets) -> None:
    """Both are asked for a page of 50 sentences, and the count of them all."""
    from django.db import connection

    path = f"projects/1/sentences/?q={quote(word)}"
    youin = median_ms(lambda: ours.get(path))
    with connection.cursor() as cursor:
        scan = median_ms(lambda: cursor.execute(SCAN, [f"%{word}%"]))
    print(f"{word}, {ours.get(path)['count']:,} matches: {youin:.0f} ms; the bare scan {scan:.0f} ms")
    targets.check("share of the bare scan", youin / scan, at_most=1)
    if theirs:
        doccano = median_ms(lambda: theirs[0].get(f"examples?limit=50&offset=0&q={quote(word)}"))
        targets.check(f"share of doccano's {doccano:.0f} ms", youin / doccano, at_most=1 / 3)


def run(args: argparse.Namespace) -> int:
    print(f"{DATABASE}, {args.sentences:,} sentences")
    targets = Targets()
    with tempfile.TemporaryDirectory() as name, Server(folder := Path(name)) as server:
        admin = server.client("admin")
        admin.post("projects/", name="bench")
        rows = write_jsonl(folder / "rows.jsonl", sentence_rows(args.data, args.sentences))
        server.youin("import", rows, "--project", 1).check_returncode()
        with _doccano.running(args.doccano, folder / "doccano", rows, 1) as theirs:
            settle(admin)
            os.environ.update(server.environment)
            startup.start_django()
            for word in WORDS:
                compare(word, admin, theirs, targets)
    return targets.missed
