"""The interfaces that methods are composed through, and where each part lives."""

import pkgutil
from dataclasses import dataclass
from typing import Any, Protocol, Self

import numpy as np

from extractor.base.examples import Examples, TrainingData
from extractor.base.tensors import State
from extractor.progress import Progress, portion
from extractor.sentences import LABELS

PARTS = {
    "rule": "extractor.classifiers.rule:RuleHits",
    "selected-words": "extractor.embeddings.selected_words:SelectedWords",
    "tfidf": "extractor.embeddings.tfidf:TfIdf",
    "word2vec": "extractor.embeddings.word2vec:WordVectors",
    "swem": "extractor.embeddings.swem:Swem",
    "scdv": "extractor.embeddings.scdv:Scdv",
    "elmo": "extractor.embeddings.elmo_features:ElmoFeatures",
    "characters": "extractor.embeddings.characters:CharTfIdf",
    "encoder": "extractor.embeddings.encoder:Encoder",
    "phrases": "extractor.phrases.table:NgramTable",
    "text": "extractor.classifiers.encoder:FoldedText",
    "verdict": "extractor.classifiers.rule:RuleClassifier",
    "logistic": "extractor.classifiers.logistic:Logistic",
    "mlp": "extractor.classifiers.mlp:Mlp",
    "cnn": "extractor.classifiers.cnn:KimCnn",
    "lstm": "extractor.classifiers.lstm:ForwardLstm",
    "bilstm": "extractor.classifiers.lstm:BiLstm",
    "phrase-lstm": "extractor.phrases.network:PhraseLstm",
    "tuned-encoder": "extractor.classifiers.encoder:TunedEncoder",
    "keyword-filter": "extractor.classifiers.rule:KeywordFilter",
}
"""Imported on use, so that a linear model never loads torch."""


def part_class(name: str) -> Any:
    return pkgutil.resolve_name(PARTS[name])


class Saveable(Protocol):
    def state(self) -> State: ...

    @classmethod
    def restore(cls, state: State) -> Self: ...


class Transformer(Saveable, Protocol):
    def transform(self, examples: Examples) -> Any:
        """A matrix with a row for each sentence, dense or sparse, or `Sequences` of word vectors."""


class Predictor(Saveable, Protocol):
    def predict(self, inputs: Any) -> np.ndarray:
        """Probabilities, (sentences, the classes of its training data)."""


class Features(Transformer, Protocol):
    @classmethod
    def fit(cls, data: TrainingData, progress: Progress) -> Self: ...


class Classifier(Predictor, Protocol):
    @classmethod
    def fit(cls, training: Any, validation: Any, data: TrainingData, progress: Progress) -> Self:
        """Learn from the transformed `data.training` and `data.validation`."""


class Filter(Saveable, Protocol):
    @classmethod
    def fit(cls, data: TrainingData, progress: Progress) -> Self: ...

    def passes(self, examples: Examples) -> np.ndarray:
        """Whether each sentence may be a factor."""


@dataclass
class Member:
    """Features and a classifier, trained together."""

    names: tuple[str, str]
    features: Transformer
    classifier: Predictor
    classes: list[str]

    @classmethod
    def fit(cls, names: tuple[str, str], data: TrainingData, progress: Progress) -> Self:
        features_class: type[Features] = part_class(names[0])
        classifier_class: type[Classifier] = part_class(names[1])
        features = features_class.fit(data, portion(progress, 0, 0.1))
        training, validation = features.transform(data.training), features.transform(data.validation)
        classifier = classifier_class.fit(training, validation, data, portion(progress, 0.1, 1))
        return cls(names, features, classifier, data.classes)

    def predict(self, examples: Examples) -> np.ndarray:
        """Probabilities, (sentences, 3). A label that training never saw has none."""
        scores = np.zeros((len(examples.sentences), len(LABELS)), np.float32)
        columns = [LABELS.index(label) for label in self.classes]
        scores[:, columns] = self.classifier.predict(self.features.transform(examples))
        return scores

    def state(self) -> State:
        return {
            "names": self.names,
            "classes": self.classes,
            "features": self.features.state(),
            "classifier": self.classifier.state(),
        }

    @classmethod
    def restore(cls, state: State) -> Self:
        features, classifier = state["names"]
        return cls(
            (features, classifier),
            part_class(features).restore(state["features"]),
            part_class(classifier).restore(state["classifier"]),
            state["classes"],
        )
