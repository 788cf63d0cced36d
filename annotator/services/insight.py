"""Scoring on request, in the web process: small jobs that someone is waiting to read."""

import shutil
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from django.core.files.uploadedfile import UploadedFile

from annotator import errors
from annotator.models import Project, TrainedModel
from annotator.selectors import rows, scores
from annotator.services import model_store
from extractor import readers
from extractor.errors import InputError
from extractor.readers import fields, limits
from extractor.sentences import Sentence

MAX_TRIAL_BYTES = 30 * 2**20
MAX_TRIAL_SENTENCES = 5000

_one_at_a_time = threading.Lock()  # The analysers are not thread-safe, and labelling needs the other cores.


def _shown_model(project: Project) -> TrainedModel:
    """The one behind the results on the pages."""
    extraction = scores.finished(project).first()
    return model_store.usable(extraction.model if extraction else project.model)


def explain(project: Project, text: str) -> dict[str, Any]:
    from extractor.explaining import explain

    record = _shown_model(project)
    with _one_at_a_time:
        return explain(model_store.load(record), text) | {"model": record.number}


def context_strip(project: Project, ids: Sequence[int]) -> list[dict[str, Any]]:
    """Each sentence's p_factor read alone, and with its neighbours (Kato and Sakai's figures 3 and 4)."""
    found = rows.by_id(ids)
    with _one_at_a_time:
        model = model_store.load(_shown_model(project))
        alone = model.predict([row.text for row in found.values()])[:, 0].tolist()
        together = model_store.score(model, list(found))[:, 0].tolist()
    return [{"id": pk, "alone": a, "in_context": b} for pk, a, b in zip(found, alone, together, strict=True)]


def try_out(*, text: str = "", file: UploadedFile | None = None) -> dict[str, Any]:
    """Every sentence of some text or a file, labelled by the starter. Nothing is kept."""
    from extractor.starter import load_starter

    if not file and not text:
        raise InputError("Paste some text, or choose a file.")
    limits.check_size((file and file.size) or 0, MAX_TRIAL_BYTES)
    with tempfile.TemporaryDirectory() as folder, _one_at_a_time:
        path = Path(folder) / "upload"
        with path.open("wb") as copy:
            shutil.copyfileobj(file, copy) if file else copy.write(text.encode("utf-8-sig"))
        sentences, skipped = _read(path, fields.short(file.name or "") if file else "text.txt")
        model = load_starter()
        shares = model.predict(sentences)
    found = zip(sentences, model.decide(shares), shares.astype(float).round(3).tolist(), strict=True)
    return {
        "sentences": [
            row.as_row() | {"label": label, "p_factor": p[0], "p_related": p[1]} for row, label, p in found
        ],
        "skipped": skipped,
    }


def _read(path: Path, name: str) -> tuple[list[Sentence], list[dict[str, Any]]]:
    sentences: list[Sentence] = []
    skipped = []
    for found in readers.read(path, name=name):
        if isinstance(found, readers.Skipped):
            skipped.append({"source": found.source, "row": found.row, "reason": errors.explain(found.error)})
        else:
            sentences += found.sentences
        if max(len(sentences), len(skipped)) > MAX_TRIAL_SENTENCES:
            raise InputError(
                "This page takes up to %(limit)s sentences. Import more into a project.",
                limit=MAX_TRIAL_SENTENCES,
            )
    return sentences, skipped
