"""glTF files however they were saved, broken ones, and those that others wrote."""

import json
import re
import struct
from pathlib import Path
from urllib.parse import quote_from_bytes

import pytest
from gltf_files import data_uri, encoded, glb, noise
from gltf_views import advice, assert_alike, cause, picture, plain, scene
from tools import bench, refusal

MODELS = Path("/usr/share/assimp/models")


def written(data, name="model.gltf"):
    Path(name).write_bytes(data)
    return name


def embedded(model):
    return model.text(uri=data_uri(model.binary))


def beside(model, name, uri, padding=b""):
    written(model.binary + padding, name)
    return written(model.text(uri=uri))


def with_image(model, uri):
    model.json["images"][0] = {"uri": uri}
    return model.save()


def with_floats(model):
    document = json.loads(embedded(model), parse_int=float)
    return written(json.dumps(document, indent="\t").replace("\n", "\r\n").encode())


def with_a_further_chunk(model):
    data = glb(model.text(), model.binary) + struct.pack("<I4s4s", 4, b"MORE", b"data")
    return written(data[:8] + struct.pack("<I", len(data)) + data[12:], "model.glb")


def untidy(model):
    model.json["nodes"][0] |= {"skin": -1, "camera": None, "name": "LATIN", "extras": {"mesh": "x"}}
    model.json["bufferViews"][-1]["byteStride"] = 2
    return written(embedded(model).replace(b"LATIN", b"caf\xe9"))


SAVED = {
    "GLB": lambda m: m.save("model.glb"),
    "GLB named as text": lambda m: written(glb(m.text(), m.binary)),
    "text named as GLB": lambda m: written(embedded(m), "model.glb"),
    "GLB with a further chunk": with_a_further_chunk,
    "BOM": lambda m: written(b"\xef\xbb\xbf" + embedded(m), "MODEL.GLTF"),
    "floats for integers": with_floats,
    "untidy": untidy,
    "space": lambda m: beside(m, "my model.bin", "my%20model.bin"),
    "plus": lambda m: beside(m, "a+b.bin", "a+b.bin"),
    "unescaped": lambda m: beside(m, "100%25 é.bin", "100%25 é.bin"),
    "long buffer": lambda m: beside(m, "a.bin", "a.bin", bytes(5)),
    "no MIME type": lambda m: written(m.text(uri=data_uri(m.binary + b"1", "").rstrip("="))),
    "no base64": lambda m: written(m.text(uri="data:," + quote_from_bytes(m.binary))),
    "WebP": lambda m: with_image(
        m, data_uri(encoded(noise(), "WEBP", lossless=True), "image/webp")
    ),
}


def test_however_it_was_saved():
    wanted = picture(plain())
    for way, save in SAVED.items():
        assert (picture(save(plain())) == wanted).all(), way


def test_a_buffer_is_sought_beside_the_model_and_never_written_over():
    Path("folder").mkdir()
    path = plain().save("folder/model.gltf", buffer_file="data.png")
    assert_alike(picture(path), picture(plain()))
    before = Path("folder/data.png").read_bytes()
    assert "data.png" in refusal("render", scene(path), "--size=8x8", "--out=folder/data.png")
    assert Path("folder/data.png").read_bytes() == before
    Path("folder/data.png").rename("data.png")
    assert "its buffer data.png: No such file" in cause(path)


def test_what_is_ignored_is_named_in_one_line():
    model = plain()
    model.use("ACME_sound")
    for name in ("lights_punctual", "materials_unlit", "materials_ior"):
        model.use(f"KHR_{name}", required=True)
    model.add("animations", channels=[{"target": {"path": "pointer"}}])
    found = advice(model)
    assert found.levels == {"wall": 2}
    (line,) = found.notes.splitlines()
    assert all(name in line for name in [*model.json["extensionsUsed"], "animations"])


def test_a_required_extension_is_named_before_any_other_fault():
    model = plain(skin="none")
    model.use("EXT_meshopt_compression", required=True)
    model.use("ACME_holograms", required=True)
    assert cause(model).endswith("not supported: EXT_meshopt_compression, ACME_holograms")


INSTANCED = {"EXT_mesh_gpu_instancing": {"attributes": {"SCALE": 3}}}
SPARSE = {
    "count": 4,
    "indices": {"bufferView": 1, "componentType": 5125},
    "values": {"bufferView": 1},
}
# Accessors 0, 1 and 2 are the positions, UVs and indices, in views 1, 2 and 3.
FAULTS = [
    ("nodes.0.mesh", "0", "nodes[0].mesh is not an index"),
    ("nodes.0.mesh", 2**32, "nodes[0].mesh is not an index"),
    ("nodes.0.mesh", 1, "nodes[0].mesh is past the end of meshes"),
    ("nodes.0.scale", [1, 1], "nodes[0].scale does not have a length of 3"),
    ("nodes.0.children", [0], "cycle"),
    ("nodes", [{"children": [1, 1]}, {}], "nodes[1] is a child more than once"),
    ("nodes", [{}, {"children": [0]}], "nodes[0] is a root of scenes[0], but also a child"),
    ("nodes.0.extensions", INSTANCED, "limit"),
    ("materials.0.doubleSided", 1, "doubleSided is not true or false"),
    ("materials.0.alphaMode", "mask", "alphaMode is not one of OPAQUE MASK BLEND"),
    ("meshes.0.primitives.0.attributes", None, "primitives[0] has no attributes"),
    ("meshes.0.primitives.0.attributes.POSITION", 1, "has 2 components where 3 are needed"),
    ("meshes.0.primitives.0", {"attributes": {"POSITION": 3}}, "limit"),
    ("accessors.0.count", 5, "accessors[0] runs past the end of its bufferView"),
    ("accessors.0.byteOffset", 2**32 - 1, "accessors[0] runs past the end"),
    ("accessors.0.count", 3, "index out of range"),
    ("accessors.1.count", 3, "has 4 vertices, but 3 of TEXCOORD_0"),
    ("accessors.0.type", "VEC9", "VEC9"),
    ("accessors.0.type", "VEC3 VEC4", "accessors[0].type is not one of SCALAR"),
    ("accessors.0.sparse", SPARSE | {"indices": {"bufferView": 1}}, "has no componentType"),
    ("cameras", [{}], "cameras[0] has no type"),
    ("cameras", [{"type": "perspective"}], "type is perspective, but it has no object"),
    ("cameras", [{"type": "perspective", "perspective": {"znear": 1}}], "has no yfov"),
    ("cameras", [{"type": "orthographic", "orthographic": {"xmag": "1"}}], "xmag is not a number"),
    ("accessors.0.sparse", SPARSE, "sparse index of accessors[0] is out of range"),
    ("bufferViews.1.byteStride", 4, "longer than their stride"),
    ("bufferViews.0.byteLength", 2**31, "bufferViews[0] runs past the end of its buffer"),
    ("asset", {}, "no asset.version"),
    ("asset.minVersion", "2.1", "needs glTF 2.1"),
]


@pytest.mark.parametrize("place, value, words", FAULTS)
def test_a_fault_is_named(place, value, words):
    model = plain()
    model.add("accessors", componentType=5126, type="VEC3", count=2**32 - 1)
    *steps, last = (int(step) if step.isdigit() else step for step in place.split("."))
    owner = model.json
    for step in steps:
        owner = owner[step]
    owner[last] = value
    assert words in cause(model)


def test_a_broken_container_is_named():
    model = plain()
    whole, text = glb(model.text(), model.binary), embedded(model)
    for data, words in [
        (b"", "JSON is broken"),
        (b"\n\n" + text[:100], "at line 3"),
        (b'{"extras":' + b"[" * 100000, "nested too deep"),
        (text.replace(b'"mesh": 0', b'"mesh": 0, "mesh": 9'), "nodes[0].mesh is given twice"),
        (whole[:-9], "cut short"),
        (whole[:12] + b"\xff" * 4 + whole[16:], "a chunk runs past the end"),
        (glb(model.text(byteLength=2**32 - 1), model.binary), "buffers[0] is cut short"),
        (model.text(), "buffers[0] has no data"),
    ]:
        assert words in cause(written(data))


NO_UVS, NO_TRIANGLES = "no face has texture coordinates", "no triangle with an area"
# The first pattern that matches a path gives its cause. Any other model must get an answer.
REFUSED = {
    "glTF/BoxTextured-glTF-Binary": "cannot read it",  # by assimp, as it is glTF 1.0
    "techniqueWebGL": "KHR_technique_webgl",
    "IndexOutOfRange": "index out of range",
    "MissingBin": "BoxTextured0.bin: No such file",
    "RecursiveNodes": "cycle",
    "sceneWrongType": "scene is not an index",
    "NoScene": "scene is past the end of scenes",
    "badArray": "primitives is not an array",
    "badExtension": "KHR_texture_transform is not an object",
    "badNumber": "normalTexture has no index",
    "badObject": "pbrMetallicRoughness is not an object",
    "badUint": "baseColorTexture has no index",
    "SceneWithoutNodes|Mode_(0[0-37-9]|10)|BoxWithInfinites": NO_TRIANGLES,
    "Engine|BadNormals|Cameras|Mode_|MorphCube|simple_skin|TwoBoxes|IncorrectVertex": NO_UVS,
}
needs_models = pytest.mark.skipif(not MODELS.exists(), reason="needs assimp-testmodels")


@needs_models
def test_every_model_of_assimp_s_gets_an_answer_or_a_cause():
    paths = sorted(path for path in MODELS.rglob("*") if path.suffix in (".gltf", ".glb"))
    assert len(paths) > 40
    for path in paths:
        words = next((REFUSED[key] for key in REFUSED if re.search(key, str(path))), None)
        arguments = ("measure", scene(path), "--size=32x32", "--out=out")
        done = bench(*arguments, status=2 if words else 0)
        assert words in done.stderr.splitlines()[-1] if words else "keep from" in done.stdout, path


@needs_models
def test_khronos_s_texture_transforms_show_their_ticks():
    path = MODELS / "glTF2/textureTransform/TextureTransformTest.gltf"
    seen = picture(path, view=("--eye=0,0,2", "--look-at=0,0,0", "--fov=90", "--size=800x800"))
    is_black, is_white = seen[..., :3].max(2) < 40, seen[..., :3].min(2) > 215
    # Each offset brings a white tick, on its own colour, into the upper row.
    for left, colour in ((80, (0, 192, 0)), (300, (0, 0, 192)), (520, (0, 192, 192))):
        assert abs(seen[220, left + 30, :3] - colour).max() < 10
        assert is_white[330, left + 66]
    # Each arrow in the lower row ends just before a green mark.
    for (x, y), (tip_x, tip_y) in (
        ((152, 603), (148, 572)),
        ((397, 507), (382, 492)),
        ((600, 554), (596, 533)),
    ):
        assert abs(seen[y, x, :3] - (0, 192, 0)).max() < 10
        assert is_black[tip_y, tip_x]
