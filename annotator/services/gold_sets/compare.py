"""What changed from one gold set to another."""

import orjson

from annotator.models import GoldSet
from annotator.services.gold_sets.files import read_gold_lines
from extractor import gold


def compare_gold_sets(*, old: GoldSet, new: GoldSet) -> gold.Difference:
    """Most lines are in both versions, byte for byte, and need no parsing."""
    old_lines, new_lines = read_gold_lines(old), read_gold_lines(new)
    shared = set(old_lines).intersection(new_lines)
    old_rows = [orjson.loads(line) for line in old_lines if line not in shared]
    new_rows = [orjson.loads(line) for line in new_lines if line not in shared]
    found = gold.difference(old_rows, new_rows)
    found["same"] += len(shared)
    return found
