"""The form of a text that models, search and duplicate checks see."""

import unicodedata


def normalise(text: str) -> str:
    """Fold width and compatibility variants, and collapse white space."""
    return " ".join(unicodedata.normalize("NFKC", text).split())
