"""Gold sets as plain rows: their splits, their differences, their card and their dataset folder.

A row is `sentence_row(sentence)` with the sentence's `id`, the text `before` and `after` it, how it was
`decided_by`, its `votes`, the `strategy` that chose it, its `split`, and perhaps its `annotators`.
"""

from extractor.gold.card import CardFacts, data_card
from extractor.gold.causes import (
    CauseChanges,
    CauseCounts,
    cause_changes,
    count_causes,
    sentence_row,
    table_columns,
)
from extractor.gold.dataset import write_dataset
from extractor.gold.versions import SPLITS, Difference, assign_splits, difference, leaks

__all__ = [
    "SPLITS",
    "CardFacts",
    "CauseChanges",
    "CauseCounts",
    "Difference",
    "assign_splits",
    "cause_changes",
    "count_causes",
    "data_card",
    "difference",
    "leaks",
    "sentence_row",
    "table_columns",
    "write_dataset",
]
