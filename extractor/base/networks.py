"""What every torch network here needs: a device, seeds, batches, and weights as arrays."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import numpy as np
import torch
from torch import Tensor, nn

_MIN_SENTENCES_FOR_THREADS = 500


def best_device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Seed torch's generators for a block, and give the caller's back afterwards."""
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        yield


def mixed_precision() -> torch.autocast:
    """For training, where the hardware has bfloat16. There it is twice as fast or more, and elsewhere slower."""
    device = best_device().type
    is_native = torch.cuda.is_bf16_supported() if device == "cuda" else torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device, torch.bfloat16, enabled=is_native)


@contextmanager
def threads_for(sentences: int) -> Iterator[None]:
    """One thread for a small job. More gain it little, and on a busy machine they spin for seconds."""
    before = torch.get_num_threads()
    torch.set_num_threads(1 if sentences < _MIN_SENTENCES_FOR_THREADS else before)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def batches_by_length(
    lengths: Sequence[int] | np.ndarray, words: int, rng: np.random.Generator | None = None
) -> list[np.ndarray]:
    """Group row numbers so that a padded batch holds at most `words` positions, or one row.

    With a generator, both the groups and their order are shuffled.
    """
    sizes = np.maximum(lengths, 1)
    order = np.argsort(sizes if rng is None else sizes + rng.random(len(sizes)), kind="stable")
    batches, end = [], len(order)
    while end > 0:
        start = max(0, end - max(1, words // int(sizes[order[end - 1]])))
        batches.append(order[start:end])
        end = start
    return batches if rng is None else [batches[i] for i in rng.permutation(len(batches))]


def token_mask(lengths: Tensor, width: int) -> Tensor:
    """(rows, width), true where a position is not padding."""
    return torch.arange(width, device=lengths.device) < lengths[:, None]


def reverse(batch: Tensor, lengths: Tensor) -> Tensor:
    """Reverse each row of (rows, width, size), leaving its padding at the end, where it does no harm."""
    rows, width = batch.shape[:2]
    positions = torch.arange(width, device=batch.device)
    source = torch.where(token_mask(lengths, width), lengths[:, None] - 1 - positions, positions)
    source += torch.arange(rows, device=batch.device)[:, None] * width
    return batch.flatten(0, 1).index_select(0, source.flatten()).view(batch.shape)


def weights_of(network: nn.Module) -> dict[str, np.ndarray]:
    return {name: tensor.cpu().numpy().copy() for name, tensor in network.state_dict().items()}


def load_weights(network: nn.Module, weights: Mapping[str, np.ndarray]) -> None:
    network.load_state_dict({name: torch.from_numpy(array) for name, array in weights.items()})
