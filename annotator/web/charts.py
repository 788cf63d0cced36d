"""Coordinates for the small SVG charts, which the templates draw."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

LEFT, RIGHT, TOP, BOTTOM = 44, 580, 12, 232


Dot = dict[str, Any]
"""A point's own figures, with its `x` and `y`."""
Tick = tuple[str, str]
"""A position on an axis, and its text."""


@dataclass
class Chart:
    dots: list[Dot]
    line: str
    x_ticks: list[Tick]
    y_ticks: list[Tick]
    band: str  # The outline of an interval, or blank.


def _x(share: float) -> str:
    return f"{LEFT + share * (RIGHT - LEFT):.1f}"


def _y(share: float) -> str:
    return f"{BOTTOM - share * (BOTTOM - TOP):.1f}"


def _path(points: Iterable[tuple[str, str]]) -> str:
    return " ".join(f"{x},{y}" for x, y in points)


def _ticks(position: Callable[[float], str]) -> list[Tick]:
    return [(position(step / 5), f"{step / 5:.1f}") for step in range(6)]


def _chart(dots: list[Dot], x_ticks: list[Tick], band: str = "") -> Chart | None:
    if not dots:
        return None
    line = _path((dot["x"], dot["y"]) for dot in dots)
    return Chart(dots, line, x_ticks, _ticks(_y), band)


def learning_curve(points: Sequence[Mapping[str, Any]]) -> Chart | None:
    """Each point has about twice the labels of the one before, so they are spaced evenly."""
    dots: list[Dot] = [
        {**point, "x": _x((index + 0.5) / len(points)), "y": _y(point["f1"])}
        for index, point in enumerate(points)
    ]
    upper_edge = [(dot["x"], _y(dot["high"])) for dot in dots]
    lower_edge = [(dot["x"], _y(dot["low"])) for dot in reversed(dots)]
    x_ticks = [(dot["x"], f"{dot['labels']:,}") for dot in dots]
    return _chart(dots, x_ticks, band=_path(upper_edge + lower_edge))


def precision_recall(points: Sequence[Mapping[str, Any]], threshold: float) -> Chart | None:
    nearest = min(points, key=lambda point: abs(point["threshold"] - threshold), default=None)
    dots: list[Dot] = [
        {**point, "x": _x(point["recall"]), "y": _y(point["precision"]), "is_chosen": point is nearest}
        for point in points
    ]
    return _chart(dots, _ticks(_x))
