"""Coordinates for the small SVG charts, which the templates draw."""

from collections.abc import Iterable, Sequence
from typing import Any

LEFT, RIGHT, TOP, BOTTOM = 44, 580, 12, 232


def _x(share: float) -> str:
    return f"{LEFT + share * (RIGHT - LEFT):.1f}"


def _y(share: float) -> str:
    return f"{BOTTOM - share * (BOTTOM - TOP):.1f}"


def _path(points: Iterable[tuple[str, str]]) -> str:
    return " ".join(f"{x},{y}" for x, y in points)


def _chart(dots: list[dict[str, Any]], x_ticks: list[tuple[str, str]], **more: Any) -> dict[str, Any] | None:
    line = _path((dot["x"], dot["y"]) for dot in dots)
    y_ticks = [(_y(step / 5), f"{step / 5:.1f}") for step in range(6)]
    return {"dots": dots, "line": line, "x_ticks": x_ticks, "y_ticks": y_ticks, **more} if dots else None


def learning_curve(points: Sequence[dict[str, Any]]) -> dict[str, Any] | None:
    """Each point has about twice the labels of the one before, so they are spaced evenly."""
    xs = [_x((place + 0.5) / len(points)) for place in range(len(points))]
    dots: list[dict[str, Any]] = [
        point | {"x": x, "y": _y(point["f1"])} for x, point in zip(xs, points, strict=True)
    ]
    band = [(dot["x"], _y(dot["high"])) for dot in dots] + [
        (dot["x"], _y(dot["low"])) for dot in reversed(dots)
    ]
    return _chart(dots, [(dot["x"], f"{dot['labels']:,}") for dot in dots], band=_path(band))


def precision_recall(points: Sequence[dict[str, Any]], threshold: float) -> dict[str, Any] | None:
    nearest = min(points, key=lambda point: abs(point["threshold"] - threshold), default=None)
    dots = [p | {"x": _x(p["recall"]), "y": _y(p["precision"]), "is_chosen": p is nearest} for p in points]
    return _chart(dots, [(_x(step / 5), f"{step / 5:.1f}") for step in range(6)])
