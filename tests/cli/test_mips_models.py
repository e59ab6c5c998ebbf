"""`bench mips` on a model: each image as its materials use it."""

import os
from pathlib import Path

import numpy
import pytest
from containers import ktx2_levels
from gltf_files import CLAMP, FACING_QUAD, REPEAT, Gltf, encoded, noise
from tools import bench, refusal

MODELS = Path("/usr/share/assimp/models")
LEAVES = noise(32, 1, numpy.kron(numpy.eye(8) * 255, numpy.ones((4, 4))))


def levels_of(path):
    return [level.tolist() for level in ktx2_levels(path)]


def alone(texels, *flags):
    Path("alone.png").write_bytes(encoded(texels))
    bench("mips", "alone.png", *flags, "--out=alone.ktx2")
    return levels_of("alone.ktx2")


def export(model, *flags, **options):
    return bench("mips", model, *flags, "--as=ktx2", "--out=built", **options)


def built():
    return sorted(str(path.relative_to("built")) for path in Path("built").rglob("*.ktx2"))


@pytest.mark.parametrize("suffix", ["gltf", "glb"])
def test_each_image_is_built_for_its_role_and_its_sampler(suffix):
    Path("art").mkdir()
    model = Gltf()
    strip = {"wrapS": REPEAT, "wrapT": CLAMP}
    material = model.material(
        model.texture(noise(32, 0), "art/wall.png", sampler=strip),
        model.texture(noise(32, 1), name="Image.001"),
        normalTexture=model.texture(noise(32, 2)),
    )
    model.quad(material)
    model.material(emissiveTexture=model.texture(noise(32, 3), name="../../spare.png"))
    export(model.save(f"model.{suffix}"), "--kernel=kaiser")
    expected = {
        "art/wall.ktx2": ("--color=srgb", "--wrap=repeat,clamp"),
        "Image.001.ktx2": ("--color=linear", "--wrap=repeat"),
        "embedded-1.ktx2": ("--color=normal", "--wrap=repeat"),
        "-..-spare.ktx2": ("--color=srgb", "--wrap=repeat"),
    }
    assert built() == sorted(expected)
    for seed, (name, flags) in enumerate(expected.items()):
        assert levels_of(f"built/{name}") == alone(noise(32, seed), "--kernel=kaiser", *flags)


@pytest.mark.parametrize(
    "material, alpha",
    [
        ({}, "independent"),
        ({"alphaMode": "BLEND"}, "weighted"),
        ({"alphaMode": "MASK", "alphaCutoff": 0.3}, "weighted,coverage:0.3"),
        ({"alphaMode": "MASK", "alphaCutoff": 0.3, "alpha": 0.5}, "weighted,coverage:0.6"),
    ],
)
def test_a_material_s_alpha_mode_and_cutoff_apply(material, alpha):
    model = Gltf()
    model.quad(model.material(model.texture(LEAVES, "a.png"), **material))
    export(model.save())
    assert levels_of("built/a.ktx2") == alone(LEAVES, f"--alpha={alpha}", "--wrap=repeat")
    export("model.gltf", "--alpha=independent", "--color=linear")
    assert levels_of("built/a.ktx2") == alone(LEAVES, "--alpha=independent", "--color=linear")


def test_an_image_is_written_again_only_for_a_use_that_needs_other_levels():
    model = Gltf()
    for name, texels in ("leaves.png", LEAVES), ("bark.png", noise(32)):
        image = model.image(texels, name)
        model.material(model.texture(image, sampler={"wrapS": CLAMP}))
        model.material(model.texture(image), alphaMode="MASK")
    model.material(occlusionTexture=model.texture(image))
    assert "also written to built/bark.occlusion.ktx2" in export(model.save()).stderr
    assert built() == ["bark.ktx2", "bark.occlusion.ktx2", "leaves.ktx2", "leaves.opaque.ktx2"]
    assert levels_of("built/leaves.ktx2") == alone(
        LEAVES, "--alpha=weighted,coverage", "--wrap=repeat"
    )
    assert levels_of("built/leaves.opaque.ktx2") == alone(LEAVES, "--alpha=independent")


def test_an_obj_s_maps_are_exported_and_a_missing_one_is_listed():
    for name in "colour.png", "relief.png":
        Path(name).write_bytes(encoded(LEAVES))
    maps = "map_Kd colour.png\nmap_d colour.png\nmap_Bump relief.png\nmap_Ks gone.png\n"
    Path("a.mtl").write_text("newmtl a\n" + maps)
    Path("a.obj").write_text("mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl a\nf 1 2 3\n")
    said = export("a.obj", status=2).stderr
    assert "gone.png: file not found" in said and built() == ["colour.ktx2", "relief.ktx2"]
    assert levels_of("built/colour.ktx2") == alone(LEAVES, "--wrap=repeat")
    assert levels_of("built/relief.ktx2") == alone(LEAVES, "--color=linear", "--alpha=independent")


def test_advice_reaches_embedded_images_that_share_a_name():
    model = Gltf()
    base = model.texture(noise(256, 0), name="a")
    finer = model.texture(noise(256, 1), name="a", transform={"scale": [0.5, 0.5]})
    model.quad(model.material(base, normalTexture=finer))
    bench("measure", f"--scene={model.save('model.glb')}", *FACING_QUAD, "--out=measured")
    assert export("model.glb", "--first-level=measured").stderr == ""
    assert [len(ktx2_levels(f"built/{name}")) for name in built()] == [7, 8]


def test_models_share_an_export_only_if_they_use_its_image_alike():
    def save(name, mode, texels=LEAVES):
        model = Gltf()
        model.material(model.texture(texels, "a.png"), alphaMode=mode)
        return model.save(name)

    export(save("tree.gltf", "MASK"))
    export(save("bush.gltf", "MASK", LEAVES[::-1]))
    assert "in another way" in export(save("wall.gltf", "OPAQUE"), status=2).stderr
    export(save("bush.gltf", "OPAQUE"))


def test_an_image_that_an_fbx_names_in_two_ways_is_one():
    export(MODELS / "FBX/embedded_ascii/box.FBX")
    assert built() == ["uv_test.ktx2"]


def test_one_model_s_embedded_images_never_replace_another_s():
    for seed, name in enumerate("ab"):
        model = Gltf()
        model.material(model.texture(noise(8, seed)))
        model.save(f"{name}.glb")
    export("a.glb", "b.glb")
    assert built() == ["a/embedded-0.ktx2", "b/embedded-0.ktx2"]
    export("a.glb")
    assert "another source" in export("b.glb", status=2).stderr


@pytest.mark.parametrize("name", ["shown.png", "normal.png", "unused.png"])
def test_no_image_of_a_model_is_written_over(name):
    model = Gltf()
    maps = [model.texture(noise(8), file) for file in ("shown.png", "normal.png", "unused.png")]
    model.quad(model.material(maps[0], normalTexture=maps[1]))
    before = Path(name).read_bytes()
    for flags in (), ("--texture=brick:8",):
        said = bench("render", f"--scene={model.save()}", *flags, f"--out={name}", status=2).stderr
        assert "is an input" in said and Path(name).read_bytes() == before


def test_a_model_needs_a_folder():
    Path("a.obj").write_text("v 0 0 0\n")
    assert "give a folder" in refusal("mips", "a.obj", "--out=a.ktx2")
    assert os.listdir() == ["a.obj"]
