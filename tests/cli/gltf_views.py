"""What `bench` makes of a model from gltf_files, seen so that its quad fills the frame."""

from collections import namedtuple

from gltf_files import FACING_QUAD, Gltf, noise
from tools import bench, refusal, render, table

Advice = namedtuple("Advice", "levels notes")


def scene(model):
    return f"--scene={model.save() if isinstance(model, Gltf) else model}"


def textured(**options):
    """A model with only material 0. The quad needs level 2 of its 256x256 texture."""
    model = Gltf()
    model.material(base=model.texture(noise(), name="wall"), **options)
    return model


def plain(**quad):
    model = textured()
    model.quad(0, **quad)
    return model


def picture(model, *options, view=FACING_QUAD):
    return render(scene(model), *view, *options)


def assert_alike(first, second):
    """To within the rounding of UVs. Noise that is out of place differs by tens."""
    assert first[..., :3].std() > 5
    assert abs(first - second).max() <= 2


def advice(model, *options, view=FACING_QUAD):
    done = bench("measure", scene(model), *view, "--drop-unseen", *options, "--out=out")
    rows = table("out/residency.csv")
    return Advice({row["texture"]: int(row["first_level"]) for row in rows}, done.stderr)


def cause(model):
    line = refusal("render", scene(model), "--size=8x8", "--out=frame.png")
    assert "model.gl" in line
    return line
