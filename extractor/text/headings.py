"""Telling headings, list items and table figures from sentences, by their wording alone."""

import re

from extractor.text.split import JAPANESE

_NUMBER = r"(?:[0-9０-９]{1,2}|[a-zA-Zａ-ｚＡ-Ｚ]|[ivx]{2,4}|[アイウエオカキクケコロハニホヘト]|[Ⅰ-Ⅻⅰ-ⅻ])"
NUMBERING = (
    rf"[(（]\s?{_NUMBER}\s?[)）]|{_NUMBER}\s?[)）]|{_NUMBER}[.．](?![0-9０-９]{{1,3}}(?![0-9０-９])|[A-Za-z]\.)"
    r"|[①-⑳⑴-⒇❶-❿➀-➉]|第?[0-9０-９]{1,2}\s*(?=【)"
)
_MARK = re.compile(
    rf"(?:(?P<number>{NUMBERING}|(?:[0-9０-９]{{1,2}}|[Ⅰ-Ⅻ])(?=\u3000|\s\s))"
    r"|(?P<shape>[○〇●◎■□◆◇★☆]|\#{1,6}(?=\s))"
    r"|(?P<bullet>[・･•‣➢✓→⇒\ue000-\uf8ff]|[-－‐*](?![0-9０-９]))"
    r"|(?P<note>[※＊]|[(（](?:注|※|\*|＊|参考)\s?[0-9０-９]{0,2}[)）]|注[0-9０-９]{0,2}[)）:：.．]))\s*"
)
_ENCLOSED = re.compile(
    r"[(（][^()（）]*(?:[(（][^()（）]*[)）][^()（）]*)*[)）]|[【\[［〔<＜〈《≪][^【<＜]+[】\]］〕>＞〉》≫]"
)
TOPIC = (
    "について|説明|状況|概況|概要|情報|事項|分析|注記|実績|事業|セグメント|部門|目次|内容|方針|計算書|諸表|対照表"
    "|方法|基準|見積り|見通し|成績|業績|業況|状態|フロー|所感|所見|議題|議事録|記録|メモ|報告書|日報"
)
_ENDS_IN_TOPIC = re.compile(rf"(?:{TOPIC})等?[)）】]?\Z")
MOVEMENT = re.compile(
    r"[好不堅順低]調|[増減][収益加少産]|[増減高安]\Z|[赤黒]字|上昇|低下|下落|悪化|改善|回復|低迷|拡大|縮小|高騰|不足|不振|値上"
)
_SAYS_SOMETHING = re.compile(
    r"[はがをでもへ、，,0-9０-９]|に(?!ついて|関する|係る|よるキャッシュ)|[たるいずすりし中済]\Z|"
    + MOVEMENT.pattern
)
_TABLE_CAPTION = re.compile(r"単位|未満|[%％]表示|百万円|千円|[自至]\s|^\W*[%％円株注※*＊0-9０-９]+\W*\Z")
_WORD = re.compile(r"[ぁ-ヺ㐀-鿿ｦ-ｯｱ-ﾝ]|[A-Za-zＡ-Ｚａ-ｚ]{2}")
_LEADER = re.compile(r"(?:[…‥]{2}|[・･.．]{4})[\s.．]*[PpＰ]?[.．]?\s*[0-9０-９]{1,3}\Z")
_FIGURE = re.compile(r"[△▲+＋\-－(（]?[0-9０-９][0-9０-９,，.．]*[%％]?[)）]?|[-－―]")
_PARTICLE = re.compile(f"[{JAPANESE}][はがをで]")
CLAUSE = re.compile(r"[^ぁ-ん又\s](?:[はがを]|で(?!の))|[にでとてら][はも]|によ[りるっ]|に伴")

LONGEST_HEADING = 80


def marker_kind(line: str) -> str:
    """What opens a line: "number", "shape", "bullet", "note", or "" for nothing of the kind."""
    match = _MARK.match(line)
    return (match.lastgroup or "") if match else ""


def without_marker(line: str) -> str:
    match = _MARK.match(line)
    return line[match.end() :] if match else line


def names_topic(line: str) -> bool:
    return bool(_ENDS_IN_TOPIC.search(line[-12:]))


def is_enclosed(line: str) -> bool:
    return (
        len(line) <= LONGEST_HEADING and "。" not in line and bool(_ENCLOSED.fullmatch(without_marker(line)))
    )


def is_caption(text: str) -> bool:
    """Whether a text is a few nouns that report nothing, such as 今後の予定."""
    return len(text) <= 20 and "。" not in text and not _SAYS_SOMETHING.search(text)


def reports_something(text: str) -> bool:
    """Whether a text has a full stop, a clause or a rise or fall, which a name or a title has not."""
    return "。" in text or bool(CLAUSE.search(text) or MOVEMENT.search(text))


def is_filing_heading(line: str) -> bool:
    """In a filing, a numbered or bracketed line without a full stop is a heading."""
    if len(line) > LONGEST_HEADING or "。" in line or _TABLE_CAPTION.search(line):
        return False
    return marker_kind(line) in ("number", "shape") or is_enclosed(line)


def is_note_heading(line: str) -> bool:
    """In a note such a line may be the whole news, so a heading must also report nothing."""
    if line.startswith("#"):
        return marker_kind(line) == "shape"
    title = without_marker(line)
    if is_enclosed(line):
        return is_caption(title[1:-1]) or (title[0] not in "(（" and not _reports_result(title))
    if title.endswith((":", "：")):
        return len(title) <= 20
    if marker_kind(line) in ("number", "shape"):
        return is_caption(title) or (len(title) <= 40 and names_topic(title) and not _PARTICLE.search(title))
    return title == line and names_topic(title) and is_caption(title)


def _reports_result(title: str) -> bool:
    return bool(MOVEMENT.search(title) and _PARTICLE.search(title))


def is_figures(line: str) -> bool:
    """Whether a line is a row of a table or of a contents page, or has no words."""
    if not _WORD.search(line) or _LEADER.search(line[-20:]):
        return True
    cells = line.rsplit(None, 2)
    return len(cells) == 3 and all(map(_FIGURE.fullmatch, cells[1:])) and not _PARTICLE.search(line)
