"""All the results of a search, as a file."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from annotator.models import CompanyAttribute, Project, Role, Sentence, User
from annotator.runtime.offload import pools
from annotator.services.corpus import attributes, rows
from annotator.services.results import causes, outcomes, search
from extractor.exports import tables
from extractor.text.attributes import as_keys, flattened, table_columns

COLUMNS = [
    "company",
    "code",
    "date",
    "section",
    "text",
    "label",
    "label_source",
    "p_factor",
    "p_related",
    "document",
    "position",
    "page",
    "causes",
    "causes_source",
]
PIECE_BYTES = 2**16

Row = dict[str, Any]


class Piece(NamedTuple):
    content: bytes
    rows: int  # In it and before it.


@pools.downloads.runs
def export_search(
    project: Project, viewer: User, scope: search.Scope, extension: str, sort: str = ""
) -> Iterator[Piece]:
    """At least one piece."""
    count = 0
    columns = [*COLUMNS, *table_columns(attributes.names_in(project))]

    def counted() -> Iterator[Row]:
        nonlocal count
        for row in sentence_rows(search.Results(project, viewer, scope, sort=sort)):
            count += 1
            yield row if extension == "jsonl" else flattened(row)

    content = bytearray()
    for chunk in tables.write(extension, counted(), columns):
        content += chunk
        if len(content) >= PIECE_BYTES:
            yield Piece(bytes(content), count)
            content.clear()
    yield Piece(bytes(content), count)


def sentence_rows(results: search.Results) -> Iterator[Row]:
    names = rows.DocumentNames()
    for found in results.outcome_pages():
        yield from described(results, found, names.apply(rows.by_id(found)))


def described(results: search.Results, found: dict[int, outcomes.Outcome], page: rows.Rows) -> Iterable[Row]:
    """Each sentence's row, with what it counts as, its causes and its company's attributes."""
    project = results.project
    known_causes = causes.for_sentences(project, results.viewer, results.extraction, found)
    known_attributes = _attributes(project, page)
    sees_scores = project.allows(Role.REVIEWER)
    for pk, sentence in page.items():
        row = sentence.as_row()
        for name, value in zip(outcomes.Outcome._fields, found[pk], strict=True):
            if value is not None:
                row[name] = value
        row.update(known_causes.get(pk, ()))
        row.update(known_attributes.get(pk, ()))
        yield row if sees_scores else outcomes.without_scores(row)


def _attributes(project: Project, ids: Iterable[int]) -> dict[int, Row]:
    """By sentence id: `industry`, and the others under `attributes`."""
    if not CompanyAttribute.objects.filter(project=project).exists():
        return {}
    company_of = dict(Sentence.objects.filter(id__among=list(ids)).values_list("id", "document__company"))
    known = attributes.of_companies({pk for pk in company_of.values() if pk})
    by_company = {company: as_keys(values) for company, values in known.items()}
    return {pk: by_company[company] for pk, company in company_of.items() if company in by_company}
