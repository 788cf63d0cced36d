"""Text that went wrong before it reached us, in a PDF converter or under the wrong encoding."""

import re

from extractor.errors import InputError

_GLYPH_NUMBER = re.compile(r"\(cid:\d+\)")
# What kana turn into: UTF-8 read as Shift_JIS or Latin-1, Shift_JIS as Latin-1, and anything as UTF-8.
_MOJIBAKE = re.compile("[縺繧繝ã‚\ufffd]")


def is_garbled(text: str) -> bool:
    """One odd character is a rare kanji or a foreign name, and leaves the text legible."""
    # Every row passes here, and to search for one character is many times faster than for a pattern.
    if ":" in text and _GLYPH_NUMBER.search(text):
        return True
    if "縺" in text or "繝" in text or "ã" in text or "‚" in text or "\ufffd" in text:
        return len(_MOJIBAKE.findall(text)) >= max(3, len(text) / 15)
    return False


def error(text: str, count: int = 1) -> InputError:
    return InputError(
        "Garbled text (mojibake) was left out, beginning with “%(start)s” (passages: %(count)s). "
        "Export it again from its source.",
        start=" ".join(text[:20].split()),
        count=count,
    )
