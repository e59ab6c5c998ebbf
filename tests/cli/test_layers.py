"""Cube maps and arrays in DDS and KTX2: read, joined and exported."""

import struct
import zlib
from pathlib import Path

import numpy
import pytest
from containers import FORMATS, dds, dumped, ktx2, ktx2_levels, parse_ktx2
from PIL import Image
from tools import bench, pixels, refusal, run

FACES = ["px.png", "nx.png", "py.png", "ny.png", "pz.png", "nz.png"]
ALL_FACES, DX10_CUBE = 0xFE00, 4


def noise(*shape, kind="u1"):
    random = numpy.random.default_rng(shape)
    return (random.random(shape) * (4 if "f" in kind else numpy.iinfo(kind).max)).astype(kind)


def saved(layers, names=FACES):
    for name, layer in zip(names, layers):
        Image.fromarray(layer).save(name)
    return names[: len(layers)]


def layers_of(path):
    """Level by level, as (layer, row, column, channel), from either kind of file."""
    data = Path(path).read_bytes()
    if path.endswith(".ktx2"):
        layers, faces = struct.unpack_from("<2I", data, 32)
        return ktx2_levels(path, max(layers, 1) * faces)
    height, width, _, _, count = struct.unpack_from("<5I", data, 12)
    is_dx10 = data[84:88] == b"DX10"
    dxgi, _, _, layers = struct.unpack_from("<4I", data, 128) if is_dx10 else (28, 3, 0, 1)
    layers *= 6 if struct.unpack_from("<I", data, 112) == (ALL_FACES,) else 1
    kind, order = next(row[2:] for row in FORMATS.values() if row[1] == {29: 28}.get(dxgi, dxgi))
    chains = numpy.frombuffer(data[148 if is_dx10 else 128 :], kind).reshape(layers, -1)
    shapes = [(max(height >> k, 1), max(width >> k, 1), len(order)) for k in range(count)]
    levels = numpy.split(chains, numpy.cumsum(numpy.prod(shapes, axis=1))[:-1], axis=1)
    return [level.reshape(layers, *shape) for level, shape in zip(levels, shapes)]


def same(levels, others):
    return len(levels) == len(others) and all(map(numpy.array_equal, levels, others))


def directions(side):
    """Of each texel of a cube map, by the table in Vulkan's specification."""
    t, s = (numpy.mgrid[:side, :side] + 0.5) * 2 / side - 1
    m = numpy.ones_like(s)
    faces = [(m, -t, -s), (-m, -t, s), (s, m, t), (s, -m, -t), (s, -t, m), (-s, -t, -m)]
    return numpy.moveaxis(faces, 1, -1)


@pytest.mark.parametrize("count, levels", [(6, 1), (6, 2), (6, 3), (3, 1), (3, 3)])
@pytest.mark.parametrize("kind", ["legacy", "dx10", "bc3", "ktx2", "zlib", "bc3-ktx2"])
def test_every_layer_is_read(kind, count, levels):
    is_cube, side = count == 6, 6
    sides = [side >> level for level in range(levels)]
    sizes = [16 * ((n + 3) // 4) ** 2 if "bc3" in kind else 4 * n * n for n in sides]
    stored = [noise(count, size) for size in sizes]
    by_layer, by_level = numpy.hstack(stored).tobytes(), [level.tobytes() for level in stored]
    layout = {"faces": 6} if is_cube else {"layers": count}
    if kind == "legacy" and is_cube:
        masks = (0x41, 32, 0xFF, 0xFF00, 0xFF0000, 0xFF000000)
        file = dds((side, side), by_layer, masks=masks, levels=levels, caps2=ALL_FACES)
    elif kind in ("legacy", "dx10", "bc3"):
        dx10 = (3, DX10_CUBE, 1, 0) if is_cube else (3, 0, count, 0)
        file = dds(
            (side, side), by_layer, dxgi=77 if "bc3" in kind else 28, levels=levels, dx10=dx10
        )
    else:
        layout |= {"scheme": 3, "pack": zlib.compress} if kind == "zlib" else {}
        file = ktx2((side, side), 137 if "bc3" in kind else 37, by_level, **layout)
    Path("in").write_bytes(file)
    done = bench("mips", "in", "--out=out.ktx2")
    assert ("cube map" if is_cube else "array of 3") in done.stdout and "ignored" not in done.stderr
    for read, data in zip(layers_of("out.ktx2")[0], stored[0], strict=True):
        decoder = ("bcn", 3) if "bc3" in kind else ("raw",)
        wanted = numpy.array(Image.frombytes("RGBA", (side, side), data.tobytes(), *decoder))
        assert abs(read.astype(int) - wanted).max() <= ("bc3" in kind)


@pytest.mark.parametrize("name", FORMATS)
def test_both_containers_hold_the_same_in_every_format(name):
    vk_format, _, kind, order = FORMATS[name]
    texels = noise(6, 5, 5, len(order), kind=kind)
    for k, layer in enumerate(texels):
        Path(f"{k}.in").write_bytes(ktx2((5, 5), vk_format, [layer.tobytes()]))
    for flag in ("--cube", "--array"):
        for out in ("out.ktx2", "out.dds"):
            bench("mips", *(f"{k}.in" for k in range(6)), flag, "--kernel=kaiser", f"--out={out}")
        levels = layers_of("out.ktx2")
        assert len(levels) == 3 and (levels[0] == texels).all()
        assert same(layers_of("out.dds"), levels)
        bench("mips", "out.dds", "--kernel=kaiser", "--out=again.ktx2")
        assert Path("again.ktx2").read_bytes() == Path("out.ktx2").read_bytes()


@pytest.mark.parametrize(
    "flag, count, layers, faces", [("--cube", 6, 0, 6), ("--array", 6, 6, 1), ("--array", 1, 1, 1)]
)
def test_ktx_parse_reads_them(flag, count, layers, faces):
    texels = noise(count, 4, 4, 4)
    bench("mips", *saved(texels), flag, "--out=first.ktx2")
    bench("mips", "first.ktx2", "--out=again.ktx2")
    assert Path("again.ktx2").read_bytes() == Path("first.ktx2").read_bytes()
    file = parse_ktx2("first.ktx2")
    assert (file["layerCount"], file["faceCount"], file["vkFormat"]) == (layers, faces, 43)
    assert [len(level) // 8 for level in file["levels"]] == [16 * count, 4 * count, count]
    assert file["levels"][0] == texels.tobytes().hex()


def test_openimageio_reads_a_cube_map():
    texels = noise(6, 4, 4, 3)
    bench("mips", *saved(texels), "--cube", "--color=linear", "--out=sky.dds")
    assert "CubeFace Environment" in run("oiiotool", "--info", "-v", "sky.dds").stdout
    assert (dumped("sky.dds", (24, 4))[..., :3] == texels.reshape(24, 4, 3)).all()


def test_dx10_headers_say_what_they_hold():
    names = saved(noise(6, 4, 4, 3))
    for flag, caps2, flags, size in [("--cube", ALL_FACES, DX10_CUBE, 1), ("--array", 0, 0, 6)]:
        bench("mips", *names, flag, "--out=out.dds")
        data = Path("out.dds").read_bytes()
        assert struct.unpack_from("<I12x4I", data, 112) == (caps2, 29, 3, flags, size)
    assert "only KTX2 can tell" in bench("mips", names[0], "--array", "--out=one.dds").stderr


@pytest.mark.parametrize(
    "flags",
    [
        (),
        ("--kernel=lanczos", "--wrap=repeat,mirror", "--first-level=1", "--levels=2"),
        ("--alpha=premultiply", "--format=rgba16f"),
        ("--alpha=weighted,coverage:0.6",),
    ],
)
def test_each_layer_of_an_array_is_what_it_would_be_alone(flags):
    texels = noise(3, 12, 20, 4)
    texels[0, :8, :, 3] = texels[1, ..., 3] = 0
    names = saved(texels, ["c.png", "a.png", "b.png"]) + ["c.png"]
    bench("mips", *names, "--array", *flags, "--out=all.ktx2")
    for k, name in enumerate(names):
        bench("mips", name, *flags, "--out=one.ktx2")
        assert same([level[k] for level in layers_of("all.ktx2")], ktx2_levels("one.ktx2"))


def test_a_kernel_reads_across_the_seams():
    """Only +Z is lit, so the edges that touch it are those that gain light."""
    texels = numpy.zeros((6, 16, 16, 3), "u1")
    texels[4] = 255
    done = bench(
        "mips", *saved(texels), "--cube", "--kernel=gaussian", "--wrap=repeat", "--out=a.dds"
    )
    assert "--wrap is ignored" in done.stderr
    level, z = layers_of("a.dds")[1][..., 0], directions(8)[..., 2]
    assert level[z > 0.8].min() > 0 and level[z < 0.2].max() == 0


def test_clear_texels_take_their_colour_from_across_the_seams():
    points = directions(8)
    for visible in ([0, 1], [2, 3], [4, 5]):
        texels = numpy.zeros((6, 16, 16, 4), "u1")
        texels[visible, ..., :3] = 127.5 * (directions(16)[visible] + 1)
        texels[visible, ..., 3] = 255
        bench("mips", *saved(texels), "--cube", "--color=linear", "--out=cut.ktx2")
        level = layers_of("cut.ktx2")[1]
        touches = (abs(points[..., visible[0] // 2]) > 0.8) & (level[..., 3] == 0)
        assert touches.sum() == 2 * 4 * 8
        assert abs(level[touches][:, :3] / 127.5 - 1 - points[touches]).max() < 0.25


def test_channels_and_depths_are_joined_without_loss():
    grey, rgb, rgba, deep = noise(4, 4), noise(4, 4, 3), noise(4, 4, 4), noise(4, 4, kind="u2")
    done = bench("mips", *saved([deep, grey, rgb, rgba]), "--array", "--out=out.ktx2")
    assert "rgba16, srgb (it has an 8-bit image)" in done.stdout
    assert "which px.png alone would not be" in done.stderr
    layers = layers_of("out.ktx2")[0]
    assert (layers[0, ..., :3] == deep[..., None]).all() and (layers[:3, ..., 3] == 65535).all()
    assert (layers[1, ..., :3] / 257 == grey[..., None]).all()
    assert (layers[2, ..., :3] / 257 == rgb).all() and (layers[3] / 257 == rgba).all()


def test_srgb_is_decoded_beside_floats():
    Path("hdr.ktx2").write_bytes(ktx2((1, 1), 97, [numpy.array([9, 9, 9, 1], "f2").tobytes()]))
    Image.new("L", (1, 1), 188).save("ldr.png")
    done = bench("mips", "ldr.png", "hdr.ktx2", "--array", "--out=out.ktx2")
    assert "ldr.png: its sRGB is decoded" in done.stderr and "rgba32f, linear" in done.stdout
    assert layers_of("out.ktx2")[0][:, 0, 0, 0] == pytest.approx([0.5029, 9], abs=1e-3)


def test_most_of_the_names_decide():
    def taken_as(*names):
        saved(noise(len(names), 8, 8, 3), names)
        return bench("mips", *names, "--array", "--out=out.ktx2").stdout

    assert "linear (its name" in taken_as("flat.png", "rock_height.png", "sand_height.png")
    assert "srgb (it is an 8-bit" in taken_as("mask.png", "helmet.png", "boots.png")


def test_flat_colours_are_no_normal_map_together():
    colours = numpy.array([(128, 128, 255), (204, 128, 229), (51, 128, 229)], "u1")
    names = saved(numpy.tile(colours[:, None, None], (1, 4, 4, 1)))
    assert "srgb" in bench("mips", *names, "--array", "--out=out.ktx2").stdout


def test_advice_keeps_what_any_layer_needs():
    names = saved(noise(3, 16, 16, 3))
    rows = "texture,first_level,width,height,visible\npx.png,3,16,16,1\nnx.png,2,16,16,1\n"
    Path("residency.csv").write_text(rows)
    for count, side in [(1, 2), (2, 4), (3, 16)]:
        bench("mips", *names[:count], "--array", "--first-level=residency.csv", "--out=out.dds")
        assert layers_of("out.dds")[0].shape == (count, side, side, 4)


def test_each_layers_labels_are_applied():
    texels = noise(4, 4, 4)
    labels = {
        "plain": (),
        "up": [b"KTXorientation\0ru\0"],
        "bgr": [b"KTXswizzle\0bgra\0"],
    }
    for name, metadata in labels.items():
        Path(name).write_bytes(ktx2((4, 4), 43, [texels.tobytes()], metadata=metadata, transfer=2))
    Path("p3").write_bytes(ktx2((4, 4), 43, [texels.tobytes()], primaries=10, transfer=2))
    bench("mips", "p3", "--out=p3.dds")
    bench("mips", "p3", *labels, "--array", "--out=out.ktx2")
    wanted = [layers_of("p3.dds")[0][0], texels, texels[::-1], texels[..., [2, 1, 0, 3]]]
    assert same(layers_of("out.ktx2")[0], wanted) and (wanted[0] != texels).any()


def test_a_flipped_array_is_turned_layer_by_layer():
    texels = noise(3, 4, 2, 4)
    flipped = [b"KTXorientation\0lu\0"]
    Path("in").write_bytes(ktx2((2, 4), 37, [texels.tobytes()], layers=3, metadata=flipped))
    bench("mips", "in", "--out=out.dds")
    assert (layers_of("out.dds")[0] == texels[:, ::-1, ::-1]).all()


@pytest.mark.parametrize("kind", ["dds", "ktx2", "png"])
def test_they_stay_whole_in_a_folder_and_replace_their_own_exports(kind):
    texels = noise(6, 3, 3, 4)
    names = saved(texels)
    bench("mips", *names, "--cube", "--color=linear", "--out=art/sky.dds")
    bench("mips", *names, "--array", "--out=art/tiles.ktx2")
    for _ in range(2):
        done = bench("mips", "art", f"--as={kind}", "--out=built")
    assert "cube map, 2 levels" in done.stdout and "array of 6, 2 levels" in done.stdout
    for name in ("sky", "tiles"):
        if kind == "png":
            assert (pixels(f"built/{name}/level-0.png") == texels.reshape(18, 3, 4)).all()
            assert pixels(f"built/{name}/level-1.png").shape == (6, 1, 4)
        else:
            assert (layers_of(f"built/{name}.{kind}")[0] == texels).all()
    assert ("one below another" in done.stderr) == (kind == "png")


def test_float_levels_hold_every_layer_too():
    texels = noise(2, 2, 2, 1, kind="f4")
    Path("in").write_bytes(ktx2((2, 2), 100, [texels.tobytes()], layers=2))
    bench("mips", "in", "--out=levels")
    assert numpy.allclose(dumped("levels/level-0.exr", (4, 2)), texels.reshape(4, 2, 1))


REFUSED = [
    ("was given 5: px.png nx.png", [*FACES[:5], "--cube"]),
    ("was given 7", [*FACES, "px.png", "--cube"]),
    ("needs no --cube", ["sky.dds", "--cube"]),
    ("wide.png is 8x4, and px.png is 4x4", [*FACES[:5], "wide.png", "--cube"]),
    ("wide.png is 8x4, and px.png is 4x4", ["px.png", "wide.png", "--array"]),
    ("wide.png: a cube map's faces must be square", ["wide.png"] * 6 + ["--cube"]),
    ("2049 layers are past the limit of 2048", ["px.png"] * 2049 + ["--array"]),
    ("sky.dds: it is a cube map", ["px.png", "sky.dds", "--array"]),
    ("'gone.png': no such file", ["px.png", "gone.png", "--array"]),
    (". is a folder", [".", "--array"]),
    ("product.ktx2 is premultiplied, and that of px.png", ["px.png", "product.ktx2", "--array"]),
    ("different transfer functions", ["px.png", "pq.ktx2", "--array"]),
    ("cube map arrays", [*FACES, "--cube", "--array"]),
    ("disagree", [*FACES, "--cube", "--as=dds"]),
    ("out.ktx2 is an input", ["px.png", "out.ktx2", "--array"]),
]


@pytest.mark.parametrize("cause, arguments", REFUSED, ids=[cause for cause, _ in REFUSED])
def test_what_cannot_be_joined_is_refused_by_name(cause, arguments):
    saved([*noise(6, 4, 4, 4), noise(4, 8, 4)], FACES + ["wide.png"])
    Path("sky.dds").write_bytes(dds((4, 4), bytes(96), b"DXT5", caps2=ALL_FACES))
    Path("product.ktx2").write_bytes(ktx2((4, 4), 37, [bytes(64)], flags=1))
    Path("pq.ktx2").write_bytes(ktx2((4, 4), 37, [bytes(64)], transfer=10))
    earlier = ktx2((4, 4), 37, [bytes(64)])
    Path("out.ktx2").write_bytes(earlier)
    assert cause in refusal("mips", *arguments, "--out=out.ktx2")
    assert Path("out.ktx2").read_bytes() == earlier


def test_a_models_map_cannot_have_layers():
    Path("sky.dds").write_bytes(dds((4, 4), bytes(96), b"DXT5", caps2=ALL_FACES))
    Path("a.mtl").write_text("newmtl a\nmap_Kd sky.dds\n")
    triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n"
    Path("a.obj").write_text("mtllib a.mtl\nusemtl a\n" + triangle)
    cause = "it is a cube map, and a material's map must be a 2D texture"
    assert cause in bench("render", "--scene=a.obj", "--size=16x16", "--out=a.png").stderr
    assert cause in bench("mips", "a.obj", "--as=dds", "--out=built", status=2).stderr
