"""A run's truths, frames and dollies, as the report embeds them: without loss, and never scaled,
since either would hide what the filters do."""

import base64
import io
import math
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy
from PIL import Image

from .files import InputError, Record, number, read_optional_table
from .points import Filter, filter_of, input_of
from .runs import Run

# The stills are cut down to these, each and all together, so that the page stays small.
LARGEST_STILL = (640, 480)
MOST_PIXELS = 7_000_000
LOUPE = (96, 54)


@dataclass
class Frame:
    filter: Filter
    figures: dict[str, Record]  # by reference
    pop: float
    still: str
    dolly: str | None


@dataclass
class Gallery:
    lead: Record
    truths: dict[str, str]  # by reference
    frames: list[Frame]
    size: tuple[int, int]
    is_cut: bool
    has_alpha: bool
    loupe: tuple[int, int, int, int]  # left, top, width, height
    dolly_size: tuple[int, int]
    steps: int  # 0 in a run with no dollies


def data_url(data: bytes, kind: str = "png") -> str:
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"


def picture_url(pixels: Any) -> str:
    webp = io.BytesIO()
    Image.fromarray(pixels).save(webp, "webp", lossless=True, method=1, quality=30)
    return data_url(webp.getvalue(), "webp")


def read_pixels(folder: Path, name: str) -> Any:
    if not (folder / name).resolve().is_relative_to(folder.resolve()):
        raise InputError(f"frames.csv: '{name}' is outside the run's folder")
    with Image.open(folder / name) as picture:
        return numpy.array(picture.convert("RGBA"))


def opaque(pixels: Any, with_alpha: bool) -> Any:
    """Alpha goes underneath, as grey: a canvas would lose the colours of clear pixels."""
    return numpy.vstack([pixels[..., :3], *[pixels[..., (3, 3, 3)]] * with_alpha])


def worst_part(errors: Any, width: int, height: int) -> tuple[slice, slice]:
    def starts(whole: int, side: int) -> list[int]:
        last = max(0, whole - side)
        return [*range(0, last, max(1, side // 2)), last]

    parts = [
        (slice(top, top + height), slice(left, left + width))
        for top in starts(errors.shape[0], height)
        for left in starts(errors.shape[1], width)
    ]
    return max(parts, key=lambda part: float(errors[part].sum()))


def still_size(width: int, height: int, count: int) -> tuple[int, int]:
    width, height = min(width, LARGEST_STILL[0]), min(height, LARGEST_STILL[1])
    scale = min(1, math.sqrt(MOST_PIXELS / (width * height * count)))
    return math.ceil(width * scale), math.ceil(height * scale)


def listed_files(folder: Path) -> dict[str, str]:
    files = {row["name"]: row["file"] for row in read_optional_table(folder / "frames.csv")}
    if lost := [file for file in files.values() if not (folder / file).exists()]:
        more = f" and {len(lost) - 1} more" * (len(lost) > 1)
        print(f"plot: note: the report lacks {folder / lost[0]}{more}: not found", file=sys.stderr)
    return {name: file for name, file in files.items() if file not in lost}


def figures_by_filter(run: Run, lead: Record) -> dict[Filter, dict[str, Record]]:
    found: dict[Filter, dict[str, Record]] = {}
    for row in run.rows:
        if input_of(row) == input_of(lead):
            found.setdefault(filter_of(row), {}).setdefault(row["reference"], row)
    return found


def pictured_rows(run: Run, files: dict[str, str]) -> dict[str, Record]:
    """By their names in frames.csv, where release 0.1 gave a Gaussian row the box's."""
    by_name = {row["name"]: row for row in run.rows}
    found = {name: by_name.get(name) or by_name.get(f"{name}/reference:gaussian") for name in files}
    return {name: row for name, row in found.items() if row}


def dolly_files(files: dict[str, str]) -> tuple[dict[str, str], int]:
    """By the name of their cases; and how many steps each has."""
    matches = [match for name in files if (match := re.match(r"dolly:([1-9]\d*)/(.*)", name))]
    return {match[2]: files[match[0]] for match in matches}, int(matches[0][1]) if matches else 0


def step_size(folder: Path, dollies: dict[str, str], steps: int) -> tuple[int, int]:
    if not dollies:
        return 0, 0
    height, width, _ = read_pixels(folder, next(iter(dollies.values()))).shape
    return width, height // steps


def gallery_of(run: Run) -> Gallery | None:
    files = listed_files(run.folder)
    rows = pictured_rows(run, files)
    if not rows or "truth" not in files:
        return None
    lead = next(iter(rows.values()))
    names = sorted(rows, key=lambda name: number(rows[name], "mae"))
    truths = {lead["reference"]: files["truth"]} | {
        name.partition(":")[2]: file for name, file in files.items() if name.startswith("truth/")
    }
    dollies, steps = dolly_files(files)
    figures = figures_by_filter(run, lead)
    has_alpha = bool(lead.get("alpha_mae"))
    truth = read_pixels(run.folder, files["truth"])

    def read_frame(file: str) -> Any:
        pixels = read_pixels(run.folder, file)
        if pixels.shape != truth.shape:
            raise InputError(f"{run.folder / file} is not the size of the run's other frames")
        return pixels

    typical = read_frame(files[names[len(names) // 2]])
    errors = abs(typical[..., :3] - truth[..., :3].astype(numpy.int16)).sum(axis=2)
    errors *= truth.any(axis=2)
    size = still_size(truth.shape[1], truth.shape[0], len(rows) * (1 + has_alpha))
    part = worst_part(errors, *size)
    loupe = min(LOUPE[0], size[0]), min(LOUPE[1], size[1])
    down, across = worst_part(errors[part], *loupe)

    left_out = (number(row, "left_out") > 0 for row in figures[filter_of(lead)].values())
    is_zero_a_colour = has_alpha and not any(left_out)

    def truth_url(file: str) -> str:
        """Clear where truth did not converge, which the file does not tell from clear black."""
        pixels = read_frame(file)[part]
        is_judged = pixels.any(axis=2) | is_zero_a_colour
        mask = numpy.vstack([is_judged] * (1 + has_alpha)).astype(numpy.uint8) * 255
        return picture_url(numpy.dstack([opaque(pixels, has_alpha), mask]))

    def frame_of(name: str) -> Frame:
        key = filter_of(rows[name])
        still = picture_url(opaque(read_frame(files[name])[part], has_alpha))
        dolly = picture_url(read_pixels(run.folder, dollies[name])) if name in dollies else None
        return Frame(key, figures[key], number(rows[name], "pop"), still, dolly)

    with ThreadPoolExecutor() as pool:
        frames = list(pool.map(frame_of, names))
    return Gallery(
        lead,
        {reference: truth_url(truths[reference]) for reference in sorted(truths)},
        frames,
        size,
        is_cut=size != (truth.shape[1], truth.shape[0]),
        has_alpha=has_alpha,
        loupe=(across.start, down.start, *loupe),
        dolly_size=step_size(run.folder, dollies, steps),
        steps=steps,
    )
