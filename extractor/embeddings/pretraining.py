"""Train word2vec and ELMo on unlabelled text, into a folder that the `embeddings` setting accepts."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from extractor.base.settings import check_number
from extractor.base.splits import chunks, sample
from extractor.base.tensors import write_state
from extractor.embeddings.pretrained import ELMO, WORD2VEC
from extractor.embeddings.word2vec import require_gensim, train_word2vec
from extractor.errors import InputError
from extractor.progress import Progress, portion, silent
from extractor.text.analyser import Analyser
from extractor.text.words import words_of

EPOCHS = 3
SIZE = 128
MAX_SENTENCES = 2_000_000

_MIN_SENTENCES = 100
_LONGEST_SENTENCE = 200
_CHUNK_SENTENCES = 1_000


class Pretrained(NamedTuple):
    sentences: int
    words: int
    perplexity: float


def pretrain(
    texts: Iterable[str],
    folder: str | Path,
    *,
    analyser: Analyser | None = None,
    epochs: int = EPOCHS,
    size: int = SIZE,
    most_sentences: int = MAX_SENTENCES,
    seed: int = 0,
    progress: Progress = silent,
) -> Pretrained:
    """Learn from sentences, or go on from the checkpoint that the same call left in `folder`."""
    from extractor.embeddings.language_model import LanguageModelTrainer

    for name, value in {"epochs": epochs, "size": size, "sample": most_sentences, "seed": seed}.items():
        check_number(name, value)
    require_gensim()
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    drawn = sample(texts, most_sentences, seed)
    sentences = _distinct_sentences(drawn, analyser or Analyser(), portion(progress, 0, 0.02))
    checkpoint = _checkpoint(folder, sentences, run=(epochs, size, seed))
    if not (checkpoint.exists() and (folder / WORD2VEC).exists()):
        write_state(folder / WORD2VEC, train_word2vec(sentences, seed, portion(progress, 0.02, 0.05)).state())
    trainer = LanguageModelTrainer(sentences, size, seed)
    trainer.run(epochs, checkpoint, portion(progress, 0.05, 1))
    write_state(folder / ELMO, trainer.model.elmo.state())
    checkpoint.unlink(missing_ok=True)
    return Pretrained(len(sentences), sum(map(len, sentences)), trainer.perplexity())


def _distinct_sentences(texts: list[str], analyser: Analyser, progress: Progress) -> list[tuple[str, ...]]:
    """Filings repeat their boilerplate, and a language model should not learn it by heart."""
    distinct: dict[tuple[str, ...], None] = {}
    for done, chunk in enumerate(chunks(texts, _CHUNK_SENTENCES)):
        progress(done * _CHUNK_SENTENCES / len(texts))
        distinct |= {tuple(words_of(tokens)[:_LONGEST_SENTENCE]): None for tokens in analyser.analyse(chunk)}
    sentences = [words for words in distinct if words]
    if len(sentences) < _MIN_SENTENCES:
        raise InputError(
            "Pretraining needs %(needed)s different sentences, and has %(found)s. Give it more text.",
            needed=_MIN_SENTENCES,
            found=len(sentences),
        )
    return sentences


def _checkpoint(folder: Path, sentences: list[tuple[str, ...]], run: tuple[int, ...]) -> Path:
    """Named after all that decides the run, so that no other run can resume from it."""
    digest = hashlib.sha256(repr(run).encode())
    for words in sentences:
        digest.update(" ".join(words).encode() + b"\n")
    checkpoint = folder / f"checkpoint-{digest.hexdigest()[:16]}.safetensors"
    others = set(folder.glob("checkpoint-*.safetensors")) - {checkpoint}
    if others:
        raise InputError(
            "%(path)s is from a run with other text or options. Repeat that run, or delete the file.",
            path=str(others.pop()),
        )
    return checkpoint
