"""The job that trains a model. Its kind chooses a recipe, which gathers the sentences and calls the library."""

import copy
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import extractor
from annotator.models import Import, Job, TrainedModel
from annotator.services.corpus import analysis, rows, sampling, token_cache
from annotator.services.jobs.payloads import TrainParams, TrainResult
from annotator.services.jobs.runner import Run
from annotator.services.learning import methods, model_store, promotion, starters
from annotator.services.results import consensus
from extractor import watchers
from extractor.models.model import Model
from extractor.progress import portion
from extractor.rules.automatic import automatic_labels
from extractor.sentences import Sentence
from extractor.starter.adapting import SAMPLED_FOR_SHARPNESS, adapt
from extractor.starter.model import Starter
from extractor.text.identity import digest, fold
from extractor.tuning import tune

KEYWORD_SENTENCES = 30_000
AUTOMATIC_SENTENCES = 100_000
MIX_SENTENCES = 50_000

# Where the progress bar stands when each stage ends.
TOKENISED, LABELLED_BY_RULE, TUNED, TRAINED = 0.1, 0.6, 0.9, 0.95

Source = TrainedModel.Source


class Trained(NamedTuple):
    model: Model
    source: TrainedModel.Source
    sentence_ids: list[int]  # Those of the project that it learnt from.
    notes: dict[str, Any]


class TrainingSetup:
    """What every recipe starts from."""

    def __init__(self, run: Run[TrainParams, TrainResult]) -> None:
        self.run = run
        self.params = run.params
        self.seed = sampling.new_seed()
        self.analyser = analysis.analyser(run.project)
        self.labels = consensus.split_labels(run.project, self.params.get("through"))
        self.corpus = Import.objects.filter(project=run.project).corpus()
        self.reference = Import.objects.filter(project=run.project).reference()
        self.read: list[int] = []  # Every sentence that a recipe has handed to the library.

    def options(self, start: float = TOKENISED, end: float = TRAINED) -> dict[str, Any]:
        """The keyword arguments that all of the library's training functions take."""
        return {
            "analyser": self.analyser,
            "seed": self.seed,
            "progress": portion(self.run.progress, start, end),
        }

    def tokenise(self, found: rows.Rows) -> None:
        self.read += found
        token_cache.tokenise_in_shards(
            self.run, self.analyser, found, portion(self.run.progress, 0, TOKENISED)
        )

    def starter(self) -> Starter:
        return copy.copy(starters.load(self.run.project))

    def unreserved(self, found: rows.Rows) -> rows.Rows:
        return {pk: row for pk, row in found.items() if digest(fold(row.text)) not in self.labels.reserved}


def train(run: Run[TrainParams, TrainResult]) -> None:
    started = time.monotonic()
    setup = TrainingSetup(run)
    trained = RECIPES[Job.Kind(run.job.kind)](setup)
    record = TrainedModel(
        project=run.project,
        user=run.job.user,
        method=trained.model.method,
        source=trained.source,
        preset=run.params.get("preset", ""),
        seed=setup.seed,
        threshold=trained.model.threshold,
        trained_on=len(trained.sentence_ids),
        labels_through=run.params.get("through", 0),
        seconds=time.monotonic() - started,
        notes=trained.notes,
    )
    handover = None
    if trained.source != Source.SIMILARITY:
        handover = promotion.check(record, trained.model, setup.labels.validation)
    with model_store.saving(record, trained.model, trained.sentence_ids, setup.read, run.job), run.writing():
        model_store.register(record)
        if handover:
            promotion.settle(record, handover)
        else:
            promotion.serve_lookalikes(record)
        run.finish({"model": record.pk})
    model_store.prune(run.project)


def _fit_method(
    setup: TrainingSetup, labelled: list[Sentence], corpus: rows.Rows, start: float = TOKENISED
) -> Model:
    options: dict[str, Any] = {
        "method": setup.params["method"],
        "preset": setup.params["preset"] or None,
        "corpus": list(corpus.values()),
        "clues": analysis.clues(setup.run.project),
        "settings": methods.settings_for(setup.params["method"]),
    }
    if setup.params.get("tune"):
        options["settings"] = tune(labelled, **options, **setup.options(start, TUNED))
        start = TUNED
    if setup.params.get("on_starter"):
        return adapt(labelled, base=setup.starter(), **options, **setup.options(start))
    return extractor.train(labelled, **options, **setup.options(start))


def _on_labels(setup: TrainingSetup) -> Trained:
    labelled = setup.labels.training
    corpus: rows.Rows = {}
    if setup.params["method"] in model_store.KEYWORD_METHODS:
        corpus = rows.sample_documents(setup.corpus, KEYWORD_SENTENCES, setup.seed)
    elif setup.params.get("on_starter"):
        corpus = rows.sample(setup.corpus, SAMPLED_FOR_SHARPNESS, setup.seed)
    setup.tokenise(labelled | corpus)
    model = _fit_method(setup, list(labelled.values()), corpus)
    source = Source.ADAPTED if setup.params.get("on_starter") else Source.LABELS
    return Trained(model, source, list(labelled), model.notes)


def _on_automatic_labels(setup: TrainingSetup) -> Trained:
    corpus = setup.unreserved(rows.sample_documents(setup.corpus, AUTOMATIC_SENTENCES, setup.seed))
    clues = analysis.clues(setup.run.project)
    setup.tokenise(corpus)
    progress = portion(setup.run.progress, TOKENISED, LABELLED_BY_RULE)
    made = automatic_labels(list(corpus.values()), setup.analyser, clues, progress=progress)
    model = _fit_method(setup, made.for_training(), corpus, start=LABELLED_BY_RULE)
    id_at = {(row.document, row.position): pk for pk, row in corpus.items()}
    sentence_ids = [id_at[row.document, row.position] for row in made.sentences]
    return Trained(model, Source.AUTOMATIC, sentence_ids, dict(made.counts))


def _survey_against_corpus(setup: TrainingSetup) -> Trained:
    size = min(setup.params["size"], setup.corpus.sentence_total(), setup.reference.sentence_total())
    survey = rows.sample(setup.reference, size, setup.seed)
    corpus = rows.sample(setup.corpus, size, setup.seed)
    setup.tokenise(survey | corpus)
    model = watchers.train_similarity(
        list(survey.values()), list(corpus.values()), size=size, **setup.options()
    )
    return Trained(
        model, Source.SIMILARITY, [*survey, *corpus], {"survey": len(survey), "corpus": len(corpus)}
    )


def _on_labels_survey_and_corpus(setup: TrainingSetup) -> Trained:
    labelled = setup.labels.training
    size = min(MIX_SENTENCES, 3 * len(labelled))
    survey = setup.unreserved(rows.sample(setup.reference, size, setup.seed))
    sampled = setup.unreserved(rows.sample(setup.corpus, size, setup.seed))
    corpus = {pk: row for pk, row in sampled.items() if pk not in labelled}
    setup.tokenise(labelled | survey | corpus)
    model = watchers.train_final(
        list(labelled.values()),
        list(survey.values()),
        list(corpus.values()),
        base=setup.starter(),
        preset=setup.params["preset"] or None,
        **setup.options(),
    )
    sentence_ids = [*labelled, *corpus] if model.notes["corpus"] else list(labelled)
    return Trained(model, Source.MIXED, sentence_ids, model.notes)


RECIPES: dict[Job.Kind, Callable[[TrainingSetup], Trained]] = {
    Job.Kind.TRAIN: _on_labels,
    Job.Kind.AUTOMATIC: _on_automatic_labels,
    Job.Kind.SIMILARITY: _survey_against_corpus,
    Job.Kind.MIXED: _on_labels_survey_and_corpus,
}
