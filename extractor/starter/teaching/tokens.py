"""An encoder's tokens for folded sentences, and the token that each character lies in."""

from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from extractor.base.hugging_face import MAX_TOKENS
from extractor.base.networks import best_device
from extractor.phrases.ngrams import CharNgrams


class TokenBatch(NamedTuple):
    ids: Tensor
    """(sentences, width)"""
    is_real: Tensor
    """(sentences, width): false in the padding."""
    token_of_character: Tensor
    """(characters,): a place in the flattened `ids`."""
    place_in_token: Tensor
    """(characters,)"""


def tokenise(tokeniser: Any, ngrams: CharNgrams) -> TokenBatch:
    """The encoder reads the text as the small networks do, so that it knows nothing that they cannot."""
    tokeniser.backend_tokenizer.enable_truncation(MAX_TOKENS)
    encodings = tokeniser.backend_tokenizer.encode_batch(ngrams.texts())
    lengths = np.array([len(encoding) for encoding in encodings])
    is_real = np.arange(lengths.max()) < lengths[:, None]
    ids = np.full(is_real.shape, tokeniser.pad_token_id)
    ids[is_real] = list(chain.from_iterable(encoding.ids for encoding in encodings))
    offsets = [start for encoding in encodings for start, _ in encoding.offsets]
    starts = np.repeat(ngrams.starts[:-1] + 1, lengths) + offsets
    # The marks at both ends of a sentence belong to the special tokens there.
    ends = np.cumsum(lengths)
    starts[ends - lengths], starts[ends - 1] = ngrams.starts[:-1], ngrams.starts[1:] - 1
    characters = np.arange(len(ngrams.codes))
    tokens = np.searchsorted(starts, characters, side="right") - 1
    arrays = ids, is_real, np.flatnonzero(is_real)[tokens], characters - starts[tokens]
    return TokenBatch(*(torch.from_numpy(array).to(best_device()) for array in arrays))
