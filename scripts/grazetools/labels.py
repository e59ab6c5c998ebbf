"""Small labels beside a plot's points, placed so that they cover no mark and no other label."""

from dataclasses import dataclass
from typing import Any

import numpy

SIZE = 7.5
# In typographic points: half a digit's width and height, a mark's radius, and the gaps to try.
HALF_DIGIT = numpy.array([0.33, 0.45]) * SIZE
MARK = 3.2
GAPS = (3.6, 10, 17)
DIRECTIONS = numpy.array([(1, 1), (-1, -1), (0, 1), (0, -1), (1, 0), (-1, 0), (1, -1), (-1, 1)])
LINE_SAMPLES = 40


@dataclass
class Label:
    text: str
    at: tuple[float, float]
    colour: str


def on_page(axes: Any, places: Any) -> Any:
    """In points. Lay the figure out first."""
    return axes.transData.transform(places) * 72 / axes.figure.dpi


def along_lines(axes: Any) -> Any:
    marked = (line for line in axes.lines if line.get_marker() != "None")
    paths = [on_page(axes, line.get_xydata()) for line in marked]
    steps = [numpy.linspace(path[:-1], path[1:], LINE_SAMPLES).reshape(-1, 2) for path in paths]
    return numpy.concatenate([numpy.empty((0, 2)), *steps])


def count_overlaps(centre: Any, half: Any, centres: Any, halves: Any) -> int:
    return int((abs(centres - centre) < halves + half).all(axis=1).sum())


def is_nearest(point: Any, offset: Any, others: Any) -> bool:
    distances = numpy.hypot(*(others - point - offset).T)
    return bool(distances.min() > 0.999 * numpy.hypot(*offset))


def place_labels(axes: Any, labels: list[Label], marks: list[tuple[float, float]]) -> None:
    """The first get the best places. One that is far has a line to its point; one with no room
    anywhere is left out."""
    centres = on_page(axes, marks)
    halves = numpy.full_like(centres, MARK)
    lines = along_lines(axes)
    low, high = axes.bbox.get_points() * 72 / axes.figure.dpi
    for label in labels:
        point = on_page(axes, label.at)
        alike = on_page(axes, [other.at for other in labels if other.colour == label.colour])
        half = HALF_DIGIT * (len(label.text), 1)
        free = [
            (gap + 4 * bool(count_overlaps(point + offset, half, lines, 0)), order, gap, offset)
            for gap in GAPS
            for order, offset in enumerate(DIRECTIONS * (half + gap))
            if (point + offset - half > low).all()
            and (point + offset < high + MARK).all()
            and not count_overlaps(point + offset, half, centres, halves)
            and (gap > GAPS[0] or is_nearest(point, offset, alike))
        ]
        if not free:
            continue
        *_, gap, offset = min(free, key=lambda place: place[:2])
        leader = {"arrowstyle": "-", "color": label.colour, "lw": 0.5, "shrinkA": 0, "shrinkB": 2}
        axes.annotate(
            label.text,
            label.at,
            xytext=offset,
            textcoords="offset points",
            ha="center",
            va="center_baseline",
            size=SIZE,
            color=label.colour,
            arrowprops=leader if gap > GAPS[0] else None,
            bbox={"pad": 0, "facecolor": "none", "edgecolor": "none"},
            in_layout=False,
        )
        centres = numpy.vstack([centres, point + offset])
        halves = numpy.vstack([halves, half + 1])
