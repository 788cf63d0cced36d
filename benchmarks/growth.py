"""Time, memory and disk of the whole job as a corpus grows. In the largest run, workers are killed midway."""

import argparse
import itertools
import statistics
import tempfile
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

import psutil
import psycopg

from benchmarks._corpus import DATABASE, sentence_rows, write_jsonl
from benchmarks.extraction import wait_until_idle
from tests.server import Client, Server, wait_for

FILE_SENTENCES = 1_000_000
LABELS = 200
HOURS = 6 * 3600
MEGABYTE = 2**20


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--sentences", type=int, nargs="+", default=[100_000, 1_000_000, 10_000_000])


def _role(process: psutil.Process) -> str:
    words = process.cmdline()
    if "--lane" in words:
        return words[words.index("--lane") + 1]
    return "import" if "import" in words else "web"


def _ours() -> Iterator[tuple[str, psutil.Process]]:
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            yield _role(process), process


class Meter:
    """Prints each step's time, the largest process's memory, and the CPU time of Youin and of PostgreSQL."""

    def __init__(self, server: Server) -> None:
        self.url = server.environment.get("YOUIN_DATABASE_URL")
        self.folder = Path(server.environment["YOUIN_DATA_DIR"])
        self._cpu: dict[str, dict[int, float]] = defaultdict(dict)
        self._peaks: dict[str, float] = defaultdict(float)
        self._database = self._ask("SELECT pg_backend_pid()", lambda pid: psutil.Process(pid).parent())

    def _ask(self, query: str, use: Callable[[Any], Any]) -> Any:
        if not self.url:
            return None
        with psycopg.connect(self.url) as connection:
            return use(connection.execute(query).fetchall()[0][0])

    def _look(self) -> dict[str, float]:
        theirs = [("database", process) for process in self._database.children()] if self._database else []
        for role, process in [*_ours(), *theirs]:
            with suppress(psutil.Error):
                self._cpu["database" if role == "database" else "youin"][process.pid] = sum(
                    process.cpu_times()[:2]
                )
                if role != "database":
                    self._peaks[role] = max(self._peaks[role], process.memory_info().rss / MEGABYTE)
        return {side: sum(self._cpu[side].values()) for side in ("youin", "database")}

    @contextmanager
    def step(self, name: str) -> Iterator[None]:
        self._peaks.clear()
        before, ended = self._look(), threading.Event()

        def watch() -> None:
            while not ended.wait(1):
                self._look()

        threading.Thread(target=watch, daemon=True).start()
        started = time.perf_counter()
        yield
        seconds = time.perf_counter() - started
        ended.set()
        cpu = ", ".join(f"{side} {total - before[side]:.1f} s" for side, total in self._look().items())
        peaks = " ".join(f"{role} {size:.0f}" for role, size in sorted(self._peaks.items()))
        print(f"  {name}: {seconds:.2f} s (CPU: {cpu}; MB: {peaks})", flush=True)

    def disk(self) -> float:
        files = sum(path.stat().st_size for path in self.folder.rglob("*") if path.is_file())
        return (files + (self._ask("SELECT pg_database_size(current_database())", int) or 0)) / MEGABYTE


def kill_midway(client: Client, project: int, kind: str, lane: str) -> None:
    def is_midway() -> bool:
        time.sleep(1)
        return any(
            job["kind"] == kind and job["progress"] > 0.4 for job in client.list(f"projects/{project}/jobs/")
        )

    wait_for(is_midway, HOURS)
    next(process for role, process in _ours() if role == lane).kill()
    print(f"  killed the {lane} worker", flush=True)


def label(client: Client, project: int) -> float:
    times = []
    card = client.post(f"projects/{project}/next/")[0]
    for number in range(LABELS):
        started = time.perf_counter()
        client.label(project, card["id"], ("factor", "related", "wrong")[number % 3])
        card = client.post(f"projects/{project}/next/")[0]
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def count_lines(client: Client, path: str) -> int:
    client.connection.request("GET", client.root + path, headers={"Authorization": f"Token {client.token}"})
    response = client.connection.getresponse()
    return sum(piece.count(b"\n") for piece in iter(lambda: response.read(MEGABYTE), b""))


def measure(data: Path, count: int, folder: Path, server: Server, kills: bool) -> None:
    rows = sentence_rows(data, count)
    (folder / "text").mkdir()
    for number in range(0, count, FILE_SENTENCES):
        write_jsonl(folder / "text" / f"{number:09}.jsonl", itertools.islice(rows, FILE_SENTENCES))
    client, meter = server.client("bench"), Meter(server)
    project = client.post("projects/", name="bench")["id"]
    base = f"projects/{project}/"
    wait_until_idle(client, project)

    with meter.step("import"):
        command = threading.Thread(
            target=server.youin, args=["import", folder / "text", "--project", project]
        )
        command.start()
        if kills:
            kill_midway(client, project, "import", "shards")
        command.join()
    client.connection.close()  # The server has hung up on so long a silence.
    assert client.get(base + "sentences/")["count"] == count
    with meter.step("search index, first queue and keywords"):
        wait_until_idle(client, project)
    with meter.step("extraction"):
        job = client.post(base + "extractions/")
        if kills:
            kill_midway(client, project, "extract", "scoring")
        client.finish(job, HOURS)
    extraction = client.get(base + "extractions/")["results"][0]
    assert extraction["sentence_count"] == count

    for words in ("円安", "売上", "存在しない語"):
        with meter.step(f"search for {words}, with its exact count"):
            client.get(f"{base}sentences/?q={quote(words)}")
    for kind in ("precision", "stratified", "companies"):
        with meter.step(f"draw an audit: {kind}"):
            client.post(base + "audits/", kind=kind)
    with meter.step(f"export {extraction['extracted_count']:,} factors"):
        assert (
            count_lines(client, base + "sentences/export.jsonl?factors=true") == extraction["extracted_count"]
        )
    print(f"  disk: {meter.disk():,.0f} MB")
    print(f"  save + next, median: {1000 * label(client, project):.1f} ms", flush=True)


def run(args: argparse.Namespace) -> None:
    for count in args.sentences:
        print(f"{DATABASE}, {count:,} sentences", flush=True)
        with tempfile.TemporaryDirectory() as name, Server(folder := Path(name)) as server:
            measure(args.data, count, folder, server, kills=count == max(args.sentences) and count > 500_000)
