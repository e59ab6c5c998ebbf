"""The report's first budget, and its C, which is compiled, run and watched."""

import math
from pathlib import Path

import pytest
from tools import BUILD, ROOT, bench, results, run

from grazetools.advice import MS_A_FRAME_PER_NS, advice_of, default_budget, ms_decimals
from grazetools.points import MEAN, Filter, Point
from grazetools.summary import fields_of, summary_files

# Put before a program, this prints what it asks of the library, as results.csv would name it.
WATCHER = r"""
#include <graze/graze.h>
#include <stdio.h>
static void describe(const graze_texture_desc *d, const graze_sampler *s, graze_texture *texture) {
    printf("%s %u %g; ", graze_get_method_info(s->method)->name, s->n, s->lod_bias);
    printf("format %d, color %d, wrap %d %d, border %d, ", d->format, d->color, d->wrap_u,
           d->wrap_v, d->border[0]);
    printf("kernel %d, weights %u, rounding %d, alpha %d %g; ", d->kernel, d->weight_count,
           d->rounding, d->alpha, d->alpha_cutoff);
    printf("%llu bytes\n", (unsigned long long)graze_texture_bytes(texture));
}
static size_t sampled;
#define CALL(name, count, ...) (sampled || printf(#name " %zu\n", (size_t)(count)), \
                                sampled += (count), graze_sample_##name(__VA_ARGS__))
#define graze_sample_pixel(...) CALL(pixel, 1, __VA_ARGS__)
#define graze_sample_quad(...) CALL(quad, 4, __VA_ARGS__)
#define graze_sample_quads(p, u, v, lod, n, out) CALL(quads, 4 * (n), p, u, v, lod, n, out)
#define graze_sample_run(p, at, n, out) CALL(run, n, p, at, n, out)
static inline graze_status watch_frame(const graze_texture *texture, const graze_sampler *sampler,
                                const graze_frame *f, graze_pixels out, const graze_execution *e) {
    sampled = f->width * f->height;
    printf("frame %s on %u\n", f->plane ? "plane" : f->coordinates.dudx ? "arrays" : "differences",
           e->threads);
    return graze_sample_frame(texture, sampler, f, out, e);
}
#define graze_sample_frame watch_frame
#define graze_texture_destroy(t) (printf("%zu pixels\n", sampled), describe(&desc, &sampler, t))
"""
PLAIN = {"format": 0, "color": 0, "wrap": "0 0", "border": 0, "kernel": 0, "weights": 0}
PLAIN |= {"rounding": 0, "alpha": "0 0"}
FRAME = "frame arrays on 1"


def watch(program):
    Path("watcher.h").write_text(WATCHER)
    Path("floor.c").write_text(program)
    strict = ("-std=c11", "-Wall", "-Wextra", "-Werror", "-Wno-unused-value", f"-I{ROOT}/include")
    linked = (f"-L{BUILD}/lib", "-lgraze", f"-Wl,-rpath,{BUILD}/lib")
    run("cc", *strict, "-fsyntax-only", "-pedantic", "floor.c")
    run("cc", *strict, "-include", "watcher.h", "floor.c", "-o", "floor", *linked)
    return run("./floor").stdout


# The corner is far away, where the checks average to half of white.
@pytest.mark.parametrize(
    "case, flags, words, call, corner, members",
    [
        (
            "graze/n:16",
            "--color=srgb",
            "sRGB rgba8 textures, with graze_sample_frame",
            FRAME,
            188,
            {"color": 1},
        ),
        (
            "graze/n:4",
            "--color=srgb --layout=fast --batch=7",
            "graze_sample_run, 7 pixels a call",
            "run 7",
            188,
            {"color": 1},
        ),
        (
            "vulkan-sharp/n:4",
            "--format=r8 --batch=1",
            "linear r8 textures, with graze_sample_pixel",
            "pixel 1",
            128,
            {"format": 2},
        ),
        (
            "trilinear",
            "--format=rgba16f --uv=quads --lod-bias=0.5",
            "graze_sample_quad, one 2x2 quad",
            "quad 4",
            0x3800,
            {"format": 5},
        ),
        (
            "feline/n:8",
            "--format=r32f --uv=quads --batch=28",
            "graze_sample_quads, 28 pixels in 2x2 quads",
            "quads 28",
            0.5,
            {"format": 7},
        ),
        (
            "ripmap",
            "--uv=plane --threads=2 --kernel=kaiser",
            "a whole frame",
            "frame plane on 2",
            128,
            {"kernel": 3},
        ),
        (
            "graze-smooth/n:2",
            "--uv=differences --format=bgra8 --kernel=weights:-1,5,5,-1",
            "bgra8",
            "frame differences on 1",
            128,
            {"format": 4, "kernel": 5, "weights": 4},
        ),
        (
            "bilinear",
            "--format=rgba16 --wrap=border:9,0,0,255,mirror",
            "rgba16",
            FRAME,
            9 * 257,
            {"format": 1, "wrap": "3 2", "border": 9 * 257},
        ),
        (
            "ewa",
            "--alpha=premultiply,coverage:0.25 --rounding=floor",
            "linear",
            FRAME,
            127,
            {"alpha": "5 0.25", "rounding": 1},
        ),
        ("graze/n:8", "--pyramid=dense", "linear", FRAME, 128, {}),
        ("nsample/n:2", "--texture=own.ktx2 --kernel=file", "linear", FRAME, 128, {}),
    ],
)
def test_the_program_does_what_was_measured(case, flags, words, call, corner, members):
    if "own.ktx2" in flags:
        bench("mips", "brick:256", "--out=own.ktx2")
    usual = {"--texture": "brick:256", "--threads": "1", "--scene": "floor", "--size": "16x8"}
    given = usual | dict(flag.split("=") for flag in flags.split())
    arguments = [f"{flag}={value}" for flag, value in given.items()]
    arguments += [
        f"--filter=(aniso|isotropic)/{case}/",
        "--isa=best",
        "--no-timing",
        "--no-quality",
    ]
    row = results(*arguments)[0]
    (point,) = fields_of(summary_files([row]))[0][MEAN].points
    advice = advice_of(point)
    assert words in advice.measured
    called, printed, count, described = watch(advice.program).splitlines()
    assert (called, count) == (call, f"{480 * 270} pixels")
    assert float(printed.split()[-1]) == pytest.approx(corner, rel=0.05)
    sampler = f"{row['method'].removesuffix('-sharp')} {row['n'] or 0} {row['lod_bias'] or 0}"
    descriptor = ", ".join(f"{name} {value}" for name, value in (PLAIN | members).items())
    assert described == f"{sampler}; {descriptor}; {row['bytes']} bytes"


def point(ns, mae, high):
    row = {"ns_per_item": str(ns), "ns_high": str(high).replace("nan", ""), "mae": str(mae)}
    return Point(Filter("aniso", "graze", 1, False, "box", 0), row)


@pytest.mark.parametrize("scale", [0.003, 1, 48.225309, 900])
@pytest.mark.parametrize("high, covered", [(1.5, 1.5), (40, 1), (math.nan, 1)])
def test_the_default_budget_buys_the_knee_on_any_machine(scale, high, covered):
    costs = [(0.2, 10), (1, 1), (30, 0.9)]
    frontier = [point(scale * ns, mae, scale * ns * high) for ns, mae in costs]
    assert default_budget(frontier) == pytest.approx(covered * scale * MS_A_FRAME_PER_NS, rel=0.02)


def test_close_times_are_printed_apart():
    assert ms_decimals([point(ms / MS_A_FRAME_PER_NS, 1, 1) for ms in (47.01, 47.04)]) == 2
