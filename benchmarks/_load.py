"""Annotators who never pause, alone or together."""

import statistics
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from tests.server import Client

Step = Callable[[], None]
"""One save + next."""


class Annotator:
    """Labels the first sentence that Youin offers, and keeps each acknowledgement."""

    def __init__(self, client: Client, project: int) -> None:
        self.client, self.project = client, project
        self.saved: list[tuple[int, int]] = []  # The label's id, and the sentence's.
        self._cards = client.post(f"projects/{project}/next/")

    def __call__(self) -> None:
        card = self._cards[0]
        reply = self.client.label(self.project, card["id"], card["suggestion"] or "wrong")
        self.saved.append((reply["id"], reply["sentence"]))
        self._cards = self.client.post(f"projects/{self.project}/next/")

    def stored(self) -> list[tuple[int, int]]:
        return [(row["id"], row["sentence"]) for row in self.client.list(f"projects/{self.project}/labels/")]


def repeat(step: Step, seconds: float) -> list[float]:
    """The milliseconds that each took."""
    timings, end = [], time.perf_counter() + seconds
    while (started := time.perf_counter()) < end:
        step()
        timings.append(1000 * (time.perf_counter() - started))
    return timings


class Result:
    def __init__(self) -> None:
        self.timings: list[float] = []
        self.seconds = 0.0

    def add(self, team: Sequence[Step], seconds: float) -> None:
        """Everyone labels at once."""
        started = time.perf_counter()
        with ThreadPoolExecutor(len(team) or 1) as pool:
            self.timings += [ms for own in pool.map(repeat, team, [seconds] * len(team)) for ms in own]
        self.seconds += time.perf_counter() - started

    @property
    def rate(self) -> float:
        return len(self.timings) / self.seconds


class Targets:
    def __init__(self) -> None:
        self.missed = 0

    def check(self, title: str, value: float, *, at_most: float = float("inf"), at_least: float = 0) -> None:
        is_met = at_least <= value <= at_most
        self.missed += not is_met
        print(
            f"  {title}: {value:.3g} (target {at_least or at_most:.3g}){'' if is_met else ' MISSED'}",
            flush=True,
        )


def p95(timings: Sequence[float]) -> float:
    return statistics.quantiles(timings, n=20, method="inclusive")[-1]


def describe(timings: Sequence[float]) -> str:
    median, worst = statistics.median(timings), max(timings)
    return f"median {median:.1f} ms, p95 {p95(timings):.1f} ms, worst {worst:.0f} ms of {len(timings):,}"
