"""Invented filings and survey comments, regular enough for any method to learn from a few."""

import json
import random
from dataclasses import replace

import numpy as np

import extractor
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

PLAIN_CASES = {
    "原材料価格の高騰により、営業利益は前期比12％減となりました。": "factor",
    "産業用ロボット向け減速機の受注が好調に推移しました。": "factor",
    "長雨で夏物が売れず、先月の売上は2割落ちたとのこと。": "factor",
    "この結果、売上高は538億円（前期比2.6％減）となりました。": "related",
    "来客数は前年を下回っている。": "related",
    "わが国経済は、緩やかな回復基調で推移しました。": "wrong",
    "流動資産の増加は、主に売掛金の増加によるものです。": "wrong",
    "次回は来月10日に訪問予定。": "wrong",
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


def another_guideline(sentences):
    """A team that wants results and forecasts extracted, and has no use for causes."""
    swapped = {"factor": "related", "related": "factor", "wrong": "wrong"}
    return [replace(sentence, label=swapped[sentence.label]) for sentence in sentences]


def fit(sentences=None, method="tfidf-lr", **options):
    """By default, the quickest model that learns."""
    return extractor.train(
        filings() if sentences is None else sentences, method, **{"analyser": MECAB} | options
    )


def alike(scores, sentences):
    return np.tile(np.float32(scores), (len(sentences), 1))
