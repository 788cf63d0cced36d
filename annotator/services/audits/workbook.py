"""An audit's report as an Excel workbook."""

import io
from collections.abc import Iterator
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from django.utils import translation

from annotator.models import Audit, Sentence
from annotator.runtime.offload import pools
from annotator.services.audits.cause_report import CAUSE_MEASURES, CauseFigures
from annotator.services.audits.design import AuditDesign, DrawnCompany, StratumCounts, audit_design
from annotator.services.audits.report import AuditReport, JudgedSentence, audit_report, judged_sentences
from annotator.services.corpus import attributes
from extractor import exports
from extractor.audits import Report, StrictAndLenient
from extractor.audits.plans import MEASURES
from extractor.metrics import CRITERIA
from extractor.sentences import LABELS
from extractor.text.attributes import column_name

FIGURE_COLUMNS = ["sentences", "model", "reading", "measure", "estimate", "low", "high"]
STRATUM_COLUMNS = [
    "stratum",
    "lowest score",
    "highest score",
    "filtered out",
    "population",
    "drawn",
    "reviewed",
    "weight",
]
CAUSE_COLUMNS = ["model", "precision of", "estimate", "low", "high", "sentences", "of", "found", "matched"]
COMPANY_COLUMNS = ["company id", "company", "sentences", "reviewed"]
SENTENCE_COLUMNS = ["company", "date", "document", "position", "text", "label", "reviewer", "was_trained_on"]


@pools.downloads.runs
@translation.override("en")
def audit_workbook(audit: Audit, time_zone: str) -> bytes:
    report, design = audit_report(audit), audit_design(audit)
    names = [source["title"] for source in report["extractions"]]
    sheets: dict[str, Any] = {
        "figures": (FIGURE_COLUMNS, _figure_rows(report, names)),
        "audit": (["fact", "value"], _facts(audit, report, ZoneInfo(time_zone)).items()),
    }
    extracted_by = [f"extracted by {name}" for name in names]
    if design["strata"]:
        sheets["strata"] = ([*STRATUM_COLUMNS, *LABELS, *extracted_by], map(_stratum_row, design["strata"]))
    if design["companies"]:
        headers, cells = _attribute_columns(audit, [company["id"] for company in design["companies"]])
        rows = (
            [*_company_row(company), *own] for company, own in zip(design["companies"], cells, strict=True)
        )
        sheets["companies"] = ([*COMPANY_COLUMNS, *LABELS, *headers], rows)
    if report["causes"]:
        sheets["causes"] = (CAUSE_COLUMNS, _cause_rows(report["causes"], names))
    if not (audit.is_open or audit.is_withdrawn):
        judged = judged_sentences(audit)
        sentences = Sentence.objects.filter(id__among=[row["id"] for row in judged])
        company_of = dict(sentences.values_list("id", "document__company"))
        headers, cells = _attribute_columns(audit, [company_of.get(row["id"]) for row in judged])
        columns = [
            *SENTENCE_COLUMNS,
            *_group_columns(design),
            *extracted_by,
            *(f"in the sample of {name}" for name in names),
            *headers,
        ]
        rows = ([*row, *own] for row, own in zip(_sentence_rows(judged, design), cells, strict=True))
        sheets["sentences"] = (columns, rows)
    file = io.BytesIO()
    exports.write_xlsx(sheets, file)
    return file.getvalue()


def _attribute_columns(audit: Audit, companies: list[int | None]) -> tuple[list[str], list[list[str | None]]]:
    """Their headers, and each company's cells, as they are now."""
    names, values = attributes.names_in(audit.project), attributes.of_companies(set(filter(None, companies)))
    return list(map(column_name, names)), [list(map(values.get(pk or 0, {}).get, names)) for pk in companies]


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


def _cause_rows(figures: CauseFigures, names: list[str]) -> Iterator[list[object]]:
    for name, method in zip(names, figures["methods"], strict=True):
        counts = [method["reviewed"], method["size"], method["causes"], method["matched"]]
        for measure in CAUSE_MEASURES:
            figure = method[measure]
            yield [name, measure, figure["estimate"], figure["low"], figure["high"], *counts]


def _facts(audit: Audit, report: AuditReport, zone: ZoneInfo) -> dict[str, object]:
    def local(moment: datetime | None) -> str | None:
        return moment.astimezone(zone).isoformat(timespec="seconds") if moment else None

    facts: dict[str, object] = {
        "project": audit.project.name,
        "kind": audit.kind,
        "time zone": zone.key,
        "drawn": local(audit.created_at),
        "finished": local(audit.finished_at),
        "withdrawn": audit.is_withdrawn,
        "released": audit.is_released,
        "seed": audit.seed,
        "corpus": report["corpus"],
        "population": report["population"],
        "size": report["size"],
        "reviewed": report["reviewed"],
        "skipped": report["skipped"],
        "is_partial": report["is_partial"],
        "is_approximate": report["is_approximate"],
    }
    if "company_count" in audit.design:
        facts["companies to draw from"] = audit.design["company_count"]
    for reviewer in report["reviewers"]:
        facts[f"reviewer {reviewer['name']}"] = reviewer["verdicts"]
    for source, method in zip(report["extractions"], report["methods"], strict=True):
        for key, value in [*source.items(), ("reviewed", method["reviewed"]), *method["counts"].items()]:
            facts[f"extraction {source['id']}: {key}"] = value
    return facts


def _stratum_row(stratum: StratumCounts) -> list[object]:
    fields = ("number", "low", "high", "filtered", "population", "size", "reviewed", "weight")
    return [*map(stratum.get, fields), *stratum["verdicts"].values(), *stratum["extracted"]]


def _company_row(company: DrawnCompany) -> list[object]:
    return [
        company["id"],
        company["name"],
        company["sentences"],
        company["reviewed"],
        *company["verdicts"].values(),
    ]


def _group_columns(design: AuditDesign) -> list[str]:
    if design["strata"]:
        return ["stratum", "weight"]
    return ["company id"] if design["companies"] else []


def _sentence_rows(judged: list[JudgedSentence], design: AuditDesign) -> Iterator[list[object]]:
    for row in judged:
        group: list[object] = [row["group"]] if design["companies"] else []
        if design["strata"]:
            stratum = design["strata"][row["group"]]
            group = [stratum["number"], stratum["weight"]]
        yield [*map(row.get, SENTENCE_COLUMNS), *group, *row["extracted"], *row["in_sample"]]
