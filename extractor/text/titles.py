"""A document's title for people: 2024年3月期 第2四半期 決算短信, or 面談 2025-04-09.

It is made only of what the app stores, so that documents imported earlier can have one too.
"""

import datetime
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from extractor.text.normalise import normalise

OPENING = 30
"""Sentences, which are enough to show whether a document is a filing."""

VISIT, SURVEY, DISCLOSURE = "面談", "景気ウォッチャー調査", "開示資料"
SUMMARY, ANNUAL, HALF_YEARLY, QUARTERLY = "決算短信", "有価証券報告書", "半期報告書", "四半期報告書"

# Days from the end of a period to its filing. A kind that is not here reports on no period.
_DAYS_TO_FILE = {
    SUMMARY: range(5, 63),
    ANNUAL: range(40, 126),
    HALF_YEARLY: range(20, 96),
    QUARTERLY: range(20, 63),
}
_USUAL_DAYS = {
    SUMMARY: range(20, 48),
    ANNUAL: range(70, 96),
    HALF_YEARLY: range(25, 48),
    QUARTERLY: range(25, 48),
}

_KIND = re.compile("|".join(_DAYS_TO_FILE))
_OF_FILING = re.compile("当(?:連結会計年度|事業年度|中間連結|中間会計|第.四半期(?:連結)?(?:累計|会計)期間)")
_OF_ISSUER = re.compile("(?:当社|当グループ|当行グループ).{0,200}(?:ました|おります)")
_OF_VISIT = re.compile("面談|訪問|往訪|来店|来行|面会|ヒアリング|聴取|先方")
_SUMMARY_HEADINGS = re.compile(
    "決算に関する定性的情報|経営成績に関する説明|経営成績等?の概況|将来予測情報に関する説明"
)
_REPORT_HEADINGS = re.compile("経営者による財政状態|経営成績等の状況の概要|業績等の概要")
_BARE_ID = re.compile(r"[0-9A-Za-z_-]+")
_TDNET_ID = re.compile(r"(?<!\d)(?:0812|1401)20\d{12}(?!\d)")
_EDINET_ID = re.compile(r"(?<![0-9A-Z])S[01]\d\d[0-9A-Z]{4}(?![0-9A-Z])")

_MONTH = r"(\d{4}|(?:令和|平成)(?:\d\d?|元))年(1[0-2]|0?[1-9])月"
_FISCAL_YEAR = re.compile(f"{_MONTH}期")
_FROM_TO = rf"\(自?{_MONTH}(\d\d?)日(?:至|から|[~〜-]){_MONTH}"
_OWN_SPAN = re.compile(
    rf"当(?:連結会計年度|事業年度|期|中間(?:連結)?会計期間|第.四半期(?:連結)?累計期間){_FROM_TO}"
)
_SPAN = re.compile(_FROM_TO)
_QUARTER = re.compile("第([1-3])四半期|中間|期中|(?<!四)半期")
_OWN_QUARTER = re.compile("当(?:第([1-3])四半期|中間)")
_OWN_YEAR = re.compile("当(?:連結会計年度|事業年度|年度|期[のはに末])")
_MONTH_END = re.compile(f"{_MONTH}(?:末|3[01]日|(?<=[年0]2月)2[89]日)")


class Description(NamedTuple):
    kind: str = ""
    period: str = ""

    def title(self, name: str, date: datetime.date | None) -> str:
        """Without a fiscal year, the date tells a company's documents apart. Without a kind, the name does."""
        what = f"{self.period} {self.kind}".strip()
        if "年" in self.period:
            return what
        if date and (what or _BARE_ID.fullmatch(name)):
            return f"{what or '文書'} {date.isoformat()}"
        return f"{what} {name}".strip()


class _Quarter(NamedTuple):
    number: int  # The whole year is 4.
    name: str


_WHOLE_YEAR = _Quarter(4, "")


def describe(
    name: str,
    company: str,
    date: datetime.date | None,
    details: Mapping[str, str],
    sentences: Sequence[tuple[str, str]],
) -> Description:
    """`sentences` are (section, text) pairs."""
    opening = "\n".join([text for _, text in sentences[:OPENING]])
    if _is_filing(name, details, opening):
        return _describe_filing(name, date, details, [text for pair in sentences for text in pair])
    return _describe_note(name, details, opening, has_company=bool(company), has_date=bool(date))


def _is_filing(name: str, details: Mapping[str, str], text: str) -> bool:
    if not details.keys().isdisjoint(("period", "title", "edinet_code")):
        return True
    if "当" in text and _OF_FILING.search(text) and ("ました" in text or "ります" in text):
        return True
    return len(name) >= 8 and bool(_TDNET_ID.search(name) or _EDINET_ID.search(name))


def _describe_note(
    name: str, details: Mapping[str, str], text: str, *, has_company: bool, has_date: bool
) -> Description:
    """For whatever is no filing. A dated text about a company is a visit note, unless it is in the company's voice."""
    if "judgement" in details:
        year, _, month = details.get("month", "").partition("-")
        return Description(SURVEY, f"{year}年{int(month)}月" if month else "")
    if not has_date:
        return Description()
    is_visit = (has_company and not _OF_ISSUER.search(text)) or _OF_VISIT.search(f"{name}\n{text}")
    return Description(VISIT if is_visit else "")


def _describe_filing(
    name: str, date: datetime.date | None, details: Mapping[str, str], texts: Sequence[str]
) -> Description:
    """The cover is believed first, then the name, then the text. No period is guessed from the date alone."""
    stated, period, name = _plain(details.get("title", "")), _plain(details.get("period", "")), _plain(name)
    text = _plain("\n".join(dict.fromkeys(texts)))
    named = _KIND.search(stated or name)
    if stated and not named:
        return Description(normalise(details["title"]))
    if named and (stated or _FISCAL_YEAR.search(name)):
        quarter = _quarter(_QUARTER.search(stated or name))
    elif _SPAN.search(period):
        quarter = _quarter(_QUARTER.search(period))
    else:
        quarter = _quarter_before(date, period, _own_quarter(text))
    kind = named[0] if named else _kind(name, details, period, text, quarter)
    if quarter == _WHOLE_YEAR and kind == QUARTERLY:
        quarter = _own_quarter(text)
    year_end = (
        _stated_year_end(period, quarter, is_from_edinet="edinet_code" in details)
        or _fiscal_year_in(name)
        or _year_end_in(text, kind, quarter, date)
    )
    part = "" if kind == HALF_YEARLY else quarter.name
    if "訂正" in stated:
        kind = f"{kind}（訂正）"
    if year_end is None:
        return Description(kind, part)
    year, month = divmod(year_end, 12)
    return Description(kind, f"{year}年{month + 1}月期 {part}".strip())


def _plain(text: str) -> str:
    return normalise(text).replace(" ", "")


def _quarter(match: re.Match[str] | None) -> _Quarter:
    if match is None:
        return _WHOLE_YEAR
    return _Quarter(int(match[1]), f"第{match[1]}四半期") if match[1] else _Quarter(2, "中間期")


def _own_quarter(text: str) -> _Quarter:
    """What the text mostly calls its own period. A year's report may mention one of its quarters."""
    quarters = [_quarter(match) for match in _OWN_QUARTER.finditer(text)]
    if len(quarters) * 2 <= len(_OWN_YEAR.findall(text)):
        return _WHOLE_YEAR
    return max(sorted(set(quarters)), key=quarters.count)


def _quarter_before(date: datetime.date | None, period: str, in_text: _Quarter) -> _Quarter:
    """A summary's cover gives its fiscal year, and the filing date then shows the quarter."""
    year_end = _fiscal_year_in(period)
    if not (date and year_end):
        return in_text
    for number in range(1, 5):
        quarter = _Quarter(number, f"第{number}四半期") if number < 4 else _WHOLE_YEAR
        if _days_since(year_end - _to_year_end(quarter), date) in _DAYS_TO_FILE[SUMMARY]:
            return in_text if in_text.number == number else quarter
    return in_text


def _kind(name: str, details: Mapping[str, str], period: str, text: str, quarter: _Quarter) -> str:
    """Where nothing states it."""
    if _TDNET_ID.search(name) or _FISCAL_YEAR.fullmatch(period):
        return SUMMARY
    is_report = _EDINET_ID.search(name) or _SPAN.search(period) or _REPORT_HEADINGS.search(text)
    if _SUMMARY_HEADINGS.search(text) and not is_report:
        return SUMMARY
    if not is_report and "edinet_code" not in details:
        return DISCLOSURE
    return {"": ANNUAL, "中間期": HALF_YEARLY}.get(quarter.name, QUARTERLY)


def _fiscal_year_in(text: str) -> int | None:
    match = _FISCAL_YEAR.search(text)
    return _months(*match.groups()) if match else None


def _months(year: str, month: str) -> int:
    """Counted from the year 0."""
    era = {"令和": 2018, "平成": 1988}.get(year[:2])
    return (era + int(year[2:].replace("元", "1")) if era else int(year)) * 12 + int(month) - 1


def _to_year_end(quarter: _Quarter) -> int:
    return 3 * (4 - quarter.number)


def _stated_year_end(period: str, quarter: _Quarter, *, is_from_edinet: bool) -> int | None:
    """TDnet gives the end of the year, and EDINET the end of the period."""
    if span := _SPAN.search(period):
        return _months(span[4], span[5]) + _to_year_end(quarter)
    if end := re.match(r"(\d{4})-(\d\d)", period):
        return _months(end[1], end[2]) + (_to_year_end(quarter) if is_from_edinet else 0)
    return _fiscal_year_in(period)


def _year_end_in(text: str, kind: str, quarter: _Quarter, date: datetime.date | None) -> int | None:
    """The period that the text calls its own, or else the one that it mentions which fits the filing date."""
    rest = _to_year_end(quarter)
    ends = [
        _months(span[4], span[5])
        for span in _OWN_SPAN.finditer(text)
        if _quarter(_QUARTER.search(span[0])).number == quarter.number
    ]
    if ends and (date is None or 0 <= _days_since(max(ends), date) < 365):
        return max(ends) + rest
    if date is None or kind not in _DAYS_TO_FILE:
        return None
    years = {_months(*found) - rest for found in _FISCAL_YEAR.findall(text)}
    months = {_months(*found) for found in _MONTH_END.findall(text)}
    fitting = [end for end in years if _days_since(end, date) in _DAYS_TO_FILE[kind]]
    fitting = fitting or [end for end in months if _days_since(end, date) in _USUAL_DAYS[kind]]
    return fitting[0] + rest if len(fitting) == 1 else None


def _days_since(month: int, date: datetime.date) -> int:
    """Since the month ended, near enough."""
    return 30 * (date.year * 12 + date.month - 2 - month) + date.day
