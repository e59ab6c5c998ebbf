"""report.html: one file that holds a run's figures, tables and frames."""

import io
import os
from operator import itemgetter
from pathlib import Path

from PIL import Image

from .error_figures import COSTS
from .files import Record
from .gallery import Gallery
from .headline import NOTE, WAYS, headline_of
from .pages import render
from .points import MEAN, Field, grouped, has_floats, is_dense_twin
from .report_pictures import webp_url
from .report_views import page_data
from .runs import Run
from .style import reference_text


def memory_rows(rows: list[Record]) -> list[Record]:
    """One for each of the library's pyramids, with all that use it as its method."""

    def user_of(row: Record) -> str:
        name = row["method"] if row["scene"] else f"build/{row['method']}"
        return name + " (dense)" * is_dense_twin(row)

    def users(group: list[Record]) -> str:
        return ", ".join(dict.fromkeys(map(user_of, group)))

    own = (row for row in rows if row["bytes"] and row["backend"] != "plugin")
    pyramids = (row for row in own if not row["method"].startswith("memory-floor"))
    groups = grouped(pyramids, itemgetter("texture", "format", "bytes", "overhead"))
    return [group[0] | {"method": users(group)} for group in groups.values()]


def chart_library() -> str:
    """Empty where Chart.js is not installed, of which setup.sh has told the user."""
    path = Path(os.environ.get("GRAZE_CHART_JS", ""))
    return path.read_text(encoding="utf-8") if path.is_file() else ""


def plot_url(png: bytes) -> str:
    """With a palette, which a plot hardly outgrows, it takes a third of the bytes."""
    with Image.open(io.BytesIO(png)) as plot:
        return webp_url(plot.convert("RGB").quantize(method=Image.FASTOCTREE))


def write_report(
    run: Run,
    by_reference: list[dict[str, Field]],
    figures: dict[str, bytes],
    gallery: Gallery | None,
) -> bytes:
    textures = list(by_reference[0])
    # The page shows one of these at a time: each texture in turn, under each reference in turn.
    views = [fields.get(name, Field([])) for fields in by_reference for name in textures]
    return render(
        "report.html",
        run=run,
        references=[fields[MEAN].reference for fields in by_reference],
        reference_text=reference_text,
        textures=textures,
        field=views[0],
        has_floats=has_floats(views[0].rows),
        data=page_data(views, [frame.filter for frame in gallery.frames] if gallery else []),
        costs=COSTS,
        chart_library=chart_library(),
        gallery=gallery,
        headline=headline_of(views[0]),
        headline_note=NOTE,
        ways=WAYS,
        memory=memory_rows(run.rows),
        figures=figures,
        plot_url=plot_url,
    ).encode()
