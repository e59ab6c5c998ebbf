"""What a texture is taken to be, by every command, with no flags."""

import struct
import zlib
from pathlib import Path

import numpy
import pytest
from containers import dds, ktx2, ktx2_levels
from gltf_files import FACING_QUAD, Gltf, encoded
from PIL import Image, ImageCms
from tools import bench, judged, pixels, refusal, render, scripted

STRIPES = numpy.tile(numpy.array([[[255] * 3, [0] * 3]], "u1"), (16, 8, 1))
ORANGE_STRIPES = STRIPES // numpy.array([1, 2, 4], "u1")
# Of those stripes, averaged in linear light and as stored.
MEANS = {"srgb": 188, "linear": 128}


def vectors(length=1.0, side=16):
    slopes = numpy.random.default_rng(0).normal(0, 0.4, (side, side, 2))
    tilted = numpy.dstack([slopes, numpy.ones((side, side))])
    unit = tilted / numpy.linalg.norm(tilted, axis=2, keepdims=True)
    return numpy.rint(127.5 * (length * unit + 1)).astype("u1")


def tagged(texels, **chunks):
    data = encoded(texels)
    added = b"".join(
        struct.pack(">I", len(body))
        + name.encode()
        + body
        + struct.pack(">I", zlib.crc32(name.encode() + body))
        for name, body in chunks.items()
    )
    return data[:33] + added + data[33:]


def opaque(texels):
    return numpy.dstack([texels, numpy.full(texels.shape[:2], 255, "u1")]).tobytes()


def taken_as(name, data, *flags):
    Path(name).write_bytes(data if isinstance(data, bytes) else encoded(data))
    line = bench("mips", name, *flags, "--out=out.ktx2").stdout
    return line.split(", ")[2].split()[0]


LINEAR_GAMMA, SRGB_GAMMA = struct.pack(">I", 100000), struct.pack(">I", 45455)
SRGB_PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
DEEP = STRIPES[..., 0].astype("u2") * 257
SKY = numpy.linspace([120, 190, 240], [150, 215, 235], 16)[:, None].repeat(16, 1).astype("u1")


@pytest.mark.parametrize(
    "name, data, color",
    [
        ("a.png", STRIPES, "srgb"),
        ("a.jpg", encoded(STRIPES, "JPEG", quality=100, icc_profile=SRGB_PROFILE), "srgb"),
        ("a.png", DEEP, "linear"),
        ("a.png", tagged(DEEP, sRGB=b"\0"), "srgb"),
        ("a.png", tagged(DEEP, gAMA=SRGB_GAMMA), "srgb"),
        ("a.png", encoded(DEEP, icc_profile=b"not a profile" * 20), "linear"),
        ("a.png", tagged(STRIPES, gAMA=LINEAR_GAMMA), "linear"),
        ("a.png", tagged(STRIPES, cICP=bytes([1, 8, 0, 1]), sRGB=b"\0"), "linear"),
        ("a.dds", dds((16, 16), opaque(STRIPES), dxgi=28), "linear"),
        ("a.dds", dds((16, 16), opaque(STRIPES), dxgi=27), "srgb"),
        ("a_roughness.ktx2", ktx2((16, 16), 43, [opaque(STRIPES)], transfer=2), "srgb"),
        ("wall_Roughness.png", tagged(STRIPES, sRGB=b"\0"), "linear"),
        ("WallORM2.png", ORANGE_STRIPES, "linear"),
        ("heightmap.png", STRIPES, "linear"),
        ("ao_wall_2k.png", STRIPES, "linear"),
        ("wall_rough_1k.png", STRIPES, "linear"),
        ("wall_arm_1k.png", ORANGE_STRIPES, "linear"),
        ("rusty_metal.png", ORANGE_STRIPES, "srgb"),
        ("robot_arm.png", ORANGE_STRIPES, "srgb"),
        ("gas_mask_albedo.png", STRIPES, "srgb"),
        ("abnormal_chaos_storm.png", STRIPES, "srgb"),
        ("button_normal.png", ORANGE_STRIPES, "srgb"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_colours_are_averaged_in_linear_light_and_data_as_stored(name, data, color):
    assert taken_as(name, data) == color
    level = ktx2_levels("out.ktx2")[1]
    assert level[0, 0, 0] * 255 / numpy.iinfo(level.dtype).max == pytest.approx(MEANS[color], abs=1)


@pytest.mark.parametrize(
    "name, data",
    [
        ("a.png", vectors()),
        ("a_albedo.png", tagged(vectors(), sRGB=b"\0")),
        ("a.jpg", encoded(vectors(), "JPEG", quality=95, subsampling=0)),
        ("atlas.png", numpy.hstack([vectors(), numpy.zeros((16, 16, 3), "u1")])),
        ("a.dds", dds((16, 16), opaque(vectors()), dxgi=28)),
        ("wall_NormalGL.png", vectors(0.7)),
        ("wall_n.png", vectors(0.7)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_normals_keep_their_length(name, data):
    assert taken_as(name, data) == "normal"
    lengths = numpy.linalg.norm(ktx2_levels("out.ktx2")[2][..., :3] / 127.5 - 1, axis=2)
    assert abs(lengths - 1).max() < 0.01


def test_a_picture_that_is_near_unit_length_is_no_normal_map():
    flat = numpy.full((16, 16, 3), (128, 128, 255), "u1")
    concrete = numpy.random.default_rng(0).integers(198, 205, (16, 16, 1), "u1").repeat(3, 2)
    assert [taken_as("a.png", texels) for texels in (flat, concrete, SKY)] == ["srgb"] * 3
    assert taken_as("a_normal.png", flat) == "normal"


def test_a_flag_decides_and_gets_a_note_where_it_is_plainly_wrong():
    Image.fromarray(vectors()).save("a.png")
    done = bench("mips", "a.png", "--color=srgb", "--out=a.ktx2")
    assert done.stdout.endswith("rgba8, srgb\n") and "plainly a normal map" in done.stderr
    assert taken_as("a.png", STRIPES, "--color=named") == "linear"
    assert taken_as("a.dds", dds((16, 16), opaque(STRIPES), dxgi=29), "--color=named") == "srgb"


def test_every_command_takes_a_texture_alike_and_says_why():
    Image.fromarray(STRIPES).save("a.png")
    view = ("--texture=a.png", "--scene=head-on", "--size=4x4")
    said = [
        bench("mips", "a.png", "--out=levels").stdout,
        bench("render", *view, "--out=frame.png").stdout,
        bench("measure", *view, "--out=measured").stdout,
        bench(*view, "--no-timing", "--filter=/trilinear/", "--out=run").stderr,
    ]
    assert all("srgb" in text and "it is an 8-bit image" in text for text in said)
    assert pixels("levels/level-1.png")[0, 0, 0] == 188
    assert abs(pixels("frame.png")[..., :3] - 188).max() <= 1
    assert {row["color"] for row in judged(*view, "--filter=/trilinear/|/mip/").values()} == {
        "srgb"
    }


def test_a_built_in_texture_stays_linear_with_its_alpha_apart():
    assert bench("mips", "foliage:32", "--out=a.dds").stdout.endswith("rgba8, linear\n")
    bench("mips", "foliage:32", "--color=linear", "--alpha=independent", "--out=b.dds")
    assert Path("a.dds").read_bytes() == Path("b.dds").read_bytes()


@pytest.mark.parametrize("role, mean", [("base-color", 188), ("emissive", 188), ("occlusion", 128)])
def test_a_model_s_use_outranks_a_name_and_a_tag(role, mean):
    model = Gltf()
    texture = model.texture(tagged(STRIPES, gAMA=LINEAR_GAMMA), "wall_mask.png")
    plain = model.texture(STRIPES, "wall.png")
    model.quad(model.material(texture, emissiveTexture=texture, occlusionTexture=plain))
    view = (f"--scene={model.save()}", *FACING_QUAD[:3], "--size=4x4", f"--map={role}")
    assert abs(render(*view)[..., :3] - mean).max() <= 1
    assert abs(render(*view, "--color=linear")[..., :3] - 128).max() <= 1


def test_a_run_stays_linear_for_a_plug_in_that_takes_no_srgb():
    Image.fromarray(STRIPES).save("a.png")
    flags = ("--texture=a.png", "--size=8x8", "--scene=head-on", f"--plugin={scripted()}")
    rows = judged(*flags, "--filter=/trilinear/|/plugin/")
    assert {row["color"] for row in rows.values()} == {"linear"}
    assert {"plugin"} < {row["backend"] for row in rows.values()}
    done = bench("render", *flags, "--out=frame.png")
    assert "linear, as a plug-in cannot take sRGB" in done.stdout
    assert "sRGB" in refusal("render", *flags, "--color=srgb", "--out=frame.png")
