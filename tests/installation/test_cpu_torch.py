"""Where `make` finds torch's CPU build, with real pip, and folders for the indexes."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.installation.places import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere PyPI's build is the CPU build")


def index(folder, version):
    (folder / "torch").mkdir(parents=True)
    name = f"torch-{version}-py3-none-any.whl"
    with zipfile.ZipFile(folder / "torch" / name, "w") as wheel:
        wheel.writestr(
            f"torch-{version}.dist-info/METADATA", f"Metadata-Version: 2.1\nName: torch\nVersion: {version}\n"
        )
        wheel.writestr(f"torch-{version}.dist-info/WHEEL", "Wheel-Version: 1.0\n")
    (folder / "torch" / "index.html").write_text(f'<!DOCTYPE html><a href="{name}">{name}</a>')
    return folder.as_uri()


@pytest.mark.parametrize(
    ("wish", "in_mirror", "in_torch_index", "is_fetched", "is_warned"),
    [
        ("cpu", "1.0+cpu", None, True, False),
        ("cpu", "1.0", "1.0+cpu", True, False),
        ("cpu", "1.0", None, False, True),
        ("cuda", "1.0+cpu", "1.0+cpu", False, False),
    ],
)
def test_the_cpu_build_is_taken_from_wherever_it_is_unless_cuda_is_asked_for(
    tmp_path, wish, in_mirror, in_torch_index, is_fetched, is_warned
):
    environment = {
        "PATH": os.environ["PATH"],
        "PIP_CONFIG_FILE": os.devnull,
        "PIP_DISABLE_PIP_VERSION_CHECK": "1",
        "PIP_INDEX_URL": index(tmp_path / "mirror", in_mirror),
        "TORCH_INDEX": index(tmp_path / "own", in_torch_index)
        if in_torch_index
        else f"{tmp_path.as_uri()}/none",
        "TORCH": wish,
    }
    pip = Path(sys.executable).with_name("pip")
    command = [ROOT / "scripts/cpu-torch", "torch==1.0", pip, "download", "--dest", tmp_path]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    assert (any(tmp_path.glob("*+cpu-*.whl")), "about 3 GB" in done.stderr) == (is_fetched, is_warned)
