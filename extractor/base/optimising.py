"""Training for a fixed number of steps: AdamW, a short warm-up, and a rate that falls to zero."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
import torch
from torch import Tensor, nn

from extractor.base.networks import batches_by_length
from extractor.progress import Progress

_WARM_UP_SHARE = 0.04
_WEIGHT_DECAY = 0.02


def epochs_of(
    lengths: np.ndarray, size: int, epochs: int, rng: np.random.Generator, chances: np.ndarray | None = None
) -> list[np.ndarray]:
    """Batches of row numbers, of `size` positions each. `chances` says how likely an epoch is to read a row."""
    batches = []
    for _ in range(epochs):
        rows = np.flatnonzero(rng.random(len(lengths)) < (1 if chances is None else chances))
        batches += [rows[batch] for batch in batches_by_length(lengths[rows], size, rng)]
    return batches


def optimise(
    rates: Iterable[tuple[nn.Parameter, float]],
    batches: Sequence[np.ndarray],
    loss: Callable[[np.ndarray], Tensor],
    progress: Progress,
) -> None:
    """`rates` pairs each parameter that is to learn with its highest learning rate."""
    by_rate: dict[float, list[nn.Parameter]] = {}
    for parameter, rate in rates:
        by_rate.setdefault(rate, []).append(parameter)
    groups = [{"params": parameters, "lr": rate} for rate, parameters in by_rate.items()]
    everything = [parameter for parameters in by_rate.values() for parameter in parameters]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=_WEIGHT_DECAY, fused=True)
    steps = max(len(batches), 1)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (_WARM_UP_SHARE * steps), 1) * (1 - step / steps)
    )
    for done, rows in enumerate(batches, 1):
        optimiser.zero_grad()
        loss(rows).backward()
        nn.utils.clip_grad_norm_(everything, 1.0)
        optimiser.step()
        schedule.step()
        progress(done / steps)
