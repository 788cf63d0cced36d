"""Score the imported sources of suggestions against a gold set, each beside the models that have been scored."""

from collections.abc import Mapping
from typing import NamedTuple, TypedDict

from annotator.models import GoldSet, Strategy, SuggestionSource
from annotator.services.gold_sets.files import Row, read_gold_rows
from annotator.services.labelling import predictions
from extractor import metrics


class Scored(TypedDict):
    name: str
    model: int | None  # Its id. None for the source.
    all: metrics.Metrics
    random: metrics.Metrics  # On the random share alone, which no model chose and no suggestion swayed.


class Comparison(TypedDict):
    source: int
    name: str
    not_predicted: int  # Rows that are left out, since the source has no prediction for them.
    trained_on: int  # Rows that are left out, since one of the models learnt from them.
    chosen_by_disagreement: int  # Of the rows that are scored.
    scores: list[Scored]  # The source's come first.


class _Contender(NamedTuple):
    name: str
    model: int | None
    labels: Mapping[int, str]  # By sentence id.


def compare_sources(gold_set: GoldSet) -> list[Comparison]:
    """Worked out anew each time, since a source's predictions can be replaced."""
    rows = read_gold_rows(gold_set)
    models, trained_on = [], set()
    for each in gold_set.evaluation_set.exclude(predictions=[]).select_related("model").order_by("model"):
        said = dict(zip((row["id"] for row in rows), each.predictions, strict=True))
        trained_on |= {pk for pk, (_, was_trained_on) in said.items() if was_trained_on}
        labels = {pk: label for pk, (label, _) in said.items()}
        models.append(_Contender(f"#{each.model.number} {each.model.method}", each.model_id, labels))
    sources = gold_set.project.suggestionsource_set.listed()
    return [_compare(source, models, rows, trained_on) for source in sources]


def _compare(
    source: SuggestionSource, models: list[_Contender], rows: list[Row], trained_on: set[int]
) -> Comparison:
    found = predictions.by_sentence(source.project, source.name, [row["id"] for row in rows])
    own = _Contender(source.name, None, {pk: each.label for pk, each in found.items()})
    shared = [row for row in rows if row["id"] in found and row["id"] not in trained_on]
    random = [row for row in shared if row["strategy"] == Strategy.VALIDATION]
    return {
        "source": source.pk,
        "name": source.name,
        "not_predicted": len(rows) - len(found),
        "trained_on": len(found) - len(shared),
        "chosen_by_disagreement": sum(row["strategy"] == Strategy.DISAGREE for row in shared),
        "scores": [
            {
                "name": each.name,
                "model": each.model,
                "all": _score(each, shared),
                "random": _score(each, random),
            }
            for each in (own, *models)
        ],
    }


def _score(contender: _Contender, rows: list[Row]) -> metrics.Metrics:
    return metrics.score([row["label"] for row in rows], [contender.labels[row["id"]] for row in rows])
