"""When two texts count as the same. The results are stored, so a change here needs a migration."""

from xxhash import xxh3_64_intdigest

from extractor.text.normalise import normalise


def fold(text: str) -> str:
    """The text without differences of width, case and spacing."""
    return normalise(text).lower()


def digest(text: str) -> int:
    """A signed 64-bit hash."""
    return xxh3_64_intdigest(text.encode()) - 2**63
