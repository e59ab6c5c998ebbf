"""Every kind of file that holds one image, against what was put in it and independent readers."""

import base64
import io
import json
import struct
from pathlib import Path
from typing import NamedTuple

import numpy
import pytest
import tifffile
from image_writers import bmp, bmp_rows, bmp_runs, hdr, packed, packed_tiff, tga
from PIL import Image
from tools import BENCH, ROOT, bench, pixels, refusal, render, run

HEIGHT, WIDTH = 19, 21
TYPE_OF_VK_FORMAT = {37: "u1", 91: "u2", 97: "f2", 109: "f4"}
BGRA = [2, 1, 0, 3]
SAMPLES = ROOT / "tests/harness/images"


class Reading(NamedTuple):
    texels: numpy.ndarray
    notes: str
    is_premultiplied: bool


def read(data):
    """From bytes or a path, through the KTX2 file whose largest level is last."""
    if isinstance(data, bytes):
        Path("nameless").write_bytes(data)
    done = bench(
        "mips",
        "nameless" if isinstance(data, bytes) else data,
        "--color=linear",
        "--alpha=independent",
        "--out=read.ktx2",
    )
    file = Path("read.ktx2").read_bytes()
    vk_format, width, height, descriptor = struct.unpack_from("<I4x2I20xI", file, 12)
    kind = numpy.dtype(TYPE_OF_VK_FORMAT[vk_format])
    texels = numpy.frombuffer(file[-width * height * 4 * kind.itemsize :], kind)
    return Reading(texels.reshape(height, width, 4), done.stderr, file[descriptor + 15] == 1)


def expect(data, texels, note="", is_premultiplied=False):
    reading = read(data)
    assert reading.texels.dtype == texels.dtype
    numpy.testing.assert_array_equal(reading.texels, texels)
    assert note in reading.notes and bool(reading.notes) == bool(note)
    assert reading.is_premultiplied == is_premultiplied


def refused(data):
    Path("bad").write_bytes(data)
    return refusal("mips", "bad", "--out=out.ktx2")


def noise(channels, kind="u1", top=None):
    """With some runs of equal texels."""
    random, shape = numpy.random.default_rng(channels), (HEIGHT, WIDTH, channels)
    if kind[0] == "f":
        values = random.uniform(-1, 900, shape)
    else:
        values = random.integers(0, top or numpy.iinfo(kind).max + 1, shape)
    values[2:4, 6:] = values[2, 6]
    return values.astype(kind)


def as_rgba(samples):
    """From grey, grey and alpha, RGB or RGBA."""
    channels = samples.shape[2]
    texels = samples[..., [[0, 0, 0, 0], [0, 0, 0, 1], [0, 1, 2, 2], [0, 1, 2, 3]][channels - 1]]
    if channels % 2:
        texels[..., 3] = 1 if samples.dtype.kind == "f" else numpy.iinfo(samples.dtype).max
    return texels


def by_pillow(data):
    return pixels(io.BytesIO(data)).astype("u1")


def saved(mode, kind, **options):
    file = io.BytesIO()
    picture = Image.fromarray(noise(4))
    picture = picture.convert("RGB").quantize(40) if mode == "P" else picture.convert(mode)
    picture.save(file, kind, **options)
    return file.getvalue()


def widened(words, *fields):
    """Each field is a channel's lowest bit, and its number of bits."""
    parts = [(words >> low & 2**bits - 1) * 255.0 / (2**bits - 1) for low, bits in fields]
    return as_rgba(numpy.concatenate(parts, axis=2).round().astype("u1"))


@pytest.mark.parametrize(
    "mode, kind, options",
    [(mode, "TGA", {"rle": rle}) for mode in ("L", "LA", "P", "RGB", "RGBA") for rle in (0, 1)]
    + [(mode, "BMP", {}) for mode in ("1", "L", "P", "RGB")]
    + [(mode, "TIFF", {"compression": "tiff_lzw"}) for mode in ("L", "LA", "P", "RGB", "RGBA")]
    + [(mode, "TIFF", {"compression": "jpeg"}) for mode in ("L", "RGB", "YCbCr")]
    + [("1", "TIFF", {"compression": name}) for name in ("raw", "group4", "packbits")]
    + [(mode, "WEBP", {"lossless": exact}) for mode in ("RGB", "RGBA") for exact in (False, True)],
)
def test_what_pillow_writes_is_read_as_pillow_reads_it(mode, kind, options):
    data = saved(mode, kind, **options)
    expect(data, by_pillow(data))


@pytest.mark.parametrize("origin, down, across", [(0, -1, 1), (16, -1, -1), (48, 1, -1)])
def test_a_tga_may_start_in_any_corner(origin, down, across):
    texels = noise(4)
    expect(tga(texels[::down, ::across, BGRA], 10, origin | 8, name=b"name"), texels)


def test_a_tga_palette_may_start_late_or_go_unused():
    palette, indices = noise(4)[0], noise(1, top=WIDTH)
    expect(tga(indices + 7, 9, 0x28, palette[:, BGRA], 7), palette[indices[..., 0]])
    expect(tga(noise(3)[..., ::-1], 2, palette=palette), as_rgba(noise(3)))


@pytest.mark.parametrize("alpha_bits, kind", [(0, 2), (1, 10)])
def test_16_bit_tga(alpha_bits, kind):
    words = noise(1, "u2")
    fields = [(10, 5), (5, 5), (0, 5), (15, 1)][: 3 + alpha_bits]
    expect(tga(words.view("u1"), kind, 0x20 | alpha_bits), widened(words, *fields))


def test_a_16_bit_tga_palette_keeps_its_alpha():
    palette = numpy.array([[0, 0x7C], [0x1F, 0x80]], "u1")
    data = tga(numpy.array([[[0], [1]]], "u1"), 1, 0x21, palette)
    expect(data, numpy.array([[[255, 0, 0, 0], [0, 0, 255, 255]]], "u1"))


def test_a_fourth_byte_is_alpha_unless_it_is_unmarked_and_all_zero():
    texels, clear = noise(4), noise(4) * numpy.array([1, 1, 1, 0], "u1")
    opaque = as_rgba(texels[..., :3])
    expect(tga(clear[..., BGRA], 2), opaque)
    expect(tga(clear[..., BGRA], 2, 0x28, alpha_kind=2), opaque)
    expect(tga(clear[..., BGRA], 2, 0x28), clear)
    expect(tga(texels[..., BGRA], 2), texels, "taken for alpha")
    expect(tga(texels[..., BGRA], 2, 0x28, alpha_kind=4), texels, is_premultiplied=True)
    expect(bmp(clear[::-1, :, BGRA].tobytes(), WIDTH, HEIGHT, 32), opaque)
    expect(bmp(texels[::-1, :, BGRA].tobytes(), WIDTH, HEIGHT, 32), texels, "taken for alpha")


@pytest.mark.parametrize("bits, compression, info", [(4, 0, 12), (8, 1, 40), (4, 2, 124)])
def test_bmp_palettes_and_runs(bits, compression, info):
    palette, indices = noise(3)[0, :13], noise(1, top=13)[..., 0]
    entries = numpy.pad(palette[:, ::-1], [(0, 0), (0, int(info != 12))]).tobytes()
    rows = indices[::-1]
    body = bmp_runs(rows, bits) if compression else bmp_rows(packed(row, bits) for row in rows)
    data = bmp(body, WIDTH, HEIGHT, bits, compression, info, palette=entries)
    expect(data, as_rgba(palette[indices]))


def test_what_a_bmp_jumps_over_has_the_first_colour():
    data = bmp(b"\1\1\0\2\1\1\1\1\0\1", 3, 2, 8, 1, palette=bytes([9, 9, 9, 0, 7, 7, 7, 0]))
    assert read(data).texels[..., 0].tolist() == [[9, 9, 7], [7, 9, 9]]


@pytest.mark.parametrize(
    "kind, info, compression, fields",
    [
        ("u2", 40, 0, [(10, 5), (5, 5), (0, 5)]),
        ("u2", 40, 3, [(11, 5), (5, 6), (0, 5)]),
        ("u2", 56, 3, [(8, 4), (4, 4), (0, 4), (12, 4)]),
        ("u4", 52, 3, [(24, 8), (16, 8), (8, 8)]),
        ("u4", 40, 6, [(0, 8), (8, 8), (16, 8), (24, 8)]),
        ("u4", 124, 3, [(16, 8), (8, 8), (0, 8), (24, 8)]),
    ],
)
def test_bmp_bit_fields_from_the_top_down(kind, info, compression, fields):
    words = noise(1, kind)
    masks = [2**bits - 1 << low for low, bits in fields if compression]
    data = bmp(bmp_rows(words), WIDTH, -HEIGHT, 8 * words.itemsize, compression, info, masks, gap=2)
    # Fields of 5 and 6 bits are widened by repeating their bits.
    error = read(data).texels.astype(int) - widened(words, *fields)
    assert numpy.abs(error).max() <= (fields[0][1] == 5)


def tiff(samples, planar=False, **options):
    channels = samples.shape[2]
    options.setdefault("photometric", "rgb" if channels > 2 else "minisblack")
    options.setdefault("extrasamples", ["unassalpha"] * (1 - channels % 2) or None)
    if channels > 1:
        options["planarconfig"] = "separate" if planar else "contig"
    file = io.BytesIO()
    tifffile.imwrite(file, (samples.transpose(2, 0, 1) if planar else samples).squeeze(), **options)
    return file.getvalue()


@pytest.mark.parametrize(
    "channels, kind, options",
    [
        (1, "u2", {"rowsperstrip": 4, "byteorder": ">"}),
        (2, "u1", {"planar": True, "rowsperstrip": 4}),
        (3, "u2", {"compression": "zlib", "predictor": True, "bigtiff": True}),
        (4, "u2", {"tile": (16, 16), "planar": True}),
        (4, "u1", {"tile": (16, 32), "compression": "zlib"}),
        (1, "f4", {"byteorder": ">", "bigtiff": True}),
        (3, "f2", {"tile": (16, 16), "byteorder": ">"}),
        (4, "f4", {"planar": True}),
    ],
)
def test_tiff_layouts_and_depths(channels, kind, options):
    samples = noise(channels, kind)
    expect(tiff(samples, **options), as_rgba(samples))


def test_unusual_tiffs():
    grey, texels, doubles = noise(1), noise(4), noise(1, "f8")
    expect(tiff(grey, photometric="miniswhite"), as_rgba(255 - grey))
    expect(tiff(doubles), as_rgba(doubles.astype("f4")), "rounded")
    expect(tiff(texels, extrasamples=["assocalpha"]), texels, is_premultiplied=True)
    expect(tiff(texels, extrasamples=["unspecified"]), texels, "taken for alpha")
    expect(tiff(noise(5), extrasamples=[2, 0]), noise(5)[..., :4], "4 of its 5 channels")
    pages = saved("RGBA", "TIFF", save_all=True, append_images=[Image.new("L", (2, 2))])
    expect(pages, texels, "first of its images")
    ycbcr = read(saved("YCbCr", "TIFF", compression="tiff_lzw")).texels
    assert numpy.abs(ycbcr.astype(int) - as_rgba(texels[..., :3])).max() <= 3


@pytest.mark.parametrize("bits", [4, 12])
def test_tiff_samples_that_are_not_whole_bytes(bits):
    codes = noise(3, "u2", 2**bits)
    values = codes / (2**bits - 1)
    texels = read(packed_tiff(codes, bits)).texels
    assert texels.dtype == ("u2" if bits > 8 else "u1")
    assert numpy.abs(texels / numpy.iinfo(texels.dtype).max - as_rgba(values)).max() < 2**-bits


def radiance():
    rgbe = noise(4) | numpy.uint8(128)
    rgbe[..., 3] = noise(1, top=40)[..., 0] + 110
    return rgbe, as_rgba(numpy.ldexp(rgbe[..., :3].astype("f4"), rgbe[..., 3:].astype(int) - 136))


@pytest.mark.parametrize("with_runs", [False, True])
def test_radiance_hdr(with_runs):
    rgbe, texels = radiance()
    expect(hdr(rgbe, with_runs), texels)
    expect(hdr(rgbe[::-1, ::-1], with_runs, "#?RGBE\n# remark\n", "+Y {} -X {}"), texels)
    expect(hdr(rgbe, with_runs, "#?RADIANCE\nEXPOSURE=2\nEXPOSURE= 4\n"), texels, "EXPOSURE of 8")


def by_oiiotool(path):
    run(
        "oiiotool",
        path,
        "--origin",
        "+0+0",
        "-d",
        "float",
        "--compression",
        "none",
        "-o",
        "oracle.tif",
    )
    return as_rgba(numpy.atleast_3d(tifffile.imread("oracle.tif")))


def test_oiiotool_agrees_on_radiance_hdr():
    Path("in.hdr").write_bytes(hdr(radiance()[0], True))
    expect("in.hdr", by_oiiotool("in.hdr"))


def exr(samples, *options):
    Path("source.tif").write_bytes(
        tiff(samples, extrasamples=[1] * (1 - samples.shape[2] % 2) or None)
    )
    run("oiiotool", "source.tif", *options, "-o", "in.exr")
    return Path("in.exr").read_bytes()


@pytest.mark.parametrize(
    "channels, kind, options",
    [
        (4, "f2", "--compression piz"),
        (3, "f4", "--compression zip --tile 16 8"),
        (1, "f2", "--compression rle"),
        (1, "f4", "--compression none --chnames Z"),
        (2, "f4", "--compression zips --chnames Y,A"),
        (3, "f2", "--chnames Layer.Combined.R,Layer.Combined.G,Layer.Combined.B"),
    ],
)
def test_lossless_exr(channels, kind, options):
    samples = noise(channels, kind)
    data = exr(samples, "-d", "half" if kind == "f2" else "float", *options.split())
    expect(data, as_rgba(samples), is_premultiplied=channels % 2 == 0)


@pytest.mark.parametrize("compression", ["pxr24", "b44", "dwaa"])
def test_lossy_exr(compression):
    data = exr(noise(3, "f2"), "-d", "half", "--compression", compression)
    expect(data, by_oiiotool("in.exr").astype("f2"))


def test_what_an_exr_has_besides_is_noted():
    samples = noise(3, "f4")
    texels = as_rgba(samples)
    expect(exr(samples, "--origin", "-5+100000"), texels, "data window")
    expect(exr(samples, "--ch", "R,G,B,depth=0.5"), texels, "left out: depth")
    expect(exr(samples, "--dup", "--siappend"), texels, "first of its parts")
    assert "a.B, a.G, a.R" in refused(exr(samples, "--ch", "a.R=R,a.G=G,a.B=B,b.R=R"))
    run("oiiotool", "--create", "4x4", "2", "--chnames", "A,Z", "--deepen", "-o", "deep.exr")
    assert "a deep OpenEXR" in refusal("mips", "deep.exr", "--out=out.ktx2")


def test_an_exr_of_luminance_and_chroma():
    colour = read(SAMPLES / "chroma.exr").texels
    assert colour.shape == (6, 8, 4) and numpy.abs(colour - [2, 1, 0.5, 1]).max() < 0.03


@pytest.mark.parametrize("kind", ["JPEG", "TIFF", "WEBP", "PNG"])
def test_an_orientation_is_noted_and_not_applied(kind):
    exif = Image.Exif()
    for orientation, note in [(6, "orientation, 6,"), (1, "")]:
        exif[274] = orientation
        expect(saved("RGB", kind, exif=exif), read(saved("RGB", kind)).texels, note)


@pytest.mark.parametrize("progressive", [False, True])
def test_a_jpeg_may_lack_its_end_marker_but_no_more(progressive):
    data = saved("RGB", "JPEG", progressive=progressive)
    for missing in (1, 2):
        expect(data[:-missing], read(data).texels)
    for end in (-4, data.rindex(b"\xff\xc4"), data.rindex(b"\xff\xda")):
        assert "truncated" in refused(data[:end])


def test_libjpegs_warning_is_shown():
    data = saved("RGB", "JPEG", quality=95)
    assert "Corrupt JPEG data" in read(data[:-300] + bytes(64) + data[-236:]).notes


@pytest.mark.parametrize(
    "data, cause",
    [
        (saved("CMYK", "TIFF"), "CMYK TIFF"),
        (saved("CMYK", "JPEG"), "CMYK JPEG"),
        (saved("I", "TIFF"), "signed"),
        (
            saved(
                "RGB", "WEBP", save_all=True, duration=100, append_images=[Image.new("L", (21, 19))]
            ),
            "animated",
        ),
        (saved("P", "GIF"), "unknown image format; the supported formats are PNG, JPEG, TGA"),
        (bmp(b"", 1, 1, 0, 5), "wraps a PNG"),
        (bmp(bytes(4), 1, 1, 32, 3, masks=[1023 << 20, 1023 << 10, 1023]), "over 8 bits"),
        (hdr(noise(4), False, "#?RADIANCE\nFORMAT=32-bit_rle_xyze\n"), "xyze"),
        (hdr(noise(4), False, axes="+X {} -Y {}"), "columns"),
        (b"\xabKTX 11\xbb\r\n\x1a\n" + bytes(60), "KTX 1"),
        (b"sB\x13\0" + bytes(80), "Basis"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_named(data, cause):
    assert cause in refused(data)


def claims(side):
    """Small files whose headers say that they are large."""

    def resized(data, layout, old, new):
        assert struct.pack(layout, *old) in data
        return data.replace(struct.pack(layout, *old), struct.pack(layout, *new))

    old, new = (WIDTH, HEIGHT), (side, side)
    yield resized(saved("RGB", "TGA", rle=True), "<2H", old, new)
    yield resized(saved("RGB", "BMP"), "<2I", old, new)
    yield bmp(b"\0\1", side, side, 8, 1, palette=bytes(4))
    yield resized(saved("RGB", "JPEG"), ">2H", old[::-1], new)
    yield hdr(noise(4), True, axes=f"-Y {side} +X {side}")
    data = tiff(noise(3), compression="zlib")
    for tag, length in [(256, WIDTH), (257, HEIGHT), (278, HEIGHT)]:
        data = resized(data, "<2H2I", (tag, 4, 1, length), (tag, 4, 1, side))
    yield data
    data = (SAMPLES / "tiled.exr").read_bytes()
    yield resized(data, "<4i", (0, 0, 7, 5), (0, 0, side - 1, side - 1))


@pytest.mark.parametrize("side, cause", [(32768, "too short for 32768x32768"), (40000, "limit")])
def test_a_size_that_cannot_be_is_refused(side, cause):
    for data in claims(side):
        assert cause in refused(data)


def test_native_lack_of_memory_is_an_error_that_names_the_file():
    Path("vast.tga").write_bytes(
        struct.pack("<2xB9x2H2B", 11, 32768, 16384, 8, 0) + b"\xff\0" * (32768 * 16384 // 128)
    )
    done = run("prlimit", f"--as={2**30}", BENCH, "mips", "vast.tga", "--out=out.ktx2", status=2)
    assert "vast.tga" in done.stderr and "out of memory" in done.stderr


def test_a_folder_stands_for_every_kind():
    listed = bench(f"--texture={SAMPLES}", "--format=rgba8", "--list", "--filter=build/mip/").stdout
    assert all(path.name in listed for path in SAMPLES.iterdir())


def test_a_mesh_may_name_or_embed_any_kind():
    corners = numpy.array([[-1, -1, 0, 0, 1], [1, -1, 0, 1, 1], [0, 1, 0, 0.5, 0]], "f4").tobytes()

    def uri(kind, data):
        return f"data:{kind};base64,{base64.b64encode(data).decode()}"

    def drawn(image):
        attributes = {"POSITION": 0, "TEXCOORD_0": 1}
        accessor = {"bufferView": 0, "componentType": 5126, "count": 3}
        model = {
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": attributes, "material": 0}]}],
            "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
            "textures": [{"source": 0}],
            "images": [{"uri": image}],
            "buffers": [{"byteLength": 60, "uri": uri("application/octet-stream", corners)}],
            "bufferViews": [{"buffer": 0, "byteLength": 60, "byteStride": 20}],
            "accessors": [
                accessor | {"type": "VEC3"},
                accessor | {"type": "VEC2", "byteOffset": 12},
            ],
        }
        Path("model.gltf").write_text(json.dumps(model | {"scene": 0}))
        return render("--scene=model.gltf", "--size=32x32", "--eye=0,0,3", "--look-at=0,0,0")

    Path("a.png").write_bytes(saved("RGB", "PNG"))
    Path("a.tif").write_bytes(saved("RGB", "TIFF"))
    expected = drawn("a.png")
    assert len(numpy.unique(expected)) > 50
    assert (drawn("a.tif") == expected).all()
    assert (drawn(uri("image/x-tga", saved("RGB", "TGA"))) == expected).all()
