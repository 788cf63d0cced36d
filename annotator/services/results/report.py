"""A search as a workbook to read, in the reader's language: its sentences, their causes, and its conditions."""

import io
from collections.abc import Iterator

from django.utils.translation import gettext as _

from annotator.models import Direction, Document, Driver, LabelValue, Project, Role, User
from annotator.runtime.offload import pools
from annotator.services.corpus import attributes, rows
from annotator.services.results import chips, export, outcomes, search
from annotator.services.results.causes import ARROWS
from annotator.services.results.export import Piece, Row
from extractor.exports import write_xlsx
from extractor.exports.workbook import Sheet
from extractor.sentences import LABELS, Cause


@pools.downloads.runs
def export_report(project: Project, viewer: User, scope: search.Scope, sort: str = "") -> Iterator[Piece]:
    layout = _Layout(project)
    count = 0

    def sentences() -> Iterator[list[object]]:
        nonlocal count
        for row in _titled_rows(search.Results(project, viewer, scope, sort=sort)):
            count += 1
            yield layout.sentence(row)

    factors = _titled_rows(search.Results(project, viewer, {**scope, "factors": True}, sort=sort))
    causes = (layout.cause(row, cause) for row in factors for cause in _sought(row, scope))
    conditions = [[chip.title] for chip in chips.in_force(project, scope)] or [[_("All")]]
    sheets: dict[str, Sheet] = {
        _("Sentences"): (layout.sentence_header, sentences()),
        _("Causes"): (layout.cause_header, causes),
        _("Conditions"): ([_("Conditions")], conditions),
    }
    file = io.BytesIO()
    write_xlsx(sheets, file, is_report=True)
    yield Piece(file.getvalue(), count)


def _sought(row: Row, scope: search.Scope) -> Iterator[Cause]:
    """Only the causes that were searched for, so that the sheet's rows can be counted. The first sheet has all."""
    for cause in row.get("causes", ()):
        if all(cause[name] == (scope.get(name) or cause[name]) for name in ("driver", "direction")):
            yield Cause(**cause)


def _titled_rows(results: search.Results) -> Iterator[Row]:
    for found in results.outcome_pages():
        page = rows.by_id(found)
        documents = Document.objects.filter(id__among={int(row.document) for row in page.values()})
        titles = dict(documents.values_list("id", "title"))
        for row in page.values():
            row.document = titles.get(int(row.document), "")
        yield from export.described(results, found, page)


class _Layout:
    """Its words are translated once, since that costs more than writing a row."""

    def __init__(self, project: Project) -> None:
        self._attributes = [name for name in attributes.names_in(project) if name != attributes.INDUSTRY]
        self._scores = ["p_factor"] if project.allows(Role.REVIEWER) else []
        self._drivers = {value: str(name) for value, name in Driver.choices}
        self._directions = {value: f"{ARROWS[value]} {name}" for value, name in Direction.choices}
        self._sources = {"person": _("Confirmed by a person"), "model": _("Found by the model")}
        self._doubtful = _("Found by the model (doubtful)")
        # A model's label says so in its own cell: copied to another file, it is still no label to import.
        self._labels: dict[object, str] = {(None, outcomes.CONFLICT): _("Labels disagree")}
        for label in LABELS:
            self._labels[label, "person"] = name = str(LabelValue(label).label)
            self._labels[label, "model"] = _("%(label)s (model)") % {"label": name}
        described = map(attributes.title_of, [attributes.INDUSTRY, *self._attributes])
        company = [_("Company"), _("Securities code"), *described, _("Date")]
        place = [_("Document"), _("Section"), _("Page")]
        scores = [_("Model's score")] if self._scores else []
        self.sentence_header = [*company, _("Sentence"), _("Label"), *scores, _("Causes"), *place]
        self.cause_header = [
            *company,
            _("Driver"),
            _("Direction"),
            _("Cause"),
            _("Basis"),
            _("Sentence"),
            *place,
        ]

    def sentence(self, row: Row) -> list[object]:
        label = self._labels.get((row.get("label"), row.get("label_source")))
        causes = [
            f"{ARROWS[cause['direction']]} {self._drivers[cause['driver']]}: "
            + row["text"][cause["start"] : cause["end"]]
            for cause in row.get("causes", ())
        ]
        scores = map(row.get, self._scores)
        return [*self._company(row), row["text"], label, *scores, "; ".join(causes), *self._place(row)]

    def cause(self, row: Row, cause: Cause) -> list[object]:
        kind = self._drivers[cause.driver], self._directions[cause.direction]
        source = self._doubtful if cause.is_doubtful else self._sources[row["causes_source"]]
        phrase = row["text"][cause.start : cause.end]
        return [*self._company(row), *kind, phrase, source, row["text"], *self._place(row)]

    def _company(self, row: Row) -> list[object]:
        others = map(row.get("attributes", {}).get, self._attributes)
        return [row["company"], row.get("code"), row.get("industry"), *others, row.get("date")]

    def _place(self, row: Row) -> list[object]:
        return [row["document"], row.get("section"), row.get("page")]
