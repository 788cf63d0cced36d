"""Find the sentences in Japanese corporate text that say why a company's results moved."""

import importlib
from typing import TYPE_CHECKING, Any

from extractor.errors import InputError
from extractor.sentences import DRIVERS, LABELS, Cause, Sentence

if TYPE_CHECKING:
    from extractor.causes.adapting import adapt_causes
    from extractor.causes.model import find_causes, load_cause_model
    from extractor.finding import extract
    from extractor.models.model import Model, evaluate
    from extractor.models.storage import load
    from extractor.models.training import train
    from extractor.starter.adapting import adapt

__all__ = [
    "DRIVERS",
    "LABELS",
    "Cause",
    "InputError",
    "Model",
    "Sentence",
    "adapt",
    "adapt_causes",
    "evaluate",
    "extract",
    "find_causes",
    "load",
    "load_cause_model",
    "train",
]

_LAZY_NAMES = {
    "Model": "models.model",
    "evaluate": "models.model",
    "load": "models.storage",
    "adapt": "starter.adapting",
    "train": "models.training",
    "extract": "finding",
    "find_causes": "causes.model",
    "load_cause_model": "causes.model",
    "adapt_causes": "causes.adapting",
}
_LAZY_MODULES = ("fast", "methods", "metrics", "readers", "tuning", "watchers")


def __getattr__(name: str) -> Any:
    """Import on first use, so that `import extractor` is instant."""
    if name in _LAZY_NAMES:
        return getattr(importlib.import_module(f"extractor.{_LAZY_NAMES[name]}"), name)
    if name in _LAZY_MODULES:
        return importlib.import_module(f"extractor.{name}")
    raise AttributeError(f"module 'extractor' has no attribute {name!r}")
