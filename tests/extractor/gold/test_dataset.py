"""The zipped folder, in the library that it is made for."""

import json
import os
import subprocess
import sys

from extractor.gold import data_card, write_dataset
from tests.extractor.gold.invented import FACTS, gold_row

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


LOAD_CAUSES = """
import json, sys, zipfile, datasets
zipfile.ZipFile(sys.argv[2]).extractall(sys.argv[1])
print(json.dumps({split: list(rows["causes"]) for split, rows in datasets.load_dataset(sys.argv[1]).items()}))
"""


def test_causes_load_as_lists_and_none_differs_from_not_confirmed(tmp_path):
    cause = {"start": 0, "end": 2, "direction": "up", "driver": "fx"}
    given = {"train": [None, [], [cause]], "validation": [None], "test": [[], None]}
    rows = [
        gold_row(1, split=split) | ({} if causes is None else {"causes": causes})
        for split, lists in given.items()
        for causes in lists
    ]
    write_dataset(rows, data_card(FACTS), tmp_path / "1.zip")
    offline = os.environ | {"HF_HOME": str(tmp_path / "cache"), "HF_HUB_OFFLINE": "1"}
    loaded = subprocess.check_output(
        [sys.executable, "-c", LOAD_CAUSES, tmp_path / "gold", tmp_path / "1.zip"], env=offline
    )
    assert json.loads(loaded) == given
