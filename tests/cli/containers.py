"""DDS and KTX2 files, made and taken apart without graze."""

import functools
import json
import re
import struct
from pathlib import Path

import numpy
from tools import BUILD, bench, run

KTX2_MARK = b"\xabKTX 20\xbb\r\n\x1a\n"
# graze's formats: Vulkan's number, DXGI's, a channel's type, and the channels as they are stored.
FORMATS = {
    "rgba8": (37, 28, "u1", "RGBA"),
    "rgba16": (91, 11, "u2", "RGBA"),
    "r8": (9, 61, "u1", "R"),
    "rg8": (16, 49, "u1", "RG"),
    "bgra8": (44, 87, "u1", "BGRA"),
    "rgba16f": (97, 10, "f2", "RGBA"),
    "rgba32f": (109, 2, "f4", "RGBA"),
    "r32f": (100, 41, "f4", "R"),
}
SRGB_TWINS = {37: 43, 9: 15, 16: 22, 44: 50}
PARSE_KTX2 = """import {read} from "ktx-parse"; import {readFileSync} from "fs";
const file = read(readFileSync(process.argv[1]));
const levels = file.levels.map(level => Buffer.from(level.levelData).toString("hex"));
console.log(JSON.stringify({...file, levels}));"""


def dds(size, data, code=None, *, dxgi=None, masks=None, levels=1, caps2=0, dx10=(3, 0, 1, 0)):
    """`masks` is the format's flags, a texel's bits, and the four masks."""
    flags, *layout = masks or (4, 0, 0, 0, 0, 0)
    code = b"DX10" if dxgi is not None else code or b""
    header = struct.pack("<4s7I44x", b"DDS ", 124, 0x21007, size[1], size[0], 0, 0, levels)
    header += struct.pack("<2I4s7I12x", 32, flags, code, *layout, 0x1000, caps2)
    return header + (struct.pack("<5I", dxgi, *dx10) if dxgi is not None else b"") + data


def ktx2(size, vk_format, levels, *, pack=bytes, metadata=(), **changes):
    fields = {"depth": 0, "layers": 0, "faces": 1, "count": len(levels), "scheme": 0}
    described = {"model": 1, "primaries": 1, "transfer": 1, "flags": 0}
    descriptor = struct.pack("<2I2H4B12x", 28, 0, 2, 24, *map((described | changes).get, described))
    pairs = b"".join(
        struct.pack("<I", len(pair)) + pair + bytes(-len(pair) % 4) for pair in metadata
    )
    start = 80 + 24 * len(levels)
    header = struct.pack("<9I", vk_format, 1, *size, *map((fields | changes).get, fields))
    header += struct.pack("<4I16x", start, 28, start + 28, len(pairs))
    index = data = b""
    for level in reversed(levels):
        packed = pack(level)
        offset = start + 28 + len(pairs) + len(data)
        index = struct.pack("<3Q", offset, len(packed), len(level)) + index
        data += packed
    return KTX2_MARK + header + index + descriptor + pairs + data


def patched(data, offset, layout, *values):
    changed = bytearray(data)
    struct.pack_into(layout, changed, offset, *values)
    return bytes(changed)


def parse_ktx2(path):
    command = ("node", "--input-type=module", "-e", PARSE_KTX2, Path(path).resolve())
    return json.loads(run(*command, cwd=BUILD).stdout)


def ktx2_levels(path, *layers):
    """Each as rows of texels, or as so many layers of them, with its channels as stored."""
    data = Path(path).read_bytes()
    vk_format, _, width, height, _, _, _, count = struct.unpack_from("<8I", data, 12)
    ((kind, channels),) = [
        (kind, channels)
        for number, _, kind, channels in FORMATS.values()
        if vk_format in (number, SRGB_TWINS.get(number))
    ]
    levels = []
    for level in range(count):
        offset, size = struct.unpack_from("<2Q", data, 80 + 24 * level)
        shape = (*layers, max(height >> level, 1), max(width >> level, 1), len(channels))
        levels.append(numpy.frombuffer(data[offset:][:size], kind).reshape(shape))
    return levels


def read_back(data, *flags):
    """Level 0 as graze reads it, and all that it says."""
    Path("in").write_bytes(data)
    done = bench("mips", "in", *flags, "--out=read.ktx2")
    return ktx2_levels("read.ktx2")[0], done.stdout + done.stderr


@functools.cache
def openimageio_reads_more_than_dxt():
    """From 2.4 on. Before, Pillow is the only other decoder of BC4, BC5 and BC7."""
    major, minor = re.search(r"OpenImageIO (\d+)\.(\d+)", run("oiiotool", "--help").stdout).groups()
    return (int(major), int(minor)) >= (2, 4)


def dumped(path, shape, *flags):
    """The numbers that OpenImageIO finds stored in a file."""
    lines = run("oiiotool", "--no-autopremult", *flags, "--dumpdata", path).stdout.splitlines()
    texels = [line.split("):")[1].split("(")[0].split() for line in lines if "Pixel (" in line]
    return numpy.array(texels[: shape[0] * shape[1]], float).reshape(*shape[:2], -1)
