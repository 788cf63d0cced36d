"""Opening, tuning and storing a Hugging Face encoder. It needs the optional extra `encoder`."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import torch
from torch import nn

from extractor.base.networks import best_device, load_weights, weights_of
from extractor.base.tensors import State
from extractor.errors import InputError

MAX_TOKENS = 256

_NO_CODE = {"trust_remote_code": False}
_LAYER = re.compile(r"\.layers?\.(\d+)\.")
_DECAY_PER_LAYER = 0.88


def _transformers() -> Any:
    try:
        import transformers
    except ImportError as error:
        raise InputError("This method needs an extra. Run: pip install 'youin[encoder]'") from error
    return transformers


@contextmanager
def opening(name: str) -> Iterator[None]:
    """Whatever fails inside the block is reported as the wrong kind of model."""
    try:
        yield
    except InputError:
        raise
    except (OSError, ValueError, TypeError, AttributeError, ImportError) as error:
        raise InputError(
            "%(name)s could not be opened as an encoder. Give a folder, or a name on the Hugging Face "
            "Hub, with safetensors weights. The library said: %(reason)s",
            name=name,
            reason=str(error).strip().partition("\n")[0],
        ) from error


def open_encoder(name: str) -> tuple[Any, Any]:
    """The tokeniser and the network."""
    library = _transformers()
    with opening(name):
        network = library.AutoModel.from_pretrained(name, use_safetensors=True, **_NO_CODE)
        return library.AutoTokenizer.from_pretrained(name, **_NO_CODE), network.to(
            best_device(), torch.float32
        )


def layer_rates(network: Any, rate: float) -> list[tuple[nn.Parameter, float]]:
    """Lower layers learn more slowly, so that what they know of the language is kept."""
    top, rates = network.config.num_hidden_layers, []
    for name, weights in network.named_parameters():
        layer = _LAYER.search(f".{name}")
        depth = top - 1 - int(layer[1]) if layer else top if "embed" in name else 0
        rates.append((weights, rate * _DECAY_PER_LAYER**depth))
    return rates


def encoder_state(tokeniser: Any, network: Any) -> State:
    """The whole encoder, so that opening a model never downloads anything."""
    with TemporaryDirectory() as folder:
        tokeniser.save_pretrained(folder)
        network.config.save_pretrained(folder)
        files = {path.name: np.fromfile(path, np.uint8) for path in Path(folder).iterdir()}
    return {"files": files, "weights": weights_of(network)}


def restore_encoder(state: State) -> tuple[Any, Any]:
    library = _transformers()
    with TemporaryDirectory() as folder:
        for name, content in state["files"].items():
            content.tofile(Path(folder) / Path(name).name)
        tokeniser = library.AutoTokenizer.from_pretrained(folder, **_NO_CODE)
        config = library.AutoConfig.from_pretrained(folder, **_NO_CODE)
    network = library.AutoModel.from_config(config, **_NO_CODE)
    load_weights(network, state["weights"])
    return tokeniser, network.to(best_device(), torch.float32).eval()
