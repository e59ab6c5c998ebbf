"""The example rasterizer's picture, against rays that are traced through the same scene."""

import shutil
from collections import namedtuple
from pathlib import Path

import numpy
import pytest
from tools import BUILD, ROOT, pixels, run

RASTERIZER = BUILD / "bin/rasterizer"
WIDTH, HEIGHT = 640, 360
EYE, LAMP, BALL = numpy.array([[0, 1, 0], [1, 3, 2], [0.3, 0.6, 3.6]])
BALL_RADIUS = 0.6
YAW, FOCAL_LENGTH, AMBIENT, LAMP_POWER = 0.2, 1.2, 0.35, 6
BORDER = (0.4, 0.15, 0.04)
SIDE = 256
# On the mean error in sRGB codes. `trilinear` has about twice these, on the wall and the floor.
LIMITS = {"sign": 1.5, "wall": 2.2, "floor": 2.5, "far floor": 5.5, "sky": 0.5, "ball": 2}

Surface = namedtuple("Surface", "corner along_u along_v first_uv last_uv address")
SURFACES = {
    name: Surface(*map(numpy.array, numbers), address)
    for name, (*numbers, address) in {
        "sign": ((2, 2, 5), (1.6, 0, -1.2), (0, -2, 0), -0.1, 1.1, "border"),
        "wall": ((-2, 3, -4), (0, 0, 48), (0, -3, 0), 0, (24, 1.5), "mirror"),
        "floor": ((-40, 0, 44), (80, 0, 0), (0, 0, -48), 0, (40, 24), "repeat"),
    }.items()
}


def to_codes(linear):
    x = numpy.minimum(linear, 1)
    return 255 * numpy.where(x <= 0.0031308, 12.92 * x, 1.055 * x ** (1 / 2.4) - 0.055)


def linear_texels():
    y, x = numpy.mgrid[:SIDE, :SIDE]
    codes = numpy.dstack([128 + x // 2, 220 + 0 * x, 255 - x // 2])
    codes[(x // 32 + y // 32) % 2 == 1] = 30, 30, 40
    codes[72:120, 40:88] = 230, 60, 30
    return ((codes / 255 + 0.055) / 1.055) ** 2.4


def albedo(uv, address):
    """The nearest texel."""
    index = numpy.floor(uv * SIDE).astype(int)
    if address == "mirror":
        index = numpy.where(index // SIDE % 2 == 1, -1 - index, index)
    found = linear_texels()[index[..., 1] % SIDE, index[..., 0] % SIDE]
    if address == "border":
        found[((index < 0) | (index >= SIDE)).any(axis=-1)] = BORDER
    return found


def rays_through(x, y):
    right, up = (2 * x - WIDTH) / WIDTH / FOCAL_LENGTH, (HEIGHT - 2 * y) / WIDTH / FOCAL_LENGTH
    cos, sin = numpy.cos(YAW), numpy.sin(YAW)
    rays = numpy.stack([right * cos + sin, up, cos - right * sin], axis=-1)
    return rays / numpy.linalg.norm(rays, axis=-1, keepdims=True)


def from_ball(rays):
    """How far along each ray the ball's centre is, and the square of how far from it."""
    along = rays @ (BALL - EYE)
    return along, ((BALL - EYE) ** 2).sum() - along**2


def sky_light(rays):
    x, y, z = (rays[..., axis, None] for axis in range(3))
    zenith, haze, earth = numpy.array([[0.1, 0.25, 0.7], [0.6, 0.7, 0.8], [0.3, 0.2, 0.1]])
    cloud = numpy.maximum(numpy.sin(9 * x + 3 * numpy.sin(7 * z)) * numpy.sin(24 * y + 5 * z), 0)
    clear = haze + (zenith - haze) * abs(y) ** 0.5
    ground = earth * (1 + 0.8 * numpy.sin(60 * x))
    return numpy.where(y > -0.05, clear + (1 - clear) * cloud**2, ground)


def reflected(rays):
    along, squared = from_ball(rays)
    distance = along - (BALL_RADIUS**2 - squared) ** 0.5
    normals = (EYE + distance[..., None] * rays - BALL) / BALL_RADIUS
    return rays - 2 * (rays * normals).sum(axis=-1, keepdims=True) * normals


def hit(surface, x, y):
    """Each ray's distance to the surface's plane, and its place there, from 0 to 1 if inside."""
    rays = rays_through(x, y)
    normal = numpy.cross(surface.along_u, surface.along_v)
    distance = (surface.corner - EYE) @ normal / (rays @ normal)
    sides = numpy.stack([surface.along_u, surface.along_v], axis=-1)
    from_corner = EYE + distance[..., None] * rays - surface.corner
    return distance, from_corner @ sides / (sides**2).sum(axis=0)


def seen_at(x, y):
    nearest, names = numpy.full(x.shape, numpy.inf), numpy.full(x.shape, "sky", "U5")
    for name, surface in SURFACES.items():
        distance, place = hit(surface, x, y)
        wins = (distance > 0) & (distance < nearest) & (abs(place - 0.5) <= 0.5).all(axis=-1)
        nearest[wins], names[wins] = distance[wins], name
    # The ball is in front of all else, and its outline is a polygon's.
    share = from_ball(rays_through(x, y))[1] / BALL_RADIUS**2
    return numpy.where(share < 0.95, "ball", numpy.where(share < 1.01, "", names))


def color(surface, x, y):
    """The texture's mean over each pixel, in the light at its centre."""
    across, down = (numpy.mgrid[:12, :12].reshape(2, -1) + 0.5) / 12 - 0.5
    if isinstance(surface, str):
        rays = rays_through(x[:, None] + across, y[:, None] + down)
        return sky_light(reflected(rays) if surface == "ball" else rays).mean(axis=1)
    _, places = hit(surface, x[:, None] + across, y[:, None] + down)
    uv = surface.first_uv + places * (surface.last_uv - surface.first_uv)
    texels = albedo(uv, surface.address)
    _, place = hit(surface, x, y)
    to_lamp = LAMP - surface.corner - place @ [surface.along_u, surface.along_v]
    normal = numpy.cross(surface.along_u, surface.along_v)
    distance = numpy.linalg.norm(to_lamp, axis=1)
    cosine = abs(to_lamp @ normal) / numpy.linalg.norm(normal) / distance
    return texels.mean(axis=1) * (AMBIENT + LAMP_POWER * cosine / distance**2)[:, None]


@pytest.fixture(scope="module", name="seen")
def what_each_centre_sees():
    """Empty where an outline passes so close that the rasterizer's subpixels decide."""
    y, x = numpy.mgrid[:HEIGHT, :WIDTH] + 0.5
    before, after = seen_at(x - 0.01, y - 0.02), seen_at(x + 0.01, y + 0.02)
    return numpy.where(before == after, before, "")


@pytest.fixture(scope="module", name="errors")
def judge(seen):
    """A picture's mean error in codes: on each surface, and where the floor is seen edge on."""
    regions = {name: (surface, seen == name) for name, surface in SURFACES.items()}
    regions |= {name: (name, seen == name) for name in ("sky", "ball")}
    rows = numpy.arange(HEIGHT)[:, None]
    regions["far floor"] = SURFACES["floor"], (seen == "floor") & (rows < HEIGHT / 2 + 60)
    expected = {}
    for name, (surface, mask) in regions.items():
        y, x = numpy.random.default_rng(1).choice(numpy.argwhere(mask), 3000, replace=False).T
        expected[name] = y, x, to_codes(color(surface, x + 0.5, y + 0.5))
    return lambda picture: {
        name: abs(picture[y, x] - codes).mean() for name, (y, x, codes) in expected.items()
    }


def draw(method, program=RASTERIZER):
    run(program, method, "out.ppm")
    return pixels("out.ppm")[..., :3]


def regions_over_limit(errors):
    return {name for name, error in errors.items() if error > LIMITS[name]}


def test_the_picture_is_the_scene(seen, errors):
    picture = draw("graze")
    assert not regions_over_limit(errors(picture)), errors(picture)
    assert (seen != "").mean() > 0.99
    y, x = numpy.mgrid[:HEIGHT, :WIDTH] + 0.5
    is_sky = abs(picture - to_codes(sky_light(rays_through(x, y)))).max(axis=-1) < 3
    assert is_sky[seen == "sky"].all() and is_sky[(seen != "sky") & (seen != "")].mean() < 0.002


def test_trilinear_fails_where_the_scene_is_seen_edge_on(errors):
    failed = regions_over_limit(errors(draw("trilinear")))
    assert failed == {"wall", "floor", "far floor", "ball"}


def test_every_filter_that_the_usage_names_draws_the_sign(errors):
    names = run(RASTERIZER, "blurry", "out.ppm", status=2).stderr.split("one of:")[1].split()
    assert not Path("out.ppm").exists()
    assert {"graze", "nearest", "ripmap"} <= set(names)
    for name in names:
        assert errors(draw(name))["sign"] < 5, name


def test_a_file_that_cannot_be_written_is_an_error():
    done = run(RASTERIZER, "nearest", "missing/out.ppm", status=1)
    assert done.stderr.startswith("missing/out.ppm: ")


@pytest.fixture(name="build_alone")
def copied_out_of_the_checkout(prefix):
    shutil.copytree(ROOT / "examples/rasterizer", "copy", ignore=shutil.ignore_patterns("build"))

    def build():
        run("cmake", "-S", "copy", "-B", "build", f"-DCMAKE_PREFIX_PATH={prefix}")
        run("cmake", "--build", "build")
        return "build/rasterizer"

    return build


def test_native_build_against_an_install(build_alone, errors):
    assert not regions_over_limit(errors(draw("graze", build_alone())))


@pytest.mark.parametrize(
    "name, old, new",
    [
        (
            "raster.c",
            "t->corners[c]->varying[k];",
            "t->corners[c]->varying[k] * t->corners[c]->w * *nearness;",
        ),
        ("raster.c", "sum / *nearness;", "covered ? sum / *nearness : 0;"),
        ("main.c", "GRAZE_COLOR_SRGB", "GRAZE_COLOR_LINEAR"),
        ("sky.c", "{s, out, t}", "{s, out, -t}"),
        ("main.c", "status = paint_mark(texture);", "(void)paint_mark;"),
    ],
    ids=["affine", "no helpers", "not sRGB", "a face flipped", "no update"],
)
def test_native_build_with_a_fault_fails(build_alone, errors, name, old, new):
    source = Path("copy", name)
    assert old in source.read_text()
    source.write_text(source.read_text().replace(old, new))
    assert regions_over_limit(errors(draw("graze", build_alone())))
