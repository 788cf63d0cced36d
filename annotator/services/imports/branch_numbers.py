"""Notice that a file's customer numbers are another branch's own, and not those of the clients that have them here."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import QuerySet

from annotator.models import Import, ImportedFile, ListEntry, Mention
from annotator.services.companies.names import are_alike, number_key, proper_name
from annotator.services.erasure.batches import Watermark
from annotator.services.imports.shared_codes import MIN_REUSED
from extractor.text.attributes import BRANCH, NUMBER

_KANJI = re.compile("[一-鿿]")


class _Holder(NamedTuple):
    name: str
    branch: str

    def is_other_than(self, other: "_Holder") -> bool:
        """A core banking system may spell every name in kana, so such a name proves nothing."""
        are_comparable = _has_kanji(self.name) and _has_kanji(other.name)
        return are_comparable and not (
            are_alike(self.name, other.name) or are_alike(self.branch, other.branch)
        )


def _has_kanji(name: str) -> bool:
    return bool(_KANJI.search(proper_name(name)))


def _holders(mentions: QuerySet[Mention], entries: QuerySet[ListEntry]) -> Iterator[tuple[str, _Holder]]:
    """Each with its number's key."""
    for number, name, dated in mentions.exclude(number="").values_list("number", "name", "attributes"):
        if dated and BRANCH in dated:
            yield number_key(number), _Holder(name, dated[BRANCH][1])
    for number, name, values in entries.exclude(number="").values_list("number", "name", "attributes"):
        if BRANCH in values:
            yield number_key(number), _Holder(name, values[BRANCH])


def needs_number_check(kept_columns: list[str], documents: int) -> bool:
    return {NUMBER, BRANCH} <= set(kept_columns) and documents >= MIN_REUSED


def numbers_of_other_clients(file: ImportedFile) -> list[str]:
    """For a file that has just been written. Empty, unless most numbers that came before it had other holders."""
    if not needs_number_check(file.kept_columns or [], file.documents_seen):
        return []
    incoming, mark = file.imported_in, Watermark(*file.mark or ())
    mentions = incoming.mention_set.filter(id__gt=mark.mention)
    own = dict(_holders(mentions, incoming.listentry_set.filter(id__gt=mark.entry)))
    sources = [incoming, *incoming.project.import_set.standing().filter(status=Import.Status.READY)]
    earlier = _holders(
        Mention.objects.filter(imported_in__in=sources, id__lte=mark.mention),
        ListEntry.objects.filter(imported_in__in=sources, id__lte=mark.entry),
    )
    known, agreeing = set(), set()
    for key, holder in earlier:
        if key in own:
            known.add(key)
            if not own[key].is_other_than(holder):
                agreeing.add(key)
    others = known - agreeing
    return sorted(others) if len(others) >= max(MIN_REUSED, len(agreeing)) else []
