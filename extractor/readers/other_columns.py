"""The columns that hold sentences, labels or dates, though they are not the ones that are read."""

import re
from collections.abc import Collection, Iterator, Sequence

from extractor.errors import InputError
from extractor.readers import columns, fields
from extractor.readers.columns import Cells, filled_cells, share

_DATE_HEADER = re.compile(r"(?:日付|日時|年月日?|(?<![曜休])日|\bdate)\Z", re.IGNORECASE)
_LABEL_WORD = re.compile("|".join(fields.LABEL_SPELLINGS), re.IGNORECASE)


def with_prose(headers: Cells, rows: Sequence[Cells], taken: Collection[int]) -> list[int]:
    """The columns not yet taken that hold sentences too, such as 所感 beside 面談内容."""

    def holds_prose(index: int) -> bool:
        cells = filled_cells(rows, index)
        sentences = share(
            cells, lambda cell: "。" in cell or (len(cell) >= 10 and columns.PROSE.search(cell))
        )
        return sentences >= (0.2 if columns.header_rank("text", headers[index]) else 0.5)

    return [index for index in range(len(headers)) if index not in taken and holds_prose(index)]


def with_labels(headers: Cells, rows: Sequence[Cells]) -> list[int]:
    """The columns with labels in them, alone or inside a list or an object."""

    def has_label(cell: str) -> bool:
        if cell.startswith(("[", "{")):
            return any(map(fields.known_label, re.findall(r"\w+", cell[:500])))
        return len(cell) < 50 and any(map(fields.known_label, re.split("[\n#,;、]", cell)))

    def holds_labels(index: int) -> bool:
        if not any(_LABEL_WORD.search(row[index]) for row in rows if index < len(row)):
            return False
        return share(filled_cells(rows, index), has_label) >= 0.3

    named = [index for index, header in enumerate(headers) if header not in columns.GOLD_SET_EXTRAS]
    return list(filter(holds_labels, named))


def notices(
    headers: Cells, rows: Sequence[Cells], taken: Collection[int], has_date: bool
) -> Iterator[InputError]:
    """Notices of the labels and dates that a table has, but that will not be read."""
    labels = [headers[index] or str(index + 1) for index in with_labels(headers, rows) if index not in taken]
    if labels:
        yield InputError(
            "These columns hold labels that were not read: %(columns)s. If people gave those of one, "
            "choose it in the preview, or name it “label” and remove the others.",
            columns=fields.short(", ".join(labels)),
        )
    for index, header in enumerate(headers):
        if (
            has_date
            or index in taken
            or not _DATE_HEADER.search(header)
            or columns.OTHER_DATES.search(header)
        ):
            continue
        if cells := filled_cells(rows, index):
            yield InputError(
                "Column “%(column)s” was not read, since “%(value)s” is not a date. "
                "Write dates like 2024/4/1 or 令和6年4月1日.",
                column=header,
                value=fields.short(next((cell for cell in cells if not columns.is_date(cell)), cells[0])),
            )
