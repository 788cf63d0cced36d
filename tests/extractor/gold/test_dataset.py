"""The zipped folder, in the library that it is made for."""

import os
import subprocess
import sys

from extractor.gold import data_card, write_dataset
from tests.extractor.gold.invented import FACTS

LOAD = """
import sys, zipfile, datasets
for version in sys.argv[2:]:
    zipfile.ZipFile(version).extractall(sys.argv[1])
    print(*datasets.load_dataset(sys.argv[1])["train"]["label"])
"""


def test_a_new_version_in_the_same_folder_is_not_taken_from_the_cache(tmp_path):
    versions = [tmp_path / "1.zip", tmp_path / "2.zip"]
    for version, label in zip(versions, ("factor", "related"), strict=True):
        write_dataset(
            [{"id": 1, "text": "円安で増収。", "label": label, "split": "train"}], data_card(FACTS), version
        )
    offline = os.environ | {"HF_HOME": str(tmp_path / "cache"), "HF_HUB_OFFLINE": "1"}
    loaded = subprocess.check_output(
        [sys.executable, "-c", LOAD, tmp_path / "gold", *versions], env=offline, text=True
    )
    assert loaded.split() == ["factor", "related"]
