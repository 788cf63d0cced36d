"""Record how an import writes its companies, and what it says of them."""

from collections.abc import Sequence
from typing import NamedTuple

import orjson

from annotator.db import bulk
from annotator.models import Import, ListEntry, Mention
from annotator.services.companies.names import Written
from annotator.services.companies.resolver import MAX_CACHED, CompanyResolver
from annotator.services.imports.documents import PreparedDocument

ENTRY_FIELDS = ("imported_in", "name", "code", "number", "attributes", "is_published", "match")


class Naming(NamedTuple):
    company: int | None = None
    mention: int | None = None


class MentionWriter:
    def __init__(self, incoming: Import) -> None:
        self.incoming = incoming
        self.resolver = CompanyResolver(incoming.project)
        self.start_file()

    def start_file(self) -> None:
        """Each file has mentions of its own, so that one which fails takes all its attributes with it."""
        self._namings: dict[Written, Naming] = {}
        self._attributes: dict[int, dict[str, tuple[str, str]]] = {}  # As in `Mention`, by its id.

    def name_companies(self, batch: Sequence[PreparedDocument]) -> list[Naming]:
        if len(self._namings) > MAX_CACHED:
            self.start_file()
        written = [each.written for each in batch]
        unseen = [each for each in dict.fromkeys(written) if each not in self._namings]
        found = {each: pk for each, pk in zip(unseen, self.resolver.resolve(unseen), strict=True) if pk}
        before = bulk.newest_id(Mention)
        bulk.insert(
            Mention,
            ("imported_in", "company", "name", "code", "number"),
            ((self.incoming.pk, pk, *each) for each, pk in found.items()),
        )
        added = Mention.objects.filter(id__gt=before, imported_in=self.incoming)
        self._namings |= dict.fromkeys(unseen, Naming())
        for pk, company, *each in added.values_list("id", "company", "name", "code", "number"):
            self._namings[Written(*each)] = Naming(company, pk)
        namings = [self._namings[each] for each in written]
        self._note_attributes(batch, namings)
        return namings

    def _note_attributes(self, batch: Sequence[PreparedDocument], namings: list[Naming]) -> None:
        """The latest document has the last word, wherever it is in the file."""
        changed = set()
        for each, (_, mention) in zip(batch, namings, strict=True):
            if each.attributes and mention:
                known, date = self._attributes.setdefault(mention, {}), each.date or ""
                for name, value in each.attributes.items():
                    if name not in known or (known[name][0] <= date and known[name] != (date, value)):
                        known[name] = (date, value)
                        changed.add(mention)
        rows = [(orjson.dumps(self._attributes[pk]).decode(), pk) for pk in sorted(changed)]
        bulk.update(Mention, ["attributes"], rows)

    def add_entries(self, rows: Sequence[PreparedDocument]) -> None:
        """They are matched once the import is ready."""
        source, new = self.incoming.pk, ListEntry.Match.NEW.value
        bulk.insert(
            ListEntry,
            ENTRY_FIELDS,
            (
                (source, *row.written, orjson.dumps(row.attributes or {}).decode(), row.is_published, new)
                for row in rows
            ),
        )
