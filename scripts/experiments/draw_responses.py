"""Draws docs/graze-filter.png: the weight that each filter gives to the texels around a pixel.

Usage: PYTHONPATH=scripts python3 scripts/experiments/draw_responses.py build/bin/bench OUT.png
"""

import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy
from grazetools.programs import output_of
from grazetools.style import as_png, new_figure
from PIL import Image

SIDE, REACH, STEPS = 64, 9, 180
FOOTPRINTS = {"Turned": ((2.4, 1.4), (-4.0, 6.9)), "Rolled": ((6.5, 2.2), (5.0, 5.4))}
# On a coarser level a weight depends on the texel's place in its block, so many are averaged.
PLACES = [(24 + x, 24 + y) for x in range(8) for y in range(8) if (x // 2 + y // 2) % 2]
METHODS = {
    "truth": "box",
    "graze": "graze",
    "graze-smooth": "graze-smooth",
    "vulkan": "vulkan",
}


def response(bench: str, folder: Path, method: str, sides: Any, place: tuple[int, int]) -> Any:
    """A pixel slides over one white texel, in a dump whose footprint never changes."""
    texels = numpy.zeros((SIDE, SIDE), numpy.uint8)
    texels[place[::-1]] = 255
    Image.fromarray(texels).save(folder / "texel.png")
    offsets = [numpy.linspace(REACH, -REACH, STEPS) + start + 0.5 for start in place]
    steps = [numpy.full((STEPS, STEPS), value) for value in sides.ravel()]
    numpy.save(folder / "dump.npy", numpy.dstack([*numpy.meshgrid(*offsets), *steps]) / SIDE)
    output_of(
        bench,
        "render",
        f"--texture={folder}/texel.png",
        f"--scene={folder}/dump.npy",
        f"--method={method}",
        f"--out={folder}/out.png",
    )
    return numpy.array(Image.open(folder / "out.png"))[..., 0]


def main(bench: str, out: str) -> None:
    figure = new_figure(
        "What a pixel reads",
        "The mean weight of each texel at N = 16. The outline is the pixel's own footprint.",
        height=5.3,
    )
    panels = figure.subplots(len(FOOTPRINTS), len(METHODS))
    with tempfile.TemporaryDirectory() as folder:
        for row, (view, vectors) in zip(panels, FOOTPRINTS.items()):
            sides = numpy.array(vectors)
            outline = numpy.array([(1, 1), (1, -1), (-1, -1), (-1, 1), (1, 1)]) @ sides / 2
            top = 1.5 * 255 / abs(numpy.linalg.det(sides))
            for axes, (method, title) in zip(row, METHODS.items()):
                axes.imshow(
                    numpy.mean(
                        [response(bench, Path(folder), method, sides, place) for place in PLACES],
                        axis=0,
                    ),
                    cmap="Oranges",
                    vmin=0,
                    vmax=top,
                    extent=(-REACH, REACH, REACH, -REACH),
                )
                axes.plot(*outline.T, color="black", linewidth=0.9)
                axes.set(title=f"{view}: {title}", xticks=[], yticks=[])
    Path(out).write_bytes(as_png(figure))


if __name__ == "__main__":
    main(*sys.argv[1:])
