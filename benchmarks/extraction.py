"""Bulk extraction with default settings, from stored sentences to stored results, beside a plain ensemble."""

import argparse
import multiprocessing
import os
import random
import tempfile
import time
from dataclasses import replace
from itertools import chain, count, groupby, islice
from pathlib import Path
from typing import Any

import extractor
from benchmarks._corpus import DATABASE, write_jsonl
from extractor.readers import read_sentences
from extractor.sentences import Sentence
from tests.server import Client, Server, wait_for

TARGET_RATE = 30_000
TARGET_RATIO = 25
BASELINE_LABELS = 2000
BASELINE_SENTENCES = 6000


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--sentences", type=int, default=1_000_000, help="enough to take the fast path")


def distinct_documents(data: Path, most: int) -> list[Sentence]:
    """Documents of every kind in random order, without any sentence that has come before.

    Once they run out they come again, each sentence with a number before it.
    """
    everything = read_sentences([data / "corpus"])
    documents = [list(group) for _, group in groupby(everything, key=lambda sentence: sentence.document)]
    random.Random(0).shuffle(documents)
    first_of_each: dict[str, Sentence] = {}
    for document in documents:
        for sentence in document:
            first_of_each.setdefault(sentence.text, sentence)
    copies = (
        replace(s, text=f"({copy}){s.text}", document=f"{s.document}-{copy}")
        for copy in count(2)
        for s in first_of_each.values()
    )
    return list(islice(chain(first_of_each.values(), copies), most))


def _score_plainly(folder: Path, sentences: list[Sentence]) -> float:
    model = extractor.load(folder)
    model.predict(["辞書を読み込む。"])
    started = time.perf_counter()
    model.predict(sentences)
    return time.perf_counter() - started


def baseline_rate(data: Path, sentences: list[Sentence], folder: Path) -> float:
    """janome and the four-model ensemble in float32, a process on each core, with no database and no start-up."""
    labelled = list(read_sentences([data / "labelled" / "train"]))
    extractor.train(random.Random(0).sample(labelled, BASELINE_LABELS), method="ensemble").save(folder)
    cores = os.cpu_count() or 1
    size = BASELINE_SENTENCES // cores
    os.environ["OMP_NUM_THREADS"] = "1"
    with multiprocessing.get_context("spawn").Pool(cores) as pool:
        shares = [(folder, sentences[core * size : (core + 1) * size]) for core in range(cores)]
        return cores * size / max(pool.starmap(_score_plainly, shares))


def wait_until_idle(client: Client, project: int) -> None:
    def is_idle() -> bool:
        time.sleep(2.5)  # Long enough for the workers to start whatever is due.
        return all(
            job["state"] not in ("queued", "running") for job in client.list(f"projects/{project}/jobs/")
        )

    wait_for(is_idle, 3600)


def timed_extraction(client: Client, project: int) -> tuple[float, dict[str, Any]]:
    started = time.perf_counter()
    client.finish(client.post(f"projects/{project}/extractions/"), 3600)
    return time.perf_counter() - started, client.get(f"projects/{project}/extractions/")["results"][0]


def run(args: argparse.Namespace) -> int:
    sentences = distinct_documents(args.data, args.sentences)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        path = write_jsonl(folder / "corpus.jsonl", (sentence.as_row() for sentence in sentences))
        with Server(folder) as server:
            client = server.client("bench")
            project = client.post("projects/", name="bench")["id"]
            client.finish(client.upload(project, path.name, path.read_bytes()), 3600)
            wait_until_idle(client, project)
            seconds, extraction = timed_extraction(client, project)
        floor = baseline_rate(args.data, sentences, folder / "ensemble")

    rate = extraction["sentence_count"] / seconds
    print(
        f"{DATABASE}: {extraction['sentence_count']:,} distinct sentences in {seconds:.1f} s, check included"
    )
    print(f"{extraction['extracted_count']:,} extracted by {extraction['passes'][0]}")
    print(f"{rate:,.0f} a second, which is {rate / floor:.1f} times the baseline's {floor:,.0f}")
    return int(rate < TARGET_RATE or rate < TARGET_RATIO * floor)
