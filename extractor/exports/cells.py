"""What goes in a cell."""

from collections.abc import Iterable, Sequence

import orjson


def as_text(value: object) -> str:
    """A list becomes one cell."""
    return "; ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


def with_causes_as_json(
    header: Sequence[str], rows: Iterable[Sequence[object]]
) -> Iterable[Sequence[object]]:
    """So that `[]`, for no cause, differs from the empty cell of a row whose causes are not known."""
    if "causes" not in header:
        return rows
    column = header.index("causes")
    return (
        [
            orjson.dumps(value).decode() if index == column and isinstance(value, list | tuple) else value
            for index, value in enumerate(row)
        ]
        for row in rows
    )
