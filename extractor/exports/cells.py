"""What goes in a cell."""

from collections.abc import Iterable, Sequence

import orjson

_JSON_COLUMNS = ("causes", "individual_votes")


def as_text(value: object) -> str:
    """A list becomes one cell."""
    return "; ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


def with_objects_as_json(
    header: Sequence[str], rows: Iterable[Sequence[object]]
) -> Iterable[Sequence[object]]:
    """For causes and votes. So `[]`, for no cause, differs from the empty cell of a row whose causes are not known."""
    columns = [index for index, name in enumerate(header) if name in _JSON_COLUMNS]

    def encoded(row: Sequence[object]) -> Sequence[object]:
        cells = list(row)
        for index in columns:
            if index < len(cells) and isinstance(cells[index], list | tuple):
                cells[index] = orjson.dumps(cells[index]).decode()
        return cells

    return map(encoded, rows) if columns else rows
