"""Which of a table's first rows are its header."""

from itertools import zip_longest

from extractor.readers import columns, fields
from extractor.text.headings import is_caption

WITHIN = 30
"""Rows from the top."""
WIDEST = 500
"""Columns from the left."""


def find(sample: list[list[str]]) -> tuple[int, int]:
    """The range of the rows that are the header. Whatever stands above them is a title."""
    top = [row[:WIDEST] for row in sample[:WITHIN]]
    best = _best_header(top)
    if best is None:
        return 0, 0
    start = best - 1 if best and _fills_gaps(top[best - 1], top[best]) else best
    if best + 2 < len(top) and _is_subheader(top[best + 1], top[best]):
        return start, best + 2
    return start, best + 1


def _best_header(top: list[list[str]]) -> int | None:
    usual = sorted(map(_filled, top))[len(top) // 2] if top else 0
    candidates = {}
    for index, row in enumerate(top):
        known, values = sum(map(columns.is_header, row)), sum(map(columns.is_value, row))
        if known > values or (known and not index and values * 2 < _filled(row)):
            candidates[index] = (known, _filled(row))
        elif values and _filled(row) >= usual and _filled(row) > 2:
            break  # The data has begun.
        elif not values and _filled(row) >= usual and not candidates and _heads_values(row, top[index + 1 :]):
            candidates[index] = (0, _filled(row))
        elif sum(len(cell) > 15 for cell in row) and _filled(row) >= usual and candidates:
            break
    return max(candidates, key=lambda index: candidates[index], default=None)


def _heads_values(row: list[str], below: list[list[str]]) -> bool:
    """Whether a row of unknown words is a header, and not the first of some terse rows of data."""
    labels = all(cell.isascii() or is_caption(cell.strip()) for cell in row)
    return labels and bool(below) and all(any(map(columns.is_value, lower)) for lower in below[1:4] or below)


def _fills_gaps(upper: list[str], header: list[str]) -> bool:
    over_gap = any(above.strip() and not cell.strip() for above, cell in zip(upper, header, strict=False))
    return over_gap and _filled(upper) > 1 and not any(map(columns.is_value, upper))


def _is_subheader(lower: list[str], header: list[str]) -> bool:
    if any(map(columns.is_value, lower)):
        return False
    under_text = [
        cell for cell, above in zip(lower, header, strict=False) if columns.header_rank("text", above)
    ]
    under_gap = any(cell.strip() and not above.strip() for cell, above in zip(lower, header, strict=False))
    if any(map(str.strip, under_text)):
        return under_gap and all(columns.is_header(cell) for cell in under_text if cell.strip())
    return under_gap or bool(under_text)


def titles(header_rows: list[list[str]], width: int) -> list[str]:
    names = [
        fields.short(" / ".join(dict.fromkeys(cell.strip() for cell in column if cell.strip())))
        for column in zip_longest(*header_rows, fillvalue="")
    ]
    return (names + [""] * width)[:width]


def _filled(row: list[str]) -> int:
    return sum(1 for cell in row if cell.strip())
