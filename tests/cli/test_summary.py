"""summary.csv and the terminal's tables, held to means that are taken here from results.csv."""

import csv
import re
import statistics
import unicodedata
from pathlib import Path

import pytest
from PIL import Image
from tools import BRIEF, ROOT, TINY, bench, refusal, script, scripted, table

SMALL = ("--texture=brick:32", "--size=24x14")
BRIEFLY = (*BRIEF, "--no-sweep", "--out=out")
FILTER = ("family", "method", "n", "kernel", "lod_bias", "layout", "pyramid")
EXECUTION = ("reference", "backend", "threads", "batch", "uv")
INPUT = ("texture", "scene", "size", "format", "color", "wrap", "alpha", "rounding")


def rows_behind(point, rows):
    return [
        row
        for row in rows
        if all(row[column] == point[column] for column in FILTER + EXECUTION)
        and all(row[column] in point[column].split(" + ") for column in INPUT)
    ]


def mean(rows, column):
    return statistics.geometric_mean(float(row[column]) for row in rows)


def width_of(line):
    return sum(1 + (unicodedata.east_asian_width(letter) == "W") for letter in line)


def printed_tables(shown, title):
    """Under each title that starts so: by label, the cells by heading."""
    for part in re.findall(rf"^{title}.*\n(?:[^ *\n].*\n)*((?:\n?[ *].*\n)+)", shown, re.M):
        cells = {}
        for block in part.split("\n\n"):
            top, *lines = re.sub(r"^(..\S+)\n ", r"\1  ", block, flags=re.M).splitlines()
            for line in lines:
                label, *values = re.split("  +", line[2:])
                cells.setdefault(label, {}).update(
                    zip(re.split("  +", top.strip()), values, strict=True)
                )
        yield cells


@pytest.mark.parametrize(
    "arguments",
    [
        "--scene=floor --scene=wall --texture=noise:16 --filter=/graze/|nsample|linear|control",
        "--scene=floor --threads=2 --plugin=example --filter=n:[14]/|example|linear",
        "--scene=floor --isa=golden --threads=2 --filter=n:[28]/|nearest|build",
        "--scene=floor --isa=all --batch=4,16 --filter=n:[28]/|nearest",
        "--scene=floor --uv=differences --filter=/graze/|ripmap",
        "--scene=floor --color=srgb --layout=compact,fast --isa=best --filter=n:4|linear",
        "--scene=floor --full --isa=best --threads=1 --filter=aniso/graze/n:16",
        "--scene=floor --scene=wall --full --isa=best --threads=1 --filter=nsample/n:16|ripmap",
        "--scene=floor --scene=wall --uv=plane --filter=(graze|vulkan)/n:[14]/",
        "--scene=floor --reference=box,gaussian --lod-bias=-0.5 --filter=n:4|linear|ewa",
        "--scene=floor --scene=wall --kernel=box,lanczos --kernel=weights:1,2,2,1 --filter=n:4",
        "--scene=floor --reference=box,gaussian --kernel=gaussian,box --filter=n:[12]/|nearest",
        pytest.param("--scene=floor --plugin=llvmpipe --filter=n:[14]/", id="native drawer"),
        pytest.param(
            "--scene=floor --scene=terrain --plugin=llvmpipe --filter=n:[14]/", id="native mesh"
        ),
    ],
)
def test_points_are_means_and_the_terminal_starts_with_their_frontier(arguments):
    shown = bench(*SMALL, *BRIEFLY, *arguments.split()).stdout
    rows, summary = table("out/results.csv"), table("out/summary.csv")
    assert max(map(width_of, shown.splitlines())) <= 100
    assert len({(point["curve"], point["n"]) for point in summary}) == len(summary)
    views = {
        frozenset((row["texture"], row["scene"]) for row in rows_behind(point, rows))
        for point in summary
    }
    assert len(views) == 1
    for point in summary:
        for column in ("mae", "ns_per_item", "ns_low", "ns_high", "overhead"):
            assert float(point[column]) == pytest.approx(mean(rows_behind(point, rows), column))
        for backend in {row["backend"] for row in rows}:
            if rivals := rows_behind(point | {"backend": backend}, rows):
                assert mean(rivals, "ns_per_item") > float(point["ns_per_item"]) * (1 - 1e-6)

    references = dict.fromkeys(point["reference"] for point in summary)
    assert shown.split("\n\n")[2].startswith("The frontier")
    for reference, listed in zip(references, printed_tables(shown, "The frontier"), strict=True):
        rivals = [
            (float(point["ns_per_item"]), float(point["mae"]), point["on_frontier"] == "1")
            for point in summary
            if (point["reference"], point["color"]) == (reference, summary[0]["color"])
            and point["family"] != "control"
        ]
        rivals.sort(key=lambda rival: rival[0])
        for place, (_, mae, on_frontier) in enumerate(rivals):
            assert on_frontier == all(mae < other * (1 - 1e-5) for _, other, _ in rivals[:place])
        frontier = [
            figure for ns, mae, on_frontier in rivals if on_frontier for figure in (ns, mae)
        ]
        assert [
            float(cells[heading]) for cells in listed.values() for heading in ("ns", "MAE")
        ] == pytest.approx(frontier, abs=0.0051, rel=1e-6)


@pytest.fixture(name="default_run", scope="module")
def default_set_in_a_small_frame(tmp_path_factory):
    out = tmp_path_factory.mktemp("summary")
    flags = ("--filter=aniso/(graze|nsample|ripmap)/", "--size=32x18", "--no-sweep", *BRIEF)
    return out, bench(*flags, f"--out={out}").stdout


def test_the_default_answer_is_short_and_says_what_a_filter_is_bad_at(default_run):
    out, shown = default_run
    assert len(shown.splitlines()) < 40 and "rgba8, colour space linear" in shown
    assert "bgra8" not in shown and "bumps" not in shown and "golden" not in shown
    points = {(point["curve"], point["n"]): point for point in table(out / "summary.csv")}
    assert points["nsample", "16"]["bad_at"] == "zooms, thin lines"
    assert points["graze", "16"]["bad_at"] == ""
    assert points["graze/color:srgb", "16"]["on_frontier"] == "0"
    assert {(point["texture"], point["format"]) for point in points.values()} == {
        ("brick + noise", "rgba8")
    }
    (curves,) = printed_tables(shown, "Each filter over N")
    assert list(curves) == ["graze", "nsample", "graze/pyramid:dense"]
    for (curve, n), point in points.items():
        if curve in curves:
            cell = curves[curve][f"N={n}"]
            assert cell.startswith("*") == (point["on_frontier"] == "1")
            assert list(map(float, cell.lstrip("*").split("/"))) == pytest.approx(
                [float(point["mae"]), float(point["ns_per_item"])], abs=0.051, rel=0.006
            )
    for heading, column in {"memory": "overhead", "pop": "pop", "dropout": "dropout"}.items():
        assert curves["nsample"][heading] == f"{float(points['nsample', '16'][column]):.2f}"


def test_a_variant_stands_only_beside_lines_with_its_inputs(default_run):
    details = bench("summary", default_run[0], "--details").stdout
    assert max(map(width_of, details.splitlines())) <= 100
    bgra = "aniso/graze/n:16/format:bgra8"
    (cells,) = (cells for cells in printed_tables(details, "Figures on") if bgra in cells)
    assert cells[bgra]["MAE"] == cells["aniso/graze/n:16"]["MAE"]
    assert not any("nsample" in label for label in cells)


def test_a_stored_run_prints_as_it_did_however_it_was_saved(default_run):
    out, shown = default_run
    assert shown.endswith(bench("summary", out).stdout)
    rows = table(out / "results.csv")
    with open("saved.csv", "w", encoding="utf-16", newline="") as file:
        file.write("My run\r\n\r\n")
        writer = csv.DictWriter(file, sorted(rows[0]), delimiter=";")
        writer.writeheader()
        for row in rows:
            writer.writerow({key: re.sub(r"^(-?\d+)\.", r"\1,", cell) for key, cell in row.items()})
    assert bench("summary", "saved.csv", "--csv").stdout == (out / "summary.csv").read_text()


def test_each_texture_has_a_summary_of_its_own(default_run):
    rows = table(default_run[0] / "results.csv")
    apart = table(default_run[0] / "summary-by-texture.csv")
    assert len(apart) == 2 * len(table(default_run[0] / "summary.csv"))
    assert {point["texture"] for point in apart} == {"brick", "noise"}
    for point in apart:
        assert float(point["mae"]) == pytest.approx(mean(rows_behind(point, rows), "mae"))


def test_a_textures_own_summary_is_not_of_its_variants():
    flags = ("--full", "--size=24x14", "--isa=best", "--threads=1", "--no-quality", "--no-timing")
    bench(*flags, "--filter=isotropic/trilinear/.*/(checker|foliage)/floor(/|$)", "--out=out")
    points = table("out/summary-by-texture.csv")
    assert {point["alpha"] for point in points if point["texture"] == "foliage"} == {"independent"}


def test_filters_that_share_no_inputs_are_not_compared():
    inputs = (*SMALL, "--texture=noise:32", "--scene=floor", "--isa=best", "--threads=1")
    shown = bench(*inputs, *BRIEFLY, "--filter=/nearest.*brick|/trilinear.*noise").stdout
    assert [point["method"] for point in table("out/summary.csv")] == ["nearest"]
    assert [list(cells) for cells in printed_tables(shown, "Figures on")] == [
        ["isotropic/nearest"],
        ["isotropic/trilinear"],
    ]


def test_long_names_and_builds_fit_and_the_colour_space_is_named():
    name = "石" * 60 + ".png"
    Image.effect_noise((16, 16), 64).convert("RGB").save(name)
    kernel = "--kernel=weights:" + ",".join(["1.25"] * 12)
    flags = (f"--texture={name}", *TINY[1:], kernel, "--filter=/graze/|build", "--details")
    shown = bench(*flags, *BRIEFLY).stdout
    assert max(map(width_of, shown.splitlines())) <= 100
    assert shown.replace("\n", " ").count("colour space srgb") == 2 and "build/mip" in shown


def test_a_built_in_texture_counts_beside_a_photograph():
    Image.effect_noise((16, 16), 64).convert("RGB").save("photo.png")
    textures = ("--texture=photo.png", "--texture=bumps")
    bench(*textures, *TINY[1:], *BRIEFLY, "--filter=isotropic/trilinear", "--no-quality")
    assert [point["texture"] for point in table("out/summary.csv")] == ["photo.png + bumps"]


def test_the_title_names_the_bias_and_no_time_that_was_not_taken():
    flags = ("--filter=isotropic/(nearest|trilinear)", "--lod-bias=1", "--no-timing", "--no-sweep")
    assert "\nMAE against the box reference, lod-bias:1\n" in bench(*TINY, *flags).stdout


@pytest.mark.parametrize(
    "flag, shown",
    [
        ("--kernel=box,lanczos", ["build/mip", "build/mip/kernel:lanczos"]),
        ("--quick", ["build/mip", "build/mip/kernel:file"]),
        ("--full", ["build/mip", "build/mip/kernel:file"]),
    ],
)
def test_builds_are_shown_under_each_kernel_that_the_filters_had(flag, shown):
    bench("mips", "brick:32", "--out=own.dds")
    cases = "--filter=(isotropic/trilinear|build/mip)/golden"
    printed = bench("--texture=own.dds", *TINY[1:], *BRIEFLY, cases, flag).stdout
    assert [list(cells) for cells in printed_tables(printed, "Builds of")] == [shown]


def test_a_plug_in_is_told_from_the_built_in_of_its_name():
    flags = (f"""--plugin={scripted(NAME='"trilinear"')}""", "--filter=/trilinear/")
    shown = bench(*TINY, *BRIEFLY, *flags, "--details").stdout
    curves = ["trilinear", "trilinear/plugin"]
    assert [point["curve"] for point in table("out/summary.csv")] == curves
    (cells,) = printed_tables(shown, "Figures on")
    assert [label.split("/", 1)[1] for label in cells] == curves


def test_shards_from_different_cpus_count_with_their_own_back_ends():
    Path("results.csv").write_text(
        "schema,name,family,method,backend,threads,texture,mae,ns_per_item\n"
        "1,a,isotropic,trilinear,golden,1,brick,7,100\n"
        "1,b,isotropic,trilinear,avx2,1,brick,7,8\n"
        "1,c,isotropic,trilinear,golden,1,noise,7,100\n"
        "1,d,isotropic,trilinear,avx512,1,noise,7,2\n"
    )
    (point,) = csv.DictReader(bench("summary", ".", "--csv").stdout.splitlines())
    assert (point["backend"], point["ns_per_item"]) == ("avx2 + avx512", "4")


def test_every_execution_has_a_column_of_its_own():
    counts = ",".join(map(str, range(1, 16)))
    options = ("--filter=isotropic/nearest", "--isa=golden,best", f"--threads={counts}")
    shown = bench(*TINY, *BRIEFLY, *options, "--no-quality").stdout
    (cells,) = printed_tables(shown, "Times on")
    rows = table("out/results.csv")
    assert len(rows) == 30 and max(map(width_of, shown.splitlines())) <= 100
    for row in rows:
        printed = cells["isotropic/nearest"][f"{row['backend']}/{row['threads']}"]
        assert float(printed) == pytest.approx(float(row["ns_per_item"]), abs=0.0051)


@pytest.mark.parametrize("release", ["0.1", "0.2"])
def test_a_released_run_has_a_summary(release):
    stored = ROOT / "tests/release" / release / "written/run"
    points = list(csv.DictReader(bench("summary", stored, "--csv").stdout.splitlines()))
    rows = [
        {"lod_bias": "", "layout": "compact", "pyramid": ""} | row
        for row in table(stored / "results.csv")
    ]
    assert any(point["on_frontier"] == "1" for point in points)
    for point in points:
        assert float(point["mae"]) == pytest.approx(mean(rows_behind(point, rows), "mae"))


def test_plot_summarises_the_rows_that_are_there_now():
    bench(*TINY, *BRIEFLY, "--filter=/nearest|/trilinear")
    lines = Path("out/results.csv").read_text().splitlines(keepends=True)
    Path("out/results.csv").write_text("".join(line for line in lines if "/nearest" not in line))
    script("plot", "out")
    assert [point["method"] for point in table("out/summary.csv")] == ["trilinear"]
    assert bench("summary", "out", "--csv").stdout == Path("out/summary.csv").read_text()


@pytest.mark.parametrize(
    "text, cause",
    [
        ("a,b\n1,2\n", "is not a results.csv"),
        ("schema,name,ns_per_item\n", "has no cases"),
        ("schema,name,ns_per_item\n2,a,1\n", "format 2 is unknown"),
        ("schema,name,ns_per_item\n1,a,fast\n", "a: ns_per_item is 'fast'"),
        ("schema,name,ns_per_item,mae\n1,a,1\n", "line 2"),
    ],
)
def test_what_is_no_run_is_refused(text, cause):
    Path("results.csv").write_text(text)
    assert cause in refusal("summary", ".")


def test_the_manuals_five_lines_redraw_every_point(default_run):
    (code,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/formats.md").read_text(), re.S)
    assert len(code.splitlines()) == 5
    Path("results").mkdir()
    Path("results/latest").symlink_to(default_run[0])
    names = {}
    exec(code, names)
    drawn = [
        (line.get_label(), *xy) for line in names["plt"].gca().lines for xy in line.get_xydata()
    ]
    assert Path("curve.png").exists() and drawn == [
        (point["curve"], float(point["ns_per_item"]), float(point["mae"]))
        for point in table("results/latest/summary.csv")
    ]
