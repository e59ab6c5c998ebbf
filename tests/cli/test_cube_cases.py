"""Cube maps in runs and pictures: their scenes, their truth, and who is given them."""

from pathlib import Path

import numpy
import pytest
from containers import ktx2, ktx2_levels
from tools import (
    BRIEF,
    BUILD,
    ROOT,
    bench,
    gate,
    judged,
    refusal,
    render,
    results,
    run,
    script,
    table,
)

from grazetools.advice import advice_of
from grazetools.points import MEAN
from grazetools.summary import fields_of, summary_files

SMALL = ("--texture=cube-sky:32", "--size=64x32")
UNTIMED = ("--no-timing", "--isa=best", "--threads=1")
RGBA8 = 37
# Red is the face's number, and green and blue count its columns and its rows.
SIDE, STEP = 16, 16
NORMALS = numpy.array([(1, 0, 0), (-1, 0, 0), (0, 1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1)])
# Vulkan's "Cube Map Face Selection": s and t of each face, from x, y and z.
S_AXES = numpy.array([(0, 0, -1), (0, 0, 1), (1, 0, 0), (1, 0, 0), (1, 0, 0), (-1, 0, 0)])
T_AXES = numpy.array([(0, -1, 0), (0, -1, 0), (0, 0, 1), (0, 0, -1), (0, -1, 0), (0, -1, 0)])
needs_llvmpipe = pytest.mark.skipif(
    not (BUILD / "lib/graze/llvmpipe.so").exists(), reason="llvmpipe was not built"
)


def write_layers(name, *levels, **shape):
    side = levels[0].shape[1]
    data = [level.astype("u1").tobytes() for level in levels]
    Path(name).write_bytes(ktx2((side, side), RGBA8, data, **(shape or {"faces": 6})))
    return f"--texture={name}"


def numbered_faces():
    face, row, column = numpy.indices((6, SIDE, SIDE))
    return numpy.stack([40 * face, STEP * column, STEP * row, 255 + 0 * face], axis=-1)


def directions(scene, width, height):
    """NaN round the ball."""
    y, x = numpy.indices((height, width)) + 0.5
    if scene == "panorama":
        longitude, latitude = 2 * numpy.pi * (x / width - 0.5), numpy.pi * (0.5 - y / height)
        level = numpy.cos(latitude)
        parts = level * numpy.sin(longitude), numpy.sin(latitude), level * numpy.cos(longitude)
        return numpy.stack(parts, axis=-1)
    right, up = (2 * x - width) / height, 1 - 2 * y / height
    with numpy.errstate(invalid="ignore"):
        normal = numpy.stack([right, up, -numpy.sqrt(1 - right**2 - up**2)], axis=-1)
    return (0, 0, 1) - 2 * normal[..., 2:] * normal


def names(*flags):
    done = bench("--list", *flags)
    return done.stdout.split(), done.stderr


def inputs_of(*flags):
    listed, _ = names("--filter=^isotropic/trilinear/", *flags)
    return {tuple(name.split("/")[4:6]) for name in listed}


@pytest.mark.parametrize("scene", ["panorama", "ball"])
@pytest.mark.parametrize(
    "drawer",
    [
        "--method=truth",
        "--method=graze",
        "--method=trilinear --uv=quads",
        "--plugin=self --method=bilinear --uv=differences",
        pytest.param("--plugin=llvmpipe --n=1", marks=needs_llvmpipe),
    ],
)
def test_each_face_lands_where_vulkan_says(scene, drawer):
    texture = write_layers("faces.ktx2", numbered_faces())
    frame = render(texture, f"--scene={scene}", "--size=240x160", *drawer.split())
    seen = directions(scene, 240, 160)
    is_covered = ~numpy.isnan(seen[..., 2])
    assert ((frame[..., 3] == 255) == is_covered).all()
    face = numpy.nan_to_num(seen @ NORMALS.T).argmax(axis=-1)
    major = (seen * NORMALS[face]).sum(axis=-1)
    s, t = ((seen * axes[face]).sum(axis=-1) / major for axes in (S_AXES, T_AXES))
    expected = numpy.stack([40 * face, *(STEP * (SIDE * (k + 1) - 1) / 2 for k in (s, t))], axis=-1)
    # Faces blend near their edges, and towards the ball's outline a pixel spans several texels.
    is_clear = (numpy.maximum(abs(s), abs(t)) < 0.7) & (
        (scene == "panorama") | (seen[..., 2] < 0.9)
    )
    assert set(face[is_clear]) == set(range(6))
    assert abs(frame[..., :3] - expected)[is_clear].max() < 3


@pytest.mark.parametrize("method", ["truth", "bilinear", "trilinear", "graze", "ewa", "vulkan"])
@pytest.mark.parametrize("size", [(64, 32), (512, 256)])
def test_the_error_steps_no_more_at_a_seam_than_elsewhere(method, size):
    """On a cube whose colour is its direction, minified and magnified."""
    along = (2 * numpy.arange(32) + 1) / 32 - 1
    points = (
        NORMALS[:, None, None]
        + S_AXES[:, None, None] * along[None, None, :, None]
        + T_AXES[:, None, None] * along[None, :, None, None]
    )
    texels = numpy.ones((6, 32, 32, 4), "f4")
    texels[..., :3] = 0.5 + 0.5 * points / numpy.linalg.norm(points, axis=-1, keepdims=True)
    Path("smooth.ktx2").write_bytes(ktx2((32, 32), 109, [texels.tobytes()], faces=6))
    flags = ("--texture=smooth.ktx2", f"--method={method}", "--size={}x{}".format(*size))
    bench("render", *flags, "--out=frame.ktx2")
    frame = ktx2_levels("frame.ktx2")[0][..., :3]
    face = (directions("panorama", *size) @ NORMALS.T).argmax(axis=-1)
    smooth = 0.5 + 0.5 * directions("panorama", *size)
    for axis in 0, 1:
        steps = numpy.linalg.norm(numpy.diff(frame - smooth, axis=axis), axis=-1)
        is_seam = numpy.diff(face, axis=axis) != 0
        assert steps[is_seam].max() < 1.5 * steps[~is_seam].max()


def test_a_texture_and_a_scene_each_bring_their_own_kind_of_the_other():
    texture = write_layers("sky.ktx2", numbered_faces())
    own = {("sky.ktx2", "panorama"), ("sky.ktx2", "ball")}
    assert inputs_of(texture) == own
    assert inputs_of(texture, "--quick") == {("sky.ktx2", "panorama")}
    assert inputs_of(texture, "--texture=moss") == own | {
        ("moss", "floor"),
        ("moss", "floor-rolled"),
    }
    assert inputs_of("--scene=ball", "--scene=wall", "--quick") == {
        ("cube-sky", "ball"),
        ("brick", "wall"),
    }
    assert (render(texture) == render(texture, "--scene=panorama")).all()
    view = ("--scene=ball", "--size=32x32")
    assert (render(*view) == render(*view, "--texture=cube-sky")).all()


@pytest.mark.parametrize(
    "flags, has_cubes", [("", 0), ("--quick", 0), ("--full", 1), ("--gate", 1)]
)
def test_only_the_long_sets_have_cube_cases_unasked(flags, has_cubes):
    listed, notes = names(*flags.split())
    assert any("/cube-" in name for name in listed) == has_cubes
    assert flags == "--full" or not notes


@pytest.mark.parametrize(
    "flags, words",
    [
        ("--texture=cube-sky --scene=floor", "cube-sky is a cube map"),
        ("--texture=brick --scene=ball", "brick is not"),
        ("render --texture=cube-sky --scene=terrain --out=x.png", "cube-sky is a cube map"),
        ("render --texture=brick --scene=panorama --out=x.png", "brick is not"),
        ("render --texture=cube-sky:8x4 --out=x.png", "faces are square"),
        ("render --texture=cube-sky --method=ripmap --out=x.png", "cannot take a cube map"),
        ("render --scene=ball --plugin=example --out=x.png", "GRAZE_PLUGIN_CUBE"),
        ("render --scene=ball --uv=plane --out=x.png", "needs a plane"),
        ("measure --texture=cube-sky", "cannot be measured"),
    ],
)
def test_what_cannot_work_is_refused(flags, words):
    assert words in refusal(*flags.split())


def test_what_is_left_out_or_ignored_gets_a_note():
    both = ("--texture=cube-sky", "--texture=brick", "--scene=ball", "--filter=^(aniso|iso)")
    listed, notes = names(*both, "--plugin=example", "--wrap=clamp")
    assert not [name for name in listed if "example" in name or "brick" in name or "wrap" in name]
    for words in ("brick is not", "ripmaps", "GRAZE_PLUGIN_CUBE", "--wrap is ignored"):
        assert notes.count(words) == 1


def test_an_array_is_its_first_layer_with_a_note():
    array = write_layers("array.ktx2", numbered_faces()[1:4], layers=3)
    assert "first of its 3 layers" in bench("render", array, "--out=x.png").stderr
    assert (
        render(array) == render(write_layers("one.ktx2", numbered_faces()[1:2], layers=0))
    ).all()


def test_filters_are_judged_and_figures_of_flat_textures_stay_empty():
    rows = judged(*SMALL, "--scene=ball", "--filter=^(aniso|isotropic)/")
    order = [("supersample", ""), ("graze", "16"), ("trilinear", ""), ("nearest", "")]
    errors = [float(rows[key]["mae"]) for key in order]
    assert errors == sorted(errors) and errors[0] < 1.5
    for row in rows.values():
        assert (row["pop"], row["dropout"], row["copy_error"]) == ("", "", "")
        assert float(row["flicker"]) > 0 and float(row["shimmer"]) > 0
        assert (row["wrap"], row["left_out"]) == ("seamless", "0")
        assert int(row["items"]) == (~numpy.isnan(directions("ball", 64, 32)[..., 2])).sum()
    assert 4 / 3 < float(rows["trilinear", ""]["overhead"]) < 2


def test_the_cache_tells_faces_and_scenes_apart():
    faces = numbered_faces()
    view = ("--method=truth", "--size=32x32", write_layers("sky.ktx2", faces))
    first = render(*view)
    assert (render(*view) == first).all() and (render(*view, "--scene=ball") != first).any()
    faces[5] = 255
    write_layers("sky.ktx2", faces)
    assert (render(*view) != first).any()


@pytest.mark.parametrize(
    "flags",
    [
        "--batch=1,7 --threads=1,2",
        "--uv=quads",
        "--uv=quads --batch=12 --format=rgba16f",
        "--uv=differences --format=r8",
        "--color=srgb --layout=fast --kernel=lanczos",
        "--pyramid=dense",
    ],
)
def test_every_way_of_calling_draws_the_same_scene(flags):
    """The run itself holds each back end, batch and thread count to golden."""
    cases = ("--filter=^aniso/graze/n:16/", "--plugin=self", "--no-timing", *SMALL)
    rows = results(*cases, *flags.split())
    assert len({(row["scene"], row["checksum"]) for row in rows}) == 2
    assert "plugin" in {row["backend"] for row in rows}
    assert max(float(row["mae"]) for row in rows) < 4


def test_a_file_s_own_levels_are_sampled_face_by_face():
    black = numpy.zeros((6, 32, 32, 4))
    texture = write_layers("sky.ktx2", black, numbered_faces())
    view = ("--method=trilinear", "--lod-bias=2", "--size=64x32", "--kernel=file")
    middles = render(texture, *view)[16, [48, 16, 32, 0], 0]
    assert abs(middles - [0, 40, 160, 200]).max() <= 1


def test_builds_cross_the_seams_alike_for_every_builder():
    cases = ("--filter=^build/(mip|texture)/", "--plugin=self", "--texture=cube-grid:24")
    rows = results(*cases, "--kernel=lanczos", *BRIEF)
    assert {row["method"] for row in rows} == {"mip", "texture"}
    assert len({(row["checksum"], row["items"], row["mae"]) for row in rows}) == 1
    assert (rows[0]["items"], rows[0]["mae"]) == (str(6 * 24 * 24), "")


@needs_llvmpipe
@pytest.mark.parametrize("scene", ["panorama", "ball"])
@pytest.mark.parametrize("color", ["linear", "srgb"])
def test_native_llvmpipe_agrees_across_the_seams(scene, color):
    """Noise on faces of four texels, where a clamped edge would be far off."""
    noise = numpy.random.default_rng(1).integers(256, size=(6, 4, 4, 4))
    view = (write_layers("noise.ktx2", noise), f"--scene={scene}", f"--color={color}")
    apart = abs(render(*view, "--plugin=llvmpipe", "--n=1") - render(*view, "--method=trilinear"))
    assert apart.mean() < 0.3 and numpy.quantile(apart, 0.995) <= 3


def test_native_a_run_is_plotted_compared_and_joins_a_history():
    flags = (*SMALL, *BRIEF, "--filter=trilinear/|aniso/graze/n:(4|16)|build/mip", "--isa=best")
    for out in "old", "new":
        rows = results(*flags, "--threads=1", "--reference=box,gaussian", out=out)
    assert {row["method"] for row in table("new/summary.csv")} == {"trilinear", "graze"}
    script("plot", "new")
    assert "graze_sample_frame" in Path("new/report.html").read_text()
    assert f"{len(rows)} same" in script("compare", "old", "new", "--threshold=1e6").stdout
    assert not script("history", "old", "new", "--out=history", "--threshold=1e6").stderr


@pytest.mark.parametrize(
    "flags", ["--uv=arrays", "--uv=differences", "--uv=quads", "--batch=1", "--batch=7"]
)
def test_native_the_report_s_program_samples_a_cube_map(flags):
    row = results(*SMALL, *UNTIMED, "--no-quality", "--filter=aniso/graze/n:4", flags)[0]
    (point,) = fields_of(summary_files([row]))[0][MEAN].points
    program = advice_of(point).program
    assert ".is_cube = true" in program
    Path("sky.c").write_text(program)
    strict = ("-std=c11", "-Wall", "-Wextra", "-Werror", "-pedantic", f"-I{ROOT}/include")
    run("cc", *strict, "sky.c", f"-L{BUILD}/lib", "-lgraze", f"-Wl,-rpath,{BUILD}/lib")
    # The corner's ray meets -X at texel (181.5, 56.1), which is in a black check.
    assert run("./a.out").stdout.endswith(" 0\n")


def test_native_the_gate_holds_a_plugin_to_its_cube_cases():
    flags = (
        f"--plugin={BUILD}/lib/graze/self.so",
        "--baseline=baseline",
        "--layers=1",
        "--size=32x16",
    )
    gate(*flags, "--filter=/(graze|mip)/.*cube-", "--accept")
    accepted = {row["name"].partition("cube-sky:256")[2] for row in table("baseline/exact.csv")}
    assert {"/panorama/size:32x16", "/ball/size:32x16", "/kernel:lanczos"} <= accepted
    gate(*flags, "--filter=/(graze|mip)/.*cube-")
