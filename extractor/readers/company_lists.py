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
_NAME = re.compile("(?:漢字)?(?:名称|氏名|名前|氏名・?名称|顧客名|取引先名)(?:漢字)?|name")
_PROFILE = re.compile("(?:主な|主要)?(?:事業|業務|営業)(?:内容|概要)|(?:会社|企業)概要|住所|所在地")
_REMARKS = re.compile("備考欄?|摘要|特記事項|remarks?")
_LATEST = re.compile("最終|最新|直近|last|latest")
_TOTAL = re.compile("[総合小]?計|総合計|total")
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
        plain = map(columns.undecorated, table.headers)
        company = next((index for index, header in enumerate(plain) if _NAME.fullmatch(header)), None)
    taken = [index for index in (company, code) if index is not None]
    number, kept = attribute_columns.propose(table.headers, taken)
    describes_companies = (taken and kept) or (number is not None and (taken or kept))
    if lists == "all" or (describes_companies and not _may_be_notes(table)):
        return Columns(None, company=company, code=code, number=number, attributes=kept, is_list=True)
    return None


def _may_be_notes(table: Table) -> bool:
    """A list may say what each company does and when it was last visited, and have remarks on a few."""
    text, date = table.proposal.get("text"), table.proposal.get("date")
    is_dated = date is not None and not _LATEST.search(table.headers[date].casefold())
    if text is not None and (is_dated or "label" in table.proposal):
        return True
    if date is not None and is_dated and columns.date_kind(table.headers[date]) == columns.VISITED:
        return True
    with_prose = {index for row in table.sample for index, cell in enumerate(row) if "。" in cell}
    return not all(_is_aside(table, index) for index in (with_prose if text is None else {*with_prose, text}))


def _is_aside(table: Table, index: int) -> bool:
    header = columns.undecorated(table.headers[index]) if index < len(table.headers) else ""
    if _REMARKS.fullmatch(header):
        return len(columns.filled_cells(table.sample, index)) * 2 < len(table.sample)
    return bool(_PROFILE.fullmatch(header))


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
    published = table.attribute_columns([], as_published) if as_published else None
    passed_over = 0
    for number, cells in table.whole_rows(progress, repeatable=[*kept.names]):
        if isinstance(cells, InputError):
            yield Skipped(source, cells, number)
            continue
        name, code = ("" if index is None else cells[index] for index in (chosen.company, chosen.code))
        row = ListedCompany(f"{source}:{number}", [], fields.read_name(name), fields.read_code(code))
        row.attributes, row.dropped_columns, row.is_published = kept.of(cells), kept.dropped, bool(published)
        if published and row.attributes.get(INDUSTRY) in _JPX_SPELLINGS:
            row.attributes[INDUSTRY] = _JPX_SPELLINGS[row.attributes[INDUSTRY]]
        identifiers = [each for each in (row.company, row.code, row.attributes.get(NUMBER)) if each]
        if published and not _is_a_company(published.of(cells), code):
            passed_over += 1
        elif not identifiers:
            fault = InputError("The row has no name, securities code or customer number.")
            yield Skipped(source, fault, number)
        elif not all(_TOTAL.fullmatch(columns.undecorated(each)) for each in identifiers):
            yield row
    if passed_over:
        notice = InputError(
            "Rows with no industry, such as funds and individuals, "
            "and those of preferred shares were passed over: %(count)s.",
            count=passed_over,
        )
        yield Skipped(source, notice, is_notice=True)


def _is_a_company(published: dict[str, str], written_code: str) -> bool:
    industry = published.get(INDUSTRY, "")
    return bool(industry) and not (
        _KIND_OF_FILER.search(industry) or _OTHER_SHARES.fullmatch(written_code.strip())
    )
