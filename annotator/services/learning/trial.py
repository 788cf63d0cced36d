"""Try it: label some text or a file with the starter, and keep nothing."""

import shutil
import tempfile
from pathlib import Path
from typing import NotRequired, TypedDict, cast

from django.core.files.uploadedfile import UploadedFile

from annotator import errors
from annotator.runtime.offload import Failed, pools
from annotator.services.results.causes import CauseRow
from extractor import readers
from extractor.base import limits
from extractor.errors import InputError
from extractor.readers import fields
from extractor.sentences import FACTOR, Sentence

MAX_TRIAL_BYTES = 30 * 2**20
MAX_TRIAL_SENTENCES = 5000


class SkippedPart(TypedDict):
    source: str
    row: int | None
    reason: str


class TrialRow(TypedDict):
    """The fields of `Sentence.as_row`, with the starter's answer."""

    document: str
    company: str
    position: int
    text: str
    code: NotRequired[str]
    date: NotRequired[str]
    section: NotRequired[str]
    page: NotRequired[int]
    label: str
    label_source: str
    p_factor: float
    p_related: float
    causes: NotRequired[list[CauseRow]]  # Of a factor.


class TrialResult(TypedDict):
    sentences: list[TrialRow]
    skipped: list[SkippedPart]


def try_out(*, text: str = "", file: UploadedFile | None = None) -> TrialResult:
    """Every sentence of some text or a file, labelled by the starter. Nothing is kept."""
    if not file and not text:
        raise InputError("Paste some text, or choose a file.")
    limits.check_size((file and file.size) or 0, MAX_TRIAL_BYTES)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "upload"
        if file:
            name = fields.short(file.name or "")
            with path.open("wb") as copy:
                shutil.copyfileobj(file, copy)
        else:
            name = "text.txt"
            path.write_bytes(text.encode("utf-8-sig"))
        try:
            return _label(path, name)
        except Failed as error:
            raise errors.reader_failed() from error


@pools.trials.runs
def _label(path: Path, name: str) -> TrialResult:
    from extractor.causes.model import find_causes
    from extractor.starter import load_starter

    sentences, skipped = _read(path, name)
    model = load_starter()
    scores = model.predict(sentences)
    labels = model.decide(scores)
    factors = [sentence for sentence, label in zip(sentences, labels, strict=True) if label == FACTOR]
    for sentence in sentences:
        sentence.causes = None  # Those of the file would pass for the model's.
    for factor, causes in zip(factors, find_causes(factors, context=sentences), strict=True):
        factor.causes = tuple(causes)
    rounded = scores.astype(float).round(3).tolist()
    rows = [
        sentence.as_row()
        | {"label": label, "label_source": "model", "p_factor": p_factor, "p_related": p_related}
        for sentence, label, (p_factor, p_related, _) in zip(sentences, labels, rounded, strict=True)
    ]
    return {"sentences": cast(list[TrialRow], rows), "skipped": skipped}


def _read(path: Path, name: str) -> tuple[list[Sentence], list[SkippedPart]]:
    sentences: list[Sentence] = []
    skipped: list[SkippedPart] = []
    for found in readers.read(path, name=name):
        if isinstance(found, readers.Skipped):
            skipped.append(
                {"source": found.source, "row": found.row, "reason": errors.translate(found.error)}
            )
        else:
            sentences += found.sentences
        if max(len(sentences), len(skipped)) > MAX_TRIAL_SENTENCES:
            raise InputError(
                "This page takes up to %(limit)s sentences. Import more into a project.",
                limit=MAX_TRIAL_SENTENCES,
            )
    return sentences, skipped
