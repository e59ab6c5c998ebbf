"""Truth's cache, as users and their accidents leave it."""

import os
import resource
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from tools import TINY, bench, judged, pixels, shared_object

FOLDER = Path("cache/graze")


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


def truth(texture="noise:32", size="32x18", out="truth.png", **options):
    """The notes and errors of drawing it."""
    flags = (f"--texture={texture}", "--scene=wall", f"--size={size}", f"--out={out}")
    said = bench("render", "--method=truth", *flags, **options).stderr
    return "".join(line for line in said.splitlines() if line.startswith("bench:"))


def stored():
    return set(FOLDER.glob("*.truth"))


def test_a_run_finds_the_same_figures_cold_warm_and_with_no_cache():
    def figures(**options):
        flags = ("--filter=/trilinear/", "--reference=box,gaussian")
        (row,) = judged(*TINY, *flags, **options).values()
        return [row[name] for name in ("mae", "max_error", "flicker", "left_out")]

    uncached = figures(env={"GRAZE_CACHE_MB": "0"})
    assert not Path("cache").exists()
    assert figures() == uncached
    written = {path: path.stat().st_ino for path in stored()}
    assert len(written) >= 4
    assert figures() == uncached
    assert {path: path.stat().st_ino for path in FOLDER.iterdir()} == written


def test_a_damaged_file_is_a_miss_and_is_mended():
    truth("checker:32")
    (another,) = stored()
    truth()
    (path,) = stored() - {another}
    whole, picture = path.read_bytes(), pixels("truth.png")
    flipped = whole[:1006] + bytes([whole[1006] ^ 8]) + whole[1007:]
    contents = (b"", whole[:-1], whole + b"!", flipped, bytes(len(whole)), another.read_bytes())
    damages = [lambda data=data: path.write_bytes(data) for data in contents]
    for damage in (*damages, lambda: os.mkfifo(path), lambda: path.symlink_to("nowhere")):
        path.unlink()
        damage()
        assert truth() == ""
        assert (pixels("truth.png") == picture).all()
        assert path.read_bytes() == whole


def test_a_cache_that_cannot_be_written_costs_only_a_note():
    truth(env={"GRAZE_CACHE_MB": "0"})
    picture = pixels("truth.png")
    Path("cache").write_text("a file of mine")
    assert "truth is not cached" in truth()
    assert (pixels("truth.png") == picture).all()

    Path("cache").unlink()
    said = truth(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (9000, 9000)))
    assert "truth is not cached" in said
    assert (pixels("truth.png") == picture).all()
    assert not list(FOLDER.iterdir())


def test_what_was_used_longest_ago_goes_first_and_nothing_of_the_users():
    def add(side):
        """A file of 0.3 MiB."""
        before = stored()
        truth(f"noise:{side}", "100x100", env={"GRAZE_CACHE_MB": "1"})
        return stored() - before

    FOLDER.mkdir(parents=True)
    mine = [FOLDER / name for name in ("notes.txt", "my.truth", "a" * 64 + ".truth.backup")]
    killed = FOLDER / ("a" * 64 + ".Xy12Zw.part")
    for path in (*mine, killed):
        path.write_bytes(bytes(1 << 20))
        os.utime(path, (1, 1))
    first, second, third = add(8), add(9), add(10)
    assert add(8) == set()
    fourth = add(11)
    assert len(second) == 1
    assert set(FOLDER.iterdir()) == {*mine, *first, *third, *fourth}


def test_a_frame_larger_than_the_bound_is_not_stored():
    assert truth(size="200x200", env={"GRAZE_CACHE_MB": "1"}) == ""
    assert not stored()


def test_a_bad_bound_is_refused():
    assert "GRAZE_CACHE_MB: 'lots'" in truth(env={"GRAZE_CACHE_MB": "lots"}, status=2)


def test_runs_at_once_share_a_small_cache():
    def draw(i):
        options = {"env": {"GRAZE_CACHE_MB": "1"}}
        assert truth(f"noise:{8 + i % 4}", "120x120", f"{i}.png", **options) == ""
        return pixels(f"{i}.png")

    with ThreadPoolExecutor(6) as pool:
        pictures = list(pool.map(draw, range(12)))
    assert all((pictures[i] == pictures[i % 4]).all() for i in range(12))
    assert sum(path.stat().st_size for path in FOLDER.iterdir()) <= 1 << 20


def test_native_the_folder_is_listed_for_a_share_of_the_bound_and_not_for_each_file():
    """8 MiB holds 128 small files."""
    spy = shared_object("tests/plugins/listing_spy.c", "spy.so", "-D_GNU_SOURCE")

    def listings(sides):
        textures = [f"--texture=noise:{side}" for side in sides]
        flags = ("--scene=wall", "--size=8x8", "--filter=/nearest/", "--no-timing", "--no-sweep")
        said = bench(*textures, *flags, env={"LD_PRELOAD": spy, "GRAZE_CACHE_MB": "8"}).stderr
        return said.count(f"listed {FOLDER.resolve()}\n")

    assert 0 < listings(range(2, 102)) <= 200 // 16 + 4
    assert 112 <= len(stored()) <= 128
    assert listings(range(62, 102)) <= 4
