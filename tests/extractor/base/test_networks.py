import numpy as np

from extractor.base.networks import batches_by_length


def test_batches_hold_every_row_once_within_the_budget():
    lengths = np.random.default_rng(0).integers(1, 80, 500)
    batches = batches_by_length(lengths, 64, np.random.default_rng(1))
    assert sorted(np.concatenate(batches)) == list(range(500))
    assert all(len(rows) == 1 or len(rows) * lengths[rows].max() <= 64 for rows in batches)
