"""Learning curves as a small SVG that reads on light and dark pages alike."""

from collections.abc import Iterator, Mapping

Curve = Mapping[int, float]
"""Factor F1 by number of labels."""

_WIDTH, _HEIGHT, _MARGIN = 290, 230, 38
_INK = "#808890"
_STROKES = {
    "teach": 'stroke="#2f7fd1" stroke-width="2.5"',
    "random": 'stroke="#d1802f" stroke-width="2" stroke-dasharray="6 3"',
    "all labels": f'stroke="{_INK}" stroke-dasharray="2 3"',
}


def _panel(title: str, curves: Mapping[str, Curve]) -> Iterator[str]:
    most = max(max(curve) for curve in curves.values())
    lowest = int(10 * min(min(curve.values()) for curve in curves.values()))
    highest = int(10 * max(max(curve.values()) for curve in curves.values())) + 1

    def x(labels: float) -> int:
        return round(_MARGIN + (_WIDTH - 1.6 * _MARGIN) * labels / most)

    def y(f1: float) -> int:
        return round(_HEIGHT - _MARGIN - (_HEIGHT - 2 * _MARGIN) * (10 * f1 - lowest) / (highest - lowest))

    yield f'<text x="{_MARGIN}" y="20" font-weight="bold">{title}</text>'
    for f1 in (tenths / 10 for tenths in range(lowest, highest + 1)):
        yield f'<path d="M{x(0)} {y(f1)}H{x(most)}" stroke="{_INK}" opacity=".25"/>'
        yield f'<text x="{_MARGIN - 6}" y="{y(f1) + 4}" text-anchor="end">{f1}</text>'
    for labels in (0, most // 2, most):
        yield f'<text x="{x(labels)}" y="{_HEIGHT - 22}" text-anchor="middle">{labels:,}</text>'
    yield f'<text x="{x(most / 2)}" y="{_HEIGHT - 6}" text-anchor="middle">labels</text>'
    for place, (name, curve) in enumerate(curves.items()):
        points = " ".join(f"{x(labels)},{y(f1)}" for labels, f1 in curve.items())
        key = _HEIGHT - _MARGIN - 14 * (len(curves) - place) + 4
        yield f'<path d="M{points} M{x(most) - 90},{key}h24" fill="none" {_STROKES[name]}/>'
        yield f'<text x="{x(most) - 60}" y="{key + 4}">{name}</text>'


def draw(panels: Mapping[str, Mapping[str, Curve]]) -> str:
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH * len(panels)}" height="{_HEIGHT}" '
        f'font-family="sans-serif" font-size="12" fill="{_INK}">'
    ]
    for place, (title, curves) in enumerate(panels.items()):
        lines += [f'<g transform="translate({place * _WIDTH})">', *_panel(title, curves), "</g>"]
    return "\n".join([*lines, "</svg>\n"])
