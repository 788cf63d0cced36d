"""What the labelling screen shows for a sentence."""

from typing import Any

from annotator.models import Comment, Label, Project, Sentence, User
from annotator.models.queries import compiled
from annotator.models.queue import LABELS, RULINGS
from annotator.selectors import described, language
from extractor.rules.highlight import highlight
from extractor.sentences import Sentence as Row

NEIGHBOURS = 2

_sources = compiled(
    lambda ids: Sentence.objects.filter(id__among=ids).values_list(
        *("id", "document__company__keywords", "text", "document__name", "position"),
        *("document__company__name", "document__company__code", "document__date", "section", "page"),
    )
)
_own_comments = compiled(
    lambda ids, user_id: (
        Comment.objects.filter(sentence__among=ids, user=user_id)
        .order_by("id")
        .values_list("sentence", "text")
    )
)


def build(project: Project, user: User, ids: list[int], line: str) -> dict[int, dict[str, Any]]:
    """A card for each sentence, by id. An audit's has no highlights; only a ruling's shows what others said."""
    if not ids:
        return {}
    is_blind = line not in (LABELS, RULINGS)
    clues = tuple(language.clues(project))
    nearby = described.neighbours(ids, NEIGHBOURS)
    cards: dict[int, dict[str, Any]] = {}
    for pk, keywords, text, document, position, company, code, *place in _sources(ids):
        row = Row(text, document, position, company or "", code or "", *place).as_row()
        pieces = [(text, "")] if is_blind else highlight(text, clues, keywords or ())
        shown = {"id": pk, "pieces": pieces, "before": nearby[pk][0], "after": nearby[pk][1]}
        cards[pk] = row | shown | {"comments": [], "answers": []}

    if line == RULINGS:
        _add_what_was_said(project, cards)
    else:
        for pk, text in _own_comments(ids, user.pk):
            cards[pk]["comments"].append(text)
    return cards


def _add_what_was_said(project: Project, cards: dict[int, dict[str, Any]]) -> None:
    comments = Comment.objects.filter(sentence__among=cards).order_by("id")
    for pk, name, text in comments.values_list("sentence", "user__username", "text"):
        cards[pk]["comments"].append(f"{name}: {text}" if name else text)
    labels = Label.objects.standing(project).filter(sentence__among=cards).order_by("id")
    for pk, name, value in labels.values_list("sentence", "user__username", "value"):
        cards[pk]["answers"].append({"user": name, "label": value})
