"""What the labelling screen shows for a sentence."""

from collections.abc import Sequence
from typing import Any

from annotator.models import Comment, Project, Sentence, User
from annotator.selectors import language, rows
from extractor.rules.highlight import highlight

NEIGHBOURS = 2


def build(project: Project, user: User, ids: Sequence[int], *, blind: bool) -> dict[int, dict[str, Any]]:
    """A card for each sentence, by id. A blind one has no highlights."""
    if not ids:
        return {}
    nearby = rows.around(ids, NEIGHBOURS)
    text_at = {(row.document, row.position): row.text for row in nearby.values()}
    clues = () if blind else tuple(language.clues(project))
    comments = list(
        Comment.objects.filter(sentence__in=ids, user=user).order_by("id").values_list("sentence", "text")
    )
    sources = Sentence.objects.filter(pk__in=ids).values_list(
        "id", "document__name", "document__company__keywords"
    )

    cards = {}
    for pk, document, keywords in sources:
        row = nearby[pk]
        texts = [
            text_at.get((row.document, row.position + step)) for step in range(-NEIGHBOURS, NEIGHBOURS + 1)
        ]
        cards[pk] = row.as_row() | {
            "id": pk,
            "document": document,
            "pieces": [(row.text, "")] if blind else highlight(row.text, clues, keywords or ()),
            "before": [text for text in texts[:NEIGHBOURS] if text],
            "after": [text for text in texts[NEIGHBOURS + 1 :] if text],
            "comments": [text for sentence, text in comments if sentence == pk],
        }
    return cards
