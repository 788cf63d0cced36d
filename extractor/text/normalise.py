"""Two forms of a text: the one that is stored, and the one that models, search and duplicate checks see."""

import re
import unicodedata

# PDFs give radicals in place of the kanji that share their glyph. NFKC folds the Kangxi block
# (to traditional forms, in two cases), and leaves nearly all of the supplement.
_RADICALS = {chr(code): unicodedata.normalize("NFKC", chr(code)) for code in range(0x2F00, 0x2FD6)} | dict(
    zip(
        "⼾⿊⺟⺠⻁⻄⻑⻘⻝⻣⻤⻨⻩⻫⻭⻯⻲⻆⻳",
        "戸黒母民虎西長青食骨鬼麦黄斉歯竜亀角龟",
        strict=True,
    )
)
_RADICAL = re.compile("[\u2e80-\u2fd5]")
_UNWANTED = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u2028\u2029\u2e80-\u2fd5\ud800-\udfff\ufeff\ufffe\uffff]"
)
_REPLACEMENTS = _RADICALS | dict.fromkeys("\r\x0b\x0c\x85\u2028\u2029", "\n")


def normalise(text: str) -> str:
    """Fold width, compatibility and radical variants, and collapse white space."""
    if _RADICAL.search(text):
        text = _RADICAL.sub(_replacement, text)
    return " ".join(unicodedata.normalize("NFKC", text).split())


def clean(text: str) -> str:
    """Keep the text as written, less what no database or screen should get. Line breaks become \\n."""
    if _UNWANTED.search(text):
        return _UNWANTED.sub(_replacement, text.replace("\r\n", "\n"))
    return text


def _replacement(match: re.Match[str]) -> str:
    found = match.group()
    return _REPLACEMENTS.get(found, found if _RADICAL.match(found) else "")
