"""The life of an audit once it is drawn: verdicts, finishing and discarding."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from annotator.errors import Conflict, NotFound
from annotator.models import Audit, AuditItem, Event, User, Verdict
from annotator.services import events
from annotator.services.audits.report import current_figures
from annotator.services.labelling import leases, queue
from annotator.services.labelling.answers import Reply, lock_sentence

UNDO_WINDOW = timedelta(minutes=1)


def locked(audit: Audit) -> Audit:
    fresh = Audit.objects.select_for_update(no_key=True).get(pk=audit.pk)
    fresh.project = audit.project
    return fresh


@transaction.atomic
def save_verdict(*, audit: Audit, reply: Reply) -> Verdict:
    """The last verdict finishes the audit."""
    audit = locked(audit)
    sentence = lock_sentence(audit.project, reply.sentence_id)
    item = AuditItem.objects.filter(audit=audit, sentence=sentence).first()
    if item is None:
        raise NotFound
    history = list(Verdict.objects.filter(item=item))
    if repeated := reply.repeat_in(history):
        return repeated
    current = [old for old in history if old.is_current]
    if any(old.user_id != reply.user.pk for old in current):
        raise Conflict("Someone else has judged this sentence.")
    if not audit.is_open:
        _reopen_for_undo(audit, reply, current)

    verdict = reply.append(Verdict, replacing=current, project=audit.project, item=item)
    waiting = queue.items(audit.project, audit.line)
    if not reply.value:
        leases.requeue(project=audit.project, reply=reply, sentence=sentence, line=audit.line)
        return verdict
    was_waiting, _ = waiting.filter(sentence=sentence).delete()
    if was_waiting and not waiting.exists():
        finish_audit(audit=audit)
    return verdict


def _reopen_for_undo(audit: Audit, reply: Reply, current: list[Verdict]) -> None:
    """The verdict that finished the audit can be undone for a moment, like any other."""
    is_last = current == [Verdict.objects.filter(item__audit=audit).order_by("id").last()]
    is_recent = audit.finished_at and timezone.now() - audit.finished_at < UNDO_WINDOW
    was_complete = audit.final_report and not audit.final_report["is_partial"]
    is_undo = not reply.value and is_last and is_recent and was_complete
    if not is_undo or audit.is_withdrawn or audit.is_released or audit.judges_causes:
        raise Conflict("This audit is closed, and takes no more verdicts.")
    audit.finished_at = audit.final_report = None
    audit.save(update_fields=["finished_at", "final_report"])


@transaction.atomic
def finish_audit(*, audit: Audit) -> None:
    """Freeze the report as it stands. If some sentences have no verdict, it stays marked partial."""
    if locked(audit).is_open:
        audit.final_report = current_figures(audit)
        audit.finished_at = timezone.now()
        audit.save(update_fields=["finished_at", "final_report"])
        _close_line(audit)


@transaction.atomic
def discard_audit(*, audit: Audit, user: User) -> None:
    """Its sentences return to labelling. The log keeps it, so that a poor result cannot vanish unseen."""
    if locked(audit).is_discarded:
        return
    audit.is_withdrawn = audit.is_discarded = True
    audit.save(update_fields=["is_withdrawn", "is_discarded"])
    _close_line(audit)
    verdicts = Verdict.objects.filter(item__audit=audit, is_current=True).count()
    events.record(
        project=audit.project,
        user=user,
        action=Event.Action.DISCARD_AUDIT,
        subject=f"#{audit.pk}",
        verdicts=verdicts,
    )


def _close_line(audit: Audit) -> None:
    for line in (audit.line, audit.cause_line):
        queue.items(audit.project, line).delete()
    queue.request_refill(project=audit.project)
