"""Reading DDS and KTX2, and every export, against independent readers."""

import ctypes
import io
import struct
import zlib
from pathlib import Path

import numpy
import pytest
from containers import (
    FORMATS,
    SRGB_TWINS,
    dds,
    dumped,
    ktx2,
    ktx2_levels,
    openimageio_reads_more_than_dxt,
    parse_ktx2,
    patched,
    read_back,
)
from PIL import Image
from tools import ROOT, bench, pixels, refusal, run

ALPHA, ONLY_ALPHA, RGB, GREY, SIGNED = 0x1, 0x2, 0x40, 0x20000, 0x80000
# DXGI's number, Vulkan's, a block's bytes, and the channels.
BLOCKS = {
    "BC1": (71, 133, 8, 4),
    "BC2": (74, 135, 16, 4),
    "BC3": (77, 137, 16, 4),
    "BC4": (80, 139, 8, 1),
    "BC5": (83, 141, 16, 2),
    "BC7": (98, 145, 16, 4),
}


def random_bytes(count):
    return numpy.random.default_rng(count).bytes(count)


def zstd(data, states_size=False):
    """Through the library that the build needs anyway."""
    library = ctypes.CDLL("libzstd.so.1")
    library.ZSTD_createCCtx.restype = ctypes.c_void_p
    context = ctypes.c_void_p(library.ZSTD_createCCtx())
    content_size_flag = 200
    library.ZSTD_CCtx_setParameter(context, content_size_flag, states_size)
    frame = ctypes.create_string_buffer(2 * len(data) + 100)
    room, size = ctypes.c_size_t(len(frame)), ctypes.c_size_t(len(data))
    count = library.ZSTD_compress2(context, frame, room, data, size)
    library.ZSTD_freeCCtx(context)
    return frame.raw[:count]


def by_pillow(name, size, blocks):
    mode = {"BC4": "L", "BC5": "RGB"}.get(name, "RGBA")
    decoded = Image.frombytes(mode, size, blocks, "bcn", int(name[2]))
    return numpy.atleast_3d(decoded)[..., : BLOCKS[name][3]]


@pytest.mark.parametrize("name", BLOCKS)
@pytest.mark.parametrize("size", [(128, 64), (13, 6), (1, 1)])
def test_random_blocks_decode_as_in_pillow(name, size):
    dxgi, vk_format, block_bytes, _ = BLOCKS[name]
    count = -(-size[0] // 4) * -(-size[1] // 4)
    blocks = numpy.frombuffer(random_bytes(count * block_bytes), "u1").reshape(count, -1).copy()
    if name == "BC7":
        blocks[:, 0] |= 0x80
    expected = by_pillow(name, size, blocks.tobytes())
    for file in dds(size, blocks.tobytes(), dxgi=dxgi), ktx2(size, vk_format, [blocks.tobytes()]):
        level, said = read_back(file)
        assert numpy.array_equal(level, expected) and f"{name} is decoded" in said


def test_every_mode_and_partition_of_bc7_decodes_as_in_pillow_and_openimageio():
    noise = numpy.random.default_rng(7)
    blocks = b"".join(
        (int.from_bytes(noise.bytes(16), "little") << mode + 7 | (2 * choice + 1) << mode).to_bytes(
            18, "little"
        )[:16]
        for mode in range(8)
        for choice in [*range(64)] * 4
    )
    level, _ = read_back(dds((256, 128), blocks, dxgi=98))
    assert numpy.array_equal(level, by_pillow("BC7", (256, 128), blocks))
    if openimageio_reads_more_than_dxt():
        assert numpy.array_equal(level, dumped(Path("in").rename("in.dds"), level.shape))
    assert not read_back(dds((4, 4), bytes(1) + random_bytes(15), dxgi=98))[0].any()


@pytest.mark.parametrize(
    "code, name",
    [("DXT1", "BC1"), ("DXT2", "BC2"), ("DXT3", "BC2"), ("DXT4", "BC3"), ("DXT5", "BC3")]
    + [("ATI1", "BC4"), ("BC4U", "BC4"), ("ATI2", "BC5"), ("BC5U", "BC5")],
)
def test_legacy_codes_decode_as_in_openimageio(code, name):
    blocks = random_bytes(16 * BLOCKS[name][2])
    level, said = read_back(
        dds((16, 16), blocks, code.encode()), "--color=srgb", "--alpha=independent"
    )
    assert numpy.array_equal(level, by_pillow(name, (16, 16), blocks))
    assert ("premultiplied" in said) == (code in ("DXT2", "DXT4")) and "it says" not in said
    if code in ("DXT1", "DXT3", "DXT5") or (
        code.startswith("ATI") and openimageio_reads_more_than_dxt()
    ):
        # Some releases want a bit depth even for blocks.
        Path("in.dds").write_bytes(patched(Path("in").read_bytes(), 88, "<I", 32))
        # Decoders may round a blend either way.
        assert abs(level - dumped("in.dds", level.shape)).max() <= 1


def test_bc1_is_clear_only_where_its_format_has_alpha():
    block = struct.pack("<2HI", 0, 0xFFFF, 0xFFFFFFFF)
    assert read_back(ktx2((1, 1), 133, [block]))[0].tolist() == [[[0, 0, 0, 0]]]
    assert read_back(ktx2((1, 1), 131, [block]))[0].tolist() == [[[0, 0, 0, 255]]]


def test_signed_values_are_shifted():
    def block(first, second):
        indices = sum(index << 3 * index for index in range(8))
        return struct.pack("<2b", first, second) + indices.to_bytes(6, "little")

    red = [98, -42, 78, 58, 38, 18, -2, -22]
    green = [-100, 0, -80, -60, -40, -20, -128, 127]
    for file, expected in [
        (dds((4, 2), block(98, -42), b"BC4S"), [red]),
        (dds((4, 2), block(98, -42) + block(-100, 0), dxgi=84), [red, green]),
        (ktx2((4, 2), 142, [block(98, -42) + block(-100, 0)]), [red, green]),
        (dds((1, 1), b"\x81\x05", masks=(SIGNED, 16, 0xFF, 0xFF00, 0, 0)), [[-127], [5]]),
    ]:
        level, said = read_back(file)
        assert (level.reshape(-1, len(expected)).T.astype(int) - 128).tolist() == expected
        assert "shifted" in said


@pytest.mark.parametrize(
    "masks, name, dxgi, vk_format",
    [
        ((RGB | ALPHA, 32, 0xFF, 0xFF00, 0xFF0000, 0xFF000000), "rgba8", 27, 51),
        ((RGB | ALPHA, 32, 0xFF0000, 0xFF00, 0xFF, 0xFF000000), "bgra8", 90, 44),
        ((RGB, 32, 0xFF0000, 0xFF00, 0xFF, 0), "bgra8", 88, None),
        ((RGB, 24, 0xFF0000, 0xFF00, 0xFF, 0), "rgba8", None, 30),
        ((RGB, 24, 0xFF, 0xFF00, 0xFF0000, 0), "rgba8", None, 23),
        ((RGB, 16, 0xF800, 0x7E0, 0x1F, 0), "rgba8", 85, 4),
        ((RGB | ALPHA, 16, 0x7C00, 0x3E0, 0x1F, 0x8000), "rgba8", 86, 8),
        ((RGB | ALPHA, 16, 0xF00, 0xF0, 0xF, 0xF000), "rgba8", 115, 1000340000),
        ((RGB | ALPHA, 16, 0xF000, 0xF00, 0xF0, 0xF), "rgba8", None, 2),
        ((RGB | ALPHA, 32, 0x3FF, 0xFFC00, 0x3FF00000, 0xC0000000), "rgba16", 24, 64),
        ((RGB, 32, 0xFFFF, 0xFFFF0000, 0, 0), "rgba16", 35, 77),
        ((RGB, 16, 0xFFFF, 0, 0, 0), "rgba16", 56, 70),
        ((RGB, 16, 0xFF, 0xFF00, 0, 0), "rg8", 48, 16),
        ((RGB, 8, 0xFF, 0, 0, 0), "r8", 60, 9),
        ((ONLY_ALPHA, 8, 0, 0, 0, 0xFF), "rgba8", 65, 1000470001),
        ((GREY, 8, 0xFF, 0, 0, 0), "rgba8", None, None),
        ((GREY | ALPHA, 16, 0xFF, 0, 0, 0xFF00), "rgba8", None, None),
        ((GREY, 16, 0xFFFF, 0, 0, 0), "rgba16", None, None),
    ],
)
def test_masked_texels_keep_their_values(masks, name, dxgi, vk_format):
    flags, bits, *fields = masks
    data = random_bytes(35 * bits // 8)
    words = numpy.frombuffer(data, "u1").reshape(5, 7, -1) @ 256 ** numpy.arange(bits // 8)
    if flags & GREY:
        fields[1:3] = fields[:1] * 2
    _, _, kind, order = FORMATS[name]
    units = {
        channel: (words & mask) / mask if mask else numpy.full((5, 7), channel == "A")
        for channel, mask in zip("RGBA", fields)
    }
    expected = numpy.rint(numpy.dstack([units[each] for each in order]) * numpy.iinfo(kind).max)
    if fields[1] == 0xFFC00:
        # As Direct3D 9's tools write them.
        masks = (flags, bits, *fields[2::-1], fields[3])
    files = [dds((7, 5), data, masks=masks)]
    files += [dds((7, 5), data, dxgi=dxgi)] if dxgi else []
    files += [ktx2((7, 5), vk_format, [data])] if vk_format else []
    for file in files:
        level, said = read_back(file)
        assert numpy.array_equal(level, expected) and f", {name}," in said


def pillow_writes(mode):
    try:
        Image.new(mode, (1, 1)).save(io.BytesIO(), "DDS")
    except OSError:
        return False
    return True


# Pillow 9.0 writes no grey.
@pytest.mark.parametrize("mode", [*filter(pillow_writes, ["L", "LA"]), "RGB", "RGBA"])
def test_what_pillow_writes_is_read(mode):
    picture = Image.frombytes(mode, (7, 5), random_bytes(35 * len(mode)))
    file = io.BytesIO()
    picture.save(file, "DDS")
    level, _ = read_back(file.getvalue(), "--format=rgba8")
    assert numpy.array_equal(level, picture.convert("RGBA"))


@pytest.mark.parametrize(
    "code, dxgi, vk_format, kind, channels, name",
    [
        (111, 54, 76, "f2", 1, "r32f"),
        (112, 34, 83, "f2", 2, "rgba16f"),
        (113, 10, 97, "f2", 4, "rgba16f"),
        (114, 41, 100, "f4", 1, "r32f"),
        (115, 16, 103, "f4", 2, "rgba32f"),
        (None, 6, 106, "f4", 3, "rgba32f"),
        (116, 2, 109, "f4", 4, "rgba32f"),
    ],
)
def test_floats_keep_their_values(code, dxgi, vk_format, kind, channels, name):
    stored = numpy.random.default_rng(1).normal(0, 900, (3, 5, channels)).astype(kind)
    expected = numpy.tile([0.0, 0, 0, 1], (3, 5, 1))
    expected[..., :channels] = stored
    files = [dds((5, 3), stored.tobytes(), dxgi=dxgi), ktx2((5, 3), vk_format, [stored.tobytes()])]
    for file in files + ([dds((5, 3), stored.tobytes(), bytes([code]))] if code else []):
        level, said = read_back(file)
        assert numpy.array_equal(level, expected[..., : level.shape[2]]) and f", {name}," in said


def test_packed_floats_keep_their_values():
    short = 15 << 6 | 32 | (17 << 6 | 1) << 11 | (14 << 5 | 31) << 22
    shared = 511 | 1 << 9 | 256 << 18 | 31 << 27
    for dxgi, word, expected in (26, short, [1.5, 4.0625, 63 / 64]), (
        67,
        shared,
        [65408, 128, 32768],
    ):
        level, _ = read_back(dds((1, 1), struct.pack("<I", word), dxgi=dxgi))
        assert level.tolist() == [[[*expected, 1]]]


def test_a_files_colour_space_and_premultiplication_are_kept():
    block = bytes(16)
    for file, expected in [
        (dds((4, 4), block, dxgi=99), "rgba8, srgb (its file says so)"),
        (dds((4, 4), block, dxgi=98, dx10=(3, 0, 1, 2)), "rgba8, linear, premultiplied ("),
        (ktx2((4, 4), 146, [block], transfer=2, flags=1), "rgba8, srgb, premultiplied ("),
        (ktx2((2, 1), 91, [block], transfer=2), "rgba16, srgb ("),
    ]:
        assert expected in read_back(file)[1]
    for dxgi, is_named in (98, True), (97, False):
        said = read_back(dds((4, 4), block, dxgi=dxgi), "--color=srgb")[1]
        assert "rgba8, srgb" in said and ("taken as srgb" in said) == is_named


def test_ktx2_is_read_however_it_is_packed():
    levels = [random_bytes(24 * 3), random_bytes(6 * 3)]
    plain, _ = read_back(ktx2((6, 4), 23, levels))
    for changes in [
        {"count": 0},
        {"layers": 1},
        {"scheme": 3, "pack": zlib.compress},
        {"scheme": 2, "pack": zstd},
        {"scheme": 2, "pack": lambda data: zstd(data, True)},
        {"scheme": 2, "pack": lambda data: zstd(data[:5], True) + zstd(data[5:])},
    ]:
        level, said = read_back(ktx2((6, 4), 23, levels, **changes))
        assert numpy.array_equal(level, plain)
        assert ("2 levels are rebuilt" in said) == ("count" not in changes)


def test_a_flat_level_may_pack_as_tightly_as_it_can():
    for scheme, pack in (2, zstd), (3, lambda data: zlib.compress(data, 9)):
        level, _ = read_back(ktx2((2048, 2048), 9, [bytes(1 << 22)], scheme=scheme, pack=pack))
        assert level.shape == (2048, 2048, 1) and not level.any()


def test_careless_dds_headers_are_read():
    rows = [random_bytes(9), random_bytes(10)[:9]]
    masks = (RGB, 24, 0xFF0000, 0xFF00, 0xFF, 0)
    clean = dds((3, 2), b"".join(rows) + bytes(3), masks=masks, levels=2)
    expected, _ = read_back(clean)
    unflagged = patched(clean, 8, "<I", 0x1007)
    for file, note in [
        (unflagged, "2 levels are rebuilt"),
        (patched(unflagged, 28, "<I", 0xCDCDCDCD), "3 bytes after"),
        (patched(clean, 28, "<I", 0), "3 bytes after"),
        (patched(clean, 104, "<I", 0xFF000000), "rebuilt"),
        (dds((3, 2), bytes(3).join(rows) + bytes(7), masks=masks, levels=2), "rebuilt"),
    ]:
        level, said = read_back(file)
        assert numpy.array_equal(level, expected) and note in said


def test_what_ktx2_asks_for_and_does_not_get_is_noted():
    def said(*metadata, **changes):
        Path("in").write_bytes(ktx2((1, 1), 9, [b"x"], metadata=metadata, **changes))
        return bench("render", "--texture=in", "--size=4x4", "--out=frame.png").stderr

    assert "note" not in said(b"KTXorientation\0rd\0", b"KTXswizzle\0rgba\0")
    both = said(b"KTXorientation\0ru\0", b"KTXswizzle\0rrr1\0")
    assert "KTXorientation" in both and "KTXswizzle of 'rrr1'" in both
    assert "transfer function" in said(transfer=13)


BLOCK = bytes(16)
SMALL = ktx2((4, 4), 9, [BLOCK])
REFUSED = [
    ("5 of the six faces", dds((4, 4), BLOCK * 5, b"DXT5", caps2=0x7E00)),
    ("3 faces", ktx2((4, 4), 9, [BLOCK * 3], faces=3)),
    ("cube map array", dds((4, 4), BLOCK * 12, dxgi=77, dx10=(3, 4, 2, 0))),
    ("cube map array", ktx2((4, 4), 9, [BLOCK * 12], faces=6, layers=2)),
    ("square, and not 4x2", dds((4, 2), BLOCK * 6, b"DXT5", caps2=0xFE00)),
    ("square, and not 8x2", ktx2((8, 2), 9, [BLOCK * 6], faces=6)),
    ("need 96 bytes", dds((4, 4), BLOCK * 5, b"DXT5", caps2=0xFE00)),
    ("need 96", ktx2((4, 4), 9, [BLOCK], faces=6)),
    ("volume", dds((4, 4), BLOCK * 2, b"DXT5", caps2=0x200000)),
    ("volume", dds((4, 4), BLOCK * 2, dxgi=77, dx10=(4, 0, 1, 0))),
    ("volume", ktx2((4, 4), 9, [BLOCK * 2], depth=2)),
    ("need 48 bytes", dds((4, 4), BLOCK * 2, dxgi=77, dx10=(3, 0, 3, 0))),
    ("limit of 2048", dds((4, 4), BLOCK * 2049, dxgi=77, dx10=(3, 0, 2049, 0))),
    ("limit of 2048", ktx2((4, 4), 9, [BLOCK], layers=2**32 - 1)),
    ("2^31 texels", ktx2((2048, 2048), 9, [BLOCK], layers=2048)),
    ("8192 a side", dds((32768, 32768), BLOCK, b"DXT5", caps2=0xFE00)),
    ("Basis Universal (ETC1S)", ktx2((4, 4), 0, [BLOCK], scheme=1, model=163)),
    ("Basis Universal (UASTC)", ktx2((4, 4), 0, [BLOCK], scheme=2, model=166)),
    ("BC6H", dds((4, 4), BLOCK, dxgi=95)),
    ("BC6H", ktx2((4, 4), 143, [BLOCK])),
    ("ETC2", ktx2((4, 4), 151, [BLOCK])),
    ("ASTC", ktx2((4, 4), 157, [BLOCK])),
    ("Vulkan format 41", ktx2((2, 2), 41, [BLOCK])),
    ("DXGI format 0", dds((4, 4), BLOCK, dxgi=0)),
    ("'RXGB'", dds((4, 4), BLOCK, b"RXGB")),
    ("palette", dds((4, 4), BLOCK, masks=(0x20, 8, 0, 0, 0, 0))),
    ("mask 0xa", dds((4, 4), BLOCK, masks=(RGB, 8, 0xA, 0, 0, 0))),
    ("scheme 9", ktx2((4, 4), 9, [BLOCK], scheme=9)),
    ("empty", dds((0, 4), BLOCK, b"DXT5")),
    ("32768", dds((4, 2**32 - 1), BLOCK, b"DXT5")),
    ("counts 4 levels", dds((4, 4), BLOCK * 4, b"DXT5", levels=4)),
    ("counts 99 levels", ktx2((4, 4), 9, [BLOCK], count=99)),
    ("truncated", dds((4, 4), BLOCK, b"DXT5", levels=2)),
    ("truncated", dds((32768, 32768), BLOCK, dxgi=2)),
    ("truncated", SMALL[:-1]),
    ("truncated", patched(SMALL, 80, "<Q", 2**64 - 8)),
    ("need 17179869184", ktx2((32768, 32768), 109, [BLOCK])),
    ("bad zlib", ktx2((4, 4), 9, [BLOCK], scheme=3)),
    ("bad Zstandard", ktx2((4, 4), 9, [BLOCK], scheme=2)),
    ("only 15", ktx2((4, 4), 9, [BLOCK], scheme=3, pack=lambda data: zlib.compress(data[1:]))),
]


@pytest.mark.parametrize("cause, file", REFUSED, ids=[cause for cause, _ in REFUSED])
def test_what_cannot_be_read_is_refused_by_name(cause, file):
    Path("bad").write_bytes(file)
    line = refusal("mips", "bad", "--out=out")
    assert line.startswith("bench: bad: ") and cause in line and not Path("out").exists()


@pytest.mark.parametrize("states_size, cause", [(False, "cannot unpack"), (True, "has 16")])
def test_a_claimed_size_is_held_to_the_packed_bytes(states_size, cause):
    file = ktx2((32768, 32768), 109, [BLOCK], scheme=2, pack=lambda data: zstd(data, states_size))
    Path("bomb").write_bytes(patched(file, 96, "<Q", 1 << 34))
    assert cause in refusal("mips", "bomb", "--out=out")


def export_all(name, *outs):
    """From texels of this format, which are returned."""
    vk_format, _, kind, order = FORMATS[name]
    noise = numpy.random.default_rng(3)
    shape = (5, 11, len(order))
    texels = noise.normal(0, 50, shape) if "f" in kind else noise.integers(0, 65536, shape)
    Path("in.ktx2").write_bytes(ktx2((11, 5), vk_format, [texels.astype(kind).tobytes()]))
    for out in outs:
        bench("mips", "in.ktx2", f"--out={out}")
    return texels.astype(kind)


@pytest.mark.parametrize("name", FORMATS)
def test_ktx2_describes_every_format(name):
    vk_format, _, kind, order = FORMATS[name]
    texels = export_all(name, "out.ktx2")
    file, levels = parse_ktx2("out.ktx2"), ktx2_levels("out.ktx2")
    assert (file["vkFormat"], file["typeSize"]) == (vk_format, texels.itemsize)
    assert file["levels"] == [level.tobytes().hex() for level in levels] and len(levels) == 4
    assert numpy.array_equal(levels[0], texels)
    (descriptor,) = file["dataFormatDescriptor"]
    assert descriptor["bytesPlane"][0] == texels[0, 0].nbytes and descriptor["flags"] == 0
    bits = 8 * texels.itemsize
    # The bits of -1.0 and 1.0, which the parser gives as signed numbers.
    limits = (-0x40800000, 0x3F800000) if "f" in kind else (0, 2**bits - 1)
    keys = ("bitOffset", "bitLength", "channelType", "sampleLower", "sampleUpper")
    assert [tuple(map(sample.get, keys)) for sample in descriptor["samples"]] == [
        (place * bits, bits - 1, dict(R=0, G=1, B=2, A=15)[channel] | 0xC0 * ("f" in kind), *limits)
        for place, channel in enumerate(order)
    ]
    offsets = numpy.frombuffer(Path("out.ktx2").read_bytes(), "u8", 12, 80)[::3]
    assert not (offsets % int(numpy.lcm(4, texels[0, 0].nbytes))).any()


@pytest.mark.parametrize("name", FORMATS)
def test_dds_and_a_folder_hold_what_ktx2_does(name):
    _, dxgi, kind, order = FORMATS[name]
    export_all(name, "out.ktx2", "out.dds", "levels")
    levels, file = ktx2_levels("out.ktx2"), Path("out.dds").read_bytes()
    assert struct.unpack_from("<5I", file, 12) == (5, 11, levels[0][0].nbytes, 0, 4)
    if name != "rgba8":
        assert file[84:88] == b"DX10" and struct.unpack_from("<5I", file, 128) == (dxgi, 3, 0, 1, 1)
    assert file[128 if name == "rgba8" else 148 :] == b"".join(map(bytes, levels))
    suffix = "exr" if "f" in kind else "png"
    assert len(list(Path("levels").iterdir())) == 4
    level = levels[1][..., [order.index(each) for each in "RGBA" if each in order]]
    found = dumped(f"levels/level-1.{suffix}", level.shape)
    assert found.shape[2] == {1: 1, 2: 3, 4: 4}[len(order)] and not found[..., len(order) :].any()
    # It prints nine decimal places.
    assert abs(found[..., : len(order)] - level).max() < 1e-9


@pytest.mark.parametrize("suffix", ["ktx2", "dds"])
@pytest.mark.parametrize(
    "flags",
    [f"--format={name}" for name in FORMATS]
    + ["--color=srgb", "--color=srgb --format=bgra8", "--alpha=premultiply"]
    + ["--alpha=premultiply --format=rgba16f"],
)
def test_exports_are_read_back_whole(suffix, flags):
    """A built-in texture's alpha is independent unless a flag says otherwise."""
    first = bench("mips", "foliage:21x10", *flags.split(), f"--out=first.{suffix}").stdout
    again = bench(
        "mips",
        f"first.{suffix}",
        *["--alpha=independent"] * ("alpha" not in flags),
        f"--out=again.{suffix}",
    ).stdout
    assert again.replace("again", "first").startswith(first.rstrip() + " (")
    assert Path(f"again.{suffix}").read_bytes() == Path(f"first.{suffix}").read_bytes()


@pytest.mark.parametrize("name", ["rgba8", "rgba16", "r8", "rg8", "bgra8"])
def test_srgb_is_named_or_refused(name):
    arguments = ("mips", "brick:4", f"--format={name}", "--color=srgb")
    bench(*arguments, "--out=out.ktx2")
    file = parse_ktx2("out.ktx2")
    assert file["vkFormat"] == SRGB_TWINS.get(FORMATS[name][0], 91)
    assert file["dataFormatDescriptor"][0]["transferFunction"] == 2
    assert f"{name}, srgb" in bench("mips", "out.ktx2", "--out=again.ktx2").stdout
    if name in ("rgba16", "r8", "rg8"):
        assert "write .ktx2" in refusal(*arguments, "--out=out.dds")


def test_normals_are_stored_as_linear_and_premultiplying_is_flagged():
    for flag, flags, alpha_mode in ("--color=normal", 0, 1), ("--alpha=premultiply", 1, 2):
        for out in "out.ktx2", "out.dds":
            bench("mips", "foliage:4", flag, "--format=bgra8", f"--out={out}")
        file = parse_ktx2("out.ktx2")
        (descriptor,) = file["dataFormatDescriptor"]
        assert (file["vkFormat"], descriptor["transferFunction"], descriptor["flags"]) == (
            44,
            1,
            flags,
        )
        assert struct.unpack_from("<I12xI", Path("out.dds").read_bytes(), 128) == (87, alpha_mode)
    assert "PNG cannot say" in bench("mips", "foliage:4", "--alpha=premultiply", "--out=out").stderr


@pytest.mark.parametrize("name", ["checker.ktx2", "checker.dds"])
def test_released_exports_are_read(name):
    released = ROOT / "tests/formats/schema-1" / name
    assert "3 levels from 6x3, rgba8, srgb" in bench("mips", released, "--out=read").stdout
    bench("mips", "checker:6x3", "--color=srgb", "--out=made")
    run("diff", "-r", "read", "made")
    assert pixels("read/level-0.png").shape == (3, 6, 4)
