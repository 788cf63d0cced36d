import io
import json
import random
import time
from collections import Counter

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from extractor.gold import SPLITS, assign_splits, data_card, difference, leaks, write_dataset
from tests.extractor.gold.invented import FACTS, gold_row
from tests.extractor.readers.samples import members

group_sizes = st.dictionaries(st.integers(0, 30), st.integers(1, 5000))


def shares(sizes, assigned):
    rows = Counter()
    for group, size in sizes.items():
        rows[assigned[group]] += size
    return [rows[split] / rows.total() for split in SPLITS]


@pytest.mark.parametrize("seed", range(5))
def test_shares_hold_with_a_giant_company_and_across_versions(seed):
    chance = random.Random(seed)
    sizes = {group: chance.randint(1, 40) for group in range(100)} | {"giant": 2500}
    first = assign_splits(sizes, {}, seed)
    assert shares(sizes, first) == pytest.approx([0.7, 0.15, 0.15], abs=0.01)
    sizes |= {group: chance.randint(1, 40) for group in range(100, 200)}
    assert shares(sizes, assign_splits(sizes, first, seed)) == pytest.approx([0.7, 0.15, 0.15], abs=0.01)


@settings(derandomize=True, deadline=None)
@given(group_sizes, group_sizes, st.integers(0, 9))
def test_a_group_keeps_its_split_and_none_is_left_empty(sizes, later, seed):
    first = assign_splits(sizes, {}, seed)
    assert first == assign_splits(dict(reversed(sizes.items())), {}, seed)
    assert len(set(first.values())) == min(len(sizes), 3)
    second = assign_splits(later, first, seed)
    assert second.items() >= first.items()
    assert second.keys() >= later.keys()


def test_the_fewest_groups_go_to_train_and_then_test():
    assert assign_splits({"a": 3}, {}, 0) == {"a": "train"}
    assert assign_splits({"a": 3, "b": 90}, {}, 0) == {"a": "test", "b": "train"}


def test_text_that_train_has_is_dropped_from_the_other_splits():
    splits = {1: "validation", 2: "train", 3: "train", 4: "test", 5: "validation"}
    assert leaks(splits, {1: "好調", 2: "好調", 3: "好調", 4: "別の文", 5: "別の文"}) == [1]


def test_versions_are_compared_by_id():
    old, new = [gold_row(1), gold_row(2), gold_row(3)], [gold_row(4), gold_row(3, label="wrong"), gold_row(2)]
    expected = {"added": [new[0]], "removed": [old[0]], "changed": [(old[2], new[1])], "same": 1}
    assert difference(old, new) == expected


def test_the_card_states_the_facts():
    card = data_card(FACTS)
    for fact in (
        "| train | 1,200 | 0 | 30 | 1,230 |",
        "Rows: 1,234",
        "conflicts: 7",
        "87.5%",
        "alpha: undefined",
    ):
        assert fact in card
    assert FACTS["sha256"] in card
    assert card.endswith(FACTS["guideline"] + "\n")


def dataset(rows, **facts):
    file = io.BytesIO()
    write_dataset(rows, data_card(FACTS | facts), file)
    return file.getvalue()


def test_the_dataset_declares_its_splits_and_every_column():
    rows = [gold_row(1, strategy=None), gold_row(2, split="test", page=3, date="2024-04-01", annotators=[])]
    files = members(dataset(rows, name='a: "b"\n---\n# c'))
    front = yaml.safe_load(files.pop("README.md").decode().split("---\n")[1])
    assert front["pretty_name"] == 'a: "b" --- # c, version 2'
    assert [file["path"] for file in front["configs"][0]["data_files"]] == list(files)
    assert {name: json.loads(data) for name, data in files.items()} == {
        "data/train.jsonl": rows[0],
        "data/test.jsonl": rows[1],
    }
    types = {feature["name"]: feature.get("dtype") for feature in front["dataset_info"]["features"]}
    assert types.keys() == rows[1].keys()
    assert (types["page"], types["date"], types["strategy"]) == ("int64", "date32", "string")


def test_the_same_rows_give_the_same_bytes_on_another_day(monkeypatch):
    first = dataset([gold_row(1)])
    monkeypatch.setattr(time, "time", lambda: 1e9)
    assert dataset([gold_row(1)]) == first
