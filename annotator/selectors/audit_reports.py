"""What an audit has found."""

import io
from collections.abc import Iterator
from typing import Any

from django.db.models import Count

from annotator.errors import Conflict
from annotator.models import Audit, Extraction, QueueItem, Verdict
from annotator.selectors import rows
from extractor import audits, exports
from extractor.audits.plans import MEASURES
from extractor.sentences import FACTOR

SKIPPED = "skipped"


def _verdicts(audit: Audit) -> Any:
    return Verdict.objects.filter(item__audit=audit, is_current=True)


def report(audit: Audit) -> dict[str, Any]:
    """The figures for every item, and apart for those that a model was and was not trained on."""
    if audit.final_report:
        return audit.final_report
    fields = ("sentence", "group", "extracted", "counts_for", "was_trained_on")
    drawn = list(audit.items.order_by("id").values_list(*fields))
    items = [audits.Item(pk, group, tuple(taken), tuple(counted)) for pk, group, taken, counted, _ in drawn]
    plan = audits.Plan(audit.kind, items, audit.design)
    put_off = QueueItem.objects.filter(project=audit.project_id, line=audit.line, is_deferred=True)
    answers = dict.fromkeys(put_off.values_list("sentence", flat=True), SKIPPED)
    answers |= dict(_verdicts(audit).values_list("item__sentence", "value"))

    seen = {pk for pk, *_, was_trained_on in drawn if was_trained_on}
    parts = {"trained_on": seen, "not_trained_on": {item.id for item in items} - seen}
    whole = audits.estimate(plan, answers)
    reviewers = _verdicts(audit).values_list("user__username").annotate(total=Count("*")).order_by("-total")
    return {
        **whole,
        **{name: audits.estimate(plan, answers, only=ids) if seen else None for name, ids in parts.items()},
        **whole["methods"][0]["strict"],
        "population": audit.design["population"],
        "extractions": list(map(_describe, audit.extractions, audit.design["extracted"])),
        "reviewers": [{"name": name, "verdicts": total} for name, total in reviewers],
    }


def _describe(extraction: Extraction, extracted: int) -> dict[str, Any]:
    return {
        "id": extraction.pk,
        "model": extraction.model.number,
        "method": extraction.model.method,
        "threshold": extraction.threshold,
        "clue_filter": extraction.clues is not None,
        "short_filter": extraction.short_filter,
        "extracted": extracted,
    }


def judged(audit: Audit) -> list[dict[str, Any]]:
    """Each sentence with its verdict and who extracted it. Not before the end: it would unblind the reviewers."""
    if audit.is_open or audit.is_withdrawn:
        raise Conflict("The sentences are shown once the audit is finished.")
    fields = ("item__sentence", "value", "user__username", "item__extracted", "item__was_trained_on")
    found = list(_verdicts(audit).order_by("item").values_list(*fields))
    sentences = rows.DocumentNames().apply(rows.by_id([pk for pk, *_ in found]))
    return [
        sentences[pk].as_row()
        | {"id": pk, "label": value, "reviewer": name, "extracted": taken, "was_trained_on": seen}
        for pk, value, name, taken, seen in found
    ]


def errors(audit: Audit) -> list[dict[str, Any]]:
    """Those that a method extracted wrongly, or missed."""
    return [
        row for row in judged(audit) if any(taken != (row["label"] == FACTOR) for taken in row["extracted"])
    ]


def workbook(audit: Audit) -> bytes:
    found = report(audit)
    names = [f"#{source['model']} {source['method']}" for source in found["extractions"]]
    facts = {
        "project": audit.project.name,
        "kind": audit.kind,
        "drawn": audit.created_at.isoformat(timespec="seconds"),
        "finished": audit.finished_at and audit.finished_at.isoformat(timespec="seconds"),
        "withdrawn": audit.is_withdrawn,
        "seed": audit.seed,
        **{
            name: found[name]
            for name in ("population", "size", "reviewed", "skipped", "is_partial", "is_approximate")
        },
        **{f"reviewer {person['name']}": person["verdicts"] for person in found["reviewers"]},
    }
    for name, source, method in zip(names, found["extractions"], found["methods"], strict=True):
        facts |= {
            f"{name} (extraction {source['id']}): {key}": value
            for key, value in (source | method["counts"]).items()
        }
    sheets: dict[str, Any] = {
        "figures": (
            ["sentences", "model", "reading", "measure", "estimate", "low", "high"],
            _figures(found, names),
        ),
        "audit": (["fact", "value"], facts.items()),
    }
    if not (audit.is_open or audit.is_withdrawn):
        columns = ["company", "date", "document", "position", "text", "label", "reviewer", "was_trained_on"]
        table = ([*map(row.get, columns), *row["extracted"]] for row in judged(audit))
        sheets["sentences"] = ([*columns, *(f"extracted by {name}" for name in names)], table)
    exports.write_xlsx(sheets, file := io.BytesIO())
    return file.getvalue()


def _figures(found: dict[str, Any], names: list[str]) -> Iterator[list[Any]]:
    parts = {"all": found, "not trained on": found["not_trained_on"], "trained on": found["trained_on"]}
    for title, part in parts.items():
        tables = [*part["methods"], part["difference"]] if part else []
        for name, table in zip([*names, "difference"], filter(None, tables), strict=False):
            for reading in ("strict", "lenient"):
                for measure in filter(table[reading].get, MEASURES):
                    yield [
                        title,
                        name,
                        reading,
                        measure,
                        *map(table[reading][measure].get, ("estimate", "low", "high")),
                    ]
