"""Each run trains one model and measures it. Times are CPU seconds, with the words already cut."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np

from extractor import Model, Sentence, evaluate, train, watchers
from extractor.base.splits import sample
from extractor.methods import METHODS, PAPER
from extractor.readers import read_sentences
from extractor.rules.automatic import automatic_labels
from extractor.rules.clues import default_clues
from extractor.rules.filters import passes
from extractor.sentences import FACTOR
from extractor.text.analyser import Analyser

Result = dict[str, Any]

KINDS = ("tanshin", "yuho", "watchers", "notes")
KATO = ("entropy-mlp", "scdv-mlp", "word2vec-mlp", "word2vec-lstm", "elmo-mlp", "elmo-lstm")
TOP = 500

JANOME, MECAB = Analyser("janome"), Analyser("mecab")


@dataclass
class Data:
    folder: Path

    def labelled(self, part: str, *kinds: str) -> list[Sentence]:
        return list(
            read_sentences(self.folder / "labelled" / part / f"{kind}.jsonl" for kind in kinds or KINDS)
        )

    def corpus(self, *names: str) -> list[Sentence]:
        return list(read_sentences(self.folder / "corpus" / f"{name}.jsonl" for name in names))

    @cached_property
    def automatic(self) -> tuple[list[Sentence], list[Sentence]]:
        """The rules' labels for the corpus of 決算短信, and that corpus."""
        corpus = self.corpus("tanshin-2022")
        return automatic_labels(corpus, MECAB).sentences, corpus


def _timed(work: Callable[[], Any], sentences: list[Sentence], analyser: Analyser) -> tuple[Any, float]:
    analyser.analyse(sentence.text for sentence in sentences)
    start = time.process_time()
    return work(), time.process_time() - start


def _measure(data: Data, fit: Callable[[], Model], sentences: list[Sentence], analyser: Analyser) -> Result:
    model, seconds = _timed(fit, sentences, analyser)
    test, tanshin = data.labelled("test"), data.labelled("test", "tanshin")
    scores, scoring = _timed(lambda: model.predict(test), test, analyser)
    extracted = np.equal(model.decide(scores), FACTOR)
    filtered = passes(test, analyser, clues=default_clues(), drop_short=True)
    return {
        "trained_on": dict(Counter(sentence.label for sentence in sentences)) | model.notes,
        "seconds": seconds,
        "sentences_a_second": len(test) / scoring,
        "chosen": {
            "threshold": model.threshold,
            "context_weight": model.context_weight,
            "shares": model.shares,
        },
        "tests": {kind: evaluate(model, data.labelled("test", kind)) for kind in KINDS},
        "context": [
            evaluate(replace(model, window=window, context_weight=0.5, threshold=0.5), tanshin)["strict"]
            for window in range(3)
        ],
        # Kondo et al. judge only what passes their two filters.
        "filtered": [
            (s.label, bool(taken)) for s, taken, kept in zip(test, extracted, filtered, strict=True) if kept
        ],
        "factors": sum(sentence.label == FACTOR for sentence in test),
    }


def on_labels(data: Data, method: str, preset: str | None = None) -> Result:
    sentences = data.labelled("train")
    return _measure(data, lambda: train(sentences, method, analyser=JANOME, preset=preset), sentences, JANOME)


def on_automatic_labels(data: Data, method: str) -> Result:
    """As in Kato's table 1: a threshold of one half, and no context."""
    sentences, corpus = data.automatic
    fit = partial(
        train, sentences, method, corpus=corpus, analyser=MECAB, preset=PAPER, settings={"window": 0}
    )
    return _measure(data, fit, sentences, MECAB)


def on_the_papers_mix(data: Data) -> Result:
    sentences = data.labelled("train")
    survey, corpus = data.corpus("watchers"), data.corpus("tanshin-2022", "yuho-mdna")
    fit = partial(watchers.train_final, sentences, survey, corpus, preset=PAPER, analyser=MECAB)
    return _measure(data, fit, sentences, MECAB)


def enrichment(data: Data) -> Result:
    """The labels of the most survey-like sentences, in text that the model learnt from and in new text."""
    pools = {part: data.labelled(part, "notes", "tanshin", "yuho") for part in ("train", "test")}
    fit = partial(watchers.train_similarity, data.corpus("watchers"), pools["train"], analyser=MECAB)
    model, seconds = _timed(fit, pools["train"], MECAB)
    with_clue = passes(pools["train"], MECAB, clues=default_clues())
    pools["train, with a clue"] = list(compress(pools["train"], with_clue))
    found = {}
    for part, pool in pools.items():
        top = [pool[row] for row in np.argsort(-model.predict(pool)[:, 0], kind="stable")[:TOP]]
        groups = {"all": pool, "random": sample(pool, TOP), "top": top}
        found[part] = {name: Counter(sentence.label for sentence in group) for name, group in groups.items()}
    return {"seconds": seconds, "pools": found}


RUNS: dict[str, Callable[[Data], Result]] = {
    **{f"labelled/{method}": partial(on_labels, method=method) for method in METHODS},
    **{f"automatic/{method}": partial(on_automatic_labels, method=method) for method in KATO},
    "kondo/preset": partial(on_labels, method="ensemble", preset=PAPER),
    "kondo/mix": on_the_papers_mix,
    "kondo/similarity": enrichment,
}
