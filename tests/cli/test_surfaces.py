"""Models are drawn as an engine would: culled, alpha tested and blended, through any camera."""

import math
from pathlib import Path

import numpy
import pytest
from gltf_files import CLAMP, FACING_QUAD, MIRROR, QUAD_POSITIONS, QUAD_UVS, Gltf, noise
from PIL import Image
from tools import BRIEF, bench, judged, pixels, refusal, render, script, table
from vulkan_drivers import need_swiftshader

NEAREST = (*FACING_QUAD, "--method=nearest")
WALL, FENCE = noise(64, 1), noise(64, 2)
BARS = numpy.broadcast_to(numpy.arange(64) // 4 % 4 == 0, (64, 64))
TURNED_ROUND = [0, 1, 0, 0]


def layer(model, material, depth, **properties):
    """A quad that fills the frame from this far behind the origin."""
    return model.quad(material, translation=[0, 0, -depth], scale=[1 + depth] * 3, **properties)


def fence_and_wall(alpha=255 * BARS, node=None, **material):
    model = Gltf()
    fence = model.texture(noise(64, 2, alpha), name="fence")
    layer(model, model.material(fence, **material), 0, name="near", **node or {})
    layer(model, model.material(model.texture(WALL, name="wall")), 1, name="far")
    return f"--scene={model.save()}"


def references(*arguments):
    bench("measure", *arguments, "--out=out")
    return {row["object"]: int(row["reference"]) for row in table("out/levels.csv")}


@pytest.mark.parametrize("mode", ["MASK", "BLEND"])
def test_a_wall_shows_between_the_bars_of_a_fence(mode):
    scene = fence_and_wall(alphaMode=mode)
    picture = render(scene, *NEAREST)
    assert (picture[..., :3] == numpy.where(BARS[..., None], FENCE, WALL)).all()
    assert (picture[..., 3] == 255).all()
    expected = {"near": 1024, "near (cut out)": 3072, "far": 3072}
    assert references(scene, *FACING_QUAD) == (
        expected if mode == "MASK" else {"near": 4096, "far": 4096}
    )


@pytest.mark.parametrize("mode", ["MASK", "BLEND"])
def test_bench_samples_the_same_picture(mode):
    scene = fence_and_wall(alphaMode=mode)
    rows = judged(scene, *FACING_QUAD, "--filter=isotropic/nearest/")
    Image.fromarray(numpy.where(BARS[..., None], noise(64, 2, 255), noise(64, 1, 255))).save(
        "a.png"
    )
    flat = judged("--texture=a.png", "--scene=plane:1,0,0,0,1,0,0,0,64", "--size=64x64",
                  "--filter=isotropic/nearest/")  # fmt: skip
    assert rows["nearest", ""]["checksum"] == flat["nearest", ""]["checksum"]


def test_an_opaque_material_ignores_its_alpha():
    scene = fence_and_wall()
    assert (render(scene, *NEAREST) == noise(64, 2, 255)).all()
    assert references(scene, *FACING_QUAD) == {"near": 4096, "far": 0}


@pytest.mark.parametrize(
    "material, shown",
    [({}, FENCE), ({"alphaCutoff": 0.7}, WALL), ({"alpha": 0.7}, WALL), ({"alpha": 0.9}, FENCE)],
)
def test_the_alpha_test_takes_the_factor_and_the_cutoff(material, shown):
    model = Gltf()
    fence = model.texture(noise(64, 2, 153))
    layer(model, model.material(fence, alphaMode="MASK", **material), 0)
    layer(model, model.material(model.texture(WALL)), 1)
    assert (render(f"--scene={model.save()}", *NEAREST)[..., :3] == shown).all()


def test_the_alpha_test_takes_the_vertices_alpha():
    colours = numpy.column_stack([numpy.ones((4, 3)), QUAD_UVS[:, 0]])
    picture = render(fence_and_wall(255, {"COLOR_0": colours}, alphaMode="MASK"), *NEAREST)
    assert (picture[..., :3] == numpy.hstack([WALL[:, :32], FENCE[:, 32:]])).all()


def thin_fence():
    model = Gltf()
    bars = 255 * (numpy.arange(256) % 16 < 2)
    model.quad(model.material(model.texture(noise(256, 2, bars), "fence.png"), alphaMode="MASK"))
    return f"--scene={model.save()}", *FACING_QUAD[:3], "--size=61x61"


@pytest.mark.parametrize("method", ["nearest", "trilinear", "vulkan", "graze", "truth"])
@pytest.mark.parametrize("alpha", ["independent", "weighted,coverage:0.5"])
def test_the_alpha_test_reads_what_the_filter_gives(method, alpha):
    flags = (*thin_fence(), f"--method={method}", f"--alpha={alpha}")
    sampled = render(*flags, "--texture=fence.png")[..., 3]
    assert ((render(*flags)[..., 3] > 0) == (sampled >= 128)).all()


@pytest.mark.parametrize("method", ["trilinear", "graze", "graze-smooth"])
def test_a_fence_survives_under_a_chain_that_keeps_coverage(method):
    view = (*thin_fence(), f"--method={method}")
    assert "fails its alpha test" in bench("render", *view, "--out=frame.png").stderr
    assert not pixels("frame.png").any()
    kept = render(*view, "--alpha=weighted,coverage:0.5")[..., 3] > 0
    assert kept.mean() == pytest.approx(0.125, abs=0.04)
    bench("mips", "model.gltf", "--as=ktx2", "--out=built")
    Path("built/fence.ktx2").replace("fence.png")
    for flags in (), ("--format=r8",):
        assert ((render(*view, "--kernel=file", *flags)[..., 0] > 0) <= kept).all()
    assert ((render(*view, "--kernel=file")[..., 3] > 0) == kept).all()


def test_each_filter_is_judged_on_the_pixels_that_its_own_alpha_test_leaves():
    rows = judged(*thin_fence(), "--filter=isotropic/(nearest|trilinear)")
    sharp, soft = rows["nearest", ""], rows["trilinear", ""]
    assert int(sharp["items"]) == (render(*thin_fence(), "--method=nearest")[..., 3] > 0).sum() > 0
    assert (soft["items"], soft["mae"], soft["input_hash"]) == ("0", "", sharp["input_hash"])
    bench(*thin_fence(), "--filter=isotropic/(nearest|trilinear)", *BRIEF, "--out=out")
    script("plot", "out")


def test_a_far_fence_that_looks_solid_still_keeps_what_is_behind_it():
    scene = fence_and_wall(255 * (numpy.arange(64) % 8 > 2), alphaMode="MASK")
    tiny = (*FACING_QUAD[:3], "--size=7x7")
    assert references(scene, *tiny)["far"] > 0
    solid = fence_and_wall(255, alphaMode="MASK")
    assert references(solid, *tiny)["far"] == 0


@pytest.mark.parametrize("color", ["linear", "srgb"])
@pytest.mark.parametrize("order", [(0, 1, 2), (2, 0, 1)])
def test_blended_faces_are_laid_from_back_to_front(order, color):
    layers = [noise(64, 3, 64), noise(64, 4, numpy.arange(64) * 4), noise(64, 5, 255)]
    model = Gltf()
    for depth in order:
        texture = model.texture(layers[depth])
        mode = {"alphaMode": "BLEND", "alpha": 0.8} if depth < 2 else {}
        layer(model, model.material(texture, **mode), depth)
    is_srgb = color == "srgb"

    def light(texels):
        x = texels[..., :3] / 255
        return numpy.where(x <= 0.04045, x / 12.92, ((x + 0.055) / 1.055) ** 2.4) if is_srgb else x

    expected = light(layers[2])
    for texels in layers[1::-1]:
        expected += (light(texels) - expected) * 0.8 * texels[..., 3:] / 255
    picture = render(f"--scene={model.save()}", *NEAREST, f"--color={color}")
    codes = numpy.dstack([numpy.arange(256)] * 3)
    nearest_codes = abs(light(codes)[0, :, 0] - expected[..., None]).argmin(axis=-1)
    assert abs(picture[..., :3] - nearest_codes).max() <= 1


def test_glass_with_nothing_behind_it_is_drawn_and_timed():
    model = Gltf()
    model.quad(model.material(model.texture(noise(64, 1, 60)), alphaMode="BLEND"))
    scene = f"--scene={model.save()}"
    assert (render(scene, *NEAREST) == noise(64, 1, 60)).all()
    assert judged(scene, *FACING_QUAD, "--filter=isotropic/nearest/")["nearest", ""]["mae"]


@pytest.mark.parametrize("two_sided", [False, True])
def test_a_back_face_is_culled_unless_it_is_two_sided(two_sided):
    scene = fence_and_wall(255, {"rotation": TURNED_ROUND}, doubleSided=two_sided)
    assert (render(scene, *NEAREST)[..., :3] == (FENCE[:, ::-1] if two_sided else WALL)).all()
    assert references(scene, *FACING_QUAD) == {
        "near": 4096 * two_sided,
        "far": 4096 * (not two_sided),
    }


@pytest.mark.parametrize("depth, seen", [(0, 4096), (1e-5, 4096), (1e-3, 0)])
def test_a_decal_in_its_wall_s_own_plane_is_not_hidden(depth, seen):
    model = Gltf()
    model.quad(model.material(model.texture(WALL)), name="wall")
    layer(model, model.material(model.texture(FENCE)), depth, name="decal")
    assert references(f"--scene={model.save()}", *FACING_QUAD) == {"wall": 4096, "decal": seen}


def test_the_later_face_wins_a_tie():
    model = Gltf()
    for texels in WALL, FENCE:
        model.quad(model.material(model.texture(texels)))
    assert (render(f"--scene={model.save()}", *NEAREST)[..., :3] == FENCE).all()


def test_a_mirrored_instance_is_seen_from_both_sides():
    model = Gltf()
    instancing = {"attributes": {"SCALE": model.accessor([[1, 1, -1]])}}
    material = model.material(model.texture(WALL))
    model.quad(material, name="a", extensions={"EXT_mesh_gpu_instancing": instancing})
    assert references(f"--scene={model.save()}", *FACING_QUAD) == {"a": 4096}


def test_a_view_of_bare_faces_alone_is_refused_for_that():
    model = Gltf()
    layer(model, None, 0)
    layer(model, model.material(model.texture(WALL)), 1)
    scene = f"--scene={model.save()}"
    assert "only faces that have none" in refusal("render", scene, *NEAREST, "--out=a.png")


def test_a_model_far_from_the_origin_shows_the_right_texels():
    model = Gltf()
    model.quad(model.material(model.texture(WALL)), translation=[500000.1, 5400000.2, 0])
    view = ("--eye=500000.1,5400000.2,1", "--look-at=500000.1,5400000.2,0", *NEAREST[2:])
    assert (render(f"--scene={model.save()}", *view)[..., :3] == WALL).all()
    stored = Gltf()
    stored.quad(POSITION=QUAD_POSITIONS + [500000.1, 5400000.2, 0])
    done = bench("render", f"--scene={stored.save()}", *view, "--out=a.png")
    assert "precision of floats" in done.stderr


def test_wrap_replaces_the_samplers():
    model = Gltf()
    texture = model.texture(WALL[:32, :32], sampler={"wrapS": CLAMP, "wrapT": MIRROR})
    model.quad(model.material(texture), TEXCOORD_0=2 * QUAD_UVS)
    scene = f"--scene={model.save()}"
    across, down = ((0, 0), (0, 32), (0, 0)), ((0, 32), (0, 0), (0, 0))
    own = numpy.pad(numpy.pad(WALL[:32, :32], across, "edge"), down, "symmetric")
    assert (render(scene, *NEAREST)[..., :3] == own).all()
    repeated = numpy.tile(WALL[:32, :32], (2, 2, 1))
    assert (render(scene, *NEAREST, "--wrap=repeat")[..., :3] == repeated).all()
    rows = [
        judged(scene, *FACING_QUAD, "--filter=isotropic/nearest/", *wrap)["nearest", ""]
        for wrap in ((), ("--wrap=repeat",))
    ]
    assert [row["wrap"] for row in rows] == ["file", "repeat"]
    assert rows[0]["input_hash"] != rows[1]["input_hash"]


def with_cameras():
    model = Gltf()
    model.quad(model.material(model.texture(WALL)))
    model.quad(model.material(model.texture(FENCE)), translation=[0, 0, 0.8])
    lenses = {
        "wide": {"type": "perspective", "perspective": {"yfov": math.pi / 2, "znear": 0.5}},
        "flat": {
            "type": "orthographic",
            "orthographic": {"xmag": 1, "ymag": 1, "znear": 0.5, "zfar": 9},
        },
        "short": {
            "type": "perspective",
            "perspective": {"yfov": 1, "znear": 0.5, "zfar": 0.9, "aspectRatio": 2},
        },
    }
    for name, lens in lenses.items():
        model.node(camera=model.add("cameras", name=name, **lens), translation=[0, 0, 1])
    return f"--scene={model.save()}", "--size=64x64"


@pytest.mark.parametrize("camera", ["0", "wide", "1", "flat"])
def test_a_file_s_camera_is_taken_by_name_or_index(camera):
    """Its near plane cuts away the quad in front."""
    assert (render(*with_cameras(), f"--camera={camera}", NEAREST[-1])[..., :3] == WALL).all()
    assert judged(*with_cameras(), f"--camera={camera}", "--filter=isotropic/nearest/")


def test_cameras_that_are_not_used_or_not_there_are_named():
    assert "0 'wide', 1 'flat'" in bench("render", *with_cameras(), "--out=a.png").stderr
    assert "only 0 'wide'" in refusal("render", *with_cameras(), "--camera=3", "--out=a.png")
    assert "no camera" in refusal("measure", "--scene=terrain", "--camera=0")
    done = bench("measure", *with_cameras(), "--camera=short", "--out=out")
    assert "--size=128x64" in done.stderr
    assert {row["visible"] for row in table("out/residency.csv")} == {"0"}


def test_map_chooses_what_is_drawn():
    model = Gltf()
    normal = model.texture(FENCE, transform={"scale": [-1, 1]})
    model.quad(model.material(model.texture(WALL), normalTexture=normal))
    scene = f"--scene={model.save()}"
    assert (render(scene, *NEAREST, "--map=normal")[..., :3] == FENCE[:, ::-1]).all()
    assert "also has normal" in bench("render", scene, "--out=a.png").stderr
    assert "only base-color, normal" in refusal("render", scene, "--map=sheen", "--out=a.png")


@pytest.mark.parametrize("driver", ["llvmpipe", "swiftshader"])
@pytest.mark.parametrize("view", [FACING_QUAD, ("--camera=0", "--size=64x64")])
def test_native_driver_is_given_the_same_scene(view, driver):
    """Two fences of one texture, a culled face before them, and a wall behind."""
    plugin = need_swiftshader() if driver == "swiftshader" else "--plugin=llvmpipe"
    model = Gltf()
    fence = model.material(model.texture(noise(64, 2, 255 * BARS)), alphaMode="MASK")
    wall = model.material(model.texture(WALL))
    sizes = [1 + depth * (view == FACING_QUAD) for depth in range(3)]
    model.quad(wall, translation=[0, 0, 0.5], rotation=TURNED_ROUND)
    for depth, (material, shift) in enumerate([(fence, 0), (fence, 0.125), (wall, 0)]):
        uvs = QUAD_UVS + [shift, 0]
        model.quad(material, translation=[0, 0, -depth], scale=[sizes[depth]] * 3, TEXCOORD_0=uvs)
    lens = {"xmag": 1, "ymag": 1, "znear": 0, "zfar": 9}
    model.node(
        camera=model.add("cameras", type="orthographic", orthographic=lens), translation=[0, 0, 1]
    )
    scene = f"--scene={model.save()}"
    expected = numpy.where(numpy.roll(BARS, -8, 1)[..., None], numpy.roll(FENCE, -8, 1), WALL)
    expected = numpy.where(BARS[..., None], FENCE, expected)
    assert abs(render(scene, *view, plugin, "--n=1")[..., :3] - expected).max() <= 2
    assert references(scene, *view, plugin, "--n=1", "--count=occlusion") == references(
        scene, *view
    )
    done = bench(scene, *view, plugin, f"--filter={driver}/n:1/", *BRIEF, "--out=run")
    assert "also shades the holes" in done.stderr
    assert pixels("run/frames/0.png").std() > 10


@pytest.mark.parametrize("flag", ["--camera=1", "--map=base-color", "--wrap=repeat"])
def test_shards_that_saw_a_model_otherwise_do_not_merge(flag):
    flags = (*with_cameras(), "--filter=isotropic/nearest/", "--no-timing", "--no-sweep")
    bench(*flags, "--shard=1/2", "--out=first")
    bench(*flags, "--shard=2/2", "--out=same")
    bench(*flags, "--shard=2/2", flag, "--out=other")
    script("merge", "first", "same", "--out=merged")
    script("merge", "first", "other", "--out=mixed", status=2)
