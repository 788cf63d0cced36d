"""Invented visit notes whose labels follow from their wording, and the files that carry them."""

import json
import random

PRODUCTS = [
    "精密部品",
    "冷凍食品",
    "物流サービス",
    "住宅設備",
    "医療機器",
    "業務用ソフト",
    "包装資材",
    "工作機械",
]
PEOPLE = ["社長", "専務", "経理部長", "工場長"]
WORDINGS = {
    "factor": [
        "{product}の受注が好調に推移したことにより、売上高は{n}百万円増加しました。",
        "原材料価格の高騰により、{product}の営業利益は{n}百万円減少しました。",
    ],
    "related": ["この結果、売上高は{n}百万円となりました。", "通期の経常利益は{n}百万円を見込んでおります。"],
    "wrong": ["次回は{person}と第{n}会議室で面談する予定。", "{person}より書類{n}枚を受領した。"],
}


def label_of(text):
    return "factor" if "により" in text else "related" if "百万円" in text else "wrong"


def rows(documents=10, seed=0, labelled=False):
    """Six sentence rows a document, no two alike, and two documents a company."""
    rng = random.Random(seed)
    made = []
    for number in range(documents):
        for position, label in enumerate(["wrong", "related", "factor", "factor", "related", "wrong"]):
            wording = rng.choice(WORDINGS[label])
            text = wording.format(
                product=rng.choice(PRODUCTS), person=rng.choice(PEOPLE), n=seed * 10_000 + len(made)
            )
            place = {
                "document": f"note-{seed}-{number}",
                "company": f"架空{number // 2}号株式会社",
                "position": position,
            }
            made.append(place | {"text": text, "date": "2024-04-01"} | ({"label": label} if labelled else {}))
    return made


def jsonl(found):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in found).encode()
