"""What the labelling screen shows for a sentence."""

from collections.abc import Sequence
from typing import Any

from annotator.models import Comment, Label, Project, Sentence, User
from annotator.models.queue import LABELS, RULINGS
from annotator.selectors import language, rows
from extractor.rules.highlight import highlight

NEIGHBOURS = 2


def build(project: Project, user: User, ids: Sequence[int], line: str) -> dict[int, dict[str, Any]]:
    """A card for each sentence, by id. An audit's has no highlights; only a ruling's shows what others said."""
    if not ids:
        return {}
    placed = rows.neighbours(ids, NEIGHBOURS)
    is_blind = line not in (LABELS, RULINGS)
    clues = () if is_blind else tuple(language.clues(project))
    sources = Sentence.objects.filter(id__among=ids).values_list(
        "id", "document__name", "document__company__keywords"
    )

    cards: dict[int, dict[str, Any]] = {}
    for pk, document, keywords in sources:
        row, before, after = placed[pk]
        pieces = [(row.text, "")] if is_blind else highlight(row.text, clues, keywords or ())
        shown = {"id": pk, "document": document, "pieces": pieces, "before": before, "after": after}
        cards[pk] = row.as_row() | shown | {"comments": [], "answers": []}

    comments = Comment.objects.filter(sentence__among=ids).order_by("id")
    if line == RULINGS:
        for pk, name, text in comments.values_list("sentence", "user__username", "text"):
            cards[pk]["comments"].append(f"{name}: {text}" if name else text)
        labels = Label.objects.standing(project).filter(sentence__among=ids).order_by("id")
        for pk, name, value in labels.values_list("sentence", "user__username", "value"):
            cards[pk]["answers"].append({"user": name, "label": value})
    else:
        for pk, text in comments.filter(user=user).values_list("sentence", "text"):
            cards[pk]["comments"].append(text)
    return cards
