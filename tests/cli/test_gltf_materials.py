"""glTF's materials: every map, with its own UVs, transform and sampler."""

import math
from pathlib import Path

import numpy
import pytest
from containers import dds
from gltf_files import CLAMP, MIRROR, QUAD_UVS, Gltf, encoded, noise
from gltf_views import advice, assert_alike, cause, picture, plain, textured
from tools import bench, table

LAYERS = {
    "clearcoat": ["clearcoat", "clearcoatRoughness", "clearcoatNormal"],
    "sheen": ["sheenColor", "sheenRoughness"],
    "specular": ["specular", "specularColor"],
    "transmission": ["transmission"],
    "volume": ["thickness"],
    "iridescence": ["iridescence", "iridescenceThickness"],
    "anisotropy": ["anisotropy"],
    "diffuse_transmission": ["diffuseTransmission", "diffuseTransmissionColor"],
}


def one_map(quad=None, **texture):
    model = Gltf()
    model.quad(model.material(base=model.texture(noise(), name="wall", **texture)), **quad or {})
    return model


def test_every_map_is_measured_with_its_own_uvs():
    model, wanted = Gltf(), {}

    def texture(name):
        wanted[name] = len(wanted) % 3 + 1
        return model.texture(noise(64, len(wanted)), name=name, texCoord=wanted[name])

    core = {f"{name}Texture": texture(name) for name in ("normal", "occlusion", "emissive")}
    extensions = {
        f"KHR_materials_{layer}": {f"{name}Texture": texture(name) for name in names}
        for layer, names in LAYERS.items()
    }
    material = model.material(texture("base"), texture("orm"), extensions=extensions, **core)
    model.json["extensionsRequired"] = list(extensions)
    model.quad(material, **{f"TEXCOORD_{n}": QUAD_UVS * 2**n for n in range(4)})
    assert advice(model) == (wanted, "")
    twin = Gltf()
    same = twin.texture(noise(64, 1 + list(wanted).index("clearcoatNormal")))
    twin.quad(
        twin.material(normalTexture=same), TEXCOORD_0=QUAD_UVS * 2 ** wanted["clearcoatNormal"]
    )
    assert_alike(picture(model, "--map=clearcoat-normal"), picture(twin, "--map=normal"))


def test_each_map_is_judged_as_colours_normals_or_data():
    model = Gltf()
    names = ("emissive", "occlusion", "normal", "sheenColor", "sheenRoughness")
    maps = [
        (f"{name}Texture", model.texture(noise(64, n), name=name)) for n, name in enumerate(names)
    ]
    material = model.material(**dict(maps[:3]), extensions={"KHR_materials_sheen": dict(maps[3:])})
    model.quad(material, rotation=[-0.5, 0, 0, math.sqrt(0.75)])

    def errors(*flags):
        advice(model, *flags, "--method=trilinear", "--threshold=0.95")
        return {(row["texture"], row["mae_after_drop"]) for row in table("out/residency.csv")}

    changed = {name for name, _ in errors() - errors("--color=linear")}
    assert changed == {"emissive", "sheenColor", "normal"}


def test_a_shared_image_is_counted_once_at_its_finest_use():
    model = Gltf()
    image = model.image(noise(), "orm.png")
    closer = model.texture(image, transform={"scale": [0.5, 0.5]})
    model.quad(model.material(metallic_roughness=model.texture(image), occlusionTexture=closer))
    assert advice(model).levels == {"orm.png": 1}


def test_diffuse_is_the_base_colour_of_a_glossy_material():
    model = Gltf()
    glossy = {"KHR_materials_pbrSpecularGlossiness": {"diffuseTexture": model.texture(noise())}}
    model.quad(model.material(base=model.texture(noise(seed=1)), extensions=glossy))
    assert_alike(picture(model), picture(plain()))
    assert advice(model).levels == {"embedded-0": 2, "embedded-1": 2}


@pytest.mark.parametrize(
    "transform, corners",
    [
        (
            {"scale": [0.25, 0.5], "offset": [0.1, 0]},
            [[0.1, 0.5], [0.35, 0.5], [0.35, 0], [0.1, 0]],
        ),
        # The extension's own example, which shows the image's lower left quarter.
        (
            {"offset": [0, 1], "rotation": math.pi / 2, "scale": [0.5, 0.5]},
            [[0.5, 1], [0.5, 0.5], [0, 0.5], [0, 1]],
        ),
        (
            {"rotation": math.atan2(3, 4), "scale": [1, 0.5]},
            [[0.3, 0.4], [1.1, -0.2], [0.8, -0.6], [0, 0]],
        ),
        ({"texCoord": 1}, QUAD_UVS / 4),
    ],
)
def test_texture_transforms(transform, corners):
    model = one_map({"TEXCOORD_1": QUAD_UVS / 4}, transform=transform, texCoord=0)
    assert_alike(picture(model), picture(plain(TEXCOORD_0=corners)))


def test_each_axis_wraps_as_the_sampler_says():
    model = one_map({"TEXCOORD_0": QUAD_UVS * 2}, sampler={"wrapS": CLAMP, "wrapT": MIRROR})
    seen = picture(model, "--method=trilinear")
    assert_alike(seen, seen[::-1])
    assert_alike(seen[:, 33:], seen[:, 32:33])
    repeated = picture(model, "--method=trilinear", "--wrap=repeat")
    assert_alike(repeated, numpy.tile(seen[:32, :32], (2, 2, 1)))


@pytest.mark.parametrize(
    "min_filter, level, is_noted",
    [(9728, 0, True), (9729, 0, False), (9985, 2, True), (9987, 2, False)],
)
def test_a_sampler_without_mipmaps_needs_level_0(min_filter, level, is_noted):
    found = advice(one_map(sampler={"minFilter": min_filter}))
    assert found.levels == {"wall": level}
    assert ("NEAREST" in found.notes) == is_noted


def faint(model, alpha):
    return model.texture(noise(8, alpha=alpha))


GLASS = {"KHR_materials_transmission": {"transmissionFactor": 1}}
GLOSSY = {"KHR_materials_pbrSpecularGlossiness": {"diffuseFactor": [1, 1, 1, 0.25]}}
BACKWARDS = {"rotation": [0, 1, 0, 0]}
# A screen's material and node, and whether the wall is seen through it.
SCREENS = {
    "opaque": (lambda m: m.material(faint(m, 0), alpha=0), {}, False),
    "mask": (lambda m: m.material(faint(m, 100), alphaMode="MASK"), {}, True),
    "cutoff": (lambda m: m.material(faint(m, 100), alphaMode="MASK", alphaCutoff=0.3), {}, False),
    "factor": (lambda m: m.material(alpha=0.25, alphaMode="MASK"), {}, True),
    "diffuse factor": (lambda m: m.material(alphaMode="MASK", extensions=GLOSSY), {}, True),
    "vertices": (lambda m: m.material(alphaMode="MASK"), {"COLOR_0": [[1, 1, 1, 0.25]] * 4}, True),
    "no alpha": (lambda m: m.material(alphaMode="MASK"), {"COLOR_0": [[0, 0, 0]] * 4}, False),
    "blend": (lambda m: m.material(alphaMode="BLEND"), {}, True),
    "glass": (lambda m: m.material(extensions=GLASS), {}, True),
    "masked glass": (lambda m: m.material(alphaMode="MASK", extensions=GLASS), {}, True),
    "back": (lambda m: m.material(), BACKWARDS, True),
    "back of the default": (lambda m: None, BACKWARDS, True),
    "two-sided": (lambda m: m.material(doubleSided=True), BACKWARDS, False),
}


@pytest.mark.parametrize("screen", SCREENS)
def test_what_hides_a_wall(screen):
    material, node, is_seen = SCREENS[screen]
    model = plain()
    model.quad(material(model), translation=[0, 0, 0.5], **node)
    assert advice(model).levels["wall"] == (2 if is_seen else 8)


def variants(*materials):
    mappings = [{"material": index, "variants": [n]} for n, index in enumerate(materials)]
    return {"extensions": {"KHR_materials_variants": {"mappings": mappings}}}


def test_a_screen_with_a_clear_variant_hides_nothing():
    model = plain()
    screen = model.primitive(model.material()) | variants(model.material(alphaMode="BLEND"))
    model.node(mesh=model.mesh(screen), translation=[0, 0, 0.5])
    assert advice(model).levels == {"wall": 2}


def test_what_cannot_be_measured_keeps_every_level():
    model = textured()
    names = ("lines", "variant", "coarse node", "coarse material", "matcap")
    maps = [model.texture(noise(seed=n + 1), name=name) for n, name in enumerate(names)]
    lines, variant, of_node, coarse = (model.material(base) for base in maps[:4])
    model.json["materials"][0]["extensions"] = {
        "MSFT_lod": {"ids": [coarse]},
        "ACME_toon": {"layers": [{"matcapTexture": maps[4]}]},
    }
    mesh = model.mesh(model.primitive(0) | variants(0, variant), model.primitive(lines, mode=1))
    model.node(mesh=mesh, extensions={"MSFT_lod": {"ids": [model.quad(of_node, root=False)]}})
    found = advice(model)
    assert found.levels == {"wall": 2} | dict.fromkeys(names, 0)
    for word in ("points or lines", "KHR_materials_variants", "MSFT_lod", "ACME_toon"):
        assert word in found.notes


@pytest.mark.parametrize(
    "extension, kind", [("EXT_texture_webp", "WEBP"), ("MSFT_texture_dds", "DDS")]
)
def test_an_extension_s_image_is_preferred(extension, kind):
    model = plain()
    model.use(extension, required=True)
    source = model.image(encoded(noise(128), kind), name="better")
    model.json["textures"][0]["extensions"] = {extension: {"source": source}}
    found = advice(model)
    assert found == ({"better": 1}, "")
    model.json["images"][source] = {"uri": "bc6h.dds"}
    Path("bc6h.dds").write_bytes(dds((4, 4), bytes(16), dxgi=95))
    found = advice(model)
    assert found.levels == {"wall": 2} and "BC6H" in found.notes and "fallback" in found.notes
    bench("mips", model.save(), "--as=dds", "--out=built")
    assert [path.name for path in Path("built").iterdir()] == ["wall.dds"]


def test_basis_textures():
    model = plain()
    model.use("KHR_texture_basisu")
    source = model.image(b"not decoded", "wall.ktx2")
    model.json["textures"][0]["extensions"] = {"KHR_texture_basisu": {"source": source}}
    found = advice(model)
    assert found.levels == {"wall": 2}
    assert "ignored: KHR_texture_basisu" in found.notes
    model.use("KHR_texture_basisu", required=True)
    assert "KHR_texture_basisu" in cause(model)


def test_images_go_by_the_file_s_names():
    model = Gltf()
    base = model.texture(noise(seed=1), file="a+b c.png", name="not this")
    model.quad(
        model.material(
            base, model.texture(noise(seed=2), name="Rust"), normalTexture=model.texture(noise())
        )
    )
    model.json["images"][0]["uri"] = "a+b%20c.png"
    assert set(advice(model).levels) == {"a+b c.png", "Rust", "embedded-1"}


@pytest.mark.parametrize(
    "image", [{"uri": "gone.png"}, {"uri": "data:image/png;base64,"}, {"uri": "data:"}, {}]
)
def test_an_image_that_cannot_be_had_gets_a_stand_in(image):
    model = textured()
    model.json["materials"][0]["emissiveTexture"] = model.texture(model.add("images", **image))
    model.quad(0)
    found = advice(model)
    assert found.levels["wall"] == 2
    assert "stands in" in found.notes
