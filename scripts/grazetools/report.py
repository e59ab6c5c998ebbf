"""report.html: one file that holds a run's figures, tables and frames."""

import base64
import io
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy
from matplotlib import colormaps
from PIL import Image

from .files import InputError, Record, number, read_optional_table
from .pages import render_page
from .points import MEAN, Field, Point, grouped
from .runs import Run

CROP_SIDE = 56
HOTTEST_ERROR = 16
LARGEST_PICTURE = (640, 640)


@dataclass
class Frame:
    label: str
    mae: float
    picture: str
    crop: str
    heat: str


def data_url(data: bytes, kind: str = "png") -> str:
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"


def picture_url(pixels: Any, exact: bool = False) -> str:
    """Only crops are exact: whole frames of noise would make the report tens of megabytes."""
    picture = Image.fromarray(pixels)
    picture.thumbnail(LARGEST_PICTURE)
    webp = io.BytesIO()
    picture.save(webp, "webp", lossless=exact, quality=92, method=1)
    return data_url(webp.getvalue(), "webp")


def read_pixels(folder: Path, name: str) -> Any:
    if not (folder / name).resolve().is_relative_to(folder.resolve()):
        raise InputError(f"frames.csv: '{name}' is outside the run's folder")
    with Image.open(folder / name) as picture:
        return numpy.array(picture.convert("RGBA"))


def worst_crop(errors: Any) -> tuple[slice, slice]:
    height, width = errors.shape
    crops = [
        (slice(top, top + CROP_SIDE), slice(left, left + CROP_SIDE))
        for top in range(0, max(1, height - CROP_SIDE + 1), CROP_SIDE // 2)
        for left in range(0, max(1, width - CROP_SIDE + 1), CROP_SIDE // 2)
    ]
    return max(crops, key=lambda crop: float(errors[crop].sum()))


def gallery_of(run: Run) -> dict[str, Any]:
    files = {row["name"]: row["file"] for row in read_optional_table(run.folder / "frames.csv")}
    rows = [row for row in run.rows if row["name"] in files]
    if not rows or not all((run.folder / file).exists() for file in files.values()):
        return {}
    rows.sort(key=lambda row: number(row, "mae"))
    truth = read_pixels(run.folder, files["truth"])
    pictures = [read_pixels(run.folder, files[row["name"]]) for row in rows]
    is_judged = truth[..., 3] > 0
    errors = [
        numpy.abs(picture[..., :3] - truth[..., :3].astype(numpy.int16)).mean(axis=2) * is_judged
        for picture in pictures
    ]
    crop = worst_crop(errors[len(errors) // 2])
    frames = [
        Frame(
            row["method"] + (f" N={row['n']}" if row["n"] else ""),
            number(row, "mae"),
            picture_url(picture),
            picture_url(picture[crop], True),
            picture_url(colormaps["inferno"](error / HOTTEST_ERROR, bytes=True)),
        )
        for row, picture, error in zip(rows, pictures, errors)
    ]
    return {
        "frames": frames,
        "truth_crop": picture_url(truth[crop], True),
        "lead": rows[0],
        "hottest": HOTTEST_ERROR,
    }


def recommended(field: Field) -> list[Point]:
    return sorted(
        (point for point in field.points if point.on_frontier), key=lambda point: point.ns
    )


def memory_rows(rows: list[Record]) -> list[Record]:
    own = [
        row
        for row in rows
        if row["bytes"]
        and row["backend"] != "plugin"
        and not row["method"].startswith("memory-floor")
    ]
    groups = grouped(
        own, lambda row: (row["texture"], row["format"], row["bytes"], row["overhead"])
    )
    return [
        group[0]
        | {
            "method": ", ".join(
                dict.fromkeys(
                    row["method"] if row["scene"] else f"build/{row['method']}" for row in group
                )
            )
        }
        for group in groups.values()
    ]


def figure_text(value: float | str, digits: int = 2) -> str:
    figure = number({"cell": value}, "cell") if isinstance(value, str) else value
    return "" if math.isnan(figure) else f"{figure:.{digits}f}"


def write_report(run: Run, fields: dict[str, Field], figures: dict[str, bytes]) -> bytes:
    return render_page(
        "report.html",
        {"figure": figure_text},
        run=run,
        fields=fields,
        field=fields[MEAN],
        picks=[recommended(field) for field in fields.values()],
        gallery=gallery_of(run),
        memory=memory_rows(run.rows),
        figures={name: data_url(png) for name, png in figures.items()},
    )
