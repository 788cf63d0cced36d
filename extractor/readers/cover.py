"""The company, code and date of a filing, from its own wording."""

import datetime
import re
from collections.abc import Sequence
from contextlib import suppress

from extractor.errors import InputError
from extractor.readers.documents import Cover
from extractor.text.company import securities_code
from extractor.text.dates import parse_date

COVER_LINES = 60


def _spaced(word: str) -> str:
    """Covers stretch their captions: 上 場 会 社 名."""
    return r"\s*".join(word)


_CODE = r"[0-9０-９][0-9０-９A-ZＡ-Ｚ]{3,4}"
_DATE = (
    r"(?:[0-9０-９]{4}|(?:令和|平成)\s?[0-9０-９元]{1,2})\s*年\s*[0-9０-９]{1,2}\s*月\s*[0-9０-９]{1,2}\s*日"
)
_CAPTIONS = "|".join(map(_spaced, ("上場会社名", "会社名", "不動産投資信託証券発行者名", "発行者名")))
_COMPANY = re.compile(
    rf"^【?(?:{_CAPTIONS})】?[\s:：]*(.{{2,80}}?)\s*(?:{_spaced('上場取引所')}.*)?$", re.MULTILINE
)
_CODE_NUMBER = re.compile(rf"(?:{_spaced('コード')}(?:\s*番\s*号)?)[\s:：]*({_CODE})(?![0-9０-９])")
_FILED = re.compile(rf"^(?:【提出日】\s*)?({_DATE})$", re.MULTILINE)
_TODAY = re.compile(rf"本日\s?[(（]\s?({_DATE})")
_PERIOD = re.compile(
    r"^【(?:事業年度|[^\n】]{2,3}会計期間)】\s*(.+)|^(.{4,12}期).{0,12}決算短信", re.MULTILINE
)
_RUNNING_HEADER = re.compile(rf"^(.{{2,50}}?)\s*[(（]({_CODE})[)）][^。]{{0,40}}決算短信[^。]{{0,20}}$")
_EDINET_HEADER = re.compile(r"^(.{2,80}?)\s*[(（]([EG][0-9]{5})[)）]$", re.MULTILINE)
_FORMER_NAME = re.compile(r"\s*[(（]\s*旧(?:会社名|社名|商号).*")
_OF_FILING = re.compile(rf"^(?:【表紙】|【提出書類】|EDINET提出書類|{_spaced('上場会社名')})", re.MULTILINE)
_OF_RELEASE = re.compile(r"^各\s*位|^代\s*表\s*者", re.MULTILINE)


def is_cover(lines: Sequence[str]) -> bool:
    """Whether some first lines are those of a filing or a press release, whose 会社名 is not a note's."""
    top = _top(lines)
    return bool(_OF_FILING.search(top) or (_OF_RELEASE.search(top) and _CODE_NUMBER.search(top)))


def _top(lines: Sequence[str]) -> str:
    return "\n".join(line[:200] for line in lines[:COVER_LINES])


def read_cover(lines: Sequence[str]) -> Cover:
    top = _top(lines)
    cover = Cover()
    if named := _COMPANY.search(top):
        cover.company = _FORMER_NAME.sub("", named[1])
        if code := _CODE_NUMBER.search(top):
            cover.code = securities_code(code[1])
        if filed := _FILED.search(top):
            cover.date = date_or_none(filed[1])
    if "EDINET提出書類" in top and (filer := _EDINET_HEADER.search(top)):
        # The name in EDINET's register, which the XBRL gives too. The cover may wrap it, or add to it.
        cover.company, cover.details["edinet_code"] = filer.groups()
    if period := _PERIOD.search(top):
        cover.details["period"] = period[1] or period[2]
    for line in lines:
        if not cover.code and "決算短信" in line and (header := _RUNNING_HEADER.match(line)):
            cover.company, cover.code = cover.company or header[1], securities_code(header[2])
        if not cover.date and (today := _TODAY.search(line)):
            cover.date = date_or_none(today[1])
    return cover


def date_or_none(text: str) -> datetime.date | None:
    """A filing is read with or without its date, since its user could not correct one."""
    with suppress(InputError):
        return parse_date(text)
    return None
