"""The life of an audit once it is drawn: verdicts, finishing, and releasing its labels."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from annotator.errors import Conflict, NotFound
from annotator.models import Audit, AuditItem, Label, Strategy, Verdict
from annotator.services.audits.report import audit_report
from annotator.services.labelling import leases, queue
from annotator.services.labelling.answers import Reply, lock_sentence

UNDO_WINDOW = timedelta(minutes=1)


def _locked(audit: Audit) -> Audit:
    fresh = Audit.objects.select_for_update(no_key=True).get(pk=audit.pk)
    fresh.project = audit.project
    return fresh


@transaction.atomic
def save_verdict(*, audit: Audit, reply: Reply) -> Verdict:
    """The last verdict finishes the audit."""
    audit = _locked(audit)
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
        leases.requeue(project=audit.project, user=reply.user, sentence=sentence, line=audit.line)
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
    if not is_undo or audit.is_withdrawn or audit.is_released:
        raise Conflict("This audit is closed, and takes no more verdicts.")
    audit.finished_at = audit.final_report = None
    audit.save(update_fields=["finished_at", "final_report"])


@transaction.atomic
def finish_audit(*, audit: Audit) -> None:
    """Freeze the report as it stands. If some sentences have no verdict, it stays marked partial."""
    if _locked(audit).is_open:
        audit.final_report = audit_report(audit)
        audit.finished_at = timezone.now()
        audit.save(update_fields=["finished_at", "final_report"])
        queue.items(audit.project, audit.line).delete()


@transaction.atomic
def release_verdicts(*, audit: Audit) -> None:
    """Turn the verdicts into their reviewers' labels, to be trained on. The report does not change."""
    locked = _locked(audit)
    if locked.is_open or locked.is_withdrawn:
        raise Conflict("Only a finished audit's verdicts can be released.")
    if locked.is_released:
        return
    verdicts = list(Verdict.objects.filter(item__audit=audit, is_current=True).select_related("item"))
    current = Label.objects.filter(sentence__among=[v.item.sentence_id for v in verdicts], is_current=True)
    taken = set(current.values_list("sentence", "user"))  # A label that its author gave earlier stands.
    Label.objects.bulk_create(
        Label(
            project=audit.project,
            user_id=verdict.user_id,
            sentence_id=verdict.item.sentence_id,
            digest=verdict.item.digest,
            value=verdict.value,
            is_current=True,
            duration_ms=verdict.duration_ms,
            strategy=Strategy.AUDIT,
        )
        for verdict in verdicts
        if (verdict.item.sentence_id, verdict.user_id) not in taken
    )
    audit.is_released = True
    audit.save(update_fields=["is_released"])
