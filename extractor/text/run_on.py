"""Text whose line breaks were deleted, so that headings and tables run into the next sentence."""

import re

from extractor.text.headings import NUMBERING, TOPIC
from extractor.text.split import split
from extractor.text.wrapping import Line

# Words that open a sentence, unless the word before them shows that one is under way.
_OPENER = (
    "(?<![のび、・るたとに「（(])(?=当(?:連結|社|期|事業|第|中間|四半期|行|グループ|ファンド)|前連結|わが国|我が国"
    "|なお、|また、|以上の|以下は|次の表|詳細に|この|これら|文中|該当事項)"
)
_AFTER_TOPIC = (
    rf"{_OPENER}|(?={NUMBERING}|[＜<【\[［\s]|[(（](?!以下)|営業|売上|投資活動|財務活動|経常|総資産|純資産)"
)
_MARK = rf"(?:{NUMBERING}|[・■□◆◇●○]|[Ⅰ-Ⅻ])\s*"
_NOUNS = "[^。はをが、「\\s]"
_HEADING = re.compile(
    rf"""\s*(?:
        (?:{_MARK})?[【＜<\[［〔][^。【＜<]{{1,60}}?[】＞>\]］〕](?![ぁ-ん、])
      | [(（](?!注|[0-9０-９a-zａ-ｚ]{{1,2}}[)）])[^。()（）]{{2,40}}[)）](?![ぁ-ん、])
      | {_MARK}[^。はをが「]{{0,50}}?(?:{TOPIC})等?(?:{_AFTER_TOPIC})
      | {_MARK}{_NOUNS}{{2,30}}?(?:(?=\s(?![ぁ-ん])|[①-⑳])|{_OPENER})
      | {_MARK}({_NOUNS}{{2,20}}?)(?=\1)                 # ①売上高売上高は、
      | {_MARK}[^。は]{{2,60}}?(?<![0-9０-９号章])(?=\u3000[^ぁ-ん])(?<![日自至])
      | {_NOUNS}{{2,20}}?(?<![ぁ-ん0-9０-９])(?:{_OPENER}|(?=\u3000)(?<![日自至号]))
    )""",
    re.VERBOSE,
)
_END_OF_TABLE = re.compile(
    r"[0-9０-９%％)）円－―-](?:\s{2,}|\xa0|\u3000(?=当)|\s?(?=※|[(（]注[0-9０-９]?[)）](?![ぁ-ん、])))|\xa0\s"
)
_FIGURE = re.compile(r"[0-9０-９][0-9０-９,，.．]*")
_CLAUSE = re.compile("[ぁ-ん][、，]")


def restore_lines(text: str) -> list[Line]:
    """Each sentence as a line, after the headings that ran into it. Tables are left out."""
    lines = []
    for piece in (piece for line in text.split("\n") for piece in split(line)):
        start = _end_of_table(piece)
        while (heading := _HEADING.match(piece, start)) and len(piece) - heading.end() > 5:
            lines.append(Line(heading[0].strip(), starts_block=True, heading=True))
            start = heading.end()
        if rest := piece[start:].strip():
            lines.append(Line(rest, starts_block=True))
    return lines


def _end_of_table(piece: str) -> int:
    """A table is a stretch with several figures and no clause, up to a gap or a footnote."""
    clause = _CLAUSE.search(piece)
    ends = [
        match.end() for match in _END_OF_TABLE.finditer(piece, 0, clause.start() if clause else len(piece))
    ]
    return ends[-1] if ends and len(_FIGURE.findall(piece, 0, ends[-1])) >= 4 else 0
