"""Replies that are files."""

import tempfile
from collections.abc import Iterable, Sequence
from typing import Any
from wsgiref.util import FileWrapper

from django.http import Http404, StreamingHttpResponse
from django.utils.http import content_disposition_header, parse_header_parameters
from rest_framework.request import Request

from annotator.api.base import RowView, View
from annotator.models import Event, Project, Role, TrainedModel
from annotator.services import events
from extractor.exports import tables

CONTENT_TYPES = {
    "jsonl": "application/jsonl",
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "zip": "application/zip",
    "md": "text/markdown; charset=utf-8",
}
TABLES = ("jsonl", "csv", "xlsx")


class Download(View):
    # Every export is logged here, before its first byte is sent.
    project: Project

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        if response.streaming and request.META["SERVER_PROTOCOL"] == "HTTP/1.0":
            _state_length(response)
        row = getattr(self, "row", None)
        if response.streaming and not isinstance(row, TrainedModel):  # `model_store` logs those.
            name = parse_header_parameters(response["Content-Disposition"])[1]["filename"]
            project = row.project if row else self.project
            events.record(project=project, user=self.user, action=Event.Action.EXPORT, subject=name)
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


def download_rows(rows: Iterable[dict[str, Any]], columns: Sequence[str], name: str) -> StreamingHttpResponse:
    extension = name.rpartition(".")[2]
    if extension not in TABLES:
        raise Http404
    return download(tables.write(extension, rows, columns), name)


def download(chunks: Iterable[bytes], name: str) -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return StreamingHttpResponse(chunks, content_type=CONTENT_TYPES[name.rpartition(".")[2]], headers=headers)
