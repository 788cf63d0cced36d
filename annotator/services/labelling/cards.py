"""What the labelling screen shows for a sentence."""

from collections.abc import Sequence
from typing import NotRequired, TypedDict, cast

from annotator.db.queries import compiled
from annotator.models import Comment, Label, Project, Sentence, User
from annotator.models.queue import LABEL_LINE, RULING_LINE
from annotator.services.corpus import analysis
from annotator.services.results import sentence_details
from extractor.rules.highlight import highlight
from extractor.sentences import Sentence as Row

NEIGHBOURS = 2


class GivenLabel(TypedDict):
    user: str | None
    label: str


class Card(TypedDict):
    """It starts with the fields of `Sentence.as_row`."""

    document: str
    company: str
    position: int
    text: str
    code: NotRequired[str]
    date: NotRequired[str]
    section: NotRequired[str]
    page: NotRequired[int]
    id: int
    pieces: Sequence[tuple[str, str]]  # The text in runs, each with its kind of highlight.
    before: list[str]
    after: list[str]
    comments: list[str]
    answers: list[GivenLabel]
    last_comment: NotRequired[int]  # On a ruling's card: the id of the newest of `comments`.


_sources = compiled(
    lambda ids: Sentence.objects.filter(id__among=ids).values_list(
        "id",
        "text",
        "document__name",
        "position",
        "document__company__name",
        "document__company__code",
        "document__date",
        "section",
        "page",
        "document__company__keywords",
    )
)
_own_comments = compiled(
    lambda ids, user_id: (
        Comment.objects.filter(sentence__among=ids, user=user_id)
        .order_by("id")
        .values_list("sentence", "text")
    )
)


def build(project: Project, user: User, ids: list[int], line: str) -> dict[int, Card]:
    """A card for each sentence, by id. An audit's has no highlights; only a ruling's shows what others said."""
    if not ids:
        return {}
    is_audit = line not in (LABEL_LINE, RULING_LINE)
    clues = tuple(analysis.clues(project))
    neighbours = sentence_details.neighbours(ids, NEIGHBOURS)
    cards: dict[int, Card] = {}
    for pk, text, document, position, company, code, date, section, page, keywords in _sources(ids):
        row = Row(text, document, position, company or "", code or "", date, section, page)
        cards[pk] = {
            **cast(Card, row.as_row()),
            "id": pk,
            "pieces": [(text, "")] if is_audit else highlight(text, clues, keywords or ()),
            "before": neighbours[pk].before,
            "after": neighbours[pk].after,
            "comments": [],
            "answers": [],
        }
    if line == RULING_LINE:
        _add_everyones_answers(project, cards)
    else:
        for pk, text in _own_comments(ids, user.pk):
            cards[pk]["comments"].append(text)
    return cards


def _add_everyones_answers(project: Project, cards: dict[int, Card]) -> None:
    comments = Comment.objects.filter(sentence__among=cards).order_by("id")
    for card in cards.values():
        card["last_comment"] = 0
    for comment_id, pk, name, text in comments.values_list("id", "sentence", "user__username", "text"):
        cards[pk]["last_comment"] = comment_id
        cards[pk]["comments"].append(f"{name}: {text}" if name else text)
    labels = Label.objects.counted(project).filter(sentence__among=cards).order_by("id")
    for pk, name, value in labels.values_list("sentence", "user__username", "value"):
        cards[pk]["answers"].append({"user": name, "label": value})
