"""What an audit has found about causes."""

from typing import Literal, TypedDict, get_args

from annotator.models import Audit, CauseVerdict, Verdict
from annotator.services.results import causes
from extractor import audits
from extractor.sentences import FACTOR

CauseMeasure = Literal["spans", "directions", "drivers", "whole"]
CAUSE_MEASURES: tuple[CauseMeasure, ...] = get_args(CauseMeasure)


class CauseFigures(TypedDict):
    judged: int
    waiting: int  # Both are of the sentences that the verdicts call factors.
    trained_on: int  # Left out of the figures, since the cause model learnt from them.
    methods: list[audits.CauseReport]  # One for each extraction.


def verdicts_by_item(audit: Audit) -> dict[int, str]:
    return dict(Verdict.objects.filter(item__audit=audit, is_current=True).values_list("item", "value"))


def cause_figures(audit: Audit) -> CauseFigures | None:
    """None until someone has asked for its causes to be judged."""
    if not audit.judges_causes:
        return None
    items = list(audit.items.filter(causes__isnull=False).order_by("id"))
    verdicts = verdicts_by_item(audit)
    given = CauseVerdict.objects.filter(item__audit=audit, is_current=True).values_list("item", "causes")
    corrected = {pk: causes.from_rows(rows) for pk, rows in given}
    judged, factors = len(corrected), sum(verdicts[item.pk] == FACTOR for item in items)

    # What is no factor has no true cause, and needs no judging. Counted all at once, those would drag down the
    # figures of an unfinished audit, so they come in at the pace of the rest. The items are in random order.
    others = [item.pk for item in items if verdicts[item.pk] != FACTOR]
    corrected |= dict.fromkeys(others[: round(len(others) * judged / factors)] if factors else others, ())

    drawn = [
        audits.Item(item.pk, item.group, tuple(item.extracted), tuple(item.counts_for)) for item in items
    ]
    plan = audits.Plan(audit.kind, drawn, audit.design)
    unseen = {item.pk for item in items if not item.causes_were_trained_on}
    methods = []
    for method in range(len(audit.extractions)):
        pairs = {
            item.pk: audits.JudgedCauses(causes.from_rows(item.causes[method] or ()), corrected[item.pk])
            for item in items
            if item.causes and item.pk in corrected
        }
        methods.append(audits.estimate_causes(plan, pairs, only=unseen)[method])
    return {
        "judged": judged,
        "waiting": factors - judged,
        "trained_on": len(items) - len(unseen),
        "methods": methods,
    }
