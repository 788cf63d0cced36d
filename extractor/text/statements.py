"""Which pieces of a filing are sentences. In doubt one is kept: a model can reject it, but nobody sees a lost one."""

import re

from extractor.text import headings, wrapping
from extractor.text.split import is_finished
from extractor.text.wrapping import Line

_KANA = re.compile("[ぁ-ん]")
_EXPLAINS_RESULT = re.compile(r"(?:によ[りる]|に伴|主因|ため).*[増減][収益]\Z|は、.*(?:増加|減少)\Z")
_CLAUSE = re.compile("[^ぁ-ん又][はがをで]|によ[りる]")
_SUBJECT = re.compile("[^ぁ-ん又](?:[はがを]|で(?![のあ]))|[にでてと]は|により|に伴い|ため、")
_VERB = re.compile("する|した|して|[いなえっ]た|ない|[いな]る")
_RESULT = re.compile(
    "計上|過去最[高大低]|最高益|更新|達成|伸長|寄与|貢献|浸透|一巡|反動|剥落|横ばい|並み|[上下]回"
)
_ENDS_IN_RESULT = re.compile(rf"(?:{headings.MOVEMENT.pattern}|{_RESULT.pattern})\Z")
_ENDS_IN_THING = re.compile(r"(?:(?:[るたうのな]|ない|及び)[^ぁ-ん]+|もの)\Z")
"""A noun that the words before it only describe: 変更を反映した期首残高."""
_AMOUNT_BOOKED = re.compile(r"円の?(?:計上|[増減][収益])\Z")
_IN_BRACKETS = re.compile("[(（][^()（）]*[)）]")


def is_statement(piece: str, line: Line, is_filing: bool) -> bool:
    """Whether a piece of a filing is a sentence. A few lack the full stop: list items and slips."""
    if piece[-1] == "。":
        return len(piece) > 2 and (bool(_KANA.search(piece)) or not headings.is_figures(piece))
    if is_finished(piece):  # But not a caption such as （自己株式を除く。）
        return bool(_KANA.search(piece)) and (len(piece) >= 20 or piece[-1] not in ")）")
    if line.heading or headings.is_enclosed(piece) or headings.is_figures(piece):
        return False
    if len(piece) >= 15 and (wrapping.PREDICATE.search(piece[-5:]) or _EXPLAINS_RESULT.search(piece[-200:])):
        return True
    if line.is_item or headings.marker_kind(piece) == "bullet":
        return _item_says_something(piece, is_filing)
    return len(piece) <= 200 and _line_says_something(piece, line, is_filing)


def _item_says_something(item: str, is_filing: bool) -> bool:
    if headings.names_topic(item):
        return bool(_SUBJECT.search(item)) and (not is_filing or _has_result(item))
    if not is_filing:
        return not headings.is_caption(headings.without_marker(item)) or _has_result(item)
    # A filing's lists are mostly of things.
    if _has_result(item) or item.endswith(("効果", "の影響")):
        return True
    return bool(_CLAUSE.search(item) and not _ENDS_IN_THING.search(item[-40:]))


def _line_says_something(piece: str, line: Line, is_filing: bool) -> bool:
    """Whether a piece with no full stop is a clause, which a heading or a table's caption is not."""
    if not line.in_table and _AMOUNT_BOOKED.search(piece[-12:]):
        return True
    if is_filing and not _SUBJECT.search(piece):
        return False
    text = _IN_BRACKETS.sub("", piece)
    if headings.names_topic(text) or text.endswith(("残高", "売上高", "受注高")):
        return False
    is_plain = not (line.in_table or headings.marker_kind(piece) in ("number", "shape"))
    ends_in_result = bool(_ENDS_IN_RESULT.search(text[-6:]))
    if is_plain and not is_filing:  # A slide or a memo.
        return len(text) >= 6 and (ends_in_result or bool(_SUBJECT.search(text) or _VERB.search(text)))
    if len(text) < 8 or not _SUBJECT.search(text):
        return False
    if ends_in_result:
        return True
    return not _ENDS_IN_THING.search(text[-40:]) and (_has_result(text) or (is_plain and len(text) >= 30))


def _has_result(text: str) -> bool:
    return bool(headings.MOVEMENT.search(text) or _RESULT.search(text))
