"""When two texts count as the same. The results are stored, so a change here needs a migration."""

from hashlib import blake2b

from extractor.text.normalise import normalise


def fold(text: str) -> str:
    """The text without differences of width, case and spacing."""
    return normalise(text).lower()


def digest(text: str) -> int:
    """A signed 64-bit hash."""
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), "little", signed=True)
