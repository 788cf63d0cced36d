"""The fast path for bulk extraction: a small model that imitates a full one, and is checked against it."""

from extractor.fast.passages import Draw
from extractor.fast.scorer import FastPathReport, Scorer, load, prepare

__all__ = ["Draw", "FastPathReport", "Scorer", "load", "prepare"]
