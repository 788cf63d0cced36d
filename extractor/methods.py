"""The registry: each system of the two papers, as features x classifier x post-step. Cheap to import."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from extractor.base.settings import Settings
from extractor.errors import InputError

PAPER = "paper"


@dataclass(frozen=True)
class Method:
    summary: str
    members: tuple[tuple[str, str], ...]
    """Pairs of features and classifier, by their names in parts.py. Their probabilities are averaged."""
    filter: str | None = None
    """A post-step that runs after the context bias, which every method has."""
    defaults: Mapping[str, Any] = field(default_factory=dict)
    paper: Mapping[str, Any] = field(default_factory=dict)
    """What the preset changes for this method, beyond what it changes for all."""

    def settings(self, preset: str | None, chosen: Mapping[str, Any] | None) -> Settings:
        if preset not in (None, PAPER):
            raise InputError("There is no preset called %(name)s. The only one is paper.", name=str(preset))
        fixed = {**_EVERY_PAPER, **self.paper} if preset else {}
        return Settings.checked({**self.defaults, **fixed, **(chosen or {})})


_EVERY_PAPER = {"threshold": 0.5, "window": 0, "context_weight": 0.5, "ngrams": 1, "equal_shares": True}
_TFIDF_LR = ("tfidf", "logistic")
_CNN = ("word2vec", "cnn")
_BILSTM = ("word2vec", "bilstm")
_SWEM_LR = ("swem", "logistic")
_KONDOS_FOUR = (_TFIDF_LR, _CNN, _BILSTM, _SWEM_LR)

METHODS = {
    "clue-keyword": Method(
        "a clue whose clause holds a company keyword (Sakai)",
        (("rule", "verdict"),),
        defaults={"window": 0, "threshold": 0.5},
    ),
    "entropy-mlp": Method(
        "words selected by entropy, an MLP and a keyword filter (Kato's baseline)",
        (("selected-words", "mlp"),),
        filter="keyword-filter",
    ),
    "scdv-mlp": Method("SCDV sentence vectors and an MLP (Kato)", (("scdv", "mlp"),)),
    "word2vec-mlp": Method("mean word2vec vectors and an MLP (Kato)", (("word2vec", "mlp"),)),
    "word2vec-lstm": Method("word2vec, a forward LSTM and an MLP (Kato)", (("word2vec", "lstm"),)),
    "elmo-mlp": Method("mean ELMo vectors and an MLP (Kato)", (("elmo", "mlp"),), paper={"window": 2}),
    "elmo-lstm": Method(
        "ELMo, a forward LSTM and an MLP (Kato's best)", (("elmo", "lstm"),), paper={"window": 2}
    ),
    "tfidf-lr": Method("TF-IDF and logistic regression (Kondo)", (_TFIDF_LR,)),
    "cnn": Method("word2vec and Kim's CNN (Kondo)", (_CNN,)),
    "bilstm": Method("word2vec and a bidirectional LSTM (Kondo)", (_BILSTM,)),
    "swem-lr": Method("SWEM-concat and logistic regression (Kondo)", (_SWEM_LR,)),
    # The paper cuts the sum of the four scores at 1.0, which is a mean of 0.25.
    "ensemble": Method(
        "tfidf-lr, cnn, bilstm and swem-lr together (Kondo)", _KONDOS_FOUR, paper={"threshold": 0.25}
    ),
}
"""The papers' methods, which need nothing but labels."""

ALL_METHODS = METHODS | {
    "encoder": Method(
        "a Hugging Face encoder that you name, fine-tuned (needs youin[encoder])",
        (("text", "tuned-encoder"),),
        defaults={"learning_rate": 0.00006, "epochs": 3},
    )
}


def method_named(name: str) -> Method:
    if name not in ALL_METHODS:
        raise InputError(
            "There is no method called %(name)s. Choose from: %(names)s.",
            name=name,
            names=", ".join(ALL_METHODS),
        )
    return ALL_METHODS[name]
