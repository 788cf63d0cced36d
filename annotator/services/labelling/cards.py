"""What the labelling screen shows for a sentence."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NotRequired, TypedDict, cast

from annotator.db.queries import compiled
from annotator.models import Audit, AuditItem, Comment, Label, Project, Sentence, User
from annotator.models.queue import CAUSE_LINE, LABEL_LINE, RULING_LINE
from annotator.services.corpus import analysis
from annotator.services.labelling import predictions
from annotator.services.results import causes, scores, sentence_details
from annotator.services.results.causes import CauseRow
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
    title: str  # The document's.
    pieces: Sequence[tuple[str, str]]  # The text in runs, each with its kind of highlight.
    before: list[str]
    after: list[str]
    comments: list[str]
    answers: list[GivenLabel]
    suggestion_reason: NotRequired[str]  # Where a source of suggestions gave one.
    last_comment: NotRequired[int]  # On a ruling's card: the id of the newest of `comments`.
    # In a line of causes:
    causes: NotRequired[list[CauseRow]]
    label: NotRequired[str | None]  # The holder's own.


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
        "document__title",
    )
)
_own_comments = compiled(
    lambda ids, user_id: (
        Comment.objects.filter(sentence__among=ids, user=user_id)
        .order_by("id")
        .values_list("sentence", "text")
    )
)
_own_labels = compiled(
    lambda ids, user_id: Label.objects.filter(sentence__among=ids, user=user_id, is_current=True).values_list(
        "sentence", "value"
    )
)


def build(project: Project, user: User, ids: list[int], line: str) -> dict[int, Card]:
    """A card for each sentence, by id. Only a label's and a ruling's have highlights; only a ruling's shows what others said."""
    if not ids:
        return {}
    is_plain = line not in (LABEL_LINE, RULING_LINE)
    clues = tuple(analysis.clues(project))
    neighbours = sentence_details.neighbours(ids, NEIGHBOURS)
    cards: dict[int, Card] = {}
    for pk, text, document, position, company, code, date, section, page, keywords, title in _sources(ids):
        row = Row(text, document, position, company or "", code or "", date, section, page)
        cards[pk] = {
            **cast(Card, row.as_row()),
            "id": pk,
            "title": title,
            "pieces": [(text, "")] if is_plain else highlight(text, clues, keywords or ()),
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
    if line == LABEL_LINE:
        for pk, reason in predictions.reasons(project, cards).items():
            cards[pk]["suggestion_reason"] = reason
    elif line == CAUSE_LINE:
        _add_causes(project, user, cards)
    elif line.endswith(CAUSE_LINE):
        _add_audited_causes(Audit.id_in(line), cards)
    return cards


def _add_causes(project: Project, user: User, cards: dict[int, Card]) -> None:
    """Those that were read singly come first: they are by the cause model in use."""
    found = causes.found_by_model(
        scores.finished_extractions(project).values_list("id", flat=True).first(), cards
    )
    suggested = found.in_extraction | found.singly
    own = dict(_own_labels(list(cards), user.pk))
    for pk, card in cards.items():
        card["causes"], card["label"] = suggested.get(pk, []), own.get(pk)


def _add_audited_causes(audit_id: int, cards: dict[int, Card]) -> None:
    """Of the first extraction that has any. An auditor sees no confidence."""
    items = AuditItem.objects.filter(audit=audit_id, sentence__among=cards)
    for pk, by_extraction in items.values_list("sentence", "causes"):
        shown = causes.from_rows(next((own for own in by_extraction or () if own), ()))
        cards[pk]["causes"] = causes.as_rows(replace(cause, confidence=None) for cause in shown)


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
