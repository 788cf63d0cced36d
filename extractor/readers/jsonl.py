"""JSON Lines: one document a line."""

from collections.abc import Iterator

import orjson

from extractor.readers.documents import Document, Skipped, Source
from extractor.sentences import Sentence
from extractor.text.normalise import clean
from extractor.text.prose import note_sentences


def read(source: Source) -> Iterator[Document | Skipped]:
    with source.path.open("rb") as lines:
        for number, line in enumerate(lines, 1):
            row = orjson.loads(line)
            name, company = row.get("document") or f"{source.name}:{number}", row.get("company", "")
            found = note_sentences(clean(row["text"]))
            sentences = [Sentence(text, name, i, company, section=s) for i, (text, s) in enumerate(found)]
            if sentences:
                yield Document(name, sentences, company)
