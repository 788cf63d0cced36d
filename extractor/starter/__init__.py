"""The model that ships: useful with no labels, and the base that a project's models build on."""

from functools import cache

from extractor.embeddings.pretrained import SHIPPED
from extractor.models.storage import open_model
from extractor.starter.model import Starter

FOLDER = SHIPPED / "starter"


@cache
def load_starter() -> Starter:
    """One object for the whole process: copy it before you change its threshold."""
    with open_model(FOLDER) as (manifest, state):
        return Starter.restore(manifest, state)
