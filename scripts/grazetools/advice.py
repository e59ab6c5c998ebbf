"""The report's first budget, and what it says of a filter: how it was measured, and its C."""

import functools
import itertools
import math
import re
from typing import NamedTuple

from .files import number
from .pages import render
from .points import FILE_KERNEL, SEVERAL, Filter, Point

MS_A_FRAME_PER_NS = 1920 * 1080 / 1e6
COLOURS = {"srgb": "sRGB", "normal": "normal-map"}
# A channel's type in C and its value for white, by the end of its format's name.
CHANNELS = {
    "8": ("uint8_t", "255"),
    "16": ("uint16_t", "65535"),
    "16f": ("uint16_t", "0x3c00 /* 1 as a half float */"),
    "32f": ("float", "1"),
}


class Settings(NamedTuple):
    """Columns of summary.csv."""

    color: str
    format: str
    wrap: str
    alpha: str
    rounding: str
    batch: str
    uv: str
    threads: str
    backend: str

    @property
    def is_cube(self) -> bool:
        return self.wrap == "seamless"

    @property
    def call(self) -> str:
        if self.is_cube and (self.uv == "quads" or self.batch == "1"):
            return "graze_sample_quads_uvw" if self.uv == "quads" else "graze_sample_pixel_uvw"
        if self.uv == "quads":
            return "graze_sample_quads" if self.batch else "graze_sample_quad"
        if self.batch:
            return "graze_sample_pixel" if self.batch == "1" else "graze_sample_run"
        return "graze_sample_frame"


class Advice(NamedTuple):
    measured: str
    program: str  # empty if the filter is not the library's


def ms_decimals(frontier: list[Point]) -> int:
    """Enough for two digits, and for no two times to print alike. A budget is compared with times
    as they are printed, so typing one picks its row."""
    times = {point.ns * MS_A_FRAME_PER_NS for point in frontier}
    least = max(1, 1 - math.floor(math.log10(min(times, default=1))))
    return next(
        decimals
        for decimals in itertools.count(least)
        if len({round(ms, decimals) for ms in times}) == len(times)
    )


def default_budget(frontier: list[Point]) -> float:
    """In milliseconds: just enough for the frontier's knee, where halving the error has come to
    cost four times the time. It covers the knee's interval, unless that would buy the next filter.
    """
    knee = min(frontier, key=lambda point: point.ns * point.mae**2)
    times = knee.ns, number(knee.row, "ns_high"), *(one.ns for one in frontier if one.ns > knee.ns)
    median, high, *slower = (round(ns * MS_A_FRAME_PER_NS, ms_decimals(frontier)) for ns in times)
    return high if median < high < min(slower, default=math.inf) else median


def is_in_library(key: Filter) -> bool:
    return not (key.is_plugin or key.family == "control" or key.method == "supersample")


def measured_text(key: Filter, used: Settings) -> str:
    colours = " and ".join(COLOURS.get(name, name) for name in used.color.split(SEVERAL))
    kind = "cube maps" if used.is_cube else "textures"
    textures = f"{colours} {used.format.replace(SEVERAL, ' and ')} {kind}"
    pixels = {"": "a whole frame", "1": "one pixel"}.get(used.batch, f"{used.batch} pixels")
    if used.uv == "quads":
        pixels = f"{pixels} in 2x2 quads" if used.batch else "one 2x2 quad"
    if not is_in_library(key):
        return f"Measured on {textures}, {pixels} a call. It is not one of the library's filters."
    return f"Measured on {textures}, with {used.call}, {pixels} a call, on {used.backend}."


def constant(kind: str, name: str) -> str:
    return re.sub(r"\W", "_", f"GRAZE_{kind}_{name}", flags=re.ASCII).upper()


def numbers_in(text: str) -> list[str]:
    return re.findall(r"-?[0-9.]+(?:e[-+]?[0-9]+)?", text)


def descriptor_of(key: Filter, used: Settings, border_scale: int) -> dict[str, str]:
    """The members of graze_texture_desc, less those that were left at their defaults."""
    members = {"format": constant("FORMAT", used.format), "color": constant("COLOR", used.color)}
    if key.is_dense or key.method == "ripmap":
        members["pyramid"] = "GRAZE_PYRAMID_DENSE" if key.is_dense else "GRAZE_PYRAMID_RIP"
    else:
        members["pyramid"] = "graze_get_method_info(sampler.method)->pyramid"
    if used.is_cube:
        members["is_cube"] = "true"
    # A model's textures have wrap modes of their own, which the row does not name.
    if wraps := re.findall("repeat|clamp|mirror|border", used.wrap):
        members |= {"wrap_u": constant("WRAP", wraps[0]), "wrap_v": constant("WRAP", wraps[-1])}
    if codes := numbers_in(used.wrap)[:4]:
        members["border"] = f"{{{', '.join(f'{float(code) * border_scale:g}' for code in codes)}}}"
    if weights := numbers_in(key.kernel.partition(":")[2]):
        members["kernel"] = "GRAZE_KERNEL_CUSTOM"
        members["weights"] = f"(const float[]){{{', '.join(weights)}}}"
        members["weight_count"] = str(len(weights))
    elif key.kernel not in ("box", FILE_KERNEL):
        members["kernel"] = constant("KERNEL", key.kernel)
    if used.rounding == "floor":
        members["rounding"] = "GRAZE_ROUNDING_FLOOR"
    alpha, _, cutoff = used.alpha.replace("premultiply", "premultiplied").partition(":")
    if alpha not in ("", "independent"):
        members["alpha"] = constant("ALPHA", alpha)
    if cutoffs := numbers_in(cutoff):
        members["alpha_cutoff"] = f"{float(cutoffs[0])}f"
    if key.is_fast:
        members["layout"] = "GRAZE_LAYOUT_FAST"
    return members


def program_of(key: Filter, every: Settings) -> str:
    """Where the textures of a mean differ in a setting, it is for the first of them."""
    used = Settings(*(value.partition(SEVERAL)[0] for value in every))
    letters = re.split(r"\d", used.format)[0]
    bits = used.format.removeprefix(letters)
    channel, white = CHANNELS.get(bits, CHANNELS["8"])
    return render(
        "advice.c.jinja",
        filter=key,
        used=used,
        method=constant("METHOD", key.library_method),
        descriptor=descriptor_of(key, used, border_scale=1 if bits == "8" else 257),
        has_own_levels=key.kernel == FILE_KERNEL,
        channel=channel,
        channel_count=len(letters),
        white=white,
    )


@functools.cache
def advice_for(key: Filter, used: Settings) -> Advice:
    return Advice(measured_text(key, used), program_of(key, used) if is_in_library(key) else "")


def advice_of(point: Point) -> Advice:
    return advice_for(point.filter, Settings(*(point.row[name] for name in Settings._fields)))
