"""A column that gives one code to several firms holds no securities codes: it is a branch's or a product's."""

from collections import defaultdict

from annotator.services.companies.names import are_alike
from annotator.services.imports.documents import is_filing
from extractor import readers
from extractor.errors import InputError

MAX_NAMES = 2  # A company may have been renamed.


class SharedCodes:
    """For one file. Its last row may show a code to be shared, so the file is then read again, with that code ignored."""

    def __init__(self, ignored: list[str]) -> None:
        self._ignored = set(ignored)
        self._names: defaultdict[str, list[str]] = defaultdict(list)

    def note(self, document: readers.Document) -> InputError | None:
        """Returns the notice for the report, once for each such code. A filing's own cover is always believed."""
        if not (document.code and document.company) or is_filing(document.details):
            return None
        names = self._names[document.code]
        if (
            len(names) > MAX_NAMES
            or document.company in names
            or any(are_alike(document.company, name) for name in names)
        ):
            return None
        names.append(document.company)
        if len(names) <= MAX_NAMES:
            return None
        return InputError(
            "The code %(code)s was not used, because several companies have it: %(names)s. They are told apart by name.",
            code=document.code,
            names=", ".join(names),
        )

    def newly_found(self) -> list[str]:
        return sorted({code for code, names in self._names.items() if len(names) > MAX_NAMES} - self._ignored)

    def remove_from(self, document: readers.Document) -> readers.Document:
        if document.code in self._ignored and not is_filing(document.details):
            document.code = ""
        return document
