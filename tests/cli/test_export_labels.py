"""An export keeps what its source says of its texels, or converts them. It never relabels them."""

import struct
import zlib
from pathlib import Path

import numpy
import pytest
import tifffile
from containers import dds, dumped, ktx2, ktx2_levels, parse_ktx2, read_back
from gltf_files import encoded
from PIL import Image
from tools import bench, pixels, refusal, run

BT2020 = "0.708,0.292,0.170,0.797,0.131,0.046,0.3127,0.329"
P3_NUMBER, BT2020_NUMBER = 10, 4
GREY_AND_ALPHA = (0x20001, 16, 0xFF, 0, 0, 0xFF00)


def flat_exr(name, colour, *attributes):
    channels = colour.count(",") + 1
    pattern = ("--pattern", f"constant:color={colour}", "8x8", channels)
    run("oiiotool", *pattern, *attributes, "-d", "float", "-o", name)
    return name


def chromaticities(numbers):
    return "--attrib:type=float[8]", "chromaticities", numbers


def test_a_cut_out_takes_no_colour_from_its_clear_texels_and_lends_them_its_own():
    texels = numpy.full((32, 32, 4), (255, 0, 255, 0), "u1")
    texels[5:7, 20] = (10, 200, 30, 255)
    Image.fromarray(texels).save("leaf.png")
    bench("mips", "leaf.png", "--out=out.ktx2")
    first, *built = ktx2_levels("out.ktx2")
    assert (first == texels).all() and built[0][2, 10, 3] == 64 and built[-1][0, 0, 3] <= 1
    assert all(abs(level[..., :3].astype(int) - (10, 200, 30)).max() <= 1 for level in built)
    bench("mips", "leaf.png", "--color=linear", "--alpha=independent", "--out=out.ktx2")
    assert ktx2_levels("out.ktx2")[1][2, 10].tolist() == [194, 50, 199, 64]


def test_a_clear_texel_takes_the_colour_that_is_nearest():
    texels = numpy.zeros((4, 32, 4), "u1")
    texels[:, 2:4], texels[:, 28:] = (255, 0, 0, 255), (0, 0, 255, 255)
    Image.fromarray(texels).save("a.png")
    for wrap, at_the_edge in ("clamp", [255, 0, 0, 0]), ("repeat,clamp", [188, 0, 188, 0]):
        bench("mips", "a.png", f"--wrap={wrap}", "--out=out.ktx2")
        row = ktx2_levels("out.ktx2")[1][0].tolist()
        assert (row[0], row[2], row[13]) == (at_the_edge, [255, 0, 0, 0], [0, 0, 255, 0])


def test_gloss_in_a_wall_s_alpha_weights_nothing_but_a_sprite_s_opacity_does():
    wall = numpy.random.default_rng(1).integers(0, 256, (64, 64, 1)).repeat(4, 2)
    wall[..., 3] //= 3
    sprite = wall.copy()
    sprite[[0, -1], :, 3] = sprite[:, [0, -1], 3] = 0
    for texels, alpha in (wall, "independent"), (sprite, "weighted"):
        Image.fromarray(texels.astype("u1")).save("a.png")
        bench("mips", "a.png", "--out=found.ktx2")
        bench("mips", "a.png", f"--alpha={alpha}", "--out=told.ktx2")
        assert Path("found.ktx2").read_bytes() == Path("told.ktx2").read_bytes()


def test_a_folder_s_alpha_flag_is_for_its_colours():
    texels = numpy.array([[(0, 40, 0, 255), (200, 40, 100, 0)]], "u1")
    Path("art").mkdir()
    for name in "leaf", "leaf_orm":
        Image.fromarray(texels).save(f"art/{name}.png")
    done = bench("mips", "art", "--alpha=weighted,coverage:0.7", "--as=ktx2", "--out=o")
    assert "leaf_orm.png: it holds no colours" in done.stderr
    assert ktx2_levels("o/leaf_orm.ktx2")[1].tolist() == [[[100, 40, 50, 128]]]
    assert ktx2_levels("o/leaf.ktx2")[1][0, 0, :3].tolist() == [0, 40, 0]


def test_video_s_codings_are_kept_or_refused():
    for name, coding in ("pq.png", [9, 16, 0, 1]), ("narrow.png", [1, 1, 0, 0]):
        plain = encoded(numpy.full((2, 2, 3), 100, "u1"))
        chunk = b"cICP" + bytes(coding)
        tag = struct.pack(">I8sI", 4, chunk, zlib.crc32(chunk))
        Path(name).write_bytes(plain[:33] + tag + plain[33:])
    bench("mips", "pq.png", "--out=pq.ktx2")
    (descriptor,) = parse_ktx2("pq.ktx2")["dataFormatDescriptor"]
    assert (descriptor["colorPrimaries"], descriptor["transferFunction"]) == (BT2020_NUMBER, 10)
    for name, cause in ("pq.png", "PQ"), ("pq.ktx2", "PQ"), ("narrow.png", "narrow range"):
        assert cause in refusal("mips", name, "--out=out.dds")
        bench("mips", name, "--color=linear", "--out=out.dds")


def test_the_alpha_of_data_weights_nothing():
    texels = numpy.array([[(0, 40, 0, 255), (200, 40, 100, 0)]], "u1")
    Image.fromarray(texels).save("rock_orm.png")
    bench("mips", "rock_orm.png", "--out=out.ktx2")
    assert ktx2_levels("out.ktx2")[1].tolist() == [[[100, 40, 50, 128]]]
    Path("custom.dds").write_bytes(dds((2, 1), texels.tobytes(), dxgi=28, dx10=(3, 0, 1, 4)))
    bench("mips", "custom.dds", "--color=srgb", "--out=between.ktx2")
    bench("mips", "between.ktx2", "--out=last.dds")
    assert ktx2_levels("between.ktx2")[1][0, 0, 0] == 146
    assert struct.unpack_from("<I", Path("last.dds").read_bytes(), 144) == (4,)


@pytest.mark.parametrize("flags", [(), ("--alpha=independent",)])
@pytest.mark.parametrize("out", ["out.ktx2", "out"])
def test_light_with_no_alpha_survives_a_kernel_that_rings(flags, out):
    glow = flat_exr("glow.exr", "0.5,0.25,1,0")
    bench(
        "mips", glow, "--format=rgba8", "--color=srgb", "--kernel=lanczos", *flags, f"--out={out}"
    )
    levels = ktx2_levels(out) if "." in out else map(pixels, Path(out).iterdir())
    assert all((level == (188, 137, 255, 0)).all() for level in levels)


def test_openexr_is_premultiplied_and_png_is_straight():
    Image.new("RGBA", (4, 4), (255, 255, 0, 51)).save("a.png")
    bench("mips", "a.png", "--format=rgba32f", "--out=floats")
    assert dumped("floats/level-1.exr", (2, 2))[0, 0] == pytest.approx([0.2, 0.2, 0, 0.2])
    bench("mips", "floats/level-0.exr", "--format=rgba8", "--color=srgb", "--out=back")
    assert pixels("back/level-2.png").tolist() == [[[255, 255, 0, 51]]]


def test_a_product_of_codes_becomes_one_of_light():
    """White at a fifth of its opacity, as an image editor premultiplies it."""
    texels = numpy.full((2, 2, 4), 51, "u1")
    tifffile.imwrite("a.tif", texels, photometric="rgb", extrasamples=["assocalpha"])
    assert "premultiplied" in bench("mips", "a.tif", "--out=out.ktx2").stdout
    assert ktx2_levels("out.ktx2")[0][0, 0].tolist() == [124, 124, 124, 51]
    bench("mips", "a.tif", "--out=levels")
    assert pixels("levels/level-0.png")[0, 0].tolist() == [255, 255, 255, 51]


def test_a_sun_that_overflowed_stays_the_brightest():
    texels = numpy.array([[[numpy.inf, 30000, numpy.nan, 1]] * 2], "f2")
    level, _ = read_back(ktx2((2, 1), 97, [texels.tobytes()]))
    assert level[0, 0].tolist() == [65504, 30000, 0, 1]
    assert ktx2_levels("read.ktx2")[1][0, 0, 0] == 65504


def test_primaries_are_kept_where_a_file_can_name_them_and_else_converted():
    wide = flat_exr("wide.exr", "1,0,0", *chromaticities(BT2020))
    for out in "levels", "out.ktx2", "out.dds":
        bench("mips", wide, f"--out={out}")
    assert "0.708, 0.292, 0.17" in run("oiiotool", "--info", "-v", "levels/level-1.exr").stdout
    assert parse_ktx2("out.ktx2")["dataFormatDescriptor"][0]["colorPrimaries"] == BT2020_NUMBER
    assert ktx2_levels("out.ktx2")[0][0, 0].tolist() == [1, 0, 0, 1]
    # From ITU-R BT.2407.
    last_texel = struct.unpack("<4f", Path("out.dds").read_bytes()[-16:])
    assert last_texel == pytest.approx((1.6605, -0.1246, -0.0182, 1), abs=1e-3)


def test_primaries_pass_from_ktx2_through_png_and_back():
    texel = bytes([200, 100, 50, 255])
    Path("p3.ktx2").write_bytes(ktx2((2, 1), 43, [texel * 2], transfer=2, primaries=P3_NUMBER))
    for _ in "first", "again":
        bench("mips", "p3.ktx2", "--out=levels")
    bench("mips", "levels/level-0.png", "--out=back.ktx2")
    (descriptor,) = parse_ktx2("back.ktx2")["dataFormatDescriptor"]
    assert (descriptor["colorPrimaries"], descriptor["transferFunction"]) == (P3_NUMBER, 2)
    assert bytes(ktx2_levels("back.ktx2")[1]) == texel
    bench("mips", "p3.ktx2", "--out=out.dds")
    assert (
        abs(numpy.frombuffer(Path("out.dds").read_bytes()[-4:], "u1") - [215, 93, 31, 255]).max()
        <= 1
    )


def icc_profile(colorants, gamma):
    def fixed(*numbers):
        return b"".join(struct.pack(">i", round(65536 * number)) for number in numbers)

    tags = {
        b"%cXYZ" % name: b"XYZ " + bytes(4) + fixed(*xyz) for name, xyz in zip(b"rgb", colorants)
    }
    tags |= {b"%cTRC" % name: b"para" + bytes(8) + fixed(gamma) for name in b"rgb"}
    table, data = struct.pack(">I", len(tags)), b""
    for name, body in tags.items():
        table += name + struct.pack(">2I", 132 + 12 * len(tags) + len(data), len(body))
        data += body
    size = 128 + len(table) + len(data)
    header = struct.pack(">I4xI12s12x4s28x", size, 0x4000000, b"mntrRGB XYZ ", b"acsp")
    return (header + fixed(0.9642, 1, 0.8249)).ljust(128, b"\0") + table + data


@pytest.mark.parametrize("kind", ["JPEG", "TIFF", "WEBP", "PNG"])
def test_a_photograph_s_profile_gives_its_primaries_and_its_curve(kind):
    display_p3 = [(0.5151, 0.2412, -0.0011), (0.2920, 0.6922, 0.0419), (0.1571, 0.0666, 0.7841)]
    texels = numpy.random.default_rng(0).integers(0, 256, (16, 16, 3), "u1")
    for gamma, transfer in (2.2, 2), (1, 1):
        read_back(encoded(texels, kind, icc_profile=icc_profile(display_p3, gamma)))
        (descriptor,) = parse_ktx2("read.ktx2")["dataFormatDescriptor"]
        assert (descriptor["colorPrimaries"], descriptor["transferFunction"]) == (
            P3_NUMBER,
            transfer,
        )


def test_an_orientation_and_a_swizzle_are_kept_or_applied():
    keys = (b"KTXorientation\0ru\0", b"KTXswizzle\0grr1\0")
    Path("a.ktx2").write_bytes(ktx2((1, 2), 16, [bytes([1, 2, 3, 4])], metadata=keys))
    for out in "out.ktx2", "out.dds", "levels":
        bench("mips", "a.ktx2", f"--out={out}")
    kept = parse_ktx2("out.ktx2")["keyValue"]
    assert (kept["KTXorientation"], kept["KTXswizzle"]) == ("ru", "grr1")
    assert ktx2_levels("out.ktx2")[0].tolist() == [[[1, 2]], [[3, 4]]]
    for upright in "out.dds", "levels/level-0.png":
        assert pixels(upright).tolist() == [[[4, 3, 3, 255]], [[2, 1, 1, 255]]]


def test_an_exif_orientation_goes_into_a_png():
    exif = Image.Exif()
    exif[274] = 6
    Image.new("RGB", (4, 2)).save("a.jpg", exif=exif)
    for _ in "first", "again":
        bench("mips", "a.jpg", "--out=levels")
    with Image.open("levels/level-0.png") as level:
        assert (level.size, level.getexif()[274]) == ((4, 2), 6)


@pytest.mark.parametrize("flags", ["", "--color=linear"])
@pytest.mark.parametrize("out, first", [("out", "out/level-0.png"), ("out.dds", "out.dds")])
def test_linear_values_are_read_back_as_linear(flags, out, first):
    Image.new("RGB", (4, 4), "grey").save("rock_height.png")
    bench("mips", "rock_height.png", *flags.split(), f"--out={out}")
    assert "rgba8, linear" in bench("mips", first, "--out=again.ktx2").stdout


def test_dds_takes_what_it_has_no_srgb_form_for():
    Image.new("L", (2, 2), 100).save("a.png")
    assert "r8, linear" in bench("mips", "a.png", "--format=r8", "--out=a.dds").stdout
    assert Path("a.dds").read_bytes()[-1] == 100
    assert "DDS has no" in refusal("mips", "a.png", "--format=r8", "--color=srgb", "--out=a.dds")
    bench("mips", "a.png", "--format=rgba16", "--out=a.dds")
    assert struct.unpack("<H6x", Path("a.dds").read_bytes()[-8:])[0] == pytest.approx(8352, abs=1)


def test_two_channels_that_are_stored_as_grey_and_alpha_are_read_as_two():
    file = dds((2, 1), bytes([90, 170] * 2), masks=GREY_AND_ALPHA)
    assert read_back(file, "--color=normal", "--format=rg8")[0][0, 0].tolist() == [90, 170]
    assert read_back(file)[0][0, 0].tolist() == [90, 90, 90, 170]


def test_a_tiff_that_does_not_say_which_end_is_black_is_not_inverted():
    tifffile.imwrite("a.tif", numpy.full((2, 2), 30, "u1"))
    photometric = struct.pack("<2H", 262, 3)
    data = Path("a.tif").read_bytes().replace(photometric, struct.pack("<2H", 263, 3))
    level, said = read_back(data)
    assert level[0, 0, 0] == 30 and "no Photometric tag" in said
