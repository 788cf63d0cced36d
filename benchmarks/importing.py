"""Import speed and memory, by `youin import` and by upload, beside a bare parse-and-insert."""

import argparse
import csv
import itertools
import json
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks._corpus import DATABASE, write_jsonl
from tests.server import Server, scratch_environment

TARGET_RATE = 50_000
SMALL_FILES = 1000
TARGET_MEGABYTES = 500


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--rows", type=int, default=1_000_000)


def notes(data: Path, count: int) -> Iterator[dict[str, str]]:
    """Economy Watchers comments as a bank's notes: one a row, with a company and a date, to be split."""
    with (data / "corpus" / "watchers.jsonl").open(encoding="utf-8") as file:
        comments = itertools.cycle(json.loads(line)["text"] for line in file)
        for number, text in enumerate(itertools.islice(comments, count)):
            date = f"2024/{number % 12 + 1}/{number % 28 + 1}"
            yield {
                "document": f"n{number}",
                "company": f"株式会社{number % 5000}号",
                "date": date,
                "text": text,
            }


def bare_seconds(path: Path, folder: Path) -> float:
    """The floor: `json` and `sqlite3`, with no splitting, duplicates, companies or indexes."""
    started = time.perf_counter()
    with sqlite3.connect(folder / "bare.sqlite3") as database, path.open(encoding="utf-8") as file:
        database.execute("CREATE TABLE note (document, company, date, text)")
        database.executemany(
            "INSERT INTO note VALUES (:document, :company, :date, :text)", map(json.loads, file)
        )
    return time.perf_counter() - started


def by_command(path: Path, folder: Path) -> tuple[int, float, float]:
    """Sentences, seconds (start-up included) and peak megabytes."""
    with scratch_environment(folder) as environment:
        youin = [sys.executable, "-m", "annotator"]
        subprocess.run([*youin, "token", "setup"], env=environment, check=True, capture_output=True)
        started = time.perf_counter()
        command = [*youin, "import", str(path), "--project", "bench", "--create"]
        with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
            summary = process.stdout.read() if process.stdout else ""
            usage = os.wait4(process.pid, 0)[2]
        seconds = time.perf_counter() - started
    return int(re.findall(r"(\d+) sentences", summary)[0]), seconds, usage.ru_maxrss / 1024


def by_upload(path: Path, folder: Path) -> tuple[int, float]:
    with Server(folder) as server:
        client = server.client("bench")
        project = client.post("projects/", name="bench")["id"]
        client.finish(client.upload(project, "warm-up.txt", "準備ができた。".encode()), 600)
        started = time.perf_counter()
        job = client.finish(client.upload(project, path.name, path.read_bytes()), 3600)
        return job["result"]["sentences"], time.perf_counter() - started


def small_files(data: Path, folder: Path) -> None:
    """A note in each file, by themselves and in a zip."""
    (texts := folder / "notes").mkdir()
    for note in notes(data, SMALL_FILES):
        (texts / f"{note['document']}.txt").write_text(note["text"], "utf-8")
    for path in (texts, Path(shutil.make_archive(str(texts), "zip", texts))):
        _, seconds, _ = by_command(path, Path(tempfile.mkdtemp(dir=folder)))
        print(f"youin import {path.name}, {SMALL_FILES:,} files: {seconds:.1f} s")


def run(args: argparse.Namespace) -> int:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        jsonl = write_jsonl(folder / "notes.jsonl", notes(args.data, args.rows))
        with (folder / "notes.csv").open("w", encoding="cp932", errors="ignore", newline="") as file:
            rows = (row.values() for row in notes(args.data, args.rows))
            csv.writer(file).writerows(itertools.chain([["文書ID", "取引先", "訪問日", "面談内容"]], rows))

        floor = bare_seconds(jsonl, folder)
        print(f"{DATABASE}, {args.rows:,} rows. Bare parse and insert: {floor:.1f} s")
        is_met = True
        for path in (jsonl, folder / "notes.csv"):
            sentences, seconds, megabytes = by_command(path, Path(tempfile.mkdtemp(dir=folder)))
            print(f"youin import {path.name}: {_rate(sentences, seconds, floor)}, {megabytes:.0f} MB")
            is_met &= sentences / seconds >= TARGET_RATE and megabytes < TARGET_MEGABYTES
        print(f"upload {jsonl.name}: {_rate(*by_upload(jsonl, Path(tempfile.mkdtemp(dir=folder))), floor)}")
        small_files(args.data, folder)
    return int(not is_met)


def _rate(sentences: int, seconds: float, floor: float) -> str:
    return f"{sentences:,} sentences in {seconds:.1f} s, {sentences / seconds:,.0f} a second, {seconds / floor:.1f} x bare"
