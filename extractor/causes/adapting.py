"""A project's cause model: the one that ships, fine-tuned on the causes that people confirmed."""

from collections.abc import Iterable

import numpy as np
from torch import Tensor

from extractor.causes.model import CauseModel, in_context, load_cause_model
from extractor.causes.network import CauseTagger
from extractor.causes.tags import tag_loss, tags_of
from extractor.errors import InputError
from extractor.phrases.ngrams import CharNgrams
from extractor.phrases.training import FineTuning, fine_tune
from extractor.progress import Progress, silent
from extractor.sentences import Sentence

_FINE_TUNING = FineTuning(epochs=6, rate=0.001, vector_rate=0.003, halfway_labels=50)


def adapt_causes(
    sentences: Iterable[Sentence],
    *,
    context: Iterable[Sentence] = (),
    base: CauseModel | None = None,
    config: FineTuning = _FINE_TUNING,
    seed: int = 0,
    progress: Progress = silent,
) -> CauseModel:
    """Learn from the sentences whose `causes` are known. The others, and `context`, serve as the sentence before."""
    sentences, base = list(sentences), base or load_cause_model()
    confirmed = [sentence for sentence in sentences if sentence.causes is not None]
    if not confirmed:
        raise InputError("None of the sentences has causes to learn from. Confirm some first.")
    inputs = in_context(confirmed, [*context, *sentences])
    ngrams = base.table.read([item.joined() for item in inputs])
    tags = tags_of(inputs, [sentence.causes for sentence in confirmed], ngrams)

    def loss(tagger: CauseTagger, batch: CharNgrams, rows: np.ndarray) -> Tensor:
        return tag_loss(tagger(batch), tagger.tensor(tags[ngrams.positions(rows)]))

    tagger = fine_tune(base.network, ngrams, loss, config, len(confirmed), seed, progress)
    return CauseModel(base.table, tagger, {"training": len(confirmed)})
