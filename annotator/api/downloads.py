"""Replies that are files."""

import itertools
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any
from wsgiref.util import FileWrapper

from django.db import DatabaseError
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from rest_framework.request import Request

from annotator.api.base import RowView, View
from annotator.models import Event, Project, Role
from annotator.services import events
from annotator.services.results.export import Piece

CONTENT_TYPES = {
    "jsonl": "application/jsonl",
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "zip": "application/zip",
    "json": "application/json",
    "md": "text/markdown; charset=utf-8",
}
TABLES = ("jsonl", "csv", "xlsx")


class Download(View):
    project: Project
    is_download = True

    def export(self, chunks: Iterable[bytes], name: str, **details: Any) -> StreamingHttpResponse:
        self._log(name, **details)
        return download(chunks, name)

    def export_stream(self, pieces: Iterator[Piece], name: str, **details: Any) -> StreamingHttpResponse:
        """Its rows are counted as they go. The first piece is made now, so that a refusal can still be an error."""
        first = next(pieces)
        event = self._log(name, is_complete=False, **details)
        return download(_counted(itertools.chain([first], pieces), event), name)

    def _log(self, name: str, **details: Any) -> Event:
        """Before the first byte is sent."""
        project = self.row.project if hasattr(self, "row") else self.project
        return events.record(
            project=project, user=self.user, action=Event.Action.EXPORT, subject=name, **details
        )

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        if response.streaming and request.META["SERVER_PROTOCOL"] == "HTTP/1.0":
            _state_length(response)
        return super().finalize_response(request, response, *args, **kwargs)

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)  # The address names the format.


def _state_length(response: StreamingHttpResponse) -> None:
    """HTTP/1.0, which proxies often speak, cannot mark the end of a stream: half a file would pass for all of it."""
    file = tempfile.TemporaryFile()  # noqa: SIM115 (the response closes it)
    file.writelines(response)
    response["Content-Length"] = file.tell()
    file.seek(0)
    response.streaming_content = FileWrapper(file)


class DownloadView(RowView, Download):
    read_role = Role.REVIEWER


def _counted(pieces: Iterable[Piece], event: Event) -> Iterator[bytes]:
    rows, is_complete = 0, False
    try:
        for piece in pieces:
            rows = piece.rows
            yield piece.content
        is_complete = True
    finally:
        with suppress(DatabaseError):  # The entry stands, and says that the end is not known.
            events.add_details(event, rows=rows, is_complete=is_complete)


def download(chunks: Iterable[bytes], name: str) -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return StreamingHttpResponse(chunks, content_type=CONTENT_TYPES[name.rpartition(".")[2]], headers=headers)
