"""The figures' common look."""

import colorsys
import io
import warnings
import zlib
from typing import Any

import matplotlib
import numpy
from matplotlib import colors, ticker
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.markers import MarkerStyle
from matplotlib.text import Text

from .files import Record, number
from .points import GPU_PREFIX, SHARP_VULKAN, Filter

COLOURS = {
    "graze": "#d55e00",
    "graze-smooth": "#8f0f2e",
    "feline": "#e7298a",
    "vulkan-sharp": "#6ab417",
    "nsample": "#0072b2",
    "vulkan": "#009e73",
    "ripmap": "#cc79a7",
    "ewa": "#e69f00",
    "trilinear": "#56b4e9",
    "supersample": "#8c6d31",
    "llvmpipe": "#111111",
    "swiftshader": "#1f3fff",
    "oiio": "#6a3d9a",
    "libyuv": "#6a3d9a",
    "mip": "#d55e00",
    "dense": "#009e73",
    "texture": "#0072b2",
    "nearest": "#a6a600",
    "bilinear": "#5f8f8f",
    "bicubic": "#2f4f6f",
    "mip-nearest": "#9a8fd0",
}
DENSE_COLOURS = {"graze": "#005f60", "graze-smooth": "#4b1a6e"}
OTHER_COLOURS = ("#3f2fb0", "#1b5e37", "#00a6b8", "#a0522d")
GPU_COLOUR = "#00441b"
MUTED = "#8a8a8a"
# Colour alone would not part these from their neighbours, for every reader.
MARKERS = {
    "graze-smooth": "D",
    "feline": "p",
    "vulkan-sharp": "v",
    "rip-major": "+",
    "rip-minor": "1",
}
PLUGIN_MARKERS = {"swiftshader": "P"}
DENSE_MARKERS = {"o": "h", "D": "d"}  # by the marker on a mip chain
FAMILY_MARKERS = {"isotropic": "^", "control": "x"}
KERNEL_MARKERS = "osD^vP<>hX"
DOTS_AN_INCH = 130

matplotlib.rcParams.update(
    {
        "font.size": 10,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.grid": True,
        "grid.color": "#e8e8e8",
        "axes.axisbelow": True,
        "legend.frameon": False,
        "axes.titlesize": 10,
        "axes.titlelocation": "left",
    }
)
# A `$` in a name is no formula. matplotlib 3.5 has no setting for that.
setattr(Text, "get_parse_math", lambda _: False)
warnings.filterwarnings("ignore", "Glyph .* missing")


def numbers(rows: list[Record], column: str) -> Any:
    return numpy.array([number(row, column) for row in rows])


def colour_of(method: str, is_dense: bool = False) -> str:
    if is_dense and method in DENSE_COLOURS:
        return DENSE_COLOURS[method]
    if method.startswith(("memory-floor", "lod-", "rip-")):
        return MUTED
    if method.startswith(GPU_PREFIX):
        return GPU_COLOUR
    return COLOURS.get(method) or OTHER_COLOURS[zlib.crc32(method.encode()) % len(OTHER_COLOURS)]


def look_of(key: Filter) -> dict[str, Any]:
    marker = MARKERS.get(key.method, FAMILY_MARKERS.get(key.family, "o"))
    if key.is_plugin:
        marker = "*" if key.is_on_gpu else PLUGIN_MARKERS.get(key.method, "s")
    if key.is_dense:
        marker = DENSE_MARKERS.get(marker, "X")
    return {
        "color": colour_of(key.method, key.is_dense),
        "marker": marker,
        "markersize": {"D": 5, "P": 7, "X": 7, "*": 9}.get(marker, 6),
        "linestyle": "--" if key.method == SHARP_VULKAN or key.is_dense else "-",
        "linewidth": 2.2 if key.method in ("graze", "graze-smooth") else 1.2,
    }


def look_of_kernel(index: int) -> dict[str, Any]:
    """Laid over a filter's look, where a figure has several kernels."""
    look = {"marker": KERNEL_MARKERS[index % len(KERNEL_MARKERS)], "markersize": 5.5}
    return look | ({"fillstyle": "none", "linestyle": ":", "linewidth": 1} if index else {})


def look_of_storage(key: Filter) -> dict[str, Any]:
    """Laid over a filter's look, in the fast layout or as an sRGB twin."""
    if key.is_fast:
        return {
            "fillstyle": "left",
            "markerfacecoloralt": "white",
            "linestyle": "-.",
            "linewidth": 1,
        }
    return {"markerfacecolor": "white"} if key.is_srgb_twin else {}


def dark_colour(colour: str) -> str:
    """The same hue, light enough to read on a dark page."""
    hue, lightness, saturation = colorsys.rgb_to_hls(*colors.to_rgb(colour))
    lighter = 0.42 + 0.58 * lightness if saturation else max(0.6, 1 - lightness)
    return str(colors.to_hex(colorsys.hls_to_rgb(hue, lighter, 0.8 * saturation)))


def svg_marker(look: dict[str, Any]) -> dict[str, str]:
    """A look's marker as two SVG paths about the origin, in CSS pixels."""

    def path(fill: str) -> str:
        marker, size = MarkerStyle(look["marker"], fill), 1.6 * look["markersize"]
        # Ten times the size, as curves become lines that are true to about one unit.
        transform = marker.get_transform().scale(10 * size, -10 * size)
        lines = marker.get_path().to_polygons(transform, closed_only=False)
        return "".join("M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in line / 10) for line in lines)

    fill = "none" if "markerfacecolor" in look else look.get("fillstyle", "full")
    return {"outline": path("full"), "filling": "" if fill == "none" else path(fill)}


def reference_text(reference: str) -> str:
    return f"the {'Gaussian' if reference == 'gaussian' else reference} reference"


def new_figure(title: str, subtitle: str, width: float = 9, height: float = 5.6) -> Any:
    figure = Figure(figsize=(width, height), dpi=DOTS_AN_INCH, layout="constrained")
    # Room for the two lines: in matplotlib 3.5, the layout can be given no margin.
    figure.suptitle(" ", size=46)
    figure.text(0.012, 1 - 0.1 / height, title, va="top", size=13, weight="bold")
    figure.text(0.012, 1 - 0.38 / height, subtitle, va="top", size=9, color="#555555")
    return figure


def plain_log_ticks(axis: Any) -> None:
    low, high = axis.get_view_interval()
    steps = (1, 1.5, 2, 3, 4, 5, 7) if high < 20 * low else (1, 2, 5)
    axis.set_major_locator(
        ticker.LogLocator(subs=steps) if high > 3 * low else ticker.MaxNLocator(6)
    )
    axis.set_major_formatter(ticker.FormatStrFormatter("%g"))
    axis.set_minor_locator(ticker.NullLocator())


def legend_beside(axes: Any, **options: Any) -> None:
    axes.legend(loc="upper left", bbox_to_anchor=(1.01, 1), **options)


def as_png(figure: Any) -> bytes:
    png = io.BytesIO()
    # savefig would lay the figure out twice.
    FigureCanvasAgg(figure).print_png(png, metadata={"Software": None})
    return png.getvalue()
