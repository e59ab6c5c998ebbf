"""The library alone, as other projects configure it. `.ci/platforms` runs it on other systems."""

import platform
import re
from pathlib import Path

import pytest
from projects import build_and_run, configure, copy_example_of
from tools import BUILD, ROOT, run, strict_json

FETCH = f"""include(FetchContent)
    FetchContent_Declare(graze SOURCE_DIR "{ROOT}")
    FetchContent_MakeAvailable(graze)"""

# For builds whose speed is not the point, as the whole takes minutes to compile.
UNOPTIMISED = "-DCMAKE_BUILD_TYPE=None"
QUICKLY = ("-DGRAZE_FORMATS=rgba8", UNOPTIMISED)
LIST_WHAT_IS_LINKED = r"""#include <graze/graze.h>
#include <stdio.h>
int main(void) {
    for (graze_backend each = GRAZE_BACKEND_GOLDEN; graze_backend_name(each); each++)
        if (graze_backend_available(each))
            printf("%s ", graze_backend_name(each));
    printf("%s", graze_has_openmp() ? "OpenMP" : "");
}
"""


@pytest.fixture(autouse=True)
def readme_example(in_scratch_folder):
    copy_example_of("README.md")


def fetched(*options, settings="", status=0):
    """What CMake printed, on one line."""
    lookup = f"{settings}\n{FETCH}"
    options += ("-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",)
    done = configure(lookup, "graze::graze_static", *options, status=status)
    return " ".join((done.stdout + done.stderr).split())


def commands(pattern):
    entries = strict_json("build/compile_commands.json")
    found = [entry["command"] for entry in entries if re.search(pattern, entry["command"])]
    assert found
    return found


def offered():
    """The back ends and threads that the library in `build` gives a program."""
    Path("user.c").write_text(LIST_WHAT_IS_LINKED)
    run("cmake", "--build", "build", "--target", "user")
    return set(run("build/user").stdout.split())


def if_this_cpu_runs(backend):
    return {backend} & set(run(BUILD / "bin/equivalence", "1").stderr.splitlines()[1].split())


def compiled_back_ends():
    """For a target that this machine cannot compile for."""
    return set(re.findall(r"-dgraze_with_(\w+)", commands(r"/core/backend\.c$")[0].lower()))


def test_fetch_content_needs_none_of_the_harness_and_installs_nothing():
    fetched()
    cache = Path("build/CMakeCache.txt").read_text()
    assert not re.search("hwloc|benchmark_DIR|CXX_COMPILER", cache)
    run("cmake", "--install", "build", "--prefix=prefix")
    assert not Path("prefix").exists()


@pytest.mark.parametrize("build_type", ["", "Debug"])
def test_fetched_code_is_optimised_and_the_users_own_is_left_alone(build_type):
    fetched(f"-DCMAKE_BUILD_TYPE={build_type}")
    for command in commands(r"/src/\w+/(golden/|kernels/)?\w+\.c$"):
        # Drivers that run once a call are built for size, as in a release build.
        runs_often = re.search(r"/(golden/|kernels/|sample/calls|\w+_rows|alpha_)", command)
        levels = {"-O3"} if runs_often else {"-O2", "-O3"}
        assert re.findall(r" (-O\w*)", command)[-1] in levels
    assert not re.search(" -O|-ffp-contract", *commands(r"user\.c$"))


def test_portable_and_without_openmp_it_keeps_its_bits_and_installs():
    """With one back end, unoptimised, as the whole takes minutes to compile."""
    settings = "set(GRAZE_OPENMP OFF)\nset(GRAZE_INSTALL ON)\nset(GRAZE_BACKENDS portable)\n"
    copy_example_of("docs/threads.md")
    lookup = settings + FETCH
    assert build_and_run(lookup, "graze::graze -pthread", UNOPTIMISED) == "success\n"
    run("cmake", "--build", "build")
    run("cmake", "--install", "build", "--prefix=prefix")
    (library,) = Path("prefix").glob("**/libgraze.so")
    assert not re.search("omp", run("readelf", "--dynamic", "--dyn-syms", library).stdout)
    assert "omp" not in next(Path("prefix").glob("**/graze.pc")).read_text()

    sources = (ROOT / "tests/library/equivalence.c", f"-I{ROOT}/include", f"-I{ROOT}/src")
    run("cc", "-ffp-contract=off", *sources, library.with_suffix(".a"), "-lm", "-o", "portable")
    done = run("./portable", "40", "7")
    assert done.stdout == run(BUILD / "bin/equivalence", "40", "7").stdout
    seeds, ran, left_out = done.stderr.splitlines()
    assert seeds.endswith(": 40 rounds from seed 7") and ran.endswith("ran: golden portable")
    assert left_out.endswith(": sse4 avx2 avx512 neon avx512-vbmi")

    # Threads with no pool are then the calling one.
    source = Path("user.c").read_text().replace(".pool = &pool", ".pool = 0 ? &pool : NULL")
    Path("user.c").write_text(source.replace("status != GRAZE_OK;", "graze_has_openmp();"))
    found = (
        f"-DCMAKE_PREFIX_PATH={Path('prefix').resolve()}",
        "-DCMAKE_DISABLE_FIND_PACKAGE_OpenMP=1",
    )
    lookup = "find_package(graze REQUIRED)"
    assert build_and_run(lookup, "graze::graze_static -pthread", *found) == "success\n"


@pytest.mark.skipif(platform.machine() != "x86_64", reason="these back ends are x86-64's")
def test_avx512_links_without_avx2():
    lookup = f"set(GRAZE_BACKENDS avx512)\nset(GRAZE_PLAIN_AVX512 ON)\n{FETCH}"
    assert build_and_run(lookup, "graze::graze_static", *QUICKLY) == "128\n"
    assert offered() == {"golden", "OpenMP"} | if_this_cpu_runs("avx512")


@pytest.mark.skipif(platform.machine() != "x86_64", reason="this back end is x86-64's")
def test_one_back_end_and_one_format_make_a_small_program():
    lookup = f"set(GRAZE_BACKENDS avx2)\nset(GRAZE_FORMATS rgba8)\n{FETCH}"
    assert build_and_run(lookup, "graze::graze_static") == "128\n"
    assert Path("build/user").stat().st_size < 500_000

    source = Path("user.c").read_text()
    for name, status in (("BGRA8", 0), ("R8", 1)):
        Path("user.c").write_text(
            source.replace(".width", f".format = GRAZE_FORMAT_{name}, .width")
        )
        run("cmake", "--build", "build", "--target", "user")
        assert ("GRAZE_FORMATS" in run("build/user", status=status).stderr) == bool(status)
    assert offered() == {"golden", "OpenMP"} | if_this_cpu_runs("avx2")


def test_an_unknown_format_is_named():
    assert "GRAZE_FORMATS has 'rgb8'" in fetched("-DGRAZE_FORMATS=r8;rgb8", status=1)


def test_openmp_is_the_default_and_can_be_missing():
    assert "threads: OpenMP" in fetched()
    missing = "-DCMAKE_DISABLE_FIND_PACKAGE_OpenMP=ON"
    assert "only the caller's pool" in fetched(missing, "-DGRAZE_BACKENDS=golden", *QUICKLY)
    assert offered() == {"golden"}
    assert "has no OpenMP" in fetched(missing, "-DGRAZE_OPENMP=ON", status=1)
    assert "bench needs OpenMP" in fetched(missing, "-DGRAZE_BUILD_BENCH=ON", status=1)


def test_a_missing_simde_says_how_to_get_it():
    said = fetched("-DGRAZE_SIMDE_DIR=nowhere", status=1)
    assert "apt-get install libsimde-dev" in said and "brew install simde" in said


@pytest.mark.parametrize(
    "macros, back_ends",
    [
        ("-U__x86_64__ -D__aarch64__", "golden, neon"),
        ("-U__aarch64__ -D__x86_64__", "golden, sse4, avx2, avx512"),
        ("-U__aarch64__ -D__x86_64__ -D_M_ARM64EC", "golden, portable"),
        ("-U__x86_64__ -U__aarch64__ -U__ARM_NEON -D__ALTIVEC__", "golden, portable"),
        ("-U__x86_64__ -U__aarch64__ -U__ARM_NEON", "golden"),
    ],
)
def test_back_ends_follow_the_compiler_and_not_the_host(macros, back_ends):
    settings = f'set(CMAKE_C_FLAGS "{macros}")\nset(GRAZE_OPENMP OFF)'
    assert f"back ends: {back_ends} --" in fetched(settings=settings)
    assert {"golden"} | compiled_back_ends() - {"avx2x4", "avx512vbmi"} == set(
        back_ends.split(", ")
    )


def test_a_universal_build_keeps_each_isa_to_its_slice():
    fetched(settings='set(APPLE ON)\nset(CMAKE_OSX_ARCHITECTURES "arm64;x86_64")')
    for command in commands("graze_avx2.dir"):
        assert " -Xarch_x86_64 -mavx2 " in command and "/slices/" in command
    for command in commands("graze_static.dir"):
        assert " -Xarch_arm64 -DGRAZE_WITH_NEON " in command


def test_the_chosen_back_ends_are_named_and_so_is_an_unknown_one():
    assert "back ends: golden, portable --" in fetched("-DGRAZE_BACKENDS=portable")
    assert "GRAZE_BACKENDS has 'avx3'" in fetched("-DGRAZE_BACKENDS=avx2;avx3", status=1)
