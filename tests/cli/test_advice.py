"""What `bench measure` advises for a model must be safe to follow."""

import resource
import shutil
from pathlib import Path

import numpy
import pytest
from containers import dds
from gltf_files import CLAMP, FACING_QUAD, MIRROR, QUAD_UVS, REPEAT, Gltf, encoded, noise
from tools import bench, pixels, render, script, table

# Of 256x256 RGBA8, with every level.
CHAIN_BYTES = 4 * (4**9 - 1) // 3


def advice(model, *arguments, view=FACING_QUAD):
    done = bench("measure", f"--scene={model.save()}", *view, *arguments, "--out=out")
    return done, {row["texture"]: row for row in table("out/residency.csv")}


def column(rows, name):
    return {texture: float(row[name]) for texture, row in rows.items()}


def total(name):
    return float(table("out/thresholds.csv")[0][name])


@pytest.mark.parametrize("way", ["derivatives", "calibration"])
def test_every_map_is_counted_with_its_own_coordinates(way):
    model = Gltf()
    orm = model.image(noise(256, 2), name="orm")
    material = model.material(
        model.texture(noise(256, 0), name="base"),
        model.texture(orm),
        occlusionTexture=model.texture(orm),
        normalTexture=model.texture(noise(256, 1), name="normal", transform={"scale": [4, 4]}),
        emissiveTexture=model.texture(noise(256, 3), name="glow", texCoord=1),
    )
    model.quad(material, TEXCOORD_1=QUAD_UVS / 2)
    _, rows = advice(model, f"--count={way}")
    assert column(rows, "first_level") == {"base": 2, "orm": 2, "normal": 4, "glow": 1}
    assert set(rows["orm"]["maps"].split("+")) == {"metallic-roughness", "occlusion"}
    assert total("bytes_full") == 4 * CHAIN_BYTES


def test_a_shared_image_keeps_what_its_most_demanding_use_needs():
    model = Gltf()
    image = model.image(noise(), "shared.png")
    close_up = model.texture(image, sampler={"wrapS": CLAMP}, transform={"scale": [0.5, 0.5]})
    again = model.texture(model.add("images", uri="./shared.png"))
    model.quad(model.material(model.texture(image), again, normalTexture=close_up))
    assert column(advice(model)[1], "first_level") == {"shared.png": 1}
    assert total("bytes_full") == CHAIN_BYTES


def test_copies_of_an_image_each_ship_but_one_view_of_it_does_not():
    model = Gltf()
    first, copy = (model.image(noise(), name=name) for name in ("first", "copy"))
    again = model.add("images", **model.json["images"][first])
    maps = [model.texture(image) for image in (first, copy, again)]
    model.quad(model.material(*maps[:2], normalTexture=maps[2]))
    assert set(advice(model)[1]) == {"first", "copy"}


def test_bytes_are_those_that_ship():
    model = Gltf()
    blocks = numpy.random.default_rng(0).bytes(8 * 64 * 32)
    material = model.material(
        model.texture(dds((256, 128), blocks, b"DXT1"), "blocks.dds"),
        model.texture(dds((256, 256), bytes(256 * 256), dxgi=61), "narrow.dds"),
        normalTexture=model.texture(model.add("images", uri="gone.png")),
        emissiveTexture=model.texture(noise(), "plain.png"),
    )
    model.quad(material)
    done, rows = advice(model)
    in_blocks = [8 * count for count in (2048, 512, 128, 32, 8, 2, 1, 1, 1)]
    assert column(rows, "bytes_full") == {
        "blocks.dds": sum(in_blocks),
        "narrow.dds": CHAIN_BYTES / 4,
        "gone.png (stand-in)": 0,
        "plain.png": CHAIN_BYTES,
    }
    assert float(rows["blocks.dds"]["bytes_resident"]) == sum(in_blocks[2:])
    assert (rows["blocks.dds"]["storage"], rows["gone.png (stand-in)"]["first_level"]) == (
        "BC1",
        "0",
    )
    assert total("bytes_full") == sum(column(rows, "bytes_full").values())
    assert "left out of the totals" in done.stdout
    assert float(advice(model, "--format=rgba8")[1]["narrow.dds"]["bytes_full"]) == CHAIN_BYTES


def test_stand_ins_alone_give_no_advice():
    model = Gltf()
    model.quad()
    assert "no advice" in advice(model)[0].stdout
    assert (total("bytes_full"), total("saved")) == (0, 0)
    script("plot", "out")


def test_trilinear_and_anisotropy_stand_side_by_side():
    model = Gltf()
    model.quad(model.material(model.texture(noise(), name="a", transform={"scale": [0.5, 2]})))
    alone = {}
    for method in ("graze", "vulkan", "trilinear"):
        done, rows = advice(model, f"--method={method}")
        alone[method] = rows["a"]["first_level"], total("saved")
    assert [level for level, _ in alone.values()] == ["0", "1", "3"]
    for method, (level, saved) in alone.items():
        assert (rows["a"][f"first_level_{method}"], total(f"saved_{method}")) == (level, saved)
    assert "trilinear saves 98.44%, and 16x anisotropy 75.00% as on a GPU" in done.stdout


def test_a_map_whose_uvs_are_missing_keeps_every_level():
    model = Gltf()
    lightmap = model.texture(noise(256, 1), name="light", texCoord=1)
    material = model.material(model.texture(noise(), name="base"), occlusionTexture=lightmap)
    model.quad(material, TEXCOORD_1=QUAD_UVS)
    model.quad(material, translation=[0, 0, 0.1], scale=[0.1] * 3)
    done, rows = advice(model, "--path=approach", "--frames=3")
    assert column(rows, "first_level") == {"base": 2, "light": 0}
    assert "every level is kept of light" in done.stderr
    assert all(float(row["bytes_resident"]) > CHAIN_BYTES for row in table("out/path.csv"))


def test_a_fence_of_one_colour_has_an_error_when_it_loses_its_shape():
    texels = numpy.full((256, 256, 4), 90, "u1")
    texels[..., 3] = 255 * (numpy.arange(256) % 16 > 5)
    model = Gltf()
    uvs = QUAD_UVS * [[1, 1], [3, 1], [1, 1], [1, 1]]
    model.quad(model.material(model.texture(texels, name="a"), alphaMode="BLEND"), TEXCOORD_0=uvs)
    assert float(advice(model, "--threshold=1")[1]["a"]["mae_after_drop"]) > 1


def test_what_one_view_does_not_see_gets_a_warning():
    model = Gltf()
    for seed in range(2):
        model.quad(model.material(model.texture(noise(256, seed))), translation=[9 * seed, 0, 0])
    assert "0.33 MiB of the saving is in 1 texture" in advice(model)[0].stdout


def test_a_view_of_nothing_gets_a_note():
    model = Gltf()
    model.quad(model.material(model.texture(noise())))
    assert (
        "nothing was measured" in advice(model, view=("--eye=0,0,1", "--look-at=0,0,9"))[0].stderr
    )


def test_a_path_is_judged_where_it_is_closest_and_its_gaps_get_a_note():
    model = Gltf()
    floor = {"rotation": [-(0.5**0.5), 0, 0, 0.5**0.5], "scale": [4] * 3}
    model.quad(model.material(model.texture(noise(), name="a")), name="floor", **floor)
    far, near = "0 400 400 0 0 0\n", "0 1 3 0 0 0\n"
    Path("dip.txt").write_text(far + near + far * 14)
    view = ("--size=64x64", "--threshold=0.5")
    advice(model, "--eye=0,1,3", "--look-at=0,0,0", view=view)
    alone = total("mae")
    done, _ = advice(model, "--path=dip.txt", "--frames=16", view=view)
    assert total("worst_mae") == alone > 1 and not done.stderr
    Path("past.txt").write_text("-500 1 0 0 0 -1\n500 1 0 0 0 -1\n")
    assert "from floor" in advice(model, "--path=past.txt", "--frames=2", view=view)[0].stderr


def test_advice_reaches_only_the_file_that_was_measured():
    model = Gltf()
    for folder in "xyz":
        Path("art", folder).mkdir(parents=True)
    base = model.texture(noise(256, 0), "art/x/t.png")
    normal = model.texture(noise(256, 1), "art/y/t.png", transform={"scale": [2, 2]})
    model.quad(model.material(base, normalTexture=normal))
    Path("art/z/t.png").write_bytes(encoded(noise(256, 2)))
    done, rows = advice(model)
    assert rows["t.png~2"]["path"] == "art/y/t.png" and "are numbered" in done.stderr
    said = bench("mips", "art", "--first-level=out", "--out=built").stderr
    assert [len(pixels(f"built/{folder}/t/level-0.png")) for folder in "xyz"] == [64, 32, 256]
    assert "z/t.png: its texels are not those" in said


ROLES = ("base-color", "normal", "occlusion")
RANDOM_VIEW = ("--eye=0,0,4", "--look-at=0,0,0", "--size=96x64")


def random_scene(random):
    """Its images are files in textures/."""
    Path("textures").mkdir()
    model = Gltf()

    def new_image():
        side, seed = 2 ** random.integers(6, 9), random.integers(1000)
        cell = side // 2 ** random.integers(2, 7)
        holes = numpy.kron(random.random((side // cell,) * 2) < 0.6, numpy.ones((cell, cell)))
        number = len(model.json.get("images", ()))
        return model.image(noise(side, seed, 255 * holes), f"textures/{number}.png")

    def texture():
        images = model.json.get("images", ())
        is_shared = images and random.random() < 0.2
        return model.texture(
            int(random.integers(len(images))) if is_shared else new_image(),
            texCoord=int(random.integers(2)),
            sampler={
                key: int(random.choice([REPEAT, CLAMP, MIRROR])) for key in ("wrapS", "wrapT")
            },
            transform={
                "offset": random.uniform(-0.3, 0.3, 2).tolist(),
                "rotation": random.uniform(-1, 1),
                "scale": (2 ** random.uniform(-1.5, 1.5, 2)).tolist(),
            },
        )

    for mode in ("MASK", "MASK", "BLEND", "OPAQUE", "OPAQUE"):
        material = model.material(
            texture(),
            normalTexture=texture(),
            occlusionTexture=texture(),
            alphaMode=mode,
            alphaCutoff=random.uniform(0.2, 0.8),
            doubleSided=bool(random.integers(2)),
        )
        turn = random.normal([0, 0, 0, 1], 0.4)
        model.quad(
            material,
            TEXCOORD_1=QUAD_UVS * random.uniform(0.5, 2, 2),
            translation=random.uniform(-1, 1, 3).tolist(),
            rotation=(turn / numpy.linalg.norm(turn)).tolist(),
            scale=[random.uniform(0.5, 1.5)] * 3,
        )
    return model


def pictures(method, *flags):
    scene = ("--scene=model.gltf", *RANDOM_VIEW, f"--method={method}", *flags)
    return numpy.array([render(*scene, f"--map={role}") for role in ROLES])


def replace_textures(first_level):
    """Each by a smaller file, as a user would."""
    shutil.rmtree("built", ignore_errors=True)
    bench("mips", "textures", f"--first-level={first_level}", "--out=built")
    for path in Path("textures").iterdir():
        shutil.copy(f"built/{path.stem}/level-0.png", path)


def advice_for_a_random_scene(seed, method, *flags):
    model = random_scene(numpy.random.default_rng(seed))
    _, rows = advice(model, f"--method={method}", "--threshold=0", *flags, view=RANDOM_VIEW)
    assert {row["mae_after_drop"] for row in rows.values()} == {"0"}
    assert sum(row["visible"] == "1" and row["first_level"] != "0" for row in rows.values()) >= 2
    return rows


@pytest.mark.parametrize("seed, method", enumerate(["trilinear", "vulkan", "ewa"] * 2))
def test_at_a_threshold_of_0_no_map_s_picture_changes(seed, method):
    bias = f"--lod-bias={seed // 3}"
    advice_for_a_random_scene(seed, method, bias)
    before = pictures(method, bias)
    replace_textures("out")
    assert (pictures(method, bias) == before).all()
    replace_textures(1)
    assert (pictures(method, bias) != before).any(axis=(1, 2, 3)).all()


@pytest.mark.parametrize("seed, method", [(6, "graze"), (7, "graze-smooth")])
def test_the_graze_filters_read_no_level_that_may_go(seed, method):
    """They weigh a level by its number, so it is spoilt in its place and not cut off."""
    rows = advice_for_a_random_scene(seed, method)
    bench("mips", "textures", "--as=dds", "--out=built")

    def with_spoilt_levels(more):
        for name, row in rows.items():
            chain = numpy.fromfile(f"built/{Path(name).stem}.dds", "u1")
            texels = chain[-int(row["bytes_full"]) :].reshape(-1, 4)
            levels = range(int(row["first_level"]) + more)
            texels[: sum((int(row["width"]) >> level) ** 2 for level in levels), :3] = 255
            chain.tofile(f"textures/{name}")
        return pictures(method, "--kernel=file")

    before = pictures(method)
    assert (with_spoilt_levels(0) == before).all()
    assert (with_spoilt_levels(1) != before).any(axis=(1, 2, 3)).all()


@pytest.mark.parametrize("command", ["measure", "render"])
def test_native_memory_does_not_grow_with_the_layers(command):
    """Stored, their 8 million fragments would not fit."""
    model = Gltf()
    mesh = model.mesh(model.primitive(model.material(model.texture(noise()), alphaMode="BLEND")))
    for depth in range(128):
        model.node(mesh=mesh, translation=[0, 0, -depth / 1000], scale=[1.2] * 3)
    bench(
        *(command, f"--scene={model.save()}", *FACING_QUAD[:3], "--size=256x256", "--threads=1"),
        "--out=out" + ".png" * (command == "render"),
        env={"OMP_NUM_THREADS": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (128 << 20,) * 2),
    )
    if command == "measure":
        assert {row["reference"] for row in table("out/levels.csv")} == {"65536"}
