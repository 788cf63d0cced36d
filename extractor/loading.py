"""Opening any kind of model."""

import copy
from pathlib import Path

from extractor.model import Model
from extractor.model_folder import open_model


def load(folder: str | Path | None = None) -> Model:
    """The model that was saved in `folder`, or with no folder, the starter."""
    # These bring in SciPy, which merely naming `extractor.load` should not wait for.
    from extractor.adapted import Adapted
    from extractor.starter import load_starter
    from extractor.starter.model import STARTER, Starter

    if folder is None:
        return copy.copy(load_starter())  # The caller may set its threshold.
    with open_model(Path(folder)) as (manifest, state):
        kind = Starter if manifest["method"] == STARTER else Adapted if "base" in manifest else Model
        return kind.restore(manifest, state)
