"""A gold set's folder, and the formats that it downloads in. All are made from the same frozen rows."""

import hashlib
import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from django.db.models import QuerySet

from annotator.errors import Conflict, NotFound
from annotator.models import GoldSet, Project, Sentence
from annotator.runtime import storage
from annotator.runtime.offload import pools
from extractor import gold
from extractor.base.disk import replace_file
from extractor.exports import tables
from extractor.text import attributes

ROWS, PEOPLE, IDS, CARD = "rows.jsonl", "people.json", "ids.npy", "README.md"
# Those besides the industry, such as a rating or an officer, which go only into a download with names.
PRIVATE_ATTRIBUTES = "attributes.json"
DESCRIBED_BY = "attribute-imports.json"  # The ids of the imports that gave its attributes, if any did.
COLUMNS = [
    "document",
    "position",
    "company",
    "code",
    "date",
    "section",
    "page",
    "text",
    "label",
    "split",
    "before",
    "after",
    "decided_by",
    "votes",
    "strategy",
    "id",
]
BLOCK_BYTES = 2**20


@contextmanager
def saving_files(
    record: GoldSet, rows: Sequence[dict[str, Any]], people: Sequence[list[str]], described_by: Sequence[int]
) -> Iterator[None]:
    """The files are on disk before any row names them, and are removed if none does."""
    with storage.new_folder(record):
        ids = io.BytesIO()
        np.save(ids, np.array([row["id"] for row in rows], "<i8"))
        replace_file(record.folder / IDS, ids.getvalue())  # First, so that an erasure can find any text.
        if described_by:
            replace_file(record.folder / DESCRIBED_BY, orjson.dumps(described_by))
        private = [row.get(attributes.KEY) for row in rows]
        if any(private):
            replace_file(record.folder / PRIVATE_ATTRIBUTES, orjson.dumps(private))
        public = ({key: value for key, value in row.items() if key != attributes.KEY} for row in rows)
        content = b"".join(tables.write("jsonl", public, COLUMNS))
        replace_file(record.folder / ROWS, content)
        replace_file(record.folder / PEOPLE, orjson.dumps(people))
        record.sha256 = hashlib.sha256(content).hexdigest()
        yield


def save_card(record: GoldSet, card: str) -> None:
    replace_file(record.folder / CARD, card.encode())


def require_not_withdrawn(record: GoldSet) -> None:
    if record.is_withdrawn:
        raise Conflict("This gold set has been withdrawn, because some of its text was erased.")


def folders_holding(project: Project, sentences: QuerySet[Sentence]) -> list[Path]:
    """Also those that no row names, as when the server died while making one."""
    listed = project.folder.glob(f"gold-sets/*/{IDS}")
    return [ids.parent for ids in listed if sentences.filter(id__among=np.load(ids).tolist()).exists()]


def folders_described_by(project: Project, source: int | None) -> list[Path]:
    """Those that hold attributes which this import gave."""
    listed = project.folder.glob(f"gold-sets/*/{DESCRIBED_BY}")
    return [ids.parent for ids in listed if source in orjson.loads(ids.read_bytes())]


def read_gold_lines(record: GoldSet) -> list[bytes]:
    require_not_withdrawn(record)
    with (record.folder / ROWS).open("rb", BLOCK_BYTES) as file:
        return file.readlines()


def read_gold_rows(record: GoldSet, *, with_names: bool = False) -> list[dict[str, Any]]:
    rows = [orjson.loads(line) for line in read_gold_lines(record)]
    if with_names:
        for row, names in zip(rows, orjson.loads((record.folder / PEOPLE).read_bytes()), strict=True):
            row["annotators"] = names
        if (path := record.folder / PRIVATE_ATTRIBUTES).exists():
            for row, private in zip(rows, orjson.loads(path.read_bytes()), strict=True):
                if private:
                    row[attributes.KEY] = private
    return rows


def checksum_with_names(record: GoldSet) -> str:
    """Of the JSONL download that says who labelled each row."""
    if not record.sha256_with_names:
        content = b"".join(tables.write("jsonl", read_gold_rows(record, with_names=True), COLUMNS))
        record.sha256_with_names = hashlib.sha256(content).hexdigest()
        GoldSet.objects.filter(pk=record.pk).update(sha256_with_names=record.sha256_with_names)
    return record.sha256_with_names


def export_gold_set(record: GoldSet, extension: str, *, with_names: bool = False) -> Iterable[bytes]:
    """As jsonl, csv, xlsx, zip (a dataset folder) or md (the data card alone)."""
    require_not_withdrawn(record)
    if not GoldSet.objects.filter(pk=record.pk).update(was_exported=True):
        raise NotFound  # It has just been discarded.
    if extension == "jsonl" and not with_names:
        return _blocks(record)
    card = (record.folder / CARD).read_text("utf-8")
    if with_names:
        card = card.replace(record.sha256, checksum_with_names(record))
    return [card.encode() if extension == "md" else _converted(record, extension, card, with_names)]


@pools.downloads.runs
def _converted(record: GoldSet, extension: str, card: str, with_names: bool) -> bytes:
    rows = read_gold_rows(record, with_names=with_names)
    if extension == "zip":
        file = io.BytesIO()
        gold.write_dataset(rows, card, file)
        return file.getvalue()
    columns = gold.table_columns([*COLUMNS, "annotators"] if with_names else COLUMNS, rows)
    columns += attributes.table_columns(name for row in rows for name in attributes.names_in(row))
    if extension != "jsonl":
        rows = [attributes.flattened(row) for row in rows]
    card_sheet = ([CARD], [[line] for line in card.splitlines()])
    return b"".join(tables.write(extension, rows, columns, card=card_sheet))


def _blocks(record: GoldSet) -> Iterator[bytes]:
    with (record.folder / ROWS).open("rb") as file:
        while block := file.read(BLOCK_BYTES):
            yield block
