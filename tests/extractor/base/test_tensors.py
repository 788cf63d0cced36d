import numpy as np

from extractor.base.tensors import read_state, write_state


def test_a_shared_array_is_stored_once(tmp_path):
    table = np.arange(10_000.0).reshape(100, 100).T
    write_state(tmp_path / "state", {"members": [{"table": table}, {"table": table}], "name": "語"})
    state = read_state(tmp_path / "state")
    np.testing.assert_array_equal(state["members"][1]["table"], table)
    assert (tmp_path / "state").stat().st_size < 1.1 * table.nbytes
