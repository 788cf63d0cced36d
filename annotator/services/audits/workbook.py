"""An audit's report as an Excel workbook."""

import io
from collections.abc import Iterator
from typing import Any

from annotator.models import Audit
from annotator.services.audits.report import AuditReport, audit_report, judged_sentences
from extractor import exports
from extractor.audits import Report, StrictAndLenient
from extractor.audits.plans import MEASURES
from extractor.metrics import CRITERIA

FIGURE_COLUMNS = ["sentences", "model", "reading", "measure", "estimate", "low", "high"]
SENTENCE_COLUMNS = ["company", "date", "document", "position", "text", "label", "reviewer", "was_trained_on"]


def audit_workbook(audit: Audit) -> bytes:
    report = audit_report(audit)
    names = [f"#{source['model']} {source['method']}" for source in report["extractions"]]
    sheets: dict[str, Any] = {
        "figures": (FIGURE_COLUMNS, _figure_rows(report, names)),
        "audit": (["fact", "value"], _facts(audit, report, names).items()),
    }
    if not (audit.is_open or audit.is_withdrawn):
        columns = SENTENCE_COLUMNS + [f"extracted by {name}" for name in names]
        sheets["sentences"] = (columns, _sentence_rows(audit))
    file = io.BytesIO()
    exports.write_xlsx(sheets, file)
    return file.getvalue()


def _figure_rows(report: AuditReport, names: list[str]) -> Iterator[list[object]]:
    parts: dict[str, Report | None] = {
        "all": report,
        "not trained on": report["not_trained_on"],
        "trained on": report["trained_on"],
    }
    for title, part in parts.items():
        if part is None:
            continue
        tables: list[tuple[str, StrictAndLenient]] = list(zip(names, part["methods"], strict=True))
        if part["difference"]:
            tables.append(("difference", part["difference"]))
        for name, table in tables:
            for reading in CRITERIA:
                for measure in MEASURES:
                    if figure := table[reading].get(measure):
                        yield [
                            title,
                            name,
                            reading,
                            measure,
                            figure["estimate"],
                            figure["low"],
                            figure["high"],
                        ]


def _facts(audit: Audit, report: AuditReport, names: list[str]) -> dict[str, object]:
    facts: dict[str, object] = {
        "project": audit.project.name,
        "kind": audit.kind,
        "drawn": audit.created_at.isoformat(timespec="seconds"),
        "finished": audit.finished_at and audit.finished_at.isoformat(timespec="seconds"),
        "withdrawn": audit.is_withdrawn,
        "seed": audit.seed,
        "population": report["population"],
        "size": report["size"],
        "reviewed": report["reviewed"],
        "skipped": report["skipped"],
        "is_partial": report["is_partial"],
        "is_approximate": report["is_approximate"],
    }
    for reviewer in report["reviewers"]:
        facts[f"reviewer {reviewer['name']}"] = reviewer["verdicts"]
    for name, source, method in zip(names, report["extractions"], report["methods"], strict=True):
        for key, value in [*source.items(), *method["counts"].items()]:
            facts[f"{name} (extraction {source['id']}): {key}"] = value
    return facts


def _sentence_rows(audit: Audit) -> Iterator[list[object]]:
    for row in judged_sentences(audit):
        yield [*(row.get(column) for column in SENTENCE_COLUMNS), *row["extracted"]]
