"""A gold set as a zipped folder that Hugging Face's `datasets.load_dataset` loads."""

import hashlib
import json
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

import orjson

from extractor.gold.licences import Terms
from extractor.gold.versions import SPLITS, Row
from extractor.text import attributes

_TYPES = {str: "string", int: "int64", float: "float64", bool: "bool"}
_KNOWN_TYPES = {
    "date": "date32",  # Declared as a string, it would come back with a time of day.
    "guideline_version": "int64",  # It may be null in every row.
}
_LISTS_OF_OBJECTS = {
    "causes": {"start": "int64", "end": "int64", "direction": "string", "driver": "string"},
    "individual_votes": {"annotator": "string", "label": "string", "guideline_version": "int64"},
}


def write_dataset(rows: Iterable[Row], card: str, file: IO[bytes] | Path, terms: Terms | None = None) -> None:
    """The card as README.md, and data/SPLIT.jsonl for each split that has rows. Same input, same bytes.

    `terms` become the `license` and the `citation` of the loaded dataset's `info`.
    """
    lines: dict[str, list[bytes]] = {split: [] for split in SPLITS}
    examples: Row = {}
    checksum = hashlib.sha256()
    for row in rows:
        line = orjson.dumps(row, option=orjson.OPT_APPEND_NEWLINE)
        lines[row["split"]].append(line)
        checksum.update(line)
        examples.update((name, row[name]) for name in row if examples.get(name) is None)
        if attributes.KEY in row:  # Each row may have others.
            examples[attributes.KEY] = examples[attributes.KEY] | row[attributes.KEY]
    paths = {split: f"data/{split}.jsonl" for split in SPLITS if lines[split]}
    with zipfile.ZipFile(file, "w") as archive:
        _add(archive, "README.md", _with_layout(card, paths, examples, checksum.hexdigest(), terms).encode())
        for split, path in paths.items():
            _add(archive, path, b"".join(lines[split]))


def _with_layout(card: str, paths: dict[str, str], examples: Row, sha256: str, terms: Terms | None) -> str:
    """Left to guess, `datasets` takes the columns from the first rows, and fails if later ones have more."""
    files = [{"split": split, "path": path} for split, path in paths.items()]
    info: dict[str, Any] = {"features": [_feature(name, value) for name, value in examples.items()]}
    if terms:
        info |= {"license": terms.licence, "citation": terms.citation}
    layout = {
        # `datasets` caches by config, so each version's must differ.
        "configs": [{"config_name": "default", "description": f"SHA-256 {sha256}", "data_files": files}],
        "dataset_info": info,
    }
    # JSON is YAML, except for the escape of a character such as 𠮷, which a citation may hold.
    front = "".join(f"{key}: {json.dumps(value, ensure_ascii=not terms)}\n" for key, value in layout.items())
    return f"---\n{front}" + (card.removeprefix("---\n") if card.startswith("---\n") else f"---\n{card}")


def _feature(name: str, example: Any) -> dict[str, Any]:
    if name in _LISTS_OF_OBJECTS:  # As a "sequence", they would be loaded as one object of lists.
        fields = [{"name": key, "dtype": dtype} for key, dtype in _LISTS_OF_OBJECTS[name].items()]
        return {"name": name, "list": fields}
    if isinstance(example, dict):
        return {"name": name, "struct": [{"name": key, "dtype": "string"} for key in example]}
    if isinstance(example, list):
        return {"name": name, "sequence": "string"}
    return {"name": name, "dtype": _KNOWN_TYPES.get(name) or _TYPES.get(type(example), "string")}


def _add(archive: zipfile.ZipFile, name: str, data: bytes) -> None:
    member = zipfile.ZipInfo(name)  # Dated 1980, and not now.
    member.create_system, member.external_attr = 3, 0o644 << 16  # As on Unix, wherever it is written.
    archive.writestr(member, data, zipfile.ZIP_DEFLATED, compresslevel=1)
