"""The package that `cpack` makes, unpacked and not installed."""

import ast
import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from test_manual import TOOLS, broken_links
from tools import BRIEF, BUILD, ROOT, TINY, run

pytestmark = pytest.mark.skipif(not shutil.which("dpkg-shlibdeps"), reason="needs dpkg-dev")


@pytest.fixture(scope="module", name="package")
def packed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("deb")
    quickly = ("-D", "CPACK_DEBIAN_COMPRESSION_TYPE=none")
    run("cpack", "-G", "DEB", "-B", folder, *quickly, cwd=BUILD, umask=0o077)
    (package,) = folder.glob("graze_*.deb")
    return package


@pytest.fixture(scope="module", name="usr")
def unpacked(package):
    run("dpkg-deb", "--raw-extract", package, package.parent / "root")
    return package.parent / "root/usr"


def field(package, name):
    return set(re.findall(r"(?:^|[,|] )([^\s,]+)", run("dpkg-deb", "-f", package, name).stdout))


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module


def test_what_the_tools_use_is_declared(package, usr):
    depends = field(package, "Depends")
    modules = {name.split(".")[0] for path in usr.rglob("*.py") for name in imports(path)}
    foreign = modules - sys.stdlib_module_names
    assert "scipy" in foreign
    assert {f"python3-{name.lower().replace('_', '-')}" for name in foreign} <= depends
    assert {"valgrind", "binutils", "git", "libc6", "libhwloc15", "libgomp1"} <= depends
    assert not re.search("graze|egl|yuv|openimageio|vulkan", " ".join(depends))
    assert ("libegl1" in field(package, "Recommends")) == (usr / "lib/graze/llvmpipe.so").exists()
    assert "ldconfig" in (usr.parent / "DEBIAN/triggers").read_text()


def test_anyone_can_read_it_and_it_has_nothing_of_the_checkout(package, usr):
    listing = run("dpkg-deb", "--contents", package).stdout.splitlines()
    modes = ("drwxr-xr-x", "-rwxr-xr-x", "-rw-r--r--", "lrwxrwxrwx")
    assert {tuple(line.split()[:2]) for line in listing} == {(mode, "root/root") for mode in modes}
    assert not re.search("/tests?\\b|experiments|__pycache__", "\n".join(listing))
    run("grep", "-rlF", "-e", f"{ROOT}/", "-e", f"{BUILD}/", usr.parent, status=1)


def test_commands_go_by_the_names_that_it_has(usr):
    names = {f"graze-{name}" for name in ("bench", *TOOLS)}
    assert {path.name for path in (usr / "bin").iterdir()} == names
    for name in names:
        text = run(usr / "bin" / name, "--help").stdout
        assert re.search(rf"sage:\s+{name} ", text)
        assert not re.search(r"scripts/|(?<!graze-)\bbench\b|(Example: |^  )(?!graze-)\w+ --", text)
    assert run(usr / "bin/graze-bench", "--size=0", status=2).stderr.startswith("graze-bench: ")


def test_the_main_job_the_plots_and_the_gate_on_the_example(usr):
    env = {"PATH": f"{usr}/bin:{os.environ['PATH']}", "GRAZE_BENCH": ""}
    example = usr / "share/doc/graze/examples/plugin.c"
    run("cc", "-O1", "-shared", "-fPIC", f"-I{usr}/include", example, "-o", "mine.so", "-lm")
    cases = (*TINY, "--filter=example")
    run("graze-bench", *cases, *BRIEF, "--plugin=mine.so", "--no-sweep", env=env)
    run("graze-plot", "results/latest", env=env)
    assert "example" in Path("results/latest/report.html").read_text()
    shutil.copy("mine.so", "old.so")
    verdict = run("graze-gate", "--plugins", "old.so", "mine.so", *cases, "--layers=1", env=env)
    assert "Passed" in verdict.stdout
    assert not list(usr.rglob("__pycache__"))


def test_the_manual_is_whole_and_its_links_resolve(usr):
    manual = usr / "share/doc/graze"
    pages = [page.relative_to(manual) for page in manual.rglob("*.md")]
    assert {page.relative_to(ROOT) for page in ROOT.glob("docs/*.md")} < set(pages)
    for page in pages:
        assert not list(broken_links(manual / page)), page
        # Only links to the sources are lost.
        kept = r"!\[|\]\([^)]*(?:\.md|examples/|include/)"
        counts = [len(re.findall(kept, (top / page).read_text())) for top in (ROOT, manual)]
        assert counts[0] == counts[1], page
