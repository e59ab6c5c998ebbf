"""Reading PNG and JPEG, and `bench mips`, whose files independent readers check."""

import hashlib
import itertools
import json
import struct
import zlib
from pathlib import Path

import numpy
import pytest
from PIL import Image
from tools import BUILD, ROOT, bench, judged, pixels, refusal, run

ADAM7 = [
    (0, 0, 8, 8),
    (4, 0, 8, 8),
    (0, 4, 4, 8),
    (2, 0, 4, 4),
    (0, 2, 2, 4),
    (1, 0, 2, 2),
    (0, 1, 1, 2),
]
GREY, RGB, PALETTE, GREY_ALPHA, RGBA = 0, 2, 3, 4, 6
DEPTHS = {
    GREY: (1, 2, 4, 8, 16),
    RGB: (8, 16),
    PALETTE: (1, 2, 4, 8),
    GREY_ALPHA: (8, 16),
    RGBA: (8, 16),
}
CHANNELS = {GREY: 1, RGB: 3, PALETTE: 1, GREY_ALPHA: 2, RGBA: 4}
READ_KTX2 = """import {read} from "ktx-parse"; import {readFileSync} from "fs";
const file = read(readFileSync(process.argv[1]));
console.log(JSON.stringify({...file, levels: file.levels.map(level => [...level.levelData])}));"""


def write_png(path, samples, colour_type, depth, interlaced=False, chunks=(), size=None):
    def row_bytes(row):
        bits = row.reshape(-1, 1) >> numpy.arange(depth)[::-1] & 1
        return b"\0" + numpy.packbits(bits).tobytes()

    passes = (
        [samples[y::down, x::across] for x, y, across, down in ADAM7] if interlaced else [samples]
    )
    data = zlib.compress(b"".join(row_bytes(row) for part in passes for row in part))
    header = struct.pack(
        ">2I5B", *(size or samples.shape[1::-1]), depth, colour_type, 0, 0, interlaced
    )
    Path(path).write_bytes(
        b"\x89PNG\r\n\x1a\n"
        + b"".join(
            struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))
            for name, body in [(b"IHDR", header), *chunks, (b"IDAT", data), (b"IEND", b"")]
        )
    )


def read_ktx2(path):
    return json.loads(
        run("node", "--input-type=module", "-e", READ_KTX2, Path(path).resolve(), cwd=BUILD).stdout
    )


def level_0(path, shape, wide):
    """From the end of a KTX2 file, where its largest level lies."""
    bench("mips", path, "--out=read.ktx2")
    data = Path("read.ktx2").read_bytes()[-shape[0] * shape[1] * (8 if wide else 4) :]
    return numpy.frombuffer(data, "<u2" if wide else "u1").reshape(*shape[:2], 4)


@pytest.mark.parametrize(
    "colour_type, depth", [(kind, depth) for kind in DEPTHS for depth in DEPTHS[kind]]
)
@pytest.mark.parametrize("interlaced", [False, True])
def test_every_png_keeps_its_stored_values(colour_type, depth, interlaced):
    random = numpy.random.default_rng(depth)
    samples = random.integers(0, 2**depth, (9, 11, CHANNELS[colour_type]))
    top = 65535 if depth == 16 else 255
    chunks = [(b"gAMA", struct.pack(">I", 25000))]
    expected = (samples * top // (2**depth - 1))[
        ..., {1: [0] * 4, 2: [0, 0, 0, 1], 3: [0, 1, 2, 2], 4: [0, 1, 2, 3]}[samples.shape[2]]
    ]
    if colour_type == PALETTE:
        palette = random.integers(0, 256, (2**depth, 4), numpy.uint8)
        chunks += [(b"PLTE", palette[:, :3].tobytes()), (b"tRNS", palette[:, 3].tobytes())]
        expected = palette[samples[..., 0]]
    elif colour_type in (GREY, RGB):
        chunks.append((b"tRNS", samples[0, 0].astype(">u2").tobytes()))
        expected[..., 3] = top * (samples != samples[0, 0]).any(axis=2)
    write_png("in.png", samples, colour_type, depth, interlaced, chunks)
    assert (level_0("in.png", samples.shape, depth == 16) == expected).all()


@pytest.mark.parametrize("mode, progressive", itertools.product(["RGB", "L"], [False, True]))
def test_jpegs_decode(mode, progressive):
    Image.radial_gradient("L").convert(mode).resize((37, 21)).save(
        "in.jpg", progressive=progressive
    )
    assert numpy.abs(level_0("in.jpg", (21, 37), False) - pixels("in.jpg")).max() <= 1


@pytest.mark.parametrize("suffix", ["png", "jpg"])
def test_truncated_images_are_refused(suffix):
    Image.effect_noise((64, 64), 60).save(f"in.{suffix}")
    Path("cut").write_bytes(Path(f"in.{suffix}").read_bytes()[:900])
    assert "truncated" in refusal("mips", "cut", "--out=out")
    assert not Path("out").exists()


def test_other_formats_and_huge_images_are_refused():
    Image.new("RGB", (4, 4)).save("in.gif")
    write_png("huge.png", numpy.zeros((1, 1, 1), int), GREY, 8, size=(100000, 100000))
    assert "PNG, JPEG, TGA" in refusal("mips", "in.gif", "--out=out")
    assert "32768" in refusal("mips", "huge.png", "--out=out")


def test_the_published_checker_has_its_published_levels():
    bench("mips", "checker:32", "--rounding=floor", "--out=out")
    for level, digest in [
        (1, "b531547ff7f66f185089439d917beb54a214689b2a9876a4720bd1a27384400c"),
        (2, "3a12ddd7ec98f536ee7920c12a97657491184ab716a79cf67e1c2c91ffc8ee34"),
        (5, "35a36ca1697276045d8b71aab6a36d47bf4d8c357bb4983224aabd99fb3bffe6"),
    ]:
        assert (
            hashlib.sha256(
                pixels(f"out/level-{level}.png")[..., :3].astype("u1").tobytes()
            ).hexdigest()
            == digest
        )
    bench("mips", "checker:2", "--out=out")
    assert sorted(path.name for path in Path("out").iterdir()) == ["level-0.png", "level-1.png"]


def test_only_floor_rounding_drifts():
    for rounding, low, high in [("nearest", -0.2, 0.2), ("floor", -3, -1)]:
        row = judged("--texture=noise:256", "--filter=build/mip/", f"--rounding={rounding}")[
            "mip", ""
        ]
        assert low < float(row["bias"]) < high


def test_16_bit_images_stay_16_bit():
    write_png("in.png", numpy.array([[[256], [258]]]), GREY, 16)
    bench("mips", "in.png", "--out=out")
    assert "257 257 257 65535" in run("oiiotool", "--dumpdata", "out/level-1.png").stdout


def png_levels(*arguments):
    bench("mips", *arguments, "--out=levels")
    return [
        pixels(f"levels/level-{level}.png") for level in range(len(list(Path("levels").iterdir())))
    ]


@pytest.mark.parametrize("color, vk_format, transfer", [("linear", 37, 1), ("srgb", 43, 2)])
def test_ktx2_holds_every_level_and_the_colour_space(color, vk_format, transfer):
    arguments = ("foliage:21x10", f"--color={color}")
    bench("mips", *arguments, "--out=out.ktx2")
    file = read_ktx2("out.ktx2")
    assert (file["vkFormat"], file["pixelWidth"], file["pixelHeight"]) == (vk_format, 21, 10)
    assert file["dataFormatDescriptor"][0]["transferFunction"] == transfer
    assert file["levels"] == [level.ravel().tolist() for level in png_levels(*arguments)]


def test_16_bit_containers_say_so():
    bench("mips", "checker:4", "--format=rgba16", "--out=out.ktx2")
    file = read_ktx2("out.ktx2")
    assert (file["vkFormat"], file["typeSize"], len(file["levels"][0])) == (91, 2, 128)
    assert "ktx2" in refusal(
        "mips", "checker:4", "--format=rgba16", "--color=srgb", "--out=out.dds"
    )
    assert not Path("out.dds").exists()


def test_dds_holds_every_level_and_the_colour_space():
    bench("mips", "noise:21x10", "--out=linear.dds")
    for index, level in enumerate(png_levels("noise:21x10")):
        run("oiiotool", "linear.dds", "--selectmip", index, "-o", "read.png")
        assert (pixels("read.png") == level).all()
    bench("mips", "noise:21x10", "--color=srgb", "--out=srgb.dds")
    with Image.open("srgb.dds") as picture:
        assert picture.info["gamma"] == pytest.approx(1 / 2.2)
    assert (pixels("srgb.dds") == pixels("levels/level-0.png")).all()


@pytest.mark.parametrize("name", ["checker.ktx2", "checker.dds"])
def test_exports_keep_their_released_layout(name):
    bench("mips", "checker:6x3", "--color=srgb", f"--out={name}")
    released = ROOT / "tests/formats/schema-1" / name
    if name.endswith("dds"):
        assert Path(name).read_bytes() == released.read_bytes()
    else:
        assert read_ktx2(name) | {"keyValue": 0} == read_ktx2(released) | {"keyValue": 0}
