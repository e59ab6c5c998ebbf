"""The installed package, used from outside the checkout."""

import re
from pathlib import Path

import pytest
from projects import build_and_run, copy_example_of
from tools import BRIEF, BUILD, ROOT, TINY, run


@pytest.fixture(autouse=True)
def readme_example(in_scratch_folder):
    copy_example_of("README.md")


@pytest.mark.parametrize("target", ["graze::graze", "graze::graze_static"])
def test_find_package(prefix, target):
    assert (
        build_and_run("find_package(graze 0.1 REQUIRED)", target, f"-DCMAKE_PREFIX_PATH={prefix}")
        == "128\n"
    )


@pytest.mark.parametrize("page", ["library", "shaders", "threads", "layers", "scanline"])
def test_a_program_prints_what_its_page_says(prefix, page):
    shown = re.search(r"```text\n(.*?)```", copy_example_of(f"docs/{page}.md"), re.S)[1]
    lookup = "find_package(graze 0.2 REQUIRED)"
    assert build_and_run(lookup, "graze::graze -pthread", f"-DCMAKE_PREFIX_PATH={prefix}") == shown


def test_pkg_config(prefix):
    (found,) = prefix.glob("**/graze.pc")
    Path("lib").symlink_to(found.parents[1])
    env = {"PKG_CONFIG_PATH": "lib/pkgconfig", "LD_LIBRARY_PATH": "lib"}
    run("cc", "user.c", *run("pkg-config", "--cflags", "--libs", "graze", env=env).stdout.split())
    assert run("./a.out", env=env).stdout == "128\n"


def test_the_tools(prefix):
    run(prefix / "bin/bench", *TINY, *BRIEF, "--plugin=example", "--filter=example|n:4")
    run(prefix / "bin/graze-plot", "results/latest")
    assert "example" in Path("results/latest/report.html").read_text()
    assert "Passed" in run(prefix / "bin/graze-compare", "results/latest", "results/latest").stdout
    run(prefix / "bin/graze-history", "results/latest", "--out=history")
    assert "example" in Path("history/history.html").read_text()
    assert (
        "--shard" in run(prefix / "bin/graze-merge", "results/latest", "--out=m", status=2).stderr
    )
    plugin = prefix / "lib/graze/example.so"
    assert (
        "one file" in run(prefix / "bin/graze-gate", "--plugins", plugin, plugin, status=2).stderr
    )


@pytest.mark.parametrize("language", [("c", "-std=c11"), ("c++", "-std=c++11")])
def test_the_headers_keep_to_the_dialect_of_msvc(language):
    Path("user.h").write_text(
        "#include <stdbool.h>\n#include <stddef.h>\n#include <stdint.h>\n"
        "#undef __GNUC__\n#define _WIN32\n#define _MSC_VER 1930\n#define __declspec(kind)\n"
        "#pragma GCC poison __attribute__ __extension__ __typeof__ __restrict__\n"
        "#include <graze/plugin.h>\n"
    )
    run("cc", "-x", *language, "-pedantic-errors", "-fsyntax-only", f"-I{ROOT}/include", "user.h")


def test_the_headers_are_c99_too():
    header = ROOT / "include/graze/plugin.h"
    run("cc", "-x", "c", "-std=c99", "-pedantic-errors", "-fsyntax-only", header)


@pytest.mark.parametrize(
    "mode, status", [("CLAMP", 0), ("GRAZE_WRAP_CLAMP", 1), ("GRAZE_ADDRESS_CLAMP", 1), ("1", 1)]
)
def test_the_safe_spelling_of_a_wrap_mode_takes_no_constant(mode, status):
    source = f"#include <graze/graze.h>\ngraze_sampler sampler = {{GRAZE_WRAP_U({mode})}};\n"
    Path("user.c").write_text(source)
    run("cc", "-fsyntax-only", f"-I{ROOT}/include", "user.c", status=status)


def test_the_library_exports_its_header_and_no_more():
    declared = re.findall(
        r"^GRAZE_API [^(]*?(\w+)\(", (ROOT / "include/graze/graze.h").read_text(), re.M
    )
    assert set(
        run("nm", "-D", "--defined-only", "-j", BUILD / "lib/libgraze.so").stdout.split()
    ) == set(declared)
    visible = run("nm", "-g", "--defined-only", "-j", BUILD / "lib/libgraze.a").stdout.split()
    assert all(name.startswith("graze_") or name.endswith(".o:") for name in visible)
