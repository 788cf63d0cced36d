"""Which columns of a table are read: the reader's guess, unless someone has corrected it for that file or header."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NotRequired, TypedDict, cast

from django.db.models import Q, QuerySet

from annotator.models import Document, Import, ImportedFile, Sentence
from annotator.runtime import offload
from annotator.services.imports import parse
from extractor.errors import InputError
from extractor.text.dates import parse_date
from extractor.text.identity import digest, fold

Chosen = dict[str, Any]
"""The fields of `readers.Columns`."""

READ = ("text", "company", "code", "date", "label", "document")
IDENTIFYING = ("company", "date", "document")
OPENING = 20  # Characters by which a row of a preview is known again.


class Preview(TypedDict):
    table: str
    headers: list[str]
    rows: list[list[str]]
    columns: Chosen  # The proposal.
    guessed: Chosen  # By the reader alone.
    also_read: NotRequired[dict[str, int]]


def _imported_files(project_id: int) -> QuerySet[ImportedFile]:
    """An erased import teaches nothing any longer."""
    ready = Import.objects.standing().filter(project=project_id, status=Import.Status.READY)
    return ImportedFile.objects.filter(imported_in__in=ready, error__isnull=True).order_by("id")


def _earlier_files(file: ImportedFile) -> QuerySet[ImportedFile]:
    return _imported_files(file.imported_in.project_id)


def has_corrections(project_id: int) -> bool:
    """If not, `recall` has nothing to give any file."""
    is_corrected = Q(layouts__isnull=False) | Q(columns__isnull=False) & ~Q(columns={})
    return _imported_files(project_id).filter(is_corrected | Q(digest="")).exists()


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
        tables = parse.preview(file.location, file.name, str(file.imported_in.purpose))
    if not tables:
        return []
    copy, layouts = earlier_copies(file).last(), _layouts(file)
    found = []
    for table in tables:
        layout = _layout_of(table["headers"])
        if copy:
            known = (copy.columns or {}).get(table["table"])
        elif layout in layouts:
            known = layouts[layout]
        else:
            known = _as_first_read(file, table)
        guessed = table["columns"] | {"attributes": table["columns"]["attributes"] or []}
        found.append(cast(Preview, table | {"columns": completed(known or {}, guessed), "guessed": guessed}))
    return found


def completed(chosen: Chosen, proposed: Chosen) -> Chosen:
    """What a choice leaves unsaid is as proposed, as far as those columns are free. Earlier releases said less."""
    is_list = chosen.get("is_list", proposed.get("is_list", False) and chosen.get("text") is None)
    if is_list:
        chosen = chosen | dict.fromkeys(("text", "date", "label", "document"))
    taken = {chosen.get(name, proposed[name]) for name in READ}
    number = chosen.get("number", None if proposed.get("number") in taken else proposed.get("number"))
    kept = chosen.get("attributes") if chosen.get("attributes") is not None else proposed.get("attributes")
    attributes = None if kept is None else sorted(set(kept) - taken - {number})
    return proposed | chosen | {"number": number, "attributes": attributes, "is_list": is_list}


def _first_release_files(file: ImportedFile) -> QuerySet[ImportedFile]:
    return _earlier_files(file).filter(digest="")


def _as_first_read(file: ImportedFile, table: dict[str, Any]) -> Chosen | None:
    """The first release kept no headers, and guessed among dates otherwise. The rows that it stored show its choice."""
    guessed, sources = (
        table["columns"],
        list(_first_release_files(file).values_list("imported_in", flat=True)),
    )
    if not sources or guessed["text"] is None:
        return None
    dated = [
        (column, date, fold(row[guessed["text"]]))
        for row in table["rows"]
        for column, cell in enumerate(row)
        if (date := parse_date(cell))
    ]
    if len({column for column, _, _ in dated}) < 2:
        return None
    documents = Document.objects.filter(imported_in__in=sources, date__in={date for _, date, _ in dated})
    openings = Sentence.objects.filter(document__in=documents, position=0).values_list(
        "document__date", "text"
    )
    stored = {(date, fold(text)[:OPENING]) for date, text in openings}
    votes = Counter(
        column
        for column, date, text in dated
        if any(date == day and opening in text for day, opening in stored)
    )
    best = max(votes, key=votes.__getitem__, default=None)
    return guessed | {"date": best} if best is not None and votes[best] > votes[guessed["date"]] else None


def recall(file: ImportedFile) -> None:
    """Settle a file whose preview nobody saw. It is opened only if a proposal could differ from the reader's guess."""
    if copy := earlier_copies(file).last():
        file.columns, file.layouts = copy.columns, copy.layouts
    elif _layouts(file) or _first_release_files(file).exists():
        _choose(file, previews(file), {})


def settle(file: ImportedFile, choices: Mapping[str, Chosen]) -> None:
    """Give a file that was previewed its `columns` and `layouts`, from the user's choices by table."""
    for preview in file.previews:
        _refuse_doubling(file, preview, choices.get(preview["table"], preview["columns"]))
    _choose(file, file.previews, choices)


def _choose(file: ImportedFile, tables: list[Preview], choices: Mapping[str, Chosen]) -> None:
    """Every file that uses a correction keeps it, so that it outlasts the import in which it was made."""
    file.columns, layouts = {}, {}
    for preview in tables:
        chosen = choices.get(preview["table"], preview["columns"])
        is_corrected = chosen != preview["guessed"]
        if is_corrected:  # Left to itself, the reader also reports prose that it leaves unread.
            file.columns[preview["table"]] = chosen
        # Leaving one sheet out says nothing about the next with that header.
        says_something = (chosen["text"] is not None or chosen.get("is_list")) and any(preview["headers"])
        if says_something and (is_corrected or chosen != preview["columns"]):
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
