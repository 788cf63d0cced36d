"""`youin backup` and `youin restore`, beside the database's own tools and a tar.gz of the files."""

import argparse
import os
import shlex
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks._corpus import DATABASE, sentence_rows, write_jsonl
from tests.server import scratch_environment

YOUIN = f"{shlex.quote(sys.executable)} -m annotator"
SQLITE_COPY = "import sqlite3, sys; sqlite3.connect(sys.argv[1]).backup(sqlite3.connect(sys.argv[2]))"
PLAIN = {
    "SQLite": (
        f"{shlex.quote(sys.executable)} -c '{SQLITE_COPY}' $YOUIN_DATA_DIR/youin.sqlite3 youin.sqlite3"
        " && tar czf plain.tgz youin.sqlite3 -C $YOUIN_DATA_DIR files",
        "mkdir -p $YOUIN_DATA_DIR && tar xzf plain.tgz -C $YOUIN_DATA_DIR && sync -f $YOUIN_DATA_DIR",
    ),
    "PostgreSQL": (
        "pg_dump --format custom --file plain.dump $YOUIN_DATABASE_URL && tar czf plain.tgz -C $YOUIN_DATA_DIR files",
        "pg_restore --dbname $YOUIN_DATABASE_URL plain.dump && tar xzf plain.tgz",
    ),
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--sentences", type=int, default=2_000_000, help="a tenth of them have a label")


def write_rows(path: Path, data: Path, count: int) -> None:
    write_jsonl(path, sentence_rows(data, count, count // 10))


def measure(command: str, environment: dict[str, str], folder: Path) -> str:
    """CPU time and memory leave out PostgreSQL's server."""
    started = time.perf_counter()
    with subprocess.Popen(
        command, shell=True, env=environment, cwd=folder, stdout=subprocess.DEVNULL
    ) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"Failed: {command}")
    seconds, busy = time.perf_counter() - started, usage.ru_utime + usage.ru_stime
    return f"{seconds:.1f} s ({busy:.1f} s of CPU, {usage.ru_maxrss / 1024:.0f} MB)"


def run(args: argparse.Namespace) -> None:
    with tempfile.TemporaryDirectory() as name, scratch_environment(Path(name) / "source") as source:
        folder = Path(name)
        with ProcessPoolExecutor(1) as pool:  # A command's peak memory counts from that of this process.
            pool.submit(write_rows, folder / "rows.jsonl", args.data, args.sentences).result()
        measure(f"{YOUIN} import rows.jsonl --project bench --create", source, folder)
        print(f"{args.sentences:,} sentences on {DATABASE}\n\n| | backup | size | restore |\n{'| --- ' * 4}|")
        ways = {
            "youin": (f"{YOUIN} backup youin.zip", f"{YOUIN} restore youin.zip"),
            "plain": PLAIN[DATABASE],
        }
        for way, (back_up, restore) in ways.items():
            backing_up = measure(back_up, source, folder)
            size = sum(path.stat().st_size for path in folder.glob(f"{way}.*") if path.suffix != ".sqlite3")
            with scratch_environment(folder / way) as target:
                print(f"| {way} | {backing_up} | {size / 1e6:.0f} MB | {measure(restore, target, folder)} |")
