"""Which filter the report picks at first, and how to ask the library for one."""

import math

from .points import FILE_KERNEL, Field, Filter, Point

MS_A_FRAME_PER_NS = 1920 * 1080 / 1e6


def frame_ms(point: Point) -> float:
    return point.ns * MS_A_FRAME_PER_NS


def frontier_of(field: Field) -> list[Point]:
    return sorted((one for one in field.points if one.on_frontier), key=lambda point: point.ns)


def default_budget(frontier: list[Point]) -> float:
    """In milliseconds: just enough for the frontier's knee, where halving the error has come to
    cost four times the time."""
    knee = min(frontier, key=lambda point: point.ns * point.mae**2)
    places = 1 - math.floor(math.log10(frame_ms(knee)))
    return round((math.floor(frame_ms(knee) * 10.0**places) + 1) / 10.0**places, places)


def constant(kind: str, name: str) -> str:
    return f"GRAZE_{kind}_{name.upper().replace('-', '_')}"


def usage_of(key: Filter) -> str:
    """C that sets up the filter, given a graze_texture_desc; empty if it is not the library's."""
    if key.is_plugin or key.family == "control" or key.method == "supersample":
        return ""
    fields = [f".method = {constant('METHOD', key.library_method)}"]
    fields += [f".n = {key.n}"] * bool(key.n) + [f".lod_bias = {key.bias:g}"] * bool(key.bias)
    lines = [f"graze_sampler sampler = {{{', '.join(fields)}}};"]
    if key.method == "ripmap":
        lines.append("desc.pyramid = GRAZE_PYRAMID_RIP;")
    if key.is_fast:
        lines.append("desc.layout = GRAZE_LAYOUT_FAST;")
    kernel, _, weights = key.kernel.partition(":")
    if weights:
        listed = weights.split(",")
        lines.append(f"static const float weights[] = {{{', '.join(listed)}}};")
        lines.append(f"desc.weights = weights; desc.weight_count = {len(listed)};")
    if kernel == FILE_KERNEL:
        lines.append("graze_texture_from_levels(&desc, levels, &texture); /* the file's own */")
    elif kernel != "box":
        lines.append(f"desc.kernel = {constant('KERNEL', 'custom' if weights else kernel)};")
    return "\n".join(lines)
