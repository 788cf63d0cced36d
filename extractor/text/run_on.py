"""Text whose line breaks were deleted, so that headings and tables run into the next sentence."""

import re

from extractor.text.headings import NUMBERING, TOPIC
from extractor.text.split import split
from extractor.text.wrapping import Line

_OPENERS = "当(?:連結|社|期|事業|第|中間|四半期|行|グループ|ファンド|該)|前連結|わが国|我が国|なお、|また、|以上の|この|これら|文中|該当"
_AFTER_TITLE = (
    rf"(?={NUMBERING}|{_OPENERS}|[(（＜<【\[［\s]|営業|売上|投資活動|財務活動|経常|総資産|資産|負債|純資産)"
)
_HEADING = re.compile(
    rf"""\s*(?:
        (?:{NUMBERING})?\s*[【＜<\[［〔][^。【＜<]{{1,60}}?[】＞>\]］〕](?![ぁ-ん、])
      | [(（](?!注|[0-9０-９a-zａ-ｚ]{{1,2}}[)）])[^。()（）]{{2,40}}[)）](?![ぁ-ん、])
      | (?:{NUMBERING})\s*[^。はをが]{{0,50}}?(?:{TOPIC})等?{_AFTER_TITLE}(?![(（]以下)
      | (?:{NUMBERING})\s*[^。はをが、\s]{{2,30}}?(?=\s(?![ぁ-ん])|{_OPENERS}|[①-⑳])
      | (?:{NUMBERING})\s*([^。はをが、\s]{{2,20}}?)(?=\1)
      | [^。はをが、\s]{{0,20}}?(?:{TOPIC})(?={_OPENERS})
    )""",
    re.VERBOSE,
)
_END_OF_TABLE = re.compile(
    r"[0-9０-９%％)）円－―-](?:\s{2,}|\xa0|\s?(?=[(（]注[0-9０-９]?[)）](?![ぁ-ん、])))"
)
_FIGURE = re.compile(r"[0-9０-９][0-9０-９,，.．]*")
_PROSE = re.compile("[ぁ-ん][、，]")


def restore_lines(text: str) -> list[Line]:
    """Each sentence as a line, after the headings that ran into it. Tables are left out."""
    lines = []
    for piece in (piece for line in text.split("\n") for piece in split(line)):
        start = _end_of_table(piece)
        while (heading := _HEADING.match(piece, start)) and len(piece) - heading.end() > 5:
            lines.append(Line(heading[0].strip(), apart=True, heading=True))
            start = heading.end()
        if rest := piece[start:].strip():
            lines.append(Line(rest, apart=True))
    return lines


def _end_of_table(piece: str) -> int:
    """A table is a stretch with several figures and no clause, up to a gap or a footnote."""
    clause = _PROSE.search(piece)
    ends = [
        match.end() for match in _END_OF_TABLE.finditer(piece, 0, clause.start() if clause else len(piece))
    ]
    return ends[-1] if ends and len(_FIGURE.findall(piece, 0, ends[-1])) >= 3 else 0
