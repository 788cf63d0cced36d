"""A column that gives one code to several firms holds no securities codes: it is a branch's or a product's.

The same goes for customer numbers, which at some banks start again in each branch.
"""

from collections import defaultdict

from annotator.services.companies.names import are_alike, number_key
from annotator.services.imports.documents import is_filing
from extractor import readers
from extractor.errors import InputError
from extractor.text.attributes import BRANCH, NUMBER

MAX_NAMES = 2  # A company may have been renamed.
# A client may change both its name and its branch, but not this many of one file's clients.
MIN_REUSED, MIN_REUSED_SHARE = 2, 0.02


class SharedCodes:
    """For one file. Its last row may show a code to be shared, so the file is then read again, with that code ignored."""

    def __init__(self, ignored: list[str]) -> None:
        self._ignored = set(ignored)
        self._names: defaultdict[str, list[str]] = defaultdict(list)  # By code, or by a number's key.
        self._first_holders: dict[str, tuple[str, str]] = {}  # The name and the branch, by a number's key.
        self._reused: set[str] = set()  # The keys that another name has at another branch.

    def note(self, document: readers.Document) -> list[InputError]:
        """Returns the notices for the report, once for each such code. A filing's own cover is always believed."""
        number = document.attributes.get(NUMBER, "")
        if not (document.company and (document.code or number)) or is_filing(document.details):
            return []
        if number and (branch := document.attributes.get(BRANCH)):
            name, first_branch = self._first_holders.setdefault(
                number_key(number), (document.company, branch)
            )
            if branch != first_branch and not are_alike(name, document.company):
                self._reused.add(number_key(number))
        return [
            InputError(
                "The code %(code)s was not used, because several companies have it: %(names)s. They are told apart by name.",
                code=code,
                names=", ".join(self._names[key]),
            )
            for code, key in ((document.code, document.code), (number, number_key(number)))
            if key and self._becomes_shared(key, document.company)
        ]

    def _becomes_shared(self, key: str, company: str) -> bool:
        names = self._names[key]
        if len(names) > MAX_NAMES or company in names or any(are_alike(company, name) for name in names):
            return False
        names.append(company)
        return len(names) > MAX_NAMES

    def _given_to_many(self) -> set[str]:
        return {code for code, names in self._names.items() if len(names) > MAX_NAMES}

    def closing_notices(self) -> list[InputError]:
        """For the ignored numbers that `note` has said nothing of."""
        by_branch = sorted(key.removeprefix("number:") for key in self._ignored - self._given_to_many())
        if not by_branch:
            return []
        notice = InputError(
            "Customer numbers that belong to different companies at different branches were not used: "
            "%(count)s, such as %(number)s. Those companies are told apart by name. "
            "To use the numbers, put the branch's number in front of each.",
            count=len(by_branch),
            number=by_branch[0],
        )
        return [notice]

    def newly_found(self) -> list[str]:
        shared = self._given_to_many()
        if len(self._reused) >= max(MIN_REUSED, MIN_REUSED_SHARE * len(self._first_holders)):
            shared.update(self._reused)
        return sorted(shared - self._ignored)

    def remove_from(self, document: readers.Document) -> readers.Document:
        if not self._ignored or is_filing(document.details):
            return document
        if document.code in self._ignored:
            document.code = ""
        if number_key(document.attributes.get(NUMBER, "")) in self._ignored:
            del document.attributes[NUMBER]
        return document
