"""Telling headings and table figures from sentences, by their wording alone."""

import re

_NUMBER = r"(?:[0-9０-９]{1,2}|[a-zA-Zａ-ｚＡ-Ｚ]|[ア-コイロハニホヘト]|[ⅠⅡⅢⅣⅤⅥⅦⅧⅨⅩⅰ-ⅹ])"
_MARK = re.compile(
    rf"(?:[(（]\s?{_NUMBER}\s?[)）]|{_NUMBER}\s?[)）]|{_NUMBER}[.．](?![0-9０-９])|[①-⑳⑴-⒇❶-❿]"
    r"|第?[0-9０-９]{1,2}\s*(?=【)|[○〇●◎■□◆◇・･※＊*\-－])\s*"
)
_ENCLOSED = re.compile(r"[(（【\[［〔<＜〈《≪][^。]{1,60}[)）】\]］〕>＞〉》≫]")
_TOPIC = re.compile(
    r"(?:について|説明|状況|概況|概要|情報|事項|分析|注記|実績|事業|セグメント|部門|目次|内容|方針|計算書|諸表|対照表)"
    r"等?[)）]?$"
)
_CLAUSE = re.compile(r"[はがをでもにへ、，,0-9０-９]")
_WORD = re.compile(r"[ぁ-ヿ㐀-鿿ｦ-ﾟA-Za-zＡ-Ｚａ-ｚ]")
_LEADER = re.compile(r"[…‥・･.．]{4}\s*[PpＰ]?[.．]?\s*[0-9０-９]{1,3}$")


def is_heading(line: str) -> bool:
    """Whether a line without a full stop names a topic, and says nothing about it."""
    if len(line) > 80:
        return False
    mark = _MARK.match(line)
    title = line[mark.end() :] if mark else line
    if _ENCLOSED.fullmatch(title):
        return True
    return bool(mark and line[0] not in "・･-－" and (_TOPIC.search(title) or not _CLAUSE.search(title)))


def is_figures(line: str) -> bool:
    """Whether a line is an entry of a contents page, or has no words."""
    return not _WORD.search(line) or bool(_LEADER.search(line))
