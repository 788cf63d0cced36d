"""A trained cause model, and the one that ships."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from extractor.base.splits import chunks
from extractor.causes.decoding import decode
from extractor.causes.network import CauseTagger
from extractor.causes.tags import InContext
from extractor.embeddings.pretrained import SHIPPED
from extractor.errors import InputError
from extractor.models.storage import CAUSES, open_model, write_model
from extractor.phrases.table import NgramTable
from extractor.progress import Progress, silent
from extractor.sentences import Cause, Sentence

FOLDER = SHIPPED / "causes"

_CHUNK_SENTENCES = 4_000


@dataclass(eq=False)
class CauseModel:
    table: NgramTable = field(repr=False)
    network: CauseTagger = field(repr=False)
    notes: dict[str, Any] = field(default_factory=dict)
    """JSON values, saved in the manifest."""

    def predict(self, inputs: Sequence[InContext], progress: Progress = silent) -> list[list[Cause]]:
        """The causes of sentences that are taken to be factors."""
        found: list[list[Cause]] = []
        for chunk in chunks(inputs, _CHUNK_SENTENCES):
            ngrams = self.table.read([item.joined() for item in chunk])
            found += decode(chunk, ngrams, self.network.predict(ngrams))
            progress(len(found) / len(inputs))
        return found

    def save(self, folder: str | Path) -> None:
        state = {"table": self.table.state(), "network": self.network.state()}
        write_model(Path(folder), {"method": CAUSES, "notes": self.notes}, state)


def in_context(sentences: Iterable[Sentence], among: Iterable[Sentence]) -> list[InContext]:
    """Each sentence with the one before it, where `among` has that."""
    texts = {(s.company, s.document, s.position + 1): s.text for s in among if s.document}
    return [InContext(s.text, texts.get((s.company, s.document, s.position), "")) for s in sentences]


def load_cause_model(folder: str | Path | None = None) -> CauseModel:
    """The one that was saved in `folder`, or with no folder, the one that ships."""
    if folder is None:
        return _shipped()
    with open_model(Path(folder)) as (manifest, state):
        if manifest["method"] == CAUSES:
            table, network = NgramTable.restore(state["table"]), CauseTagger.restore(state["network"])
            return CauseModel(table, network, dict(manifest["notes"]))
    raise InputError("The model in %(path)s finds factors, not their causes.", path=str(folder))


@cache
def _shipped() -> CauseModel:
    return load_cause_model(FOLDER)


def find_causes(
    sentences: Iterable[Sentence | str], *, context: Iterable[Sentence] = (), model: CauseModel | None = None
) -> list[list[Cause]]:
    """The causes of each sentence, which is taken to be a factor.

    The sentence before each is read too, where it is among `sentences` or `context`.
    """
    given = [sentences] if isinstance(sentences, str) else sentences
    factors = [Sentence(item) if isinstance(item, str) else item for item in given]
    return (model or load_cause_model()).predict(in_context(factors, [*context, *factors]))
