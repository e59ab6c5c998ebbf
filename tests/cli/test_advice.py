"""What `bench measure` advises for a model must be safe to follow."""

import os
import resource
import shutil
from pathlib import Path

import numpy
import pytest
from containers import dds, ktx2_levels
from gltf_files import CLAMP, FACING_QUAD, MIRROR, QUAD_UVS, REPEAT, Gltf, encoded, noise
from tools import BENCH, ROOT, bench, pixels, render, run, script, table
from vulkan_drivers import need_swiftshader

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
    done, rows = advice(model, "--method=trilinear")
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
    for method in ("graze", "ellipse", "vulkan", "trilinear"):
        done, rows = advice(model, f"--method={method}")
        alone[method] = rows["a"]["first_level"], total("saved")
    assert [level for level, _ in alone.values()] == ["0", "1", "1", "3"]
    for method, (level, saved) in alone.items():
        assert (rows["a"][f"first_level_{method}"], total(f"saved_{method}")) == (level, saved)
    assert "75.00%    98.44%  75.00%   0.00%" in done.stdout and "trilinear alone" in done.stdout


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
    assert float(advice(model, "--method=trilinear", "--threshold=1")[1]["a"]["mae_after_drop"]) > 1


def test_what_no_view_saw_keeps_every_level_and_is_no_part_of_the_saving():
    model = Gltf()
    for seed, name in enumerate(["seen", "unseen"]):
        texture = model.texture(noise(256, seed), name=name)
        model.quad(model.material(texture), translation=[9 * seed, 0, 0])
    for flags, level in ((), 0), (("--drop-unseen",), 8):
        done, rows = advice(model, *flags)
        assert column(rows, "first_level") == {"seen": 2, "unseen": level}
        assert rows["unseen"]["first_level_trilinear"] == str(level)
        assert "saves 0.31 of 0.67 MiB" in done.stdout and "0.33 MiB more" in done.stdout
        assert total("bytes_unseen") == CHAIN_BYTES - 4
        bench("mips", "model.gltf", "--first-level=out", "--as=ktx2", "--out=built")
        assert [len(ktx2_levels(f"built/{name}.ktx2")) for name in rows] == [7, 9 - level]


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
    view = ("--size=64x64", "--threshold=0.5", "--method=trilinear")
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


# An image may be shared by colours and data, and a picture that is copied over it serves both.
PLAIN = ("--color=linear", "--alpha=independent")


def pictures(method, *flags):
    scene = ("--scene=model.gltf", *RANDOM_VIEW, f"--method={method}", *PLAIN, *flags)
    return numpy.array([render(*scene, f"--map={role}") for role in ROLES])


def replace_textures(first_level):
    """Each by a smaller file, as a user would."""
    shutil.rmtree("built", ignore_errors=True)
    bench("mips", "textures", *PLAIN, f"--first-level={first_level}", "--out=built")
    for path in Path("textures").iterdir():
        shutil.copy(f"built/{path.stem}/level-0.png", path)


def advice_for_a_random_scene(seed, method, *flags):
    model = random_scene(numpy.random.default_rng(seed))
    _, rows = advice(model, f"--method={method}", "--threshold=0", *PLAIN, *flags, view=RANDOM_VIEW)
    assert sum(row["visible"] == "1" and row["first_level"] != "0" for row in rows.values()) >= 2
    return rows


@pytest.mark.parametrize("seed, method", enumerate(["trilinear", "vulkan", "ewa"] * 2))
def test_at_a_threshold_of_0_no_map_s_picture_changes(seed, method):
    bias = f"--lod-bias={seed // 3}"
    rows = advice_for_a_random_scene(seed, method, bias)
    assert {row["mae_after_drop"] for row in rows.values()} == {"0"}
    before = pictures(method, bias)
    replace_textures("out")
    assert (pictures(method, bias) == before).all()
    replace_textures(1)
    assert (pictures(method, bias) != before).any(axis=(1, 2, 3)).all()


@pytest.mark.parametrize("seed, method", [(6, "graze"), (7, "graze-smooth")])
def test_the_graze_filters_read_no_level_that_may_go(seed, method):
    """They weigh a level by its number, so it is spoilt in its place and not cut off."""
    rows = advice_for_a_random_scene(seed, method)
    bench("mips", "textures", *PLAIN, "--as=dds", "--out=built")

    def with_spoilt_levels(more):
        for name, row in rows.items():
            chain = numpy.fromfile(f"built/{Path(name).stem}.dds", "u1")
            texels = chain[-int(row["bytes_full"]) :].reshape(-1, 4)
            levels = range(int(row["first_level"]) + more)
            texels[: sum((int(row["width"]) >> level) ** 2 for level in levels), :3] = 255
            chain.tofile(f"textures/{name}")
        return pictures(method, "--kernel=file")

    before = with_spoilt_levels(-99)
    assert (with_spoilt_levels(0) == before).all()
    assert (with_spoilt_levels(1) != before).any(axis=(1, 2, 3)).all()


@pytest.mark.parametrize("method, side", [("graze-smooth", 256), ("graze", 256), ("vulkan", 250)])
def test_the_error_is_that_of_the_smaller_texture_that_ships(method, side):
    model = Gltf()
    model.quad(model.material(model.texture(noise(side), "a.png")), rotation=[0, 0, 0.1, 0.995])
    view = (*FACING_QUAD[:3], "--size=16x16", f"--method={method}")
    _, rows = advice(model, "--threshold=0.9" if method == "vulkan" else "--threshold=0", view=view)
    before = render("--scene=model.gltf", *view)
    bench("mips", "model.gltf", "--first-level=out", "--as=ktx2", "--out=built")
    shutil.copy("built/a.ktx2", "a.png")
    after = render("--scene=model.gltf", *view, "--kernel=file")
    change = abs(after - before)[before[..., 3] > 0][:, :3].mean()
    assert rows["a.png"]["first_level"] != "0" and change > 0.01
    assert float(rows["a.png"]["mae_after_drop"]) == pytest.approx(change, rel=0.01)


def test_a_rolled_view_keeps_the_level_of_the_ellipse_s_minor_axis():
    """Each pixel is 4 by 32 texels, turned by 45 degrees, so both of its sides are 22.8 long."""
    a, b = (length / 1024 / 2**0.5 for length in (4.1, 32))
    view = ("--texture=noise:1024", f"--scene=plane:{a},{a},0,{-b},{b},0,0,0,1", "--size=16x16")
    bench("measure", *view, "--out=out")
    (row,) = table("out/residency.csv")
    assert (row["first_level"], row["first_level_vulkan"], row["mae_after_drop"]) == ("2", "4", "0")
    bench("measure", *view, "--n=4", "--count=calibration", "--out=out")
    assert table("out/residency.csv")[0]["first_level"] == "2"


@pytest.mark.parametrize("driver", ["llvmpipe", "swiftshader"])
@pytest.mark.parametrize("roll, height", [(0, 0.3), (0.4, 0.1), (1, 0.25), (1, 0.03), (-2, 0.6)])
def test_native_no_driver_reads_a_level_that_the_default_advice_drops(driver, roll, height):
    model = Gltf()
    floor = {"rotation": [-(0.5**0.5), 0, 0, 0.5**0.5]}
    model.quad(model.material(model.texture(noise(1024), name="a")), **floor)
    view = (f"--eye=0.3,{height},2", "--look-at=0,0,0", f"--up={roll},1,0", "--size=160x90")

    def shares(*flags, wrapper=()):
        run(*wrapper, BENCH, "measure", f"--scene={model.save()}", *view, *flags, "--out=out")
        return numpy.array([float(row["ratio"]) for row in table("out/levels.csv")])

    advised = shares()
    plugin = need_swiftshader() if driver == "swiftshader" else "--plugin=llvmpipe"
    # An old Mesa has another filter, so a run that may skip nothing takes a new one.
    is_new = driver == "llvmpipe" and os.environ.get("GRAZE_NO_SKIPS") == "1"
    wrapper = [ROOT / "scripts/with-new-mesa"] * is_new
    read = shares(plugin, "--n=16", "--count=occlusion", wrapper=wrapper)
    assert advised[0] < 0.5 and (read <= advised + 0.02).all()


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
