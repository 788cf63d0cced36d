"""How much a file may hold. Each limit is well above what users bring; docs/formats.md lists them."""

from extractor.errors import InputError

MEGABYTE = 2**20
MAX_FILE_BYTES = 2048 * MEGABYTE
MAX_WHOLE_BYTES = 256 * MEGABYTE
"""For the formats that cannot be streamed: PDF, a JSON array, and the files that hold a workbook."""
MAX_MARKUP_BYTES = 64 * MEGABYTE
"""For HTML, XBRL and the text of a docx, whose parsed form is several times larger."""
MAX_UNPACKED_BYTES = 4096 * MEGABYTE
MAX_WORKBOOK_BYTES = 1024 * MEGABYTE
MAX_MEMBERS = 50_000
MAX_NESTING = 3
MAX_PAGES = 2_000
MAX_PAGE_CHARACTERS = 200_000
MAX_LINE_CHARACTERS = 10_000_000
MAX_SENTENCE_CHARACTERS = 5_000
MAX_FIELD_CHARACTERS = 200
MAX_POSITION = 2**31 - 1


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise InputError(
            "The file holds %(size)s MB, and the limit for its kind is %(limit)s MB. Split it.",
            size=-(-size // MEGABYTE),
            limit=limit // MEGABYTE,
        )


def overlong_sentence(text: str) -> InputError:
    return InputError(
        "The text that begins “%(start)s” runs for over %(limit)s characters. Divide it into sentences.",
        start=text[:20],
        limit=MAX_SENTENCE_CHARACTERS,
    )
