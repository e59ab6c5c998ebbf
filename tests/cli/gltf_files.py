"""Writes small glTF 2.0 files. Properties go by the specification's own names:

    model = Gltf()
    fence = model.material(base=model.texture(noise(256), file="fence.png"), alphaMode="MASK")
    model.quad(fence, name="fence", translation=[0, 0, 1])
    model.save("fence.gltf")
"""

import base64
import copy
import io
import json
import struct
from pathlib import Path
from urllib.parse import quote

import numpy
from PIL import Image

# From -1 to 1, facing +z, with the image upright.
QUAD_POSITIONS = numpy.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]], "f4")
QUAD_UVS = numpy.array([[0, 1], [1, 1], [1, 0], [0, 0]], "f4")
QUAD_INDICES = numpy.array([0, 1, 2, 0, 2, 3], "u2")
# A view that this quad fills exactly.
FACING_QUAD = ("--eye=0,0,1", "--look-at=0,0,0", "--fov=90", "--size=64x64")

REPEAT, CLAMP, MIRROR = 10497, 33071, 33648
COMPONENT_TYPES = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


def noise(side=256, seed=0, alpha=None):
    """RGB texels, or RGBA with `alpha`, a number or an array."""
    texels = numpy.random.default_rng(seed).integers(0, 256, (side, side, 4), "u1")
    if alpha is None:
        return texels[..., :3]
    texels[..., 3] = alpha
    return texels


def encoded(texels, kind="PNG", **options):
    file = io.BytesIO()
    Image.fromarray(texels).save(file, kind, **options)
    return file.getvalue()


def data_uri(data, mime="application/octet-stream"):
    return f"data:{mime};base64,{base64.b64encode(data).decode()}"


def glb(text, binary):
    chunks = b""
    for kind, data, padding in ((b"JSON", text, b" "), (b"BIN\0", binary, b"\0")):
        data += padding * (-len(data) % 4)
        chunks += struct.pack("<I4s", len(data), kind) + data if data else b""
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


class Gltf:
    """Methods return the index of what they add. `json` may be edited freely."""

    def __init__(self):
        self.json = {"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": []}]}
        self.binary = b""

    def add(self, array, **properties):
        """Properties that are None are left out."""
        items = self.json.setdefault(array, [])
        items.append({key: value for key, value in properties.items() if value is not None})
        return len(items) - 1

    def use(self, extension, required=False):
        for array in ("extensionsUsed", "extensionsRequired")[: 1 + required]:
            if extension not in self.json.setdefault(array, []):
                self.json[array].append(extension)

    def view(self, data, **properties):
        offset = len(self.binary)
        self.binary += data + bytes(-len(data) % 4)
        return self.add(
            "bufferViews", buffer=0, byteOffset=offset, byteLength=len(data), **properties
        )

    def accessor(self, values, **properties):
        """An array keeps its type, and a list becomes floats. An index is returned as it is."""
        if isinstance(values, int):
            return values
        rows = values if isinstance(values, numpy.ndarray) else numpy.array(values, "f4")
        rows = rows.astype("f4") if rows.dtype.kind == "f" else rows
        rows = rows.reshape(len(rows), -1)
        width = rows.shape[1]
        padding = -width % (4 // rows.itemsize) if width > 1 else 0
        stored = numpy.pad(rows, ((0, 0), (0, padding)))
        usual = {
            "bufferView": self.view(
                stored.tobytes(), byteStride=stored[0].nbytes if padding else None
            ),
            "componentType": COMPONENT_TYPES[rows.dtype.str[1:]],
            "count": len(rows),
            "type": TYPES[width],
            "min": rows.min(0).tolist(),
            "max": rows.max(0).tolist(),
        }
        return self.add("accessors", **usual | properties)

    def image(self, texels, file=None, **properties):
        """Texels, or a file's bytes: written to `file`, or else embedded."""
        data = texels if isinstance(texels, bytes) else encoded(texels, compress_level=0)
        if file is None:
            return self.add(
                "images", bufferView=self.view(data), mimeType="image/png", **properties
            )
        Path(file).write_bytes(data)
        return self.add("images", uri=quote(file), **properties)

    def texture(self, image, file=None, name=None, sampler=None, transform=None, **properties):
        """Returns what a material holds, not an index. `image` is an index, or as for image().
        `sampler` and `transform` are dictionaries."""
        source = image if isinstance(image, int) else self.image(image, file, name=name)
        number = None if sampler is None else self.add("samplers", **sampler)
        if transform is not None:
            self.use("KHR_texture_transform")
            properties["extensions"] = {"KHR_texture_transform": transform}
        return {"index": self.add("textures", source=source, sampler=number), **properties}

    def material(self, base=None, metallic_roughness=None, alpha=None, **properties):
        pbr = {
            "baseColorTexture": base,
            "metallicRoughnessTexture": metallic_roughness,
            "baseColorFactor": None if alpha is None else [1, 1, 1, alpha],
        }
        for extension in properties.get("extensions", ()):
            self.use(extension)
        pbr = {key: value for key, value in pbr.items() if value is not None}
        return self.add("materials", pbrMetallicRoughness=pbr, **properties)

    def primitive(self, material=None, indices=QUAD_INDICES, mode=None, **attributes):
        """The quad, but for the attributes given. None leaves one out. Returns a dictionary."""
        attributes = {"POSITION": QUAD_POSITIONS, "TEXCOORD_0": QUAD_UVS} | attributes
        primitive = {
            "attributes": {
                name: self.accessor(values)
                for name, values in attributes.items()
                if values is not None
            },
            "indices": None if indices is None else self.accessor(indices),
            "material": material,
            "mode": mode,
        }
        return {key: value for key, value in primitive.items() if value is not None}

    def mesh(self, *primitives, **properties):
        return self.add("meshes", primitives=list(primitives), **properties)

    def node(self, root=True, **properties):
        """A root joins the first scene."""
        for extension in properties.get("extensions", ()):
            self.use(extension)
        index = self.add("nodes", **properties)
        if root:
            self.json["scenes"][0]["nodes"].append(index)
        return index

    def quad(self, material=None, **properties):
        """A node with a mesh of its own. Names in capitals are attributes."""
        shape = {key: properties.pop(key) for key in list(properties) if key.isupper()}
        return self.node(mesh=self.mesh(self.primitive(material, **shape)), **properties)

    def text(self, **buffer):
        document = copy.copy(self.json)
        if self.binary:
            first = {"byteLength": len(self.binary), **buffer}
            document["buffers"] = [first, *document.get("buffers", ())]
        return json.dumps(document).encode()

    def save(self, path="model.gltf", buffer_file=None):
        """GLB by the suffix. Otherwise the buffer is embedded, or goes to `buffer_file`."""
        path = Path(path)
        if path.suffix == ".glb":
            path.write_bytes(glb(self.text(), self.binary))
        elif buffer_file:
            (path.parent / buffer_file).write_bytes(self.binary)
            path.write_bytes(self.text(uri=quote(buffer_file)))
        else:
            path.write_bytes(self.text(uri=data_uri(self.binary)))
        return str(path)
