"""All the results of a search, as a file."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from annotator.models import Project, User
from annotator.runtime.offload import pools
from annotator.services.results import search
from extractor.exports import tables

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


class Piece(NamedTuple):
    content: bytes
    rows: int  # In it and before it.


@pools.downloads.runs
def export_search(project: Project, viewer: User, scope: search.Scope, extension: str) -> Iterator[Piece]:
    """At least one piece."""
    count = 0

    def counted() -> Iterator[dict[str, Any]]:
        nonlocal count
        for row in search.Results(project, viewer, scope).export():
            count += 1
            yield row

    content = bytearray()
    for chunk in tables.write(extension, counted(), COLUMNS):
        content += chunk
        if len(content) >= PIECE_BYTES:
            yield Piece(bytes(content), count)
            content.clear()
    yield Piece(bytes(content), count)
