"""How the time and memory of `bench measure` grow with a model, its maps and the frame."""

import json
import math
import statistics
import time
from pathlib import Path
from typing import Any, NamedTuple

import numpy
from grazetools.programs import output_of
from skimage import io
from target_runs import Bench

MATERIALS, TEXTURE_SIDE = 50, 512
MILLION, FULL_HD = 10**6, "1920x1080"


class Setup(NamedTuple):
    triangles: int
    maps: int
    size: str


def write_textures(folder: Path) -> None:
    random = numpy.random.default_rng(0)
    for index in range(3 * MATERIALS):
        texels = random.integers(0, 256, (TEXTURE_SIDE, TEXTURE_SIDE, 3), "u1")
        io.imsave(folder / f"map-{index}.png", texels)


def hills(triangles: int) -> list[Any]:
    """Positions, UVs, and each material's corners: patches that are strewn over the whole frame."""
    cells = round(math.sqrt(triangles / 2))
    z, x = numpy.mgrid[: cells + 1, : cells + 1].reshape(2, -1) / cells
    positions = numpy.column_stack([x, 0.04 * numpy.sin(20 * x) * numpy.cos(17 * z), z])
    row, column = numpy.mgrid[:cells, :cells].reshape(2, -1)
    steps = [0, cells + 1, 1, 1, cells + 1, cells + 2]
    corners = (row * (cells + 1) + column)[:, None] + steps
    material = (row * 60 // cells * 7 + column * 60 // cells) % MATERIALS
    return [
        positions.astype("f4"),
        (12 * numpy.column_stack([x, z])).astype("f4"),
        *(corners[material == index].reshape(-1, 1).astype("u4") for index in range(MATERIALS)),
    ]


def material(index: int, maps: int) -> dict[str, Any]:
    tiled = {"KHR_texture_transform": {"scale": [2, 2]}}
    slots = {
        "pbrMetallicRoughness": {"baseColorTexture": {"index": index}},
        "normalTexture": {"index": MATERIALS + index, "extensions": tiled},
        "occlusionTexture": {"index": 2 * MATERIALS + index},
    }
    return dict(list(slots.items())[:maps])


def write_model(path: Path, setup: Setup) -> None:
    arrays = hills(setup.triangles)
    ends = numpy.cumsum([array.nbytes for array in arrays]).tolist()
    path.with_suffix(".bin").write_bytes(b"".join(array.tobytes() for array in arrays))
    attributes = {"POSITION": 0, "TEXCOORD_0": 1}
    parts = [{"attributes": attributes, "indices": 2 + i, "material": i} for i in range(MATERIALS)]
    model = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": parts}],
        "materials": [material(index, setup.maps) for index in range(MATERIALS)],
        "textures": [{"source": index} for index in range(setup.maps * MATERIALS)],
        "images": [{"uri": f"map-{index}.png"} for index in range(setup.maps * MATERIALS)],
        "buffers": [{"uri": path.with_suffix(".bin").name, "byteLength": ends[-1]}],
        "bufferViews": [
            {"buffer": 0, "byteOffset": end - array.nbytes, "byteLength": array.nbytes}
            for array, end in zip(arrays, ends)
        ],
        "accessors": [
            {
                "bufferView": index,
                "componentType": 5126 if array.dtype.kind == "f" else 5125,
                "count": len(array),
                "type": ("SCALAR", "VEC2", "VEC3")[array.shape[1] - 1],
            }
            for index, array in enumerate(arrays)
        ],
    }
    path.write_text(json.dumps(model))


def seconds_and_mib(bench: Bench, model: Path, size: str) -> tuple[float, float]:
    view = ("--eye=0.5,0.55,0.95", "--look-at=0.5,0,0.55", f"--size={size}")
    peak = bench.folder / "peak.txt"
    # Python's own child would count this process's memory as its peak.
    counted = (Path("/usr/bin/time"), "--format=%M", f"--output={peak}", str(bench.program))
    start = time.monotonic()
    output_of(*counted, "measure", f"--scene={model}", *view, f"--out={bench.folder}")
    return time.monotonic() - start, int(peak.read_text()) / 1024


def meshes(bench: Bench) -> None:
    setups = [
        Setup(MILLION, 1, FULL_HD),
        Setup(MILLION, 3, FULL_HD),
        Setup(MILLION, 3, "3840x2160"),
        Setup(MILLION // 10, 1, FULL_HD),
        Setup(MILLION // 10, 1, "3840x2160"),
    ]
    models = {setup: bench.folder / f"{setup.triangles}-{setup.maps}.gltf" for setup in setups}
    write_textures(bench.folder)
    for setup, path in models.items():
        write_model(path, setup)
    runs = [
        [seconds_and_mib(bench, models[setup], setup.size) for setup in setups] for _ in range(5)
    ]
    for setup, own in zip(setups, zip(*runs)):
        seconds, mib = map(statistics.median, zip(*own))
        print(
            f"  {setup.triangles:7} triangles, {setup.maps} maps, {setup.size}: "
            f"{seconds:.2f} s, {mib:.0f} MiB"
        )
    ratio = statistics.median(run[1][0] / run[0][0] for run in runs)
    print(f"  three maps over one: {ratio:.2f}")
