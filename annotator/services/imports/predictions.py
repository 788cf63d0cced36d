"""Store the predictions that come in a file, under the names of their sources."""

from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from annotator.db import bulk
from annotator.models import Import, ImportedFile, Prediction, SuggestionSource

MAX_SOURCES = 50  # Past this, a name in the rows is more likely an id of the row than of a model.
_FIELDS = ("imported_in", "source", "sentence", "digest", "label", "score", "reason")


def add_predictions(file: ImportedFile, given: Sequence[tuple[int, int, list[Any]]]) -> int:
    """From sentences' ids and digests, each with its `PreparedDocument.predictions`. A source's last one holds."""
    if not given:
        return 0
    sources = _source_ids(file, list(dict.fromkeys(name for _, _, own in given for name, *_ in own)))
    latest = {(sources[name], pk, digest): said for pk, digest, own in given for name, *said in own}
    bulk.insert(Prediction, _FIELDS, ((file.imported_in_id, *key, *said) for key, said in latest.items()))
    return len(latest)


def _source_ids(file: ImportedFile, names_in_rows: list[str]) -> dict[str, int]:
    """The name that the owner gave comes first, then a row's own, and then the file's."""
    incoming = file.imported_in
    known = dict(SuggestionSource.objects.filter(project=incoming.project_id).values_list("name", "id"))
    found = {}
    for in_row in names_in_rows:
        is_usable = in_row and (in_row in known or len(known) < MAX_SOURCES)
        name = incoming.source_name or (in_row if is_usable else PurePath(file.name).stem or file.name)
        if name not in known:
            known[name] = SuggestionSource.objects.create(project_id=incoming.project_id, name=name).pk
        found[in_row] = known[name]
    return found


def replace_earlier(incoming: Import) -> None:
    """As the import ends, so that one which fails costs nothing."""
    own = Prediction.objects.filter(imported_in=incoming)
    newer = own.filter(sentence=OuterRef("sentence"), source=OuterRef("source"), id__gt=OuterRef("pk"))
    Prediction.objects.filter(Exists(newer), sentence__in=own.values("sentence")).delete()


def sources_given_by(finished: Import) -> QuerySet[SuggestionSource]:
    """Those that still have some of its predictions."""
    own = Prediction.objects.filter(imported_in=finished, source=OuterRef("pk"))
    return SuggestionSource.objects.filter(Exists(own), project=finished.project_id).order_by("name")
