"""From rows that have keys, as JSON's do, to documents."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

from extractor.errors import InputError
from extractor.progress import Progress, silent
from extractor.readers import attribute_columns, columns, fields, other_columns, rows
from extractor.readers.documents import Document, LabelsBy, Skipped
from extractor.readers.labels import label_studio, predictions
from extractor.readers.labels.tally import Object, Tally
from extractor.text import attributes

_SAMPLE_ROWS = 200
_MAX_KEYS = 100
_USUAL_KEYS = {"predicted_score": "score", "predicted_reason": "reason"}
"""They count even if the first rows lack them."""


def documents(
    source: str,
    objects: Callable[[Progress], Iterable[Object]],
    progress: Progress,
    labels_by: LabelsBy,
    choices: tuple[Mapping[str, str], Mapping[str, str]] | None = None,
) -> Iterator[Document | Skipped]:
    """Where the user has said which they are, `choices` gives the key of each field, and the attribute of each key."""
    chosen, described = choices or (None, None)
    top = list(islice(filter(None, objects(silent)), _SAMPLE_ROWS))
    if top and not any(isinstance(row, dict) for row in top):
        raise InputError('The file is not JSON Lines. Each line must be an object such as {"text": "…"}.')
    names, cells = _as_table(top)
    tally = Tally(lambda: objects(lambda _: progress(0)), is_flat=label_studio.is_flat(names))
    sample = list(tally.unlabelled(top))
    is_export = any(row is not original for row, original in zip(sample, top, strict=True))
    if is_export and not tally.is_flat:
        names, cells = _as_table(sample)
    keys = (
        {field: chosen.get(field, "") for field in rows.FIELDS if field != predictions.OF_TOOL}
        if chosen
        else _keys(names, cells, labels_by)
    )
    if tally.is_flat and not chosen:
        keys["label"] = annotators_column(names, cells) or ""
    if is_export or chosen:  # The tally gives the spans under our own key.
        keys["causes"] = "causes"
    for field, key in _USUAL_KEYS.items():
        if not keys.get(field) and key not in names:
            keys[field] = key
    notices = [] if chosen else _notices(names, cells, keys, tally.marks_causes)
    if tally.is_flat:  # The tally takes the labels from that column, and gives them under our own key.
        tally.column, keys["label"] = keys["label"], "label"
        if keys.get("predicted") == tally.column:
            del keys["predicted"]
    taken = [index for index, name in enumerate(names) if name in (*keys.values(), tally.column)]
    kept = attribute_columns.choose(names, taken, *attribute_columns.propose(names, taken))
    if described is None:  # Our own key counts even if the first rows lack it.
        described = {names[index]: name for index, name in kept.names.items()}
        described.setdefault(attributes.INDUSTRY, attributes.INDUSTRY)
    dropped = tuple(fields.short(name) for name in kept.dropped if name not in described)

    def numbered(progress: Progress) -> Iterator[rows.Row]:
        return _rows(
            tally.labelled(objects(progress)), [keys.get(field, field) for field in rows.FIELDS], described
        )

    def identifiers() -> Iterator[object]:
        key = keys.get("document", "document")
        unwrapped = tally.unlabelled(objects(silent)) if is_export else objects(silent)
        return (row.get(key) if type(row) is dict else None for row in unwrapped)

    found = rows.documents(source, numbered, identifiers, progress, tally.unread, keys, dropped, labels_by)
    return chain((Skipped(source, notice, is_notice=True) for notice in notices), found)


def _notices(
    names: list[str], cells: list[list[str]], keys: dict[str, str], has_causes: bool
) -> list[InputError]:
    taken = [index for index, name in enumerate(names) if name in keys.values()]
    found = list(other_columns.notices(names, cells, taken, has_date="date" in keys))
    if keys.get("label") == "" and not found and not has_causes:
        return [InputError("No column holds factor, related or wrong, so no label was read.")]
    return found


def annotators_column(names: list[str], cells: list[list[str]]) -> str | None:
    """The column of Label Studio's flat export that holds what was chosen, unless that is in doubt."""
    holding_labels = [names[index] for index in other_columns.with_labels(names, cells)]
    if not holding_labels:
        return "label" if "label" in names else None
    possible = label_studio.possible_controls(names, holding_labels)
    return possible[0] if len(possible) == 1 else None


def _as_table(objects: Iterable[Object]) -> tuple[list[str], list[list[str]]]:
    sound = [row for row in objects if isinstance(row, dict)]
    keys = dict.fromkeys(key for row in sound for key in row)
    names = [key for key in keys if key not in ("causes", attributes.KEY)][:_MAX_KEYS]
    return names, [[fields.as_text(row.get(name)) for name in names] for row in sound]


def _keys(names: list[str], cells: list[list[str]], labels_by: LabelsBy) -> dict[str, str]:
    """The key of each field. Where ours is missing, the others are judged as a table's headers are."""
    proposal = {field: names[index] for field, index in columns.propose(names, cells).items()}
    keys = {field: key for field, key in proposal.items() if key == field or key not in rows.FIELDS}
    keys |= {field: field for field in rows.FIELDS if field in names and field not in predictions.FIELDS}
    if cells and "text" not in keys:
        raise InputError("No key of the rows seems to hold Japanese text. Name the right one “text”.")
    return columns.without_idle_remarks(keys, labels_by)


def _rows(objects: Iterable[Object], keys: list[str], described: Mapping[str, str]) -> Iterator[rows.Row]:
    text, causes = keys[rows.TEXT], keys[rows.CAUSES]
    places = {key: index for index, key in enumerate(keys) if key}
    blanks: list[Any] = [""] * len(keys)
    describing = {*described, attributes.KEY}
    for number, row in enumerate(objects, 1):
        if isinstance(row, InputError):
            yield number, row, None
        elif text in row and type(row[text]) is not dict:
            values = blanks.copy()
            for key, value in row.items():
                if key in places:
                    is_kept = (
                        type(value) is str or (key == causes and value is not None) or type(value) is tuple
                    )
                    values[places[key]] = value if is_kept else fields.as_text(value)
            yield number, values, None if describing.isdisjoint(row) else _attributes(row, described)
        elif row:
            yield number, InputError("The row has no text under “%(key)s”.", key=fields.short(text)), None


def _attributes(row: Mapping[str, Any], described: Mapping[str, str]) -> dict[str, str]:
    nested = row.get(attributes.KEY)
    given = {name: row[key] for key, name in described.items() if row.get(key) is not None}
    return attribute_columns.from_object(nested | given if isinstance(nested, dict) else given)


def as_records(objects: Iterable[Object]) -> list[list[str] | InputError]:
    """As the rows of a table, under a header of their keys."""
    flat = [attributes.flattened(row) if isinstance(row, dict) else row for row in objects]
    names, _ = _as_table(flat[:_SAMPLE_ROWS])
    records: list[list[str] | InputError] = [names]
    for row in flat:
        records.append([fields.as_text(row.get(name)) for name in names] if isinstance(row, dict) else row)
    return records
