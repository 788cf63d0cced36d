"""Which columns of a table are read: the reader's guess, unless someone has corrected it for that file or header."""

from collections.abc import Mapping
from contextlib import suppress
from typing import TypedDict, cast

from django.db.models import QuerySet

from annotator.models import Import, ImportedFile
from annotator.runtime import offload
from annotator.services.imports import parse
from extractor.errors import InputError
from extractor.text.identity import digest, fold

Chosen = dict[str, int | None]
"""The fields of `readers.Columns`."""

IDENTIFYING = ("company", "date", "document")


class Preview(TypedDict):
    table: str
    headers: list[str]
    rows: list[list[str]]
    columns: Chosen  # The proposal.
    guessed: Chosen  # By the reader alone.


def _earlier_files(file: ImportedFile) -> QuerySet[ImportedFile]:
    """An erased import teaches nothing any longer."""
    ready = Import.objects.standing().filter(project=file.imported_in.project_id, status=Import.Status.READY)
    return ImportedFile.objects.filter(imported_in__in=ready, error__isnull=True).order_by("id")


def earlier_copies(file: ImportedFile) -> QuerySet[ImportedFile]:
    same_use = _earlier_files(file).filter(imported_in__purpose=file.imported_in.purpose)
    return same_use.filter(digest=file.digest).exclude(digest="")


def _layouts(file: ImportedFile) -> dict[str, Chosen | None]:
    found: dict[str, Chosen | None] = {}
    for layouts in _earlier_files(file).filter(layouts__isnull=False).values_list("layouts", flat=True):
        found |= layouts or {}
    return found


def _layout_of(headers: list[str]) -> str:
    return f"{digest(repr([fold(header) for header in headers])):x}"


def previews(file: ImportedFile) -> list[Preview]:
    tables = []
    with suppress(InputError, offload.Failed):  # The import's report will give the reason.
        tables = parse.preview(file.location, file.name)
    if not tables:
        return []
    copy, layouts = earlier_copies(file).last(), _layouts(file)
    found = []
    for table in tables:
        known = (
            (copy.columns or {}).get(table["table"]) if copy else layouts.get(_layout_of(table["headers"]))
        )
        found.append(
            cast(Preview, table | {"columns": known or table["columns"], "guessed": table["columns"]})
        )
    return found


def remembered(file: ImportedFile) -> dict[str, Chosen]:
    """By table, where the proposal is not the reader's guess. The file is opened only if there could be one."""
    if copy := earlier_copies(file).last():
        return copy.columns or {}
    tables = previews(file) if _layouts(file) else []
    return {table["table"]: table["columns"] for table in tables if table["columns"] != table["guessed"]}


def settle(file: ImportedFile, choices: Mapping[str, Chosen]) -> None:
    """Give a file that was previewed its `columns` and `layouts`, from the user's choices by table."""
    file.columns, layouts = {}, {}
    for preview in file.previews:
        chosen = choices.get(preview["table"], preview["columns"])
        _refuse_doubling(file, preview, chosen)
        is_corrected = chosen != preview["guessed"]
        if is_corrected:  # Left to itself, the reader also reports prose that it leaves unread.
            file.columns[preview["table"]] = chosen
        # Leaving one sheet out says nothing about the next with that header.
        if chosen != preview["columns"] and chosen["text"] is not None and any(preview["headers"]):
            layouts[_layout_of(preview["headers"])] = chosen if is_corrected else None
    file.layouts = layouts or None


def _refuse_doubling(file: ImportedFile, preview: Preview, chosen: Chosen) -> None:
    """With another company, date or id, the same text would pass for new."""
    before = [(copy.columns or {}).get(preview["table"], preview["guessed"]) for copy in earlier_copies(file)]
    same_text = [old for old in before if old["text"] == chosen["text"] and old["text"] is not None]
    if same_text and not any(all(old[name] == chosen[name] for name in IDENTIFYING) for old in same_text):
        raise InputError(
            "%(name)s is in the project already, with other columns for the company, date or id, so every row would be doubled. "
            "Keep the columns as proposed, or erase the earlier import first.",
            name=file.name,
        )
