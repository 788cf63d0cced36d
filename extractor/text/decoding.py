"""Bytes to text."""

import codecs
import io
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from charset_normalizer import from_bytes

from extractor.base.limits import MAX_LINE_CHARACTERS, MEGABYTE
from extractor.errors import InputError
from extractor.progress import Progress, silent

_ENCODINGS = ["utf_8", "utf_16", "cp932", "euc_jp"]
_ISO_2022_JP = b"\x1b$B"
"""Mail's old encoding is valid UTF-8 too, and would be read as garbage."""
_BATCH_CHARACTERS = 32_768
_LINE_BYTES = 4 * MAX_LINE_CHARACTERS


class TextFile:
    """A file of text that can be read more than once. Its first megabyte decides the encoding."""

    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            head = file.read(MEGABYTE)
            # With nowhere to cut it, the first line is taken whole.
            sample = head if len(head) < MEGABYTE else _whole_lines(head) or head + file.readline(_LINE_BYTES)
        self.path = path
        self.encoding = _encoding(sample)
        self.head = head[: MEGABYTE // 4].decode(self.encoding, "ignore")

    def lines(self, progress: Progress = silent) -> Iterator[str]:
        return chain.from_iterable(self.batches(progress))

    def batches(self, progress: Progress = silent) -> Iterator[list[str]]:
        """Some hundreds of lines at a time, so that little is done in Python for each."""
        size = self.path.stat().st_size
        done = 0
        with self.path.open("rb") as raw, io.TextIOWrapper(raw, self.encoding, newline="") as file:
            try:
                while block := file.read(_BATCH_CHARACTERS):
                    block += file.readline(MAX_LINE_CHARACTERS + 2)
                    batch = io.StringIO(block, newline="").readlines()
                    done += len(batch)
                    if len(batch[-1].rstrip("\r\n")) > MAX_LINE_CHARACTERS:
                        raise InputError(
                            "Line %(line)s is longer than %(limit)s characters. Divide it.",
                            line=done,
                            limit=MAX_LINE_CHARACTERS,
                        )
                    progress(min(raw.tell() / size, 1))
                    yield batch
            except UnicodeError:
                raise _changed_encoding(done + 1) from None

    def read(self) -> str:
        try:
            return self.path.read_bytes().decode(self.encoding)
        except UnicodeDecodeError as error:
            raise _changed_encoding(error.object.count(b"\n", 0, error.start) + 1) from None


def decode(data: bytes) -> str:
    return data.decode(_encoding(data))


def _encoding(data: bytes) -> str:
    matches = from_bytes(data, cp_isolation=_ENCODINGS, threshold=1.0)
    # A few words of UTF-8 can score better as Shift_JIS, which is all but never valid UTF-8 itself.
    best = min(matches, key=lambda match: match.encoding != "utf_8", default=None)
    if best is None or _ISO_2022_JP in data:
        raise InputError(
            "The file is not text in UTF-8, UTF-16, Shift_JIS or EUC-JP, or it is damaged. "
            "Save it again as UTF-8."
        )
    return "utf_8_sig" if best.encoding == "utf_8" else best.encoding


def _whole_lines(head: bytes) -> bytes:
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return head[: (head.rfind(b"\n") + 2) // 2 * 2]
    # No character in these encodings continues with a byte below "0", so a long line can be cut there too.
    return head.rstrip(bytes(range(ord("0"), 256)))


def _changed_encoding(line: int) -> InputError:
    return InputError(
        "The text is damaged, or changes its encoding, at or soon after line %(line)s. "
        "Save it again as UTF-8.",
        line=line,
    )
