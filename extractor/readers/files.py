"""The way in: choose a reader for each file."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from extractor.progress import Progress, silent
from extractor.readers import jsonl
from extractor.readers.documents import Columns, Document, Skipped, Source, TablePreview
from extractor.sentences import Sentence


def read(
    path: str | Path,
    *,
    name: str | None = None,
    columns: Mapping[str, Columns] | None = None,
    progress: Progress = silent,
) -> Iterator[Document | Skipped]:
    return jsonl.read(Source(Path(path), name or Path(path).name, columns or {}, progress))


def preview(path: str | Path, *, name: str | None = None) -> list[TablePreview]:
    return []


def read_sentences(
    paths: Iterable[str | Path], on_skip: Callable[[Skipped], None] | None = None
) -> Iterator[Sentence]:
    for path in find_files(paths):
        for item in read(path):
            if isinstance(item, Document):
                yield from item.sentences


def find_files(paths: Iterable[str | Path]) -> list[Path]:
    return [
        file for path in map(Path, paths) for file in (sorted(path.rglob("*.*")) if path.is_dir() else [path])
    ]
