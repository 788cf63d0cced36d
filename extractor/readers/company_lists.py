"""A table with a company in each row and no text: a bank's client list, JPX's listed companies, EDINET's code list."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from extractor.errors import InputError
from extractor.progress import Progress
from extractor.readers import attribute_columns, columns, fields
from extractor.readers.documents import Columns, Document, ListedCompany, Lists, Skipped, TablePreview
from extractor.readers.table import Table
from extractor.text.attributes import INDUSTRY, NUMBER
from extractor.text.normalise import normalise


class _Publisher(NamedTuple):
    name: str
    code: str
    industry: str


_PUBLISHERS = (
    _Publisher("銘柄名", "コード", "33業種区分"),
    _Publisher("提出者名", "証券コード", "提出者業種"),
)
_NAME = re.compile("名称|氏名|名前|氏名・?名称|name")
_KIND_OF_FILER = re.compile("法人・組合|^個人|外国政府")  # What EDINET gives in place of an industry.
_JPX_SPELLINGS = {"倉庫・運輸関連": "倉庫・運輸関連業"}
_OTHER_SHARES = re.compile("[0-9A-Z]{4}[1-9]")  # Preferred shares have a row beside their issuer's.


def _published(table: Table) -> Columns | None:
    headers = [normalise(header) for header in table.headers]
    for publisher in _PUBLISHERS:
        if set(publisher) <= set(headers):
            name, code = headers.index(publisher.name), headers.index(publisher.code)
            kept = attribute_columns.propose(headers, (name, code))[1]
            return Columns(None, company=name, code=code, attributes=kept, is_list=True)
    return None


def propose(table: Table, lists: Lists) -> Columns | None:
    """None for a table that is not taken for a list."""
    has_named_text = any(columns.header_rank("text", header) for header in table.headers)
    if (lists == "all" or not has_named_text) and (published := _published(table)):
        return published
    if lists == "none" or not table.header_rows:
        return None
    company, code = table.proposal.get("company"), table.proposal.get("code")
    if company is None:
        names = (
            index
            for index, header in enumerate(table.headers)
            if _NAME.fullmatch(columns.undecorated(header))
        )
        company = next(names, None)
    taken = [index for index in (company, code) if index is not None]
    number, kept = attribute_columns.propose(table.headers, taken)
    describes_companies = (taken and kept) or (number is not None and (taken or kept))
    if lists == "all" or (describes_companies and not _may_be_notes(table)):
        return Columns(None, company=company, code=code, number=number, attributes=kept, is_list=True)
    return None


def _may_be_notes(table: Table) -> bool:
    if "text" in table.proposal or any("。" in cell for row in table.sample for cell in row):
        return True
    date = table.proposal.get("date")
    return date is not None and columns.date_kind(table.headers[date]) == columns.VISITED


def preview(table: Table, lists: Lists) -> TablePreview | None:
    if proposed := propose(table, lists):
        shown = table.preview()
        shown.columns = proposed
        return shown
    return None


def read(
    table: Table, source: str, chosen: Columns, lists: Lists, progress: Progress
) -> Iterator[Document | Skipped]:
    """Raises InputError at once where the rows could not be told apart."""
    if lists == "none":
        raise InputError("This is a list of companies, with no text. Import it into a project as a list.")
    taken = [index for index in (chosen.company, chosen.code) if index is not None]
    kept = table.attribute_columns(taken, chosen)
    if not taken and NUMBER not in kept.names.values():
        raise InputError(
            "No column seems to hold a company's name, securities code or customer number. "
            "Name the right one “会社名”, “証券コード” or “顧客番号”, or choose it in the preview."
        )
    return _rows(table, source, chosen, kept, progress)


def _rows(
    table: Table, source: str, chosen: Columns, kept: attribute_columns.AttributeColumns, progress: Progress
) -> Iterator[Document | Skipped]:
    as_published = _published(table)
    published, passed_over = as_published and table.attribute_columns([], as_published), 0
    for number, cells in table.whole_rows(progress, repeatable=[*kept.names]):
        if isinstance(cells, InputError):
            yield Skipped(source, cells, number)
            continue
        name, code = ("" if index is None else cells[index] for index in (chosen.company, chosen.code))
        row = ListedCompany(f"{source}:{number}", [], fields.read_name(name), fields.read_code(code))
        row.attributes, row.dropped_columns, row.is_published = kept.of(cells), kept.dropped, bool(published)
        if published and row.attributes.get(INDUSTRY) in _JPX_SPELLINGS:
            row.attributes[INDUSTRY] = _JPX_SPELLINGS[row.attributes[INDUSTRY]]
        if published and not _is_a_company(published.of(cells), code):
            passed_over += 1
        elif row.company or row.code or NUMBER in row.attributes:
            yield row
        else:
            yield Skipped(
                source, InputError("The row has no name, securities code or customer number."), number
            )
    if passed_over:
        notice = InputError(
            "Rows with no industry, such as funds and individuals, and those of preferred shares were passed over: %(count)s.",
            count=passed_over,
        )
        yield Skipped(source, notice, is_notice=True)


def _is_a_company(published: dict[str, str], written_code: str) -> bool:
    industry = published.get(INDUSTRY, "")
    return bool(industry) and not (
        _KIND_OF_FILER.search(industry) or _OTHER_SHARES.fullmatch(written_code.strip())
    )
