"""What the starter and the cause model learn from: a data folder, and further model-made labels kept here."""

import csv
import json
import random
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from pathlib import Path
from typing import Any

from extractor.base.splits import hold_out
from extractor.errors import InputError
from extractor.readers import find_files, read_sentences
from extractor.sentences import FACTOR, LABELS, Cause, Sentence
from extractor.text.identity import digest, fold

NOTES = "notes"
LEFT_OUT = ("notes-3", "notes-daily")

_HERE = Path(__file__).parent
_KINDS = {"tanshin": "filings", "yuho": "filings"}
_MARKED_CAUSE = re.compile(r"〔([^〔〕|]+)\|(up|down)\|([a-z-]+)〕")
_HELD_OUT_SHARE = 0.1
_UNSEEN_ONE_IN = 20

ByName = dict[str, list[Sentence]]


@dataclass
class Material:
    labelled: ByName
    """To train on, by kind of text: filings, watchers or notes."""
    corpus: ByName
    """Unlabelled, by kind."""
    held_out: ByName
    """By file. Nothing but the stack learns from these, not even from their text."""
    calibration: list[Sentence]
    """Those of the held-out sentences that are a fair sample of their text."""


def read_by_file(folder: Path) -> ByName:
    """The sentences of each file, by the file's name."""
    return {path.stem: list(read_sentences([path])) for path in find_files([folder])}


def read_labelled(folder: Path) -> ByName:
    """As `read_by_file`, with each writing style apart: notes-1, notes-2."""
    found = defaultdict[str, list[Sentence]](list)
    for path in sorted(folder.glob("*.jsonl")):
        styles = {
            row["document"]: row.get("style") for row in map(json.loads, path.read_bytes().splitlines())
        }
        for sentence in read_sentences([path]):
            style = styles.get(sentence.document)
            found[f"{path.stem}-{style}" if style else path.stem].append(sentence)
    return dict(found)


def is_unseen(sentence: Sentence) -> bool:
    """Whether a sentence of the corpus is kept from all that ships, for the benchmarks to measure on."""
    return digest(sentence.company or sentence.document) % _UNSEEN_ONE_IN == 0


def read_material(data: Path, left_out: Sequence[str] = LEFT_OUT, seed: int = 0) -> Material:
    """`left_out` names styles of notes to hold out whole, so that the stack sees unfamiliar text."""
    corpus = read_by_file(data / "corpus")
    fair = read_labelled(data / "labelled" / "train")
    more = read_labelled(data / "labelled" / "more")
    notes = fictional_notes()
    if unknown := set(left_out) - set(more | notes):
        raise InputError(
            "There are no notes called %(name)s. Choose from: %(names)s.",
            name=min(unknown),
            names=", ".join(name for name in more | notes if _kind(name) == NOTES),
        )
    styles = {name: sentences for name, sentences in (more | notes).items() if name in left_out}
    companies = {name: hold_out(sentences, _HELD_OUT_SHARE, seed)[1] for name, sentences in fair.items()}
    others = {
        f"more-{name}": hold_out(sentences, _HELD_OUT_SHARE, seed)[1]
        for name, sentences in more.items()
        if _kind(name) != NOTES
    }
    held_out = companies | styles | others
    held = {(s.company or s.document) for s in chain(*held_out.values())}
    held_documents = {s.document for s in chain(*held_out.values())}

    def kept(files: Iterable[tuple[str, list[Sentence]]]) -> ByName:
        kinds = defaultdict[str, list[Sentence]](list)
        for name, sentences in files:
            kinds[_kind(name)] += [
                s for s in sentences if s.company not in held and s.document not in held_documents
            ]
        return dict(kinds)

    extra = {name: extra_labels(sentences) for name, sentences in corpus.items()}
    return Material(
        labelled=kept(chain(extra.items(), fair.items(), more.items(), notes.items())),
        corpus=kept((name, [s for s in sentences if not is_unseen(s)]) for name, sentences in corpus.items()),
        held_out=held_out,
        calibration=list(chain(*companies.values(), *styles.values())),
    )


def _kind(name: str) -> str:
    start = name.partition("-")[0]
    return _KINDS.get(start, start)


def extra_labels(corpus: Iterable[Sentence]) -> list[Sentence]:
    """The sentences that labels.tsv has a label for. It names them by a hash, and holds no text."""
    with (_HERE / "labels.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    documents = {row["document"] for row in rows}
    by_text = {(row["document"], int(row["digest"])): row for row in rows}
    found = []
    for sentence in corpus:
        if sentence.document in documents and (
            row := by_text.get((sentence.document, digest(fold(sentence.text))))
        ):
            causes = tuple(_parse_cause(cause) for cause in (row["causes"] or "").split())
            found.append(replace(sentence, label=row["label"], causes=causes or None))
    return found


def _parse_cause(written: str) -> Cause:
    start, end, direction, driver = written.split(":")
    return Cause(int(start), int(end), direction, driver)


def fictional_notes() -> ByName:
    """Fictional visit notes, a file for each writing style. notes/README.md gives the format."""
    return {f"{NOTES}-{path.stem}": list(_read_notes(path)) for path in sorted((_HERE / NOTES).glob("*.txt"))}


def recombined_reasons(count: int, seed: int) -> Iterator[Sentence]:
    """Passages of a result and a reason whose own words do not tell its direction, from notes/reasons.txt.

    Any result can stand before any reason, so a model can only learn the direction by reading both.
    """
    sentences, rng = list(_read_notes(_HERE / NOTES / "reasons.txt")), random.Random(seed)
    passages = [(result, reason.causes, reason) for result, reason in pairwise(sentences) if reason.causes]
    for number in range(count):
        (result, told, _), (_, causes, reason) = rng.choices(passages, k=2)
        place: dict[str, Any] = {"document": f"recombined-{number}", "company": ""}
        yield replace(result, **place)
        yield replace(reason, **place, causes=tuple(replace(c, direction=told[0].direction) for c in causes))


def _read_notes(path: Path) -> Iterator[Sentence]:
    labels = {label[0]: label for label in LABELS}
    for number, note in enumerate(path.read_text(encoding="utf-8").split("\n\n")):
        for position, line in enumerate(note.strip().splitlines()):
            text, causes = _without_marks(line[2:])
            label, name = labels[line[0]], f"{path.stem}-{number}"
            known = causes if causes and label == FACTOR else None
            yield Sentence(text, name, position, company=name, label=label, causes=known)


def _without_marks(line: str) -> tuple[str, tuple[Cause, ...]]:
    text, causes, done = "", [], 0
    for mark in _MARKED_CAUSE.finditer(line):
        phrase, direction, driver = mark.groups()
        text += line[done : mark.start()]
        causes.append(Cause(len(text), len(text) + len(phrase), direction, driver))
        text, done = text + phrase, mark.end()
    return text + line[done:], tuple(causes)
