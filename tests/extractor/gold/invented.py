"""Gold rows and facts for the tests."""

from extractor.sentences import Sentence

FACTS = {
    "name": "四月版",
    "number": 2,
    "project": "訪問記録",
    "created_at": "2024-04-01",
    "sha256": "ab" * 32,
    "counts": {"train": {"factor": 1200, "wrong": 30}, "test": {"related": 4}},
    "conflicts": 7,
    "leaks": 5,
    "decided_by": {"ruling": 34, "single": 1200},
    "strategies": {"random": 1000, "": 234},
    "people": 3,
    "agreement": {"n": 80, "raw": 0.875, "alpha": None},
    "guideline": "理由を述べる文を選ぶ。{例}",
}


def gold_row(number, sentence=None, split="train", **changes):
    sentence = sentence or Sentence(f"受注が{number}件増えた。", "記録", number, "甲社", label="factor")
    provenance = {"decided_by": "single", "votes": 1, "strategy": "random", "split": split}
    return {"id": number, **sentence.as_row(), "before": "", "after": "来期は横ばい。"} | provenance | changes
