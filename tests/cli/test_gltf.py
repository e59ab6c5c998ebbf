"""glTF's geometry and cameras, each against a twin with the right values baked in."""

import math
from pathlib import Path

import numpy
import pytest
from gltf_files import QUAD_INDICES, QUAD_POSITIONS, QUAD_UVS, noise
from gltf_views import advice, assert_alike, cause, picture, plain, scene, textured
from tools import bench, refusal, run, table

QUARTER_TURN = [0, 0, math.sqrt(0.5), math.sqrt(0.5)]
TURNED = QUAD_POSITIONS[:, [1, 0, 2]] * [-1, 1, 1]


def drawn(model, primitive, **node):
    model.node(mesh=model.mesh(primitive), **node)
    return model


@pytest.mark.parametrize("kind", ["i1", "u1", "i2", "u2"])
def test_normalised_integers(kind):
    limits = numpy.iinfo(kind)
    stored = numpy.where(QUAD_UVS, limits.max // 2, limits.min).astype(kind)
    model = textured()
    model.quad(0, TEXCOORD_0=model.accessor(stored, normalized=True))
    twin = plain(TEXCOORD_0=numpy.maximum(stored / limits.max, -1))
    assert_alike(picture(model), picture(twin))


def test_quantised_positions_and_a_quarter_of_the_uvs_need_level_0():
    model = textured()
    model.use("KHR_mesh_quantization", required=True)
    uvs = model.accessor((QUAD_UVS * 16383).astype("u2"), normalized=True)
    model.quad(0, POSITION=(QUAD_POSITIONS * 1000).astype("i2"), TEXCOORD_0=uvs, scale=[0.001] * 3)
    assert advice(model) == ({"wall": 0}, "")


def interleaved(model):
    rows = numpy.hstack([QUAD_UVS, QUAD_POSITIONS])
    view = {"bufferView": model.view(rows.tobytes(), byteStride=20), "componentType": 5126}
    return model.primitive(
        0,
        TEXCOORD_0=model.add("accessors", **view, count=4, type="VEC2"),
        POSITION=model.add("accessors", **view, count=4, type="VEC3", byteOffset=8),
    )


def sparse(model, values, places, **properties):
    before = values.copy()
    before[places] = 9
    changes = {
        "count": len(places),
        "indices": {"bufferView": model.view(bytes(places)), "componentType": 5121},
        "values": {"bufferView": model.view(b"skip" + values[places].tobytes()), "byteOffset": 4},
    }
    return model.accessor(before, sparse=changes, **properties)


def among_many(model):
    return model.primitive(
        0,
        indices=QUAD_INDICES + 50,
        POSITION=numpy.pad(QUAD_POSITIONS, ((50, 50), (0, 0))),
        TEXCOORD_0=numpy.pad(QUAD_UVS, ((50, 50), (0, 0))),
    )


QUADS = {
    "interleaved": interleaved,
    "among many vertices": among_many,
    "sparse": lambda m: m.primitive(0, POSITION=sparse(m, QUAD_POSITIONS, [1, 3])),
    "sparse over zeros": lambda m: m.primitive(
        0,
        TEXCOORD_0=sparse(m, QUAD_UVS, [0, 1, 2], bufferView=None),
        indices=sparse(m, QUAD_INDICES, [1, 2, 4, 5], bufferView=None),
    ),
    "byte indices": lambda m: m.primitive(0, indices=QUAD_INDICES.astype("u1")),
    "word indices": lambda m: m.primitive(0, indices=QUAD_INDICES.astype("u4")),
    "no indices": lambda m: m.primitive(
        0, None, POSITION=QUAD_POSITIONS[QUAD_INDICES], TEXCOORD_0=QUAD_UVS[QUAD_INDICES]
    ),
    "strip": lambda m: m.primitive(0, numpy.array([0, 1, 3, 2], "u2"), mode=5),
    "fan": lambda m: m.primitive(0, None, mode=6),
}


@pytest.fixture(scope="module", name="upright")
def picture_of_the_quad(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("quad"))
        return picture(plain())


@pytest.mark.parametrize("way", QUADS)
def test_ways_to_store_one_quad(way, upright):
    model = textured()
    assert_alike(picture(drawn(model, QUADS[way](model))), upright)


def test_draco(upright):
    lines = [f"v {x} {y} {z}" for x, y, z in QUAD_POSITIONS] + [f"vt {u} {v}" for u, v in QUAD_UVS]
    Path("quad.obj").write_text("\n".join([*lines, "f 1/1 2/2 3/3", "f 1/1 3/3 4/4", ""]))
    run("draco_encoder", "-i", "quad.obj", "-o", "quad.drc", "-qp", 20, "-qt", 20)
    model = plain()
    model.use("KHR_draco_mesh_compression", required=True)
    for accessor in model.json["accessors"]:
        del accessor["bufferView"]
    view = model.view(Path("quad.drc").read_bytes())
    packed = {"bufferView": view, "attributes": {"POSITION": 0, "TEXCOORD_0": 1}}
    model.json["meshes"][0]["primitives"][0]["extensions"] = {"KHR_draco_mesh_compression": packed}
    assert_alike(picture(model), upright)
    packed["attributes"]["TEXCOORD_0"] = 7
    assert "lack its TEXCOORD_0" in cause(model)
    model.json["bufferViews"][view]["byteLength"] = 20
    assert "cannot decode the Draco data" in cause(model)


@pytest.mark.parametrize("of_mesh, of_node", [([0.5, 2], None), ([1, 1], [0.5, 2])])
def test_default_morph_weights(of_mesh, of_node, upright):
    model = textured()
    primitive = model.primitive(0, POSITION=QUAD_POSITIONS / 2, TEXCOORD_0=QUAD_UVS * 3)
    primitive["targets"] = [
        {"POSITION": model.accessor(QUAD_POSITIONS)},
        {"TEXCOORD_0": model.accessor(-QUAD_UVS)},
    ]
    model.node(mesh=model.mesh(primitive, weights=of_mesh), weights=of_node)
    assert_alike(picture(model), upright)


def test_a_child_is_scaled_turned_moved_and_then_carried_by_its_parent():
    model = textured()
    steps = {"scale": [0.5, 1, 1], "rotation": QUARTER_TURN, "translation": [0.25, 0, 0]}
    child = model.quad(0, root=False, **steps)
    model.node(children=[child], matrix=[0.5, 0, 0, 0, 0.25, 1, 0, 0, 0, 0, 1, 0, 0, 0.25, 0, 1])
    x, y, z = (TURNED * [1, 0.5, 1] + [0.25, 0, 0]).T
    twin = plain(POSITION=numpy.stack([x / 2 + y / 4, y + 0.25, z], 1))
    assert_alike(picture(model), picture(twin))


def test_transforms_cancel_in_double_precision(upright):
    model = textured()
    child = model.quad(0, root=False, translation=[5400000.2, 0, 0])
    model.node(children=[child], translation=[-5400000.1, 0, 0])
    model.json["scenes"][0]["nodes"] = [model.node(False, children=[1], translation=[-0.1, 0, 0])]
    assert_alike(picture(model), upright)


def test_a_mirrored_node_keeps_its_front():
    assert_alike(
        picture(plain(scale=[-1, 1, 1])), picture(plain(TEXCOORD_0=QUAD_UVS[[1, 0, 3, 2]]))
    )


def test_a_deep_tree(upright):
    model = textured()
    node = model.quad(0, root=False)
    for _ in range(30000):
        node = model.node(False, children=[node])
    model.node(children=[node])
    assert_alike(picture(model), upright)


def test_a_skin_ignores_the_node_of_its_mesh():
    model = textured()
    skin = model.add("skins", joints=[model.node()])
    bones = {"JOINTS_0": numpy.zeros((4, 4), "u1"), "WEIGHTS_0": [[1, 0, 0, 0]] * 4}
    model.quad(0, skin=skin, scale=[0.25] * 3, **bones)
    assert advice(model).levels == {"wall": 2}


def test_a_skin_blends_every_set_of_joints():
    model = textured()
    turned = model.node(False, rotation=QUARTER_TURN)
    moved = model.node(children=[turned], translation=[0.25, 0, 0])
    binds = numpy.stack([numpy.diag([0.5, 0.5, 0.5, 1]), numpy.identity(4)])
    binds[1, 3, 1] = 0.5
    skin = model.add("skins", joints=[turned, moved], inverseBindMatrices=model.accessor(binds))
    model.quad(
        0,
        skin=skin,
        JOINTS_0=numpy.array([[0, 99, 0, 0]] * 4, "u1"),
        WEIGHTS_0=[[0.8, 0, 0, 0]] * 4,
        JOINTS_1=numpy.array([[0, 0, 0, 1]] * 4, "u2"),
        WEIGHTS_1=model.accessor(numpy.array([[0, 0, 0, 51]] * 4, "u1"), normalized=True),
    )
    posed = 0.8 * TURNED / 2 + 0.2 * (QUAD_POSITIONS + [0, 0.5, 0]) + [0.25, 0, 0]
    assert_alike(picture(model), picture(plain(POSITION=posed)))
    model.json["skins"][0]["joints"].pop()
    assert "names a joint that skins[0] lacks" in cause(model)


def test_a_skin_whose_joint_mirrors_is_seen_from_both_sides():
    model = textured()
    skin = model.add("skins", joints=[model.node(scale=[-1, 1, 1])])
    model.quad(0, skin=skin, JOINTS_0=numpy.zeros((4, 4), "u1"), WEIGHTS_0=[[1, 0, 0, 0]] * 4)
    assert advice(model).levels == {"wall": 2}


def test_instances_are_objects_within_their_node():
    instances = [
        {"translation": [-1, 0, 0], "rotation": QUARTER_TURN, "scale": [1, 0.5, 1]},
        {"translation": [1, 1, 0], "rotation": [0, 0, 0, 1], "scale": [-0.5, 1, 1]},
    ]
    model, twin = textured(), textured()
    model.use("EXT_mesh_gpu_instancing", required=True)
    columns = {key.upper(): model.accessor([one[key] for one in instances]) for key in instances[0]}
    extensions = {"EXT_mesh_gpu_instancing": {"attributes": columns}}
    model.quad(0, name="tree", scale=[0.5] * 3, extensions=extensions)
    twin.node(children=[twin.quad(0, root=False, **one) for one in instances], scale=[0.5] * 3)
    assert_alike(picture(model), picture(twin))
    assert advice(model).notes == ""
    assert {row["object"] for row in table("out/levels.csv")} == {"tree#0", "tree#1"}


@pytest.mark.parametrize("default, levels", [(None, (2, 0)), (1, (0, 2))])
def test_one_scene_is_drawn_and_the_others_keep_their_levels(default, levels):
    model = plain()
    other = model.quad(model.material(base=model.texture(noise(seed=1), name="other")), root=False)
    model.add("scenes", nodes=[other])
    model.json["scene"] = default
    found = advice(model)
    assert (found.levels["wall"], found.levels["other"]) == levels
    assert f"of its 2 scenes, only scenes[{default or 0}]" in found.notes


def test_an_invisible_node_hides_nothing():
    model = plain()
    box = model.quad(model.material(), root=False, translation=[0, 0, 0.5])
    model.node(children=[box], extensions={"KHR_node_visibility": {"visible": False}})
    found = advice(model)
    assert found.levels == {"wall": 2}
    assert "invisible" in found.notes


def with_cameras():
    model = plain()
    wide = {"yfov": math.pi / 2, "znear": 0.1}
    flat = {"xmag": 1, "ymag": 1, "znear": 0, "zfar": 20}
    model.add("cameras", type="orthographic", orthographic=flat, name="plan")
    model.add("cameras", type="perspective", perspective=wide)
    model.add("cameras", type="perspective", perspective=wide, name="spare")
    model.node(children=[model.node(False, camera=1, translation=[0, 0, 0.25])], scale=[4] * 3)
    model.node(camera=1, translation=[0, 0, 2], rotation=QUARTER_TURN, name="rolled")
    model.node(camera=0, translation=[0, 0, 7])
    return model


def through(model, camera):
    return picture(model, f"--camera={camera}", view=["--size=64x64"])


def test_cameras_are_numbered_as_in_the_file(upright):
    model = with_cameras()
    for camera in (0, "plan", 1):
        assert_alike(through(model, camera), upright)
    rolled = ("--eye=0,0,2", "--look-at=0,0,0", "--up=-1,0,0", "--fov=90", "--size=64x64")
    assert_alike(through(model, 3), picture(model, view=rolled))
    assert "spare" in refusal("render", scene(model), "--camera=spare", "--out=frame.png")
    assert "--camera" in bench("render", scene(model), "--size=8x8", "--out=frame.png").stderr


@pytest.mark.parametrize("planes", [{"znear": 1.5}, {"zfar": 0.75}])
def test_a_camera_clips(planes):
    model = with_cameras()
    model.json["cameras"][1]["perspective"] |= planes
    model.quad(0, translation=[0, 0, -1 if "znear" in planes else 0.5], scale=[0.25] * 3)
    twin = plain(translation=model.json["nodes"][-1]["translation"], scale=[0.25] * 3)
    assert_alike(through(model, 1), picture(twin))
