"""The jobs that train a model. Each gathers its sentences, calls the library, and publishes the result."""

import time
from typing import Any

import extractor
from annotator.models import Import, TrainedModel
from annotator.selectors import consensus, language, rows
from annotator.services import learning, model_store, promotion, tokens
from annotator.services.jobs import Run
from extractor import watchers
from extractor.models.model import Model
from extractor.progress import portion
from extractor.rules.automatic import automatic_labels
from extractor.sentences import Sentence
from extractor.starter.adapting import adapt
from extractor.text.identity import digest, fold
from extractor.tuning import tune

KEYWORD_METHODS = ("clue-keyword", "entropy-mlp")
KEYWORD_SENTENCES = 30_000
AUTOMATIC_SENTENCES = 100_000
MIX_SENTENCES = 50_000
TOKENISING_SHARE, TUNING_SHARE = 0.1, 0.9  # Of the progress bar.

Source = TrainedModel.Source


class Training:
    """What every training job starts from and ends with."""

    def __init__(self, run: Run, source: TrainedModel.Source) -> None:
        self.run, self.source, self.params = run, source, run.job.params
        self.started = time.monotonic()
        self.seed = learning.new_seed()
        self.analyser = language.analyser(run.project)
        self.labels = consensus.split(run.project, self.params.get("through"))
        self.corpus = Import.objects.filter(project=run.project).corpus()
        self.reference = Import.objects.filter(project=run.project).reference()

    def options(self, start: float = TOKENISING_SHARE, end: float = 0.95) -> dict[str, Any]:
        return {
            "analyser": self.analyser,
            "seed": self.seed,
            "progress": portion(self.run.progress, start, end),
        }

    def tokenise(self, found: rows.Rows) -> None:
        tokens.prepare(self.run, self.analyser, found, portion(self.run.progress, 0, TOKENISING_SHARE))

    def unreserved(self, found: rows.Rows) -> rows.Rows:
        return {pk: row for pk, row in found.items() if digest(fold(row.text)) not in self.labels.reserved}

    def publish(self, model: Model, trained_on: list[int], notes: dict[str, Any]) -> None:
        record = TrainedModel(
            project=self.run.project,
            user=self.run.job.user,
            method=model.method,
            source=self.source,
            preset=self.params.get("preset", ""),
            seed=self.seed,
            threshold=model.threshold,
            trained_on=len(trained_on),
            labels_through=self.params.get("through", 0),
            seconds=time.monotonic() - self.started,
            notes=notes,
        )
        if self.source != Source.SIMILARITY:
            promotion.check(record, model, self.labels.validation)
        with model_store.saving(record, model, trained_on, self.run.job), self.run.writing():
            model_store.register(record)
            promotion.adopt(record)
            self.run.finish(model=record.pk)
        model_store.prune(self.run.project)


def _train(
    training: Training, labelled: list[Sentence], corpus: rows.Rows, start: float = TOKENISING_SHARE
) -> Model:
    options: dict[str, Any] = {
        "method": training.params["method"],
        "preset": training.params["preset"] or None,
        "corpus": list(corpus.values()),
        "clues": language.clues(training.run.project),
    }
    if training.params.get("tune"):
        options["settings"] = tune(labelled, **options, **training.options(start, TUNING_SHARE))
        start = TUNING_SHARE
    train = adapt if training.source == Source.ADAPTED else extractor.train
    return train(labelled, **options, **training.options(start))


def train_on_labels(run: Run) -> None:
    training = Training(run, Source.ADAPTED if run.job.params.get("on_starter") else Source.LABELS)
    needs_corpus = run.job.params["method"] in KEYWORD_METHODS
    corpus = rows.sample_documents(training.corpus, KEYWORD_SENTENCES, training.seed) if needs_corpus else {}
    labelled = training.labels.training
    training.tokenise(labelled | corpus)
    model = _train(training, list(labelled.values()), corpus)
    training.publish(model, list(labelled), model.notes)


def train_on_automatic_labels(run: Run) -> None:
    training = Training(run, Source.AUTOMATIC)
    corpus = training.unreserved(rows.sample_documents(training.corpus, AUTOMATIC_SENTENCES, training.seed))
    clues = language.clues(run.project)
    training.tokenise(corpus)
    made = automatic_labels(
        list(corpus.values()), training.analyser, clues, progress=portion(run.progress, TOKENISING_SHARE, 0.6)
    )
    model = _train(training, made.for_training(), corpus, start=0.6)
    ids = {(row.document, row.position): pk for pk, row in corpus.items()}
    training.publish(model, [ids[row.document, row.position] for row in made.sentences], made.counts)


def train_similarity(run: Run) -> None:
    training = Training(run, Source.SIMILARITY)
    size = min(run.job.params["size"], training.corpus.sentence_total(), training.reference.sentence_total())
    survey = rows.sample(training.reference, size, training.seed)
    corpus = rows.sample(training.corpus, size, training.seed)
    training.tokenise(survey | corpus)
    model = watchers.train_similarity(
        list(survey.values()), list(corpus.values()), size=size, **training.options()
    )
    training.publish(model, [*survey, *corpus], {"survey": len(survey), "corpus": len(corpus)})


def train_mixed(run: Run) -> None:
    training = Training(run, Source.MIXED)
    labelled = training.labels.training
    size = min(MIX_SENTENCES, 3 * len(labelled))
    survey = training.unreserved(rows.sample(training.reference, size, training.seed))
    sampled = training.unreserved(rows.sample(training.corpus, size, training.seed))
    corpus = {pk: row for pk, row in sampled.items() if pk not in labelled}
    training.tokenise(labelled | survey | corpus)
    model = watchers.train_final(
        list(labelled.values()),
        list(survey.values()),
        list(corpus.values()),
        preset=run.job.params["preset"] or None,
        **training.options(),
    )
    training.publish(model, [*labelled, *(corpus if model.notes["corpus"] else ())], model.notes)
