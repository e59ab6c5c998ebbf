"""The formats that assimp reads."""

from pathlib import Path

import numpy
import pytest
from PIL import Image
from tools import bench, render, table

MODELS = Path("/usr/share/assimp/models")
SCENE = ("--scene=m.dae", "--size=16x16")
VIEW = (*SCENE, "--fov=90", "--eye=0,0,1", "--look-at=0,0,0")
TEXELS = numpy.random.default_rng(1).integers(0, 256, (64, 64, 3), numpy.uint8)
SQUARE = numpy.array([(0, 0), (1, 0), (1, 1), (0, 1)])


def source(name, rows, axes):
    numbers = " ".join(map(str, numpy.ravel(rows)))
    params = "".join(f'<param name="{axis}" type="float"/>' for axis in axes)
    return f"""<source id="{name}"><float_array id="{name}s" count="{4 * len(axes)}">{numbers}
      </float_array><technique_common><accessor source="#{name}s" count="4" stride="{len(axes)}">
      {params}</accessor></technique_common></source>"""


def texture(slot, image, uv_set=0, **placing):
    settings = "".join(f"<{key}>{value}</{key}>" for key, value in placing.items())
    return f"""<{slot}><texture texture="{image}" texcoord="UV{uv_set}"><extra>
      <technique profile="MAYA">{settings}</technique></extra></texture></{slot}>"""


def write(shading, uvs=SQUARE, shift=0):
    """A quad that fills the frame once its node has doubled it. Set 1 is a quarter of set 0."""
    for name in "ab":
        Image.fromarray(TEXELS).save(f"{name}.png")
    Path("m.dae").write_text(
        f"""<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<library_cameras><camera id="lens" name="lens">
  <optics><technique_common><perspective><xfov>126.8699</xfov>
  <aspect_ratio>2</aspect_ratio></perspective></technique_common></optics></camera>
</library_cameras>
<library_images><image id="a"><init_from>a.png</init_from></image>
  <image id="b"><init_from>b.png</init_from></image></library_images>
<library_effects><effect id="e"><profile_COMMON><technique sid="t"><phong>{shading}</phong>
  </technique></profile_COMMON></effect></library_effects>
<library_materials><material id="m"><instance_effect url="#e"/></material></library_materials>
<library_geometries><geometry id="g"><mesh>
  {source("p", [(u - 0.5 + shift, v - 0.5, 0) for u, v in SQUARE], "XYZ")}
  {source("s", uvs, "ST")}{source("t", uvs / 4, "ST")}
  <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
  <triangles count="2" material="m"><input semantic="VERTEX" source="#v" offset="0"/>
  <input semantic="TEXCOORD" source="#s" offset="0" set="0"/>
  <input semantic="TEXCOORD" source="#t" offset="0" set="1"/><p>0 1 2 0 2 3</p></triangles>
</mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="all">
  <node id="eye"><translate>0 0 1</translate><instance_camera url="#lens"/></node>
  <node id="wall"><scale>2 2 2</scale><instance_geometry url="#g"><bind_material><technique_common>
  <instance_material symbol="m" target="#m"/></technique_common></bind_material>
  </instance_geometry></node>
</visual_scene></library_visual_scenes><scene><instance_visual_scene url="#all"/></scene>
</COLLADA>"""
    )


def advice(*view):
    notes = bench("measure", *view, "--method=trilinear", "--out=out").stderr
    return {row["texture"]: int(row["first_level"]) for row in table("out/residency.csv")}, notes


def test_each_map_has_its_own_uvs():
    write(texture("diffuse", "a") + texture("emission", "b", uv_set=1))
    assert advice(*VIEW)[0] == {"a.png": 2, "b.png": 0}


def test_a_transform_is_that_of_its_baked_twin():
    write(texture("diffuse", "a"), uvs=SQUARE * (0.5, 0.25) + (0.125, 0.25))
    baked = render(*VIEW)
    write(texture("diffuse", "a", repeatU=0.5, repeatV=0.25, offsetU=0.125, offsetV=0.25))
    assert (render(*VIEW) == baked).all() and advice(*VIEW)[0] == {"a.png": 1}


def test_a_map_that_cannot_be_placed_keeps_every_level():
    write(texture("diffuse", "a", rotateUV=1) + texture("reflective", "b"))
    levels, notes = advice(*VIEW)
    assert (
        levels["a.png"] == levels["b.png"] == 0 and "turns UVs" in notes and "reflection" in notes
    )


def test_the_files_camera_is_used():
    write(texture("diffuse", "a"))
    assert numpy.abs(render(*SCENE, "--camera=0") - render(*VIEW)).max() <= 1


def test_a_far_off_mesh_is_noted():
    write(texture("diffuse", "a"), shift=5400000.2)
    assert "floats distort" in advice(*SCENE)[1]


@pytest.mark.parametrize(
    "model, note",
    [
        ("MDL/MDL3 (3DGS A4)/minigun.MDL", ""),  # its texels are raw
        ("FBX/embedded_ascii/box.FBX", ""),
        ("glTF/BoxTextured-glTF-Embedded/BoxTextured.gltf", ""),
        ("X/Testwuson.X", "animations are not played"),
        ("X/Testwuson.X", "bones are ignored"),
    ],
)
def test_real_files(model, note):
    levels, notes = advice(f"--scene={MODELS / model}", "--size=32x32")
    assert levels and note in notes and (note or "stand" not in notes)
