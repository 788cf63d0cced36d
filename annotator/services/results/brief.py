"""The page to read before a visit. It only quotes, and holds no more than fits on one sheet."""

import datetime
from typing import TypedDict

from annotator.models import Company, Driver, Sentence, User
from annotator.services.results import changes, outcomes, scores, timeline
from annotator.services.results.changes import Change, ChangeKind
from annotator.services.results.periods import Period
from annotator.services.results.quotations import Quotation
from extractor.sentences import DOWN, FACTOR, RELATED, UP

CAUSES_A_SIDE = 4
CHANGES = 4
NOTES = 4


class Note(TypedDict):
    """A sentence of one of the latest documents."""

    document: int
    title: str
    date: datetime.date | None
    sentence: int
    text: str


class Source(TypedDict):
    document: int
    title: str
    date: datetime.date | None


class Brief(TypedDict):
    period: Period | None  # None where no cause has a date: it then draws on them all.
    compared_with: Period | None
    tailwinds: list[Quotation]
    headwinds: list[Quotation]
    changes: list[Change]
    changes_left_out: int
    notes: list[Note]
    sources: list[Source]  # Newest first.


def brief_for(
    company: Company, viewer: User, later: Period | None = None, earlier: Period | None = None
) -> Brief:
    history = changes.history_of(company, viewer)
    earlier, later = history.periods_to_compare(earlier, later)
    # That sales rose or fell explains least, so it comes last.
    quoted = sorted(history.quoted(later).items(), key=lambda item: item[0][0] == Driver.SALES)
    tailwinds, headwinds = (
        [quotation for (_, direction), quotation in quoted if direction == side][:CAUSES_A_SIDE]
        for side in (UP, DOWN)
    )
    changed = [each for each in history.changes(earlier, later) if each["change"] != ChangeKind.CONTINUING]
    shown = _of_each_kind_in_turn(changed)
    cited = [
        *tailwinds,
        *headwinds,
        *filter(None, (side for each in shown for side in (each["earlier"], each["later"]))),
    ]
    notes = _latest_notes(company, viewer, {quotation["sentence"] for quotation in cited})
    sources = {
        each["document"]: Source(document=each["document"], title=each["title"], date=each["date"])
        for each in (*cited, *notes)
    }
    return {
        "period": later,
        "compared_with": earlier,
        "tailwinds": tailwinds,
        "headwinds": headwinds,
        "changes": shown,
        "changes_left_out": len(changed) - len(shown),
        "notes": notes,
        "sources": sorted(sources.values(), key=lambda each: each["date"] or datetime.date.min, reverse=True),
    }


def _of_each_kind_in_turn(changed: list[Change]) -> list[Change]:
    """So that many new causes do not crowd out the one that has gone."""
    kinds = [each["change"] for each in changed]
    turns = sorted(range(len(changed)), key=lambda place: kinds[:place].count(kinds[place]))
    return [changed[place] for place in sorted(turns[:CHANGES])]


def _latest_notes(company: Company, viewer: User, cited: set[int]) -> list[Note]:
    """Of each document, its first word on results and its first factor that is not on the page yet; or its opening."""
    extraction, notes = scores.finished_extractions(company.project).first(), []
    for document in timeline.documents_of(company)[:NOTES]:
        in_order = document.sentence_set.order_by("position").values_list("id", flat=True)
        ids = [pk for pk in in_order if pk not in cited]
        found = outcomes.for_sentences(company.project, viewer, extraction, ids)
        first_with = {found[pk].label: pk for pk in reversed(ids)}
        chosen = [first_with[label] for label in (RELATED, FACTOR) if label in first_with] or ids[:1]
        for pk, text in Sentence.objects.filter(pk__in=chosen).order_by("position").values_list("id", "text"):
            notes.append(
                Note(document=document.pk, title=document.title, date=document.date, sentence=pk, text=text)
            )
    return notes[:NOTES]
