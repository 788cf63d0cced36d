"""The way in: files and folders to documents and sentences."""

import logging
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from extractor.errors import InputError
from extractor.progress import Progress, silent
from extractor.readers import fields, formats, packages
from extractor.readers.documents import Columns, Document, LabelsBy, Lists, Skipped, Source, TablePreview
from extractor.sentences import Sentence
from extractor.text.attributes import NUMBER, is_rounded
from extractor.text.normalise import clean


def read(
    path: str | Path,
    *,
    name: str | None = None,
    columns: Mapping[str, Columns] | None = None,
    progress: Progress = silent,
    lists: Lists = "none",
    labels_by: LabelsBy = "people",
) -> Iterator[Document | Skipped]:
    """Stream a file's documents, with a Skipped for each row, sheet or member that cannot be used.

    `name` is the user's name for the file, and `columns` corrects the proposals of `preview`, by table.
    With `lists`, the rows of lists of companies come too, each as a `ListedCompany`.
    With `labels_by="model"`, every label is among its sentence's `predictions`, and none is its `label`.
    Raises InputError, possibly midway, when the file as a whole cannot be used.
    """
    has_rounded_number = False
    source = Source(Path(path), _name(path, name), columns or {}, _rising(progress), lists, labels_by)
    for item in formats.read(source):
        if isinstance(item, Skipped):
            item.source = fields.short(item.source)
        elif item.attributes and is_rounded(item.attributes.get(NUMBER, "")):
            number = item.attributes.pop(NUMBER)
            if not has_rounded_number:
                yield Skipped(fields.short(_name(path, name)), _rounded(number), is_notice=True)
            has_rounded_number = True
        yield item
    progress(1)


def _rounded(number: str) -> InputError:
    return InputError(
        "Customer numbers such as “%(value)s” have lost their last digits, and were not used. "
        "Format the column as text, and export it again.",
        value=number,
    )


def _rising(progress: Progress) -> Progress:
    """A reader reports on each pass over a file, so that it can be cancelled. The share never falls."""
    highest = 0.0

    def report(share: float) -> None:
        nonlocal highest
        highest = max(highest, share)
        progress(highest)

    return report


def preview(path: str | Path, *, name: str | None = None, lists: Lists = "none") -> list[TablePreview]:
    """The top of each table in a file, or nothing where there are no columns to choose."""
    source = Source(Path(path), _name(path, name), lists=lists)
    return (
        formats.reader_for(source).preview(source)
        if formats.detect(source) in ("delimited", "workbook")
        else []
    )


def _name(path: str | Path, name: str | None) -> str:
    return clean(name or Path(path).name)


def read_sentences(
    paths: Iterable[str | Path],
    on_skip: Callable[[Skipped], None] | None = None,
    *,
    labels_by: LabelsBy = "people",
) -> Iterator[Sentence]:
    """The sentences of files and folders. Without `on_skip`, the first thing that cannot be used raises."""
    files = find_files(paths)
    uses = Counter(file.name for file in files)
    for file in files:
        name = file.name if uses[file.name] == 1 else file.as_posix()
        for item in _read_or_skip(file, name, labels_by):
            if isinstance(item, Document):
                yield from item.sentences
            elif on_skip:
                on_skip(item)
            elif item.is_notice:
                logging.getLogger(__name__).warning("%s", item.located())
            else:
                raise item.located()


def _read_or_skip(file: Path, name: str, labels_by: LabelsBy) -> Iterator[Document | Skipped]:
    try:
        yield from read(file, name=name, labels_by=labels_by)
    except InputError as error:
        yield Skipped(fields.short(name), error)
    except PermissionError:
        denied = InputError(
            "The file cannot be opened. Close it in other programs, and check its permissions."
        )
        yield Skipped(fields.short(name), denied)


def find_files(paths: Iterable[str | Path]) -> list[Path]:
    """Each file once, in the order given, with a folder's files sorted and its junk left out."""
    found: dict[str, Path] = {}
    for path in map(Path, paths):
        if not path.exists():
            raise InputError("There is no file or folder named %(path)s.", path=clean(str(path)))
        for file in _folder_files(path) if path.is_dir() else [path]:
            found.setdefault(os.path.realpath(file), file)
    return list(found.values())


def _folder_files(folder: Path) -> Iterator[Path]:
    files = sorted(file for file in folder.rglob("*") if file.is_file())
    names = [file.relative_to(folder).as_posix() for file in files]
    wanted = packages.starting_points(names)
    return (file for file, name in zip(files, names, strict=True) if name in wanted)
