"""A model on disk: manifest.json, and one safetensors file that is named after its own checksum."""

import copy
import hashlib
import json
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from extractor.base.disk import replace_file
from extractor.base.limits import MAX_UNPACKED_BYTES
from extractor.base.tensors import CORRUPTION_ERRORS, State, encode_state, read_state
from extractor.errors import InputError

if TYPE_CHECKING:
    from extractor.models.model import Model

MANIFEST = "manifest.json"
_FORMAT, _VERSION = "youin-model", 2
"""Version 2 only adds to version 1: phrase networks, fine-tuned encoders, calibration and cause models."""
CAUSES = "causes"
"""The method in a cause model's manifest."""
_WEIGHTS = "weights-" + "[0-9a-f]" * 16 + ".safetensors"


def _weights_name(data: bytes) -> str:
    return f"weights-{hashlib.sha256(data).hexdigest()[:16]}.safetensors"


def _read_manifest(folder: Path) -> dict[str, Any] | None:
    """None unless the folder holds a readable manifest of ours."""
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return None
    return manifest if isinstance(manifest, dict) and manifest.get("format") == _FORMAT else None


def check_destination(folder: Path) -> None:
    """Refuse a place that holds anything but a model, hidden files, or what an interrupted save left."""
    if not folder.exists() or _read_manifest(folder):
        return
    if not folder.is_dir() or any(
        not (file.match(_WEIGHTS) or file.match(".*")) for file in folder.iterdir()
    ):
        raise InputError(
            "%(path)s exists and is not a model. Choose a new or empty folder.", path=str(folder)
        )


def write_model(folder: Path, manifest: dict[str, Any], state: State) -> None:
    """Replacing the manifest is the one step that switches models, so a crash leaves the old one whole."""
    check_destination(folder)
    weights = encode_state(state)
    name = _weights_name(weights)
    text = json.dumps(
        {"format": _FORMAT, "version": _VERSION, "weights": name} | manifest, ensure_ascii=False, indent=2
    )
    folder.mkdir(parents=True, exist_ok=True)
    replace_file(folder / name, weights)
    replace_file(folder / MANIFEST, f"{text}\n".encode())
    for file in folder.glob(_WEIGHTS):
        if file.name != name:
            file.unlink()


@contextmanager
def open_model(path: Path) -> Iterator[tuple[dict[str, Any], State]]:
    """The manifest and the state, from a folder or a zip of one. What fails to fit in the block is damage."""
    with _as_folder(path) as folder:
        if not (folder / MANIFEST).is_file():
            raise InputError(
                "There is no model in %(path)s. Give the folder that youin train wrote, or the zip that the "
                "app downloads.",
                path=str(path),
            )
        manifest = _read_manifest(folder) or {}
        if isinstance(manifest.get("version"), int) and manifest["version"] > _VERSION:
            raise InputError(
                "The model in %(path)s is from a newer Youin. Upgrade to open it.", path=str(path)
            )
        try:
            weights = folder / Path(manifest["weights"]).name
            if (
                manifest["version"] not in (1, _VERSION)
                or _weights_name(weights.read_bytes()) != weights.name
            ):
                raise ValueError("wrong version or checksum")
            yield manifest, read_state(weights)
        except (FileNotFoundError, IsADirectoryError, *CORRUPTION_ERRORS) as error:
            raise _damaged(path) from error


def _damaged(path: Path) -> InputError:
    return InputError("The model in %(path)s is damaged. Copy or train it again.", path=str(path))


@contextmanager
def _as_folder(path: Path) -> Iterator[Path]:
    """safetensors reads a state only from a file, so a zip is unpacked for the while."""
    if not (path.is_file() and (path.suffix.lower() == ".zip" or zipfile.is_zipfile(path))):
        yield path
        return
    with TemporaryDirectory() as folder:
        try:
            _unpack(path, Path(folder))
        except (zipfile.BadZipFile, zlib.error, EOFError, *CORRUPTION_ERRORS) as error:
            raise _damaged(path) from error
        yield Path(folder)


def _unpack(path: Path, folder: Path) -> None:
    """Only the files of the zip's one model, under their last names, so that none can land elsewhere."""
    with zipfile.ZipFile(path) as archive:
        members = {PurePosixPath(member.filename): member for member in archive.infolist()}
        homes = [name.parent for name in members if name.name == MANIFEST]
        if len(homes) != 1:
            return
        wanted = [name for name in members if name.parent == homes[0] and name.match(_WEIGHTS)]
        wanted.append(homes[0] / MANIFEST)
        if sum(members[name].file_size for name in wanted) > MAX_UNPACKED_BYTES:
            raise ValueError("larger than any model")
        for name in wanted:
            with archive.open(members[name]) as packed, (folder / name.name).open("wb") as file:
                shutil.copyfileobj(packed, file)


def load(folder: str | Path | None = None) -> "Model":
    """The model that was saved in `folder`, or in a zip of one; or with neither, the starter."""
    # Each kind of model imports this module to save itself, and some bring in SciPy.
    from extractor.models.model import Model
    from extractor.starter import load_starter
    from extractor.starter.adapted import Adapted
    from extractor.starter.model import STARTER, Starter

    if folder is None:
        return copy.copy(load_starter())  # The caller may set its threshold.
    with open_model(Path(folder)) as (manifest, state):
        if manifest["method"] == STARTER:
            return Starter.restore(manifest, state)
        if "base" in manifest:
            return Adapted.restore(manifest, state)
        if manifest["method"] != CAUSES:
            return Model.restore(manifest, state)
    raise InputError("The model in %(path)s finds causes, not factors.", path=str(folder))
