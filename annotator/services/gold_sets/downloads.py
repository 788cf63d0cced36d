"""The formats that a gold set downloads in. All are made from the same frozen rows."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from annotator.errors import Conflict, NotFound
from annotator.models import GoldSet
from annotator.runtime.offload import pools
from annotator.services.gold_sets.files import (
    BLOCK_BYTES,
    CARD,
    ROWS,
    checksum,
    read_gold_rows,
    require_not_withdrawn,
)
from extractor import gold
from extractor.exports import tables
from extractor.text import attributes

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


@dataclass(frozen=True)
class Contents:
    """What a download holds besides the rows, as `inputs.GoldExport` gives and describes it."""

    names: bool = False
    votes: bool = False
    guideline: bool = True
    licence: bool = False


def checksum_with_names(record: GoldSet) -> str:
    """Of the JSONL download that says who labelled each row."""
    if not record.sha256_with_names:
        record.sha256_with_names = checksum(read_gold_rows(record, with_names=True))
        GoldSet.objects.filter(pk=record.pk).update(sha256_with_names=record.sha256_with_names)
    return record.sha256_with_names


def export_gold_set(record: GoldSet, extension: str, contents: Contents) -> Iterable[bytes]:
    """As jsonl, csv, xlsx, zip (a dataset folder) or md (the data card alone)."""
    require_not_withdrawn(record)
    if contents.votes and not record.has_votes:
        raise Conflict("This gold set was frozen before Youin kept each person's votes. Freeze a new one.")
    if contents.licence and not record.has_terms:
        raise Conflict("This gold set has no licence or citation. An owner can give them on its page.")
    if not GoldSet.objects.filter(pk=record.pk).update(was_exported=True):
        raise NotFound  # It has just been discarded.
    if extension == "jsonl" and not (contents.names or contents.votes):
        return _blocks(record)
    if extension == "md" and not (contents.names and contents.votes):  # Its checksum is on record.
        return [_card(record, contents).encode()]
    return [_converted(record, extension, contents)]


def _terms(record: GoldSet, contents: Contents) -> gold.Terms | None:
    return gold.Terms(record.licence, record.licence_url, record.citation) if contents.licence else None


def _checksum(record: GoldSet, contents: Contents) -> str:
    if contents.names and contents.votes:
        return checksum(read_gold_rows(record, with_names=True, with_votes=True))
    if contents.names:
        return checksum_with_names(record)
    return record.sha256_with_votes if contents.votes else record.sha256


def _card(record: GoldSet, contents: Contents) -> str:
    frozen = (record.folder / CARD).read_text("utf-8")
    return gold.card_for_download(
        frozen.replace(record.sha256, _checksum(record, contents)),
        with_votes=contents.votes,
        with_names=contents.names,
        with_guideline=contents.guideline,
        terms=_terms(record, contents),
    )


@pools.downloads.runs
def _converted(record: GoldSet, extension: str, contents: Contents) -> bytes:
    if extension == "md":
        return _card(record, contents).encode()
    rows = read_gold_rows(record, with_names=contents.names, with_votes=contents.votes)
    if extension == "jsonl":
        return b"".join(tables.write_jsonl(rows))
    if extension == "zip":
        file = io.BytesIO()
        gold.write_dataset(rows, _card(record, contents), file, _terms(record, contents))
        return file.getvalue()
    columns = gold.table_columns([*COLUMNS, "annotators"] if contents.names else COLUMNS, rows)
    columns += attributes.table_columns(name for row in rows for name in attributes.names_in(row))
    card = _card(record, contents) if extension == "xlsx" else ""
    card_sheet = ([CARD], [[line] for line in card.splitlines()])
    return b"".join(tables.write(extension, map(attributes.flattened, rows), columns, card=card_sheet))


def _blocks(record: GoldSet) -> Iterator[bytes]:
    with (record.folder / ROWS).open("rb") as file:
        while block := file.read(BLOCK_BYTES):
            yield block
