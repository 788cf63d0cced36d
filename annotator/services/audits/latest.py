"""The latest audited precision, for the pages that rest on a model."""

import datetime
from typing import TypedDict

from annotator.models import Extraction, Project
from annotator.services.audits.cause_report import cause_figures
from extractor import audits


class AuditedPrecision(TypedDict):
    audit: int
    finished_at: datetime.datetime
    is_of_these_results: bool  # Or else of another extraction.
    factors: audits.Bounds
    causes: audits.Bounds | None  # With the span, the direction and the driver all right.


def latest_precision(project: Project, extraction: Extraction) -> AuditedPrecision | None:
    """An audit of this extraction is preferred to a newer one of another."""
    newest_first = project.audit_set.filter(is_withdrawn=False).order_by("-finished_at")
    for audit in sorted(
        newest_first, key=lambda audit: extraction.pk not in (audit.extraction_id, audit.rival_id)
    ):
        if not (audit.final_report and audit.finished_at):
            continue
        method = int(audit.rival_id == extraction.pk)
        factors = audit.final_report["methods"][method]["strict"]["precision"]
        if factors and factors["estimate"] is not None:
            judged = cause_figures(audit)
            return {
                "audit": audit.pk,
                "finished_at": audit.finished_at,
                "is_of_these_results": extraction.pk in (audit.extraction_id, audit.rival_id),
                "factors": factors,
                "causes": judged["methods"][method]["whole"] if judged and judged["judged"] else None,
            }
    return None
