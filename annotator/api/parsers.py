from typing import IO, Any

from rest_framework.parsers import JSONParser

from annotator.inputs.json_text import parse_json
from extractor.errors import InputError

MAX_JSON_BYTES = 2**20


class BoundedJSONParser(JSONParser):
    """Refuses a body that is too long or too deep, which DRF's own parser would read whole."""

    def parse(self, stream: IO[Any], media_type: str | None = None, parser_context: Any = None) -> Any:
        body = stream.read(MAX_JSON_BYTES + 1)
        if len(body) > MAX_JSON_BYTES:
            raise InputError("A JSON body holds up to 1 MB.")
        return parse_json(body)
