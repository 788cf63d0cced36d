"""A gold set's folder."""

import hashlib
import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypedDict

import numpy as np
import orjson
from django.db.models import QuerySet

from annotator.errors import Conflict
from annotator.models import GoldSet, Project, Sentence
from annotator.runtime import storage
from annotator.services.corpus.rows import includes_any
from extractor import gold
from extractor.base.disk import replace_file
from extractor.exports import tables
from extractor.text import attributes

ROWS, PEOPLE, IDS, CARD = "rows.jsonl", "people.json", "ids.npy", "README.md"
# Those besides the industry, such as a rating or an officer, which go only into a download with names.
PRIVATE_ATTRIBUTES = "attributes.json"
DESCRIBED_BY = "attribute-imports.json"  # The ids of the imports that gave its attributes, if any did.
PLAIN_NAMES = "plain-names.json"  # As in `Namesakes`, if there are any.
VOTES = "votes.json"
BLOCK_BYTES = 2**20

Row = dict[str, Any]


class Votes(TypedDict):
    names: dict[str, str]  # By pseudonym.
    rows: list[gold.RowVotes]


@contextmanager
def saving_files(
    record: GoldSet,
    rows: Sequence[Row],
    people: Sequence[list[str]],
    votes: Votes,
    plain_names: dict[str, str],
    described_by: Sequence[int],
) -> Iterator[None]:
    """The files are on disk before any row names them, and are removed if none does."""
    with storage.new_folder(record):
        ids = io.BytesIO()
        np.save(ids, np.array([row["id"] for row in rows], "<i8"))
        replace_file(record.folder / IDS, ids.getvalue())  # First, so that an erasure can find any text.
        if described_by:
            replace_file(record.folder / DESCRIBED_BY, orjson.dumps(described_by))
        if plain_names:
            replace_file(record.folder / PLAIN_NAMES, orjson.dumps(plain_names))
        private = [row.get(attributes.KEY) for row in rows]
        if any(private):
            replace_file(record.folder / PRIVATE_ATTRIBUTES, orjson.dumps(private))
        public = [{key: value for key, value in row.items() if key != attributes.KEY} for row in rows]
        content = b"".join(tables.write_jsonl(public))
        replace_file(record.folder / ROWS, content)
        replace_file(record.folder / PEOPLE, orjson.dumps(people))
        replace_file(record.folder / VOTES, orjson.dumps(votes))
        record.sha256 = hashlib.sha256(content).hexdigest()
        record.sha256_with_votes = checksum(row | own for row, own in zip(public, votes["rows"], strict=True))
        yield


def checksum(rows: Iterable[Row]) -> str:
    """Of these rows as JSONL."""
    found = hashlib.sha256()
    for block in tables.write_jsonl(rows):
        found.update(block)
    return found.hexdigest()


def save_card(record: GoldSet, card: str) -> None:
    replace_file(record.folder / CARD, card.encode())


def require_not_withdrawn(record: GoldSet) -> None:
    if record.is_withdrawn:
        raise Conflict("This gold set has been withdrawn, because some of its text was erased.")


def folders_holding(project: Project, sentences: QuerySet[Sentence]) -> list[Path]:
    """Also those that no row names, as when the server died while making one."""
    listed = project.folder.glob(f"gold-sets/*/{IDS}")
    return [ids.parent for ids in listed if includes_any(sentences, np.load(ids))]


def folders_described_by(project: Project, source: int | None) -> list[Path]:
    """Those that hold attributes which this import gave."""
    listed = project.folder.glob(f"gold-sets/*/{DESCRIBED_BY}")
    return [ids.parent for ids in listed if source in orjson.loads(ids.read_bytes())]


def read_gold_lines(record: GoldSet) -> list[bytes]:
    require_not_withdrawn(record)
    with (record.folder / ROWS).open("rb", BLOCK_BYTES) as file:
        return file.readlines()


def read_people(record: GoldSet) -> dict[int, list[str]]:
    """The names of those who labelled each sentence, by its id."""
    people = orjson.loads((record.folder / PEOPLE).read_bytes())
    return dict(zip(np.load(record.folder / IDS).tolist(), people, strict=True))


def read_gold_rows(record: GoldSet, *, with_names: bool = False, with_votes: bool = False) -> list[Row]:
    rows = [orjson.loads(line) for line in read_gold_lines(record)]
    if with_names:
        _add_names(record, rows)
    if with_votes:
        votes: Votes = orjson.loads((record.folder / VOTES).read_bytes())
        for row, own in zip(rows, votes["rows"], strict=True):
            row.update(_named(own, votes["names"]) if with_names else own)
    return rows


def _add_names(record: GoldSet, rows: list[Row]) -> None:
    for row, names in zip(rows, orjson.loads((record.folder / PEOPLE).read_bytes()), strict=True):
        row["annotators"] = names
    if (path := record.folder / PRIVATE_ATTRIBUTES).exists():
        for row, private in zip(rows, orjson.loads(path.read_bytes()), strict=True):
            if private:
                row[attributes.KEY] = private
    if (path := record.folder / PLAIN_NAMES).exists():
        plain = orjson.loads(path.read_bytes())
        for row in rows:
            if attributes.NUMBER in row.get(attributes.KEY, ()):
                row["company"] = plain.get(row["company"], row["company"])


def _named(own: gold.RowVotes, names: dict[str, str]) -> gold.RowVotes:
    """Beside the names of a row's annotators, a pseudonym would hide nothing."""
    for vote in own["individual_votes"]:
        vote["annotator"] = vote["annotator"] and names[vote["annotator"]]
    return {**own, "individual_votes": gold.sorted_votes(own["individual_votes"])}
