"""Where pretrained weights are kept: in the package, or in a folder that `youin pretrain` wrote."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from extractor.base.tensors import CORRUPTION_ERRORS, State, read_state
from extractor.errors import InputError

SHIPPED = Path(__file__).parent.parent / "weights"
WORD2VEC, ELMO = "word2vec.safetensors", "elmo.safetensors"

T = TypeVar("T")


def read_pretrained(name: str, folder: str, restore: Callable[[State], T]) -> T:
    path = Path(folder or SHIPPED) / name
    if not path.is_file():
        raise InputError("%(path)s is missing. Make the embeddings with youin pretrain.", path=str(path))
    try:
        return restore(read_state(path))
    except CORRUPTION_ERRORS as error:
        raise InputError("%(path)s is damaged. Make it again with youin pretrain.", path=str(path)) from error
