"""Invented filings and survey comments, regular enough for any method to learn from a few."""

import json
import random

from extractor import Sentence
from extractor.text.analyser import Analyser

MECAB = Analyser("mecab")

PRODUCTS = [
    "半導体製造装置",
    "冷凍食品",
    "液晶テレビ",
    "産業用ロボット",
    "化粧品",
    "住宅建材",
    "医療機器",
    "清涼飲料",
]
PRODUCTS += ["自動車部品", "工作機械", "婦人服", "電子書籍", "蓄電池", "包装資材", "農業機械", "電動工具"]
TEMPLATES = {
    "factor": [
        "{product}の受注が好調に推移したため、売上高は{n}百万円に増加しました。",
        "{product}の販売が減少したことにより、営業利益は{n}百万円の減益となりました。",
        "海外で{product}の需要が増加し、前期比{n}％の増収となりました。",
    ],
    "related": [
        "この結果、当期の売上高は{n}百万円となりました。",
        "通期の営業利益は{n}百万円を見込んでおります。",
    ],
    "wrong": [
        "当連結会計年度末の総資産の残高は{n}百万円であります。",
        "この点について、第{n}項に記載すべき該当事項はありません。",
        "当社は取締役会において、第{n}期の配当を決議いたしました。",
    ],
}


def filings(companies=range(6), size=24, labels=("factor", "related", "wrong"), run=1):
    """One document for each company. Labels take turns, in runs of `run` sentences."""
    sentences = []
    for number in companies:
        chance = random.Random(number)
        for position in range(size):
            label = labels[position // run % len(labels)]
            product = PRODUCTS[number % len(PRODUCTS)]
            text = chance.choice(TEMPLATES[label]).format(product=product, n=chance.randrange(2, 9999))
            sentences.append(Sentence(text, f"report-{number}", position, f"架空{number}社", label=label))
    return sentences


def comments(count):
    """Sentences in the manner of the Economy Watchers survey."""
    causes = ["猛暑", "長雨", "値上げ", "連休", "雪", "祭り", "円安", "工事", "台風", "花見"]
    effects = ["来客数が減っている", "客の財布のひもが固い", "客単価が上がっている", "夜の人通りが少ない"]
    return [
        Sentence(f"{causes[n % 10]}の影響で、{n}日前から{effects[n // 10 % 4]}。", f"comment-{n}")
        for n in range(count)
    ]


def write_rows(path, sentences):
    rows = [json.dumps(sentence.as_row(), ensure_ascii=False) + "\n" for sentence in sentences]
    path.write_text("".join(rows), encoding="utf-8")
    return str(path)


class Stop(Exception):
    pass


def stop_at(limit):
    def progress(share):
        if share >= limit:
            raise Stop

    return progress
