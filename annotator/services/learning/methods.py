"""The methods that the app can train."""

import importlib.util

from django.conf import settings

from extractor import methods
from extractor.errors import InputError

ENCODER = "encoder"


def offered() -> dict[str, methods.Method]:
    return methods.ALL_METHODS if _encoder_refusal() is None else methods.METHODS


def settings_for(method: str) -> dict[str, str]:
    """What the library needs besides the name. The worker asks again, since it may be another machine."""
    if method != ENCODER:
        return {}
    if refusal := _encoder_refusal():
        raise refusal
    return {"embeddings": str(settings.ENCODER_DIR)}


def _encoder_refusal() -> InputError | None:
    # The library would take a name that is no folder for one on the Hugging Face Hub, and download it.
    if not (settings.ENCODER_DIR and (settings.ENCODER_DIR / "config.json").is_file()):
        return InputError(
            "The encoder method needs a model. Ask an administrator to name its folder in YOUIN_ENCODER_DIR."
        )
    if not importlib.util.find_spec("transformers"):
        return InputError("This method needs an extra. Run: pip install 'youin[encoder]'")
    return None
