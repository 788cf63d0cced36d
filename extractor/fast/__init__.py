"""The fast path for bulk extraction: a small model that imitates a full one, and is checked against it."""

from extractor.fast.preparing import Draw, prepare
from extractor.fast.scorer import Scorer, load

__all__ = ["Draw", "Scorer", "load", "prepare"]
