"""Keeping a spreadsheet from reading a CSV cell as a formula, a number or a date, and undoing that."""

import re

_AT_RISK = re.compile(
    r"""'*+ (?:
        [\t\r] | \s*+ [-=+@＝＋－＠]                          # Japanese Excel takes the full-width signs too.
      | (?! (?: 0 | [1-9][0-9]{0,10} | [0-9]{4}-[0-9]{2}-[0-9]{2} ) \Z )     # These keep their meaning.
        [\s(（$¥￥\\.]*+ \d [-\d\s.,/:%)eE．，／：％）－年月日時分]*+ \Z     # 007, 1-2, 1E5, (1), 4月1日
    )""",
    re.VERBOSE,
)


def protect(text: str) -> str:
    """Put an apostrophe first where needed. Text that looks protected already gets one more."""
    return f"'{text}" if _AT_RISK.match(text) else text


def unprotect(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _AT_RISK.match(cell) else cell
