"""One safetensors file that holds a state: nested dicts and lists of JSON values and arrays."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from extractor.base.disk import replace_file

State = dict[str, Any]

CORRUPTION_ERRORS = (
    safetensors.SafetensorError,
    AttributeError,
    LookupError,
    TypeError,
    ValueError,
    RuntimeError,
)
"""What reading and restoring raise when a file does not hold the state that they expect."""

_ARRAY = "$array"


def encode_state(state: State) -> bytes:
    """An array that several parts share is stored once."""
    arrays: dict[str, np.ndarray] = {}
    names: dict[int, str] = {}

    def set_aside(array: np.ndarray) -> dict[str, str]:
        name = names.setdefault(id(array), str(len(names)))
        arrays[name] = np.asarray(array, order="C")
        return {_ARRAY: name}

    tree = json.dumps(state, default=set_aside, ensure_ascii=False, separators=(",", ":"))
    return safetensors.numpy.save(arrays, metadata={"state": tree})


def write_state(path: Path, state: State) -> None:
    replace_file(path, encode_state(state))


def read_state(path: Path) -> State:
    with safetensors.safe_open(path, framework="numpy") as file:
        arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118 (not a dict)
        tree = file.metadata()["state"]
    return json.loads(tree, object_hook=lambda node: arrays[node[_ARRAY]] if _ARRAY in node else node)
