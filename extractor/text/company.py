"""When two spellings are one company."""

import re

from extractor.text.normalise import normalise

_LEGAL_FORMS = {
    "(株)": "株式会社",
    "(有)": "有限会社",
    "(同)": "合同会社",
    "(資)": "合資会社",
    "(名)": "合名会社",
    "(医)": "医療法人",
    "(福)": "社会福祉法人",
    "(学)": "学校法人",
    "(一社)": "一般社団法人",
    "(一財)": "一般財団法人",
    "(公社)": "公益社団法人",
    "(公財)": "公益財団法人",
    "(特非)": "特定非営利活動法人",
    "株式會社": "株式会社",
}
# Banks also write 株)山田 and 山田(株, with the outer bracket left off.
_ABBREVIATION = re.compile("|".join(map(re.escape, _LEGAL_FORMS)) + r"|^[株有]\)|\([株有]$")
_DASHES = str.maketrans(dict.fromkeys("‐‑‒–—―−", "-"))
_THOUSANDS = re.compile(r"(?<=\d)[,. ](?=\d{3})")  # A spreadsheet may format a code as a number.
_CODE = re.compile(r"([0-9][0-9A-Z][0-9][0-9A-Z])(?:[0-9]|\.T|\.0)?")


def company_key(name: str) -> str:
    """One key for all the spellings of a name. The legal form and its place still tell firms apart."""
    key = normalise(name).replace(" ", "").casefold().translate(_DASHES)
    return _ABBREVIATION.sub(_spell_out, key)


def _spell_out(match: re.Match[str]) -> str:
    return _LEGAL_FORMS.get(match.group()) or _LEGAL_FORMS[f"({match.group().strip('()')})"]


def securities_code(text: str) -> str:
    """The four characters of a code such as 7203, ７２０３, 72030 or 130A; "" for anything else."""
    match = _CODE.fullmatch(_THOUSANDS.sub("", normalise(text).upper()))
    return match.group(1) if match else ""
