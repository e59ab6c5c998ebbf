"""TGA, BMP, TIFF and Radiance HDR files in the forms that Pillow and oiiotool may not write."""

import itertools
import struct

import numpy


def runs_of(items, longest):
    """Each stretch of equal items, as its length and the item."""
    for item, stretch in itertools.groupby(items):
        length = len(list(stretch))
        for start in range(0, length, longest):
            yield min(longest, length - start), item


def tga(texels, kind, descriptor=0x20, palette=None, first_index=0, name=b"", alpha_kind=None):
    """`texels` are rows of texels of bytes, as they are stored. Runs cross the rows' ends."""
    height, width, depth = texels.shape
    colours = (0, 0) if palette is None else (len(palette), 8 * palette.shape[1])
    header = struct.pack("<3B2HB", len(name), palette is not None, kind, first_index, *colours)
    header += struct.pack("<4H2B", 0, 0, width, height, 8 * depth, descriptor)
    body = texels.tobytes()
    if kind & 8:
        runs = runs_of(map(bytes, texels.reshape(-1, depth)), 128)
        body = b"".join(bytes([count - 1 | (count > 1) << 7]) + texel for count, texel in runs)
    data = header + name + (b"" if palette is None else palette.tobytes()) + body
    if alpha_kind is None:
        return data
    extension = struct.pack("<H492xB", 495, alpha_kind)
    return data + extension + struct.pack("<2I", len(data), 0) + b"TRUEVISION-XFILE.\0"


def bmp(body, width, height, bits, compression=0, info=40, masks=(), palette=b"", gap=0):
    if info == 12:
        header = struct.pack("<I4H", info, width, height, 1, bits)
    else:
        fields = (info, width, height, 1, bits, compression, len(body), len(palette) // 4)
        header = struct.pack("<I2i2H2I8xI4x", *fields) + struct.pack(f"<{len(masks)}I", *masks)
    header = header.ljust(info, b"\0") + palette + bytes(gap)
    start = 14 + len(header)
    return b"BM" + struct.pack("<I4xI", start + len(body), start) + header + body


def bmp_rows(rows):
    return b"".join(row.tobytes() + bytes(-row.nbytes % 4) for row in rows)


def packed(indices, bits):
    return numpy.packbits(indices[..., None] >> numpy.arange(bits)[::-1] & 1)


def packed_tiff(rgb, bits):
    """One strip, whose rows each start on a byte."""
    height, width, _ = rgb.shape
    strip = b"".join(packed(row, bits).tobytes() for row in rgb)
    tags = {256: width, 257: height, 258: bits, 259: 1, 262: 2, 273: 8, 277: 3, 279: len(strip)}
    entries = b"".join(struct.pack("<2HI2H", tag, 3, 1, value, 0) for tag, value in tags.items())
    strip += bytes(len(strip) % 2)
    header = struct.pack("<2sHI", b"II", 42, 8 + len(strip))
    return header + strip + struct.pack("<H", len(tags)) + entries + bytes(4)


def bmp_runs(indices, bits):
    """Each row is five literal texels, and then runs."""
    data = b""
    for row in indices:
        literal = packed(row[:5], bits).tobytes()
        data += b"\0\5" + literal + bytes(len(literal) % 2)
        for count, index in runs_of(row[5:], 255):
            data += bytes([count, index * (17 if bits == 4 else 1)])
        data += b"\0\0"
    return data[:-1] + b"\1"


def hdr(rgbe, with_runs, header="#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n", axes="-Y {} +X {}"):
    def row_of_runs(row):
        runs = (run for channel in row.T for run in runs_of(channel, 127))
        codes = (bytes([count | (count > 1) << 7, byte]) for count, byte in runs)
        return struct.pack(">2BH", 2, 2, len(row)) + b"".join(codes)

    body = b"".join(map(row_of_runs, rgbe)) if with_runs else rgbe.tobytes()
    return f"{header}\n{axes.format(*rgbe.shape)}\n".encode() + body
