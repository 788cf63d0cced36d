"""Real text in any quantity, for the benchmarks of the app."""

import itertools
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import orjson

from extractor.readers import read_sentences
from extractor.sentences import LABELS

DATABASE = "PostgreSQL" if os.environ.get("YOUIN_DATABASE_URL") else "SQLite"


def sentence_rows(data: Path, count: int, labelled: int = 0) -> Iterator[dict[str, Any]]:
    """Economy Watchers sentences, ten a document and a hundred a company, repeated once they run out.

    The first `labelled` get arbitrary labels, which serve only to fill the tables.
    """
    texts = (sentence.text for sentence in read_sentences([data / "corpus" / "watchers.jsonl"]))
    for number, text in enumerate(itertools.islice(itertools.cycle(texts), count)):
        place = {"document": f"d{number // 10}", "company": f"会社{number // 100}", "position": number % 10}
        yield place | {"text": text} | ({"label": LABELS[number % 3]} if number < labelled else {})


def write_jsonl(path: Path, rows: Iterable[dict[str, Any]]) -> Path:
    with path.open("wb") as file:
        file.writelines(orjson.dumps(row) + b"\n" for row in rows)
    return path
