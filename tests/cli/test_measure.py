"""`bench measure`, and meshes as scenes."""

import base64
import json
import struct
from pathlib import Path

import numpy
import pytest
from PIL import Image
from tools import bench, judged, pixels, refusal, render, script, table
from vulkan_drivers import need_swiftshader

TERRAIN = ("--scene=terrain", "--size=480x270")
FACING = ("--eye=0,0,1", "--look-at=0,0,0", "--fov=90", "--size=32x32")
TEXELS = numpy.random.default_rng(1).integers(0, 256, (32, 32, 3), numpy.uint8)


def measure(*arguments):
    done = bench("measure", *arguments, "--out=out")
    return done, table("out/levels.csv"), table("out/residency.csv")


def ratios(*arguments):
    rows = measure(*arguments)[1]
    return {
        (row["object"], row["level"]): float(row["ratio"])
        for row in rows
        if int(row["reference"]) > 500
    }


def quad(name, material, depth, uvs=True):
    corners = "".join(
        f"v {x} {y} {depth}\nvt {(x + 1) / 2} {(y + 1) / 2}\n"
        for x, y in [(-1, -1), (1, -1), (1, 1), (-1, 1)]
    )
    face = " ".join(f"{index}/{index}" if uvs else str(index) for index in range(-4, 0))
    return f"o {name}\nusemtl {material}\n{corners}f {face}\n"


def write_model(body, front="front.png"):
    Image.fromarray(TEXELS).save("front.png")
    Image.new("RGB", (64, 64), "red").save("back.png")
    Path("model.mtl").write_text(f"newmtl front\nmap_Kd {front}\nnewmtl back\nmap_Kd back.png\n")
    Path("model.obj").write_text("mtllib model.mtl\n" + body)
    return "--scene=model.obj"


@pytest.mark.parametrize("way", ["derivatives", "calibration"])
def test_a_quarter_size_view_keeps_level_2(way):
    _, levels, (texture,) = measure(
        "--texture=noise:1024", "--scene=head-on", "--size=256x256", f"--count={way}"
    )
    assert [row["ratio"] for row in levels] == ["0"] * 2 + ["1"] * 9
    assert (texture["first_level"], texture["mae_after_drop"]) == ("2", "0")
    assert 1 - int(texture["bytes_resident"]) / int(texture["bytes_full"]) == pytest.approx(
        0.9375, abs=1e-5
    )


@pytest.mark.parametrize("method", ["trilinear", "nsample", "vulkan", "graze", "ewa"])
def test_a_threshold_of_0_never_changes_the_terrain(method):
    textures = measure("--scene=terrain", "--size=160x90", f"--method={method}", "--threshold=0")[2]
    # `graze` weighs a level by its number, which a smaller texture changes.
    assert max(float(row["mae_after_drop"]) for row in textures) <= 0.5 * (method == "graze")
    assert any(row["first_level"] != "0" and row["visible"] == "1" for row in textures)


def test_calibration_agrees_with_derivatives():
    expected = ratios(*TERRAIN)
    assert len(expected) > 50 and ratios(*TERRAIN, "--count=calibration") == pytest.approx(
        expected, abs=0.02
    )


@pytest.mark.parametrize("scene", ["floor", "floor-rolled", "wall", "terrain"])
def test_native_occlusion_queries_agree_too(scene):
    view = (f"--scene={scene}", "--size=960x540")
    found = ratios(*view, "--plugin=llvmpipe", "--n=1", "--count=occlusion")
    for way in ("derivatives", "calibration"):
        assert found == pytest.approx(
            ratios(*view, "--method=trilinear", f"--count={way}"), abs=0.03
        )


def test_native_swiftshaders_queries_agree_too():
    view = ("--scene=floor-rolled", "--texture=brick:256", "--size=320x180")
    found = ratios(*view, need_swiftshader(), "--n=1", "--count=occlusion")
    assert len(set(found.values())) > 4 and found == pytest.approx(
        ratios(*view, "--method=trilinear"), abs=0.03
    )


def test_calibration_sees_inside_a_plugin():
    """The example rounds to the nearest level, where trilinear starts from the one below."""
    view = ("--texture=noise:1024", "--scene=head-on", "--size=20x20")
    assert measure(*view)[2][0]["first_level"] == "5"
    assert measure(*view, "--plugin=example")[2][0]["first_level"] == "6"


def test_an_obj_is_drawn_upright_and_hides_what_is_behind_it():
    scene = write_model(quad("behind", "back", -1) + quad("ahead", "front", 0))
    assert (render(scene, *FACING, "--method=nearest")[..., :3] == TEXELS).all()
    done, levels, textures = measure(scene, *FACING, "--drop-unseen")
    assert "not visible" in done.stdout
    assert {(row["object"], row["reference"]) for row in levels} == {
        ("behind", "0"),
        ("ahead", "1024"),
    }
    assert {row["texture"]: row["first_level"] for row in textures} == {
        "back.png": "6",
        "front.png": "0",
    }
    assert float(judged(scene, *FACING, "--filter=aniso/graze/n:16")["graze", "16"]["mae"]) > 0


def test_a_gltf_is_drawn_upright():
    Image.fromarray(TEXELS).save("front side.png")
    corners = [(-1, -1), (1, -1), (1, 1), (-1, -1), (1, 1), (-1, 1)]
    data = b"".join(struct.pack("<5f", x, y, 5, (x + 1) / 2, (1 - y) / 2) for x, y in corners)
    Path("model.gltf").write_text(
        json.dumps(
            {
                "asset": {"version": "2.0"},
                "scene": 0,
                "scenes": [{"nodes": [0]}],
                "nodes": [{"mesh": 0, "translation": [0, 0, -5]}],
                "meshes": [
                    {
                        "primitives": [
                            {"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}
                        ]
                    }
                ],
                "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
                "textures": [{"source": 0}],
                "images": [{"uri": "front%20side.png"}],
                "accessors": [
                    {
                        "bufferView": 0,
                        "byteOffset": offset,
                        "componentType": 5126,
                        "count": 6,
                        "type": kind,
                    }
                    for offset, kind in [(0, "VEC3"), (12, "VEC2")]
                ],
                "bufferViews": [{"buffer": 0, "byteLength": len(data), "byteStride": 20}],
                "buffers": [
                    {
                        "byteLength": len(data),
                        "uri": "data:application/octet-stream;base64,"
                        + base64.b64encode(data).decode(),
                    }
                ],
            }
        )
    )
    assert (render("--scene=model.gltf", *FACING, "--method=nearest")[..., :3] == TEXELS).all()


def test_a_floor_through_the_near_plane_matches_its_plane():
    scene = write_model(
        "usemtl front\n"
        + "".join(
            f"v {x} -1 {z}\nvt {x / 4} {z / 4}\n"
            for x, z in [(-64, 64), (64, 64), (64, -64), (-64, -64)]
        )
        + "f 1/1 2/2 3/3 4/4\n"
    )
    expected = render(
        "--texture=front.png",
        "--scene=plane:0.25,0,-4,0,-0.25,8,0,1,-16",
        "--size=32x32",
        "--method=trilinear",
    )
    assert numpy.abs(render(scene, *FACING, "--method=trilinear") - expected).max() <= 1


def test_windows_paths_find_their_textures():
    scene = write_model(quad("ahead", "front", 0), r"C:\Art\Textures\FRONT.PNG")
    assert (render(scene, *FACING, "--method=nearest")[..., :3] == TEXELS).all()


def test_flaws_in_a_model_get_a_message():
    scene = write_model(
        quad("ahead", "front", 0) + "f 1/1 2/2 2/2\n" + quad("bare", "back", -1, uvs=False),
        "gone.png",
    )
    done, _, textures = measure(scene, "--size=64x64")
    for message in ("gone.png", "no UVs", "1 degenerate"):
        assert message in done.stderr
    assert textures[0]["texture"] == "gone.png (stand-in)"
    assert "UVs" in refusal("measure", write_model(quad("bare", "back", 0, uvs=False)))


def test_priority_and_hysteresis_trade_memory_for_fewer_pops():
    measure("--scene=terrain", "--size=240x135", "--path=orbit", "--frames=90")

    def total(policy, column):
        return sum(
            float(row[column] or 0) for row in table("out/path.csv") if row["policy"] == policy
        )

    for column in ("pops", "mae"):
        assert total("priority-hysteresis", column) < total("round-robin", column)
    assert total("priority-hysteresis", "bytes_resident") > total("round-robin", "bytes_resident")
    assert [row["threshold"] for row in table("out/thresholds.csv")] == ["0.15", "0", "0.3"]
    script("plot", "out")
    for name in ("levels", "memory-saved", "streaming"):
        assert pixels(f"out/{name}.png").std() > 10


@pytest.mark.parametrize(
    "text",
    [
        "0 0 9 0 0 0\n0 0 2 0 0 0\n",
        "\ufeffx,y,z,tx,ty,tz\r\n0,0,9,0,0,0\r\n\r\n0,0,2,0,0,0 # near\r\n",
    ],
)
def test_a_path_that_closes_in_trends_finer(text):
    Path("path.txt").write_text(text)
    (texture,) = measure(
        write_model(quad("ahead", "front", 0)), "--size=32x32", "--path=path.txt", "--frames=4"
    )[2]
    assert texture["trend"] == "finer"
