"""Putting together the lines of a paragraph that a layout, or a typist, has broken."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from extractor.text.headings import is_enclosed, is_figures, marker_kind, names_topic, without_marker
from extractor.text.split import CLOSING, OPENING, has_open_bracket, is_finished


@dataclass(slots=True)
class Line:
    """A line with something on it, and what its format knows about it."""

    text: str
    """Without white space at its ends."""
    starts_block: bool = False
    """It cannot continue the line before: it opens a cell, say, or follows an empty line."""
    is_indented: bool = False
    """By one character, as a new paragraph is, but also a line that hangs under a number."""
    after_gap: bool = False
    """An empty line or a page break comes before it."""
    reaches_margin: bool = False
    """It reaches the right margin."""
    heading: bool = False
    in_table: bool = False
    is_item: bool = False
    """Of a list whose bullets are not in its text."""
    page: int | None = None


_RAGGED = 8
"""In half-width characters. How much the lines of a paragraph that was wrapped by hand may differ."""

Continues = Callable[[list[Line], Line], bool]

_NEVER_FIRST = re.compile(
    rf"[、。，,ーぁぃぅぇぉっゃゅょァィゥェォッャュョをんン{re.escape(CLOSING)}]|ま(?:す|した|せん)|です|いたしま"
)
_SELDOM_FIRST = re.compile(
    r"[はがにでてりるれ]|の(?!れん)|と(?!りわけ|くに|ころ)|し[てまた、](?!がって)|[おあな]り|[いき]ま|[たす][。る、]|なっ|よ[りるっ]"
    r"|もの|こと|ため|等[をのがにはで、]|及び|並びに"
)
_OFTEN_FIRST = re.compile(
    "当社|当(?:連結|第|期|事業|中間)|前(?:連結|第)|なお|また、|一方、|該当事項|この|これら|以上"
)
_OPENS_WITH_TOPIC = re.compile("[^ぁ-ん]{3,10}は、")
_CLOSES = re.compile(f"[{re.escape(CLOSING)}]")
_CLOSES_FIRST = re.compile(f"[^{re.escape(OPENING + CLOSING)}]*{_CLOSES.pattern}")
_NEVER_LAST = ("、", "，", *OPENING)
_SELDOM_LAST = re.compile(r"(?:[のはがをにとや]|(?<!につい)て|(?<!ま)で|及び|および|より|する|よる|係る)\Z")
INSIDE_SENTENCE = re.compile(r"[ぁ-ん][、，]|[^ぁ-ん又]は|[てにでと]は|。")
_ENDS_IN_PARTICLE = re.compile(r"(?:[^ぁ-ん][はがをの]|によ[りる]|に伴[いう])\Z")
_ENDS_ITEM = re.compile(r"(?:増加|減少|[増減][収益]|計上|こと|場合)\Z")
PREDICATE = re.compile(r"(?:ます|ました|ません|です|でした|である|ている|となった|ください)\Z")


def paragraphs(lines: Iterable[Line], continues: Continues) -> Iterator[list[Line]]:
    paragraph: list[Line] = []
    for line in lines:
        if paragraph and (line.heading or paragraph[-1].heading or not continues(paragraph, line)):
            yield paragraph
            paragraph = []
        paragraph.append(line)
    if paragraph:
        yield paragraph


def join(paragraph: list[Line]) -> str:
    """Japanese lines join with nothing between them; two English words keep a space."""
    parts = [paragraph[0].text]
    for line in paragraph[1:]:
        edge = parts[-1][-1] + line.text[0]
        parts.append(" " + line.text if edge.isascii() and edge.isalpha() else line.text)
    return "".join(parts)


def continues_in_note(paragraph: list[Line], following: Line) -> bool:
    """A typist ends a thought with Enter, so it takes firm evidence to join two lines."""
    last = paragraph[-1]
    if following.starts_block or marker_kind(following.text):
        return False
    if _must_go_on(last.text, following.text):
        return True
    return last.reaches_margin and not is_finished(last.text) and not following.is_indented


def _must_go_on(text: str, after: str) -> bool:
    if text.endswith(_NEVER_LAST) or _NEVER_FIRST.match(after):
        return True
    if after.startswith(("ことで", "ことから", "ことが", "ことを", "ため、")) and not is_finished(text):
        return True
    return has_open_bracket(text) and bool(_CLOSES_FIRST.match(after))


def goes_on(after: str) -> bool:
    """Whether a line opens as no sentence would."""
    return bool(_NEVER_FIRST.match(after) or _SELDOM_FIRST.match(after))


def breaks_off(text: str, after: str) -> bool:
    """Whether the text of one row plainly goes on in that of the next."""
    if not text or not after or text[-1] == "。" or marker_kind(after):
        return False
    return _must_go_on(text, after) or bool(_ENDS_IN_PARTICLE.search(text[-4:]))


def continues_in_filing(paragraph: list[Line], following: Line) -> bool:
    """A filing ends every sentence with a full stop, so an unfinished one is likely to go on."""
    last, after = paragraph[-1], following.text
    if following.starts_block or (
        is_figures(after) and not is_finished(after) and not following.reaches_margin
    ):
        return False
    if following.is_indented and not _may_hang(last, after):
        return False
    if _NEVER_FIRST.match(after):
        return True
    if len(paragraph) == 1 and is_figures(last.text):
        return False
    so_far = "".join(line.text for line in paragraph[-4:])
    if has_open_bracket(so_far) and (
        last.reaches_margin or (_CLOSES.search(after) and not marker_kind(after))
    ):
        return True
    if is_enclosed(so_far) or (is_finished(last.text) and last.text[-1] not in CLOSING):
        return False
    if marker_kind(after):  # Unless it is a reference that happens to open the line: （注３）は、
        is_reference = _SELDOM_FIRST.match(without_marker(after)) or _NEVER_FIRST.match(without_marker(after))
        return bool(is_reference) or (last.reaches_margin and last.text.endswith(_NEVER_LAST))
    if last.text.endswith(_NEVER_LAST) or _SELDOM_FIRST.match(after):
        return True
    return _is_cut_short(so_far, last, after)


def _may_hang(last: Line, after: str) -> bool:
    """An indented line opens a paragraph, unless the line above has left a sentence unfinished."""
    if is_finished(last.text):
        return False
    if _must_go_on(last.text, after):
        return True
    if not (last.reaches_margin or INSIDE_SENTENCE.search(last.text)):
        return False
    if _SELDOM_FIRST.match(after):
        return True
    if display_width(after) > display_width(last.text) + _RAGGED:
        return False  # It would have been wrapped too.
    if _OFTEN_FIRST.match(after) or (marker_kind(last.text) == "note" and _OPENS_WITH_TOPIC.match(after)):
        return bool(_ENDS_IN_PARTICLE.search(last.text[-4:]))
    return bool(_SELDOM_LAST.search(last.text[-4:])) or (
        last.reaches_margin and not _ENDS_ITEM.search(last.text[-4:])
    )


def _is_cut_short(so_far: str, last: Line, after: str) -> bool:
    unfinished = so_far.rpartition("。")[2]
    inside = bool(INSIDE_SENTENCE.search(so_far))
    if after.startswith("該当事項") and not inside:
        return False
    if is_enclosed(unfinished) or is_enclosed(after):
        return last.reaches_margin and inside and not is_enclosed(unfinished) and not is_finished(last.text)
    if marker_kind(unfinished) in ("number", "shape") and names_topic(unfinished):
        return (
            last.reaches_margin
            and bool(INSIDE_SENTENCE.search(unfinished))
            and "は" in unfinished.replace("又は", "")
        )
    if marker_kind(unfinished) in ("bullet", "note") and (
        _ENDS_ITEM.search(unfinished[-4:]) or names_topic(unfinished)
    ):
        return False
    return last.reaches_margin or (
        bool(_SELDOM_LAST.search(last.text[-4:])) and (inside or len(last.text) > 8)
    )


def display_width(text: str) -> int:
    """In half-width characters."""
    return len(text.encode("cp932", "replace"))
