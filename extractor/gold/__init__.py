"""Gold sets as plain rows: their splits, their differences, their card and their dataset folder.

A row is `sentence_row(sentence)` with the sentence's `id`, the text `before` and `after` it, how it was
`decided_by`, its `votes`, the `strategy` that chose it, its `split`, its `guideline_version`, and perhaps its
`annotators`, or its `individual_votes` and `ruling`.
"""

from extractor.gold.card import CardFacts, card_for_download, data_card
from extractor.gold.causes import (
    CauseChanges,
    CauseCounts,
    cause_changes,
    count_causes,
    sentence_row,
    table_columns,
)
from extractor.gold.dataset import write_dataset
from extractor.gold.licences import USUAL_LICENCES, Terms
from extractor.gold.versions import SPLITS, Difference, assign_splits, difference, leaks
from extractor.gold.votes import RowVotes, Vote, draw_pseudonyms, sorted_votes

__all__ = [
    "SPLITS",
    "USUAL_LICENCES",
    "CardFacts",
    "CauseChanges",
    "CauseCounts",
    "Difference",
    "RowVotes",
    "Terms",
    "Vote",
    "assign_splits",
    "card_for_download",
    "cause_changes",
    "count_causes",
    "data_card",
    "difference",
    "draw_pseudonyms",
    "leaks",
    "sentence_row",
    "sorted_votes",
    "table_columns",
    "write_dataset",
]
