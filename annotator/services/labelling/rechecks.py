"""Re-checks: named batches of sentences that are labelled again, blind, in a line of their own."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from django.db import transaction
from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet
from django.utils import timezone

from annotator.db.locks import lock_project
from annotator.db.queries import insert_missing
from annotator.errors import NotFound
from annotator.models import (
    Import,
    Label,
    Project,
    QueueItem,
    Recheck,
    RecheckItem,
    Role,
    Sentence,
    SetAside,
    Strategy,
    User,
)
from annotator.models.queue import RECHECK_LINES
from annotator.services.corpus import rows
from annotator.services.labelling import labels, leases, queue, served
from annotator.services.labelling.answers import Reply, is_excluded
from annotator.services.results import blindness, consensus, outcomes, search
from extractor.base.splits import chunks
from extractor.errors import InputError

MAX_SENTENCES = 20_000
READ_AT_ONCE = 5000
IS_DONE = Q(label__isnull=False) & ~Q(label__set_aside=SetAside.EXCLUDED)
IS_CHANGED = IS_DONE & ~Q(before="") & ~Q(label__value=F("before"))


@dataclass
class Progress:
    size: int
    done: int
    # People had decided otherwise before. Only for reviewers, as it tells of the old labels.
    changed: int | None


def is_waiting(sentence: str = "sentence") -> Q:
    return Q(Exists(QueueItem.objects.filter(sentence=OuterRef(sentence), line__startswith=RECHECK_LINES)))


def waiting_ids(project: Project) -> set[int]:
    lines = [recheck.line for recheck in project.recheck_set.filter(closed_at=None)]
    return set(QueueItem.objects.filter(project=project, line__in=lines).values_list("sentence", flat=True))


def sentences_for(
    project: Project, viewer: User, scope: search.Scope, before_guideline: int | None
) -> list[int]:
    """Those that the search finds. With a version, only those whose every answer followed an earlier one."""
    if before_guideline is None:
        found = search.Results(project, viewer, scope).ids(MAX_SENTENCES + 1)
    else:
        older = _answered_before(project, before_guideline)
        matches = search.Results(project, viewer, scope).ids() if scope else sorted(older)
        found = (pk for pk in matches if pk in older)
    ids = list(islice(found, MAX_SENTENCES + 1))
    if len(ids) > MAX_SENTENCES:
        raise InputError(
            "A re-check takes at most %(count)s sentences. Add conditions to the search.",
            count=f"{MAX_SENTENCES:,}",
        )
    return ids


def _answered_before(project: Project, version: int) -> set[int]:
    """Labels from before there were versions followed the first. A file's followed none of them."""
    labels = Label.objects.counted(project).filter(imported_in=None)
    older: set[int] = set()
    newer: set[int] = set()
    for answers in (labels, consensus.current_rulings(project)):
        for pk, followed in answers.values_list("sentence", "guideline_version"):
            (older if (followed or 1) < version else newer).add(pk)
    return older - newer


def create(
    *,
    project: Project,
    user: User,
    name: str,
    scope: search.Scope,
    before_guideline: int | None = None,
    by_others: bool = False,
) -> Recheck:
    ids = sentences_for(project, user, scope, before_guideline)
    if not ids:
        raise InputError("No sentence matches, so there is nothing to re-check.")
    before: dict[int, str] = {}
    for some in chunks(ids, READ_AT_ONCE):
        before |= {
            pk: found.label or "" for pk, found in outcomes.for_sentences(project, user, None, some).items()
        }
    with transaction.atomic():
        lock_project(project)
        recheck = Recheck.objects.create(project=project, user=user, name=name, by_others=by_others)
        # An erasure may have come in between.
        visible = Sentence.objects.corpus(project).filter(id__among=ids).values_list("id", flat=True)
        insert_missing(
            RecheckItem,
            ({"recheck_id": recheck.pk, "sentence_id": pk, "before": before[pk]} for pk in visible),
        )
        sync_line(recheck)
    return recheck


def items_of(recheck: Recheck) -> QuerySet[RecheckItem]:
    return recheck.items.filter(sentence__imported_in__status=Import.Status.READY)


def sync_line(recheck: Recheck) -> None:
    """Make its line hold what is not done. The order is that of the digests, which is as good as random."""
    waiting = rows.digests(list(items_of(recheck).exclude(IS_DONE).values_list("sentence", flat=True)))
    queue.items(recheck.project_id, recheck.line).exclude(sentence__among=waiting).delete()
    shared = {"project_id": recheck.project_id, "line": recheck.line, "is_for_others": recheck.by_others}
    insert_missing(
        QueueItem,
        (
            {**shared, "sentence_id": pk, "digest": waiting[pk]}
            for pk in sorted(waiting, key=waiting.__getitem__)
        ),
    )


def next_cards(
    *, recheck: Recheck, project: Project, holder: leases.Holder, count: int, release: Sequence[int]
) -> list[leases.ServedCard]:
    if is_excluded(project, holder.user):  # Their answers would not count, so the batch would never end.
        return []
    return leases.next_cards(project=project, holder=holder, line=recheck.line, count=count, release=release)


@transaction.atomic
def save(*, recheck: Recheck, reply: Reply) -> Label:
    """It is a label like any other, so one that arrives after the batch is closed is kept."""
    project = recheck.project
    if not recheck.items.filter(sentence=reply.sentence_id).exists():
        raise NotFound
    served.require(project, reply.user, reply.sentence_id)
    label = labels.save(project=project, reply=reply, strategy=Strategy.RECHECK)
    item = recheck.items.filter(sentence=reply.sentence_id)
    is_own_earlier = Q(label__user=reply.user, label__lt=label.pk)
    if label.is_current:
        item.filter(~IS_DONE | is_own_earlier).update(label=label)
        queue.items(project, recheck.line).filter(sentence=reply.sentence_id).delete()
    elif not reply.value and item.filter(is_own_earlier).update(label=None) and not recheck.closed_at:
        leases.requeue(
            project=project,
            reply=reply,
            sentence=label.sentence,
            line=recheck.line,
            is_for_others=recheck.by_others,
        )
    return label


@transaction.atomic
def close(*, recheck: Recheck) -> None:
    """The labels that were given stay. The rest keep the ones that they had."""
    lock_project(recheck.project)
    Recheck.objects.filter(pk=recheck.pk, closed_at=None).update(closed_at=timezone.now())
    queue.items(recheck.project_id, recheck.line).delete()
    recheck.refresh_from_db(fields=["closed_at"])


def _seen_by(project: Project, viewer: User) -> Q:
    return ~blindness.is_blind_to(viewer) if project.second_percent else Q()


def progress(project: Project, viewer: User, recheck: Recheck) -> Progress:
    counts = items_of(recheck).aggregate(
        size=Count("id"),
        done=Count("id", filter=IS_DONE),
        changed=Count("id", filter=IS_CHANGED & _seen_by(project, viewer)),
    )
    return Progress(
        counts["size"], counts["done"], counts["changed"] if project.allows(Role.REVIEWER) else None
    )


def changed_items(project: Project, viewer: User, recheck: Recheck) -> QuerySet[RecheckItem]:
    changed = items_of(recheck).filter(IS_CHANGED, _seen_by(project, viewer))
    return changed.select_related("sentence", "label__user").order_by("id")


def waiting_for(project: Project, user: User) -> dict[int, int]:
    """How many sentences each open re-check still has for this person, by its id."""
    if is_excluded(project, user):
        return {}
    found: dict[int, int] = {}
    for recheck in project.recheck_set.filter(closed_at=None):
        if count := leases.open_to(project.pk, recheck.line, user.pk).count():
            found[recheck.pk] = count
    return found
