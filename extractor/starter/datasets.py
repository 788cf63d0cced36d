"""What the starter learns from: a data folder, and two files of further model-made labels kept here."""

import csv
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from extractor.readers import find_files, read_sentences
from extractor.sentences import LABELS, Sentence
from extractor.text.identity import digest, fold

_HERE = Path(__file__).parent


def read_by_file(folder: Path) -> dict[str, list[Sentence]]:
    """The sentences of each file, by the file's name."""
    return {path.stem: list(read_sentences([path])) for path in find_files([folder])}


def extra_labels(corpus: Iterable[Sentence]) -> list[Sentence]:
    """The sentences that labels.tsv has a label for. It names them by a hash, and holds no text."""
    with (_HERE / "labels.tsv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    documents = {row["document"] for row in rows}
    labels = {(row["document"], int(row["digest"])): row["label"] for row in rows}
    found = []
    for sentence in corpus:
        if sentence.document in documents:
            label = labels.get((sentence.document, digest(fold(sentence.text))))
            if label:
                found.append(replace(sentence, label=label))
    return found


def fictional_notes() -> list[Sentence]:
    """Fictional visit notes. Each line of notes.txt is a label's initial, a space and a sentence."""
    labels = {label[0]: label for label in LABELS}
    lines = (_HERE / "notes.txt").read_text(encoding="utf-8").splitlines()
    return [Sentence(line[2:], label=labels[line[0]]) for line in lines if line]
