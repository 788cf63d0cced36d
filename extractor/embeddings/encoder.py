"""A frozen Hugging Face encoder's vector for each token. It needs the optional extra `encoder`."""

from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import numpy as np
import torch

from extractor.base.examples import Examples, TrainingData
from extractor.base.networks import best_device, load_weights, token_mask, weights_of
from extractor.base.settings import OWN_EMBEDDINGS
from extractor.base.tensors import State
from extractor.embeddings.sequences import Sequences, pad
from extractor.errors import InputError
from extractor.progress import Progress

_MAX_TOKENS = 256
_NO_CODE = {"trust_remote_code": False}


def _transformers() -> Any:
    try:
        import transformers
    except ImportError as error:
        raise InputError("This method needs an extra. Run: pip install 'youin[encoder]'") from error
    return transformers


class Encoder:
    """Its state holds the whole encoder, so that opening a model never downloads anything."""

    def __init__(self, tokeniser: Any, network: Any) -> None:
        self._tokeniser, self._network = tokeniser, network.to(best_device(), torch.float32).eval()

    @classmethod
    def fit(cls, data: TrainingData, progress: Progress) -> Self:
        name = data.settings.embeddings
        if name in ("", OWN_EMBEDDINGS):
            raise InputError(
                "The encoder method needs a Hugging Face model. Give its name or folder: "
                "youin train --method encoder --embeddings NAME"
            )
        library = _transformers()
        try:
            network = library.AutoModel.from_pretrained(name, use_safetensors=True, **_NO_CODE)
            encoder = cls(library.AutoTokenizer.from_pretrained(name, **_NO_CODE), network)
            encoder._embed([np.zeros(1, np.int64)])  # A translator or an image model fails only when run.
        except (OSError, ValueError, TypeError, AttributeError, ImportError) as error:
            raise InputError(
                "%(name)s could not be opened as an encoder. Give a folder, or a name on the Hugging Face "
                "Hub, with safetensors weights. The library said: %(reason)s",
                name=name,
                reason=str(error).strip().partition("\n")[0],
            ) from error
        return encoder

    def transform(self, examples: Examples) -> Sequences:
        limit = min(_MAX_TOKENS, self._tokeniser.model_max_length)
        # The words have lost their figures and final stop, which a model would otherwise lean on.
        sentences = [
            np.array(self._tokeniser("".join(words), truncation=True, max_length=limit)["input_ids"] or [0])
            for words in examples.words
        ]
        return Sequences(
            np.array([len(tokens) for tokens in sentences]),
            1,
            self._network.config.hidden_size,
            lambda rows: self._embed([sentences[row] for row in rows]),
            slow=True,
        )

    @torch.no_grad()
    def _embed(self, sentences: Sequence[np.ndarray]) -> np.ndarray:
        tokens = torch.from_numpy(pad(sentences, np.int64)).to(best_device())
        real = token_mask(tokens.new_tensor([len(row) for row in sentences]), tokens.shape[1])
        states = self._network(input_ids=tokens, attention_mask=real.long()).last_hidden_state
        states = torch.nn.functional.layer_norm(states, states.shape[-1:]) * real[:, :, None]
        return states[:, :, None].cpu().numpy()

    def state(self) -> State:
        with TemporaryDirectory() as folder:
            self._tokeniser.save_pretrained(folder)
            self._network.config.save_pretrained(folder)
            files = {path.name: np.fromfile(path, np.uint8) for path in Path(folder).iterdir()}
        return {"files": files, "weights": weights_of(self._network)}

    @classmethod
    def restore(cls, state: State) -> Self:
        library = _transformers()
        with TemporaryDirectory() as folder:
            for name, content in state["files"].items():
                content.tofile(Path(folder) / Path(name).name)
            tokeniser = library.AutoTokenizer.from_pretrained(folder, **_NO_CODE)
            config = library.AutoConfig.from_pretrained(folder, **_NO_CODE)
        network = library.AutoModel.from_config(config, **_NO_CODE)
        load_weights(network, state["weights"])
        return cls(tokeniser, network)
