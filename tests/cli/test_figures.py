"""The figures beyond `mae`, and the tools that watch them."""

import csv
import shutil
from pathlib import Path

import numpy
import pytest
from PIL import Image
from skimage.metrics import structural_similarity
from tools import ROOT, TINY, bench, gate, judged, render, script, scripted, shared_object, table

FLAT = ("--scene=head-on", "--size=16x16", "--no-sweep")
ONLY_MINE = ("--only-plugins", "--plugin=./mine.so")
KINDS = ("runs", "frames", "planes", "triangles")
RANDOM = numpy.random.default_rng(12)
NOISE = RANDOM.integers(0, 256, (24, 48, 4), dtype=numpy.uint8)


def stepping(name="mine.so", **macros):
    flags = [f"-D{macro}={value}" for macro, value in macros.items()]
    return shared_object("tests/plugins/stepping.c", name, *flags)


def figure(column, *arguments):
    """By method, and None for an empty cell."""
    rows = judged(*arguments).values()
    return {row["method"]: float(row[column]) if row[column] else None for row in rows}


def saved(texels, name="texture.png"):
    Image.fromarray(numpy.uint8(texels)).save(name)
    return f"--texture={name}"


@pytest.mark.parametrize(
    "when, expected",
    [
        ("(fabs(x_u*y_v-x_v*y_u)>50)", 40),
        # Only turning crosses this, and only growing the next.
        ("(x_u*y_u+x_v*y_v!=0&&x_u*x_v>0)", 40),
        ("(hypot(x_u,x_v)+hypot(y_u,y_v)>70)", 40),
        ("(hypot(y_u,y_v)>2*hypot(x_u,x_v)&&hypot(x_u,x_v)>5)", 40),
        ("(u>0.9&&fabs(x_u*y_v-x_v*y_u)>50)", 4),
        ("(x_u+x_v+y_u+y_v>1e9)", 0),
    ],
)
def test_pop_is_the_jump_of_every_kind_of_entry(when, expected):
    stepping(WHEN=when)
    found = figure("pop", *ONLY_MINE, "--texture=noise:8x16", *FLAT)
    assert found == pytest.approx(dict.fromkeys(KINDS, expected), rel=0.1 * (expected == 4))


def test_pop_tells_continuous_filters_from_the_rest():
    chosen = "--filter=/(bilinear|trilinear|ewa|vulkan/n:4|mip-nearest|rip-major|supersample)/"
    for texture in ("checker", "noise"):
        pop = figure("pop", f"--texture={texture}", *FLAT, chosen, "--filter=^(?!measure)")
        assert pop["bilinear"] == 0 < pop["supersample"] < 2
        assert all(0.03 < pop[method] < 0.3 for method in ("trilinear", "ewa", "vulkan"))
        assert min(pop["mip-nearest"], pop["rip-major"]) > 10


def test_pop_follows_the_texture_and_not_the_scene_or_the_call():
    flags = ("--filter=aniso/nsample/n:[14]/", "--size=16x16", "--no-timing", "--no-sweep")
    textures = ("--texture=noise:64", "--texture=brick:64")
    found = []
    for more in (("--scene=head-on",), ("--scene=terrain", "--batch=4", "--reference=gaussian")):
        bench(*flags, *textures, *more, "--out=out")
        found.append({(row["texture"], row["n"], row["pop"]) for row in table("out/results.csv")})
    assert found[0] == found[1] and len({pop for _, _, pop in found[0]}) == len(found[0]) == 4


def test_dropout_tells_filters_that_leave_gaps_from_the_rest():
    chosen = "--filter=/(bilinear|trilinear|ewa|(nsample|graze)/n:16)/"
    found = figure("dropout", "--texture=noise:8", *FLAT, chosen, "--filter=^(?!measure)")
    assert found["bilinear"] == found["nsample"] == 1 and 0.1 < found["graze"] <= 0.3
    assert found["trilinear"] == pytest.approx(0.16, abs=0.02)
    assert found["ewa"] == pytest.approx(0.06, abs=0.04)


@pytest.mark.parametrize(
    "dimmed, expected",
    [("0", 0), ("fabs(x_u)>13.5&&fabs(y_v)<1.5", 0.5), ("fabs(y_v)<1.1&&fabs(x_u)>8.9", 0.5)],
)
def test_dropout_is_the_light_that_every_kind_of_entry_loses(dimmed, expected):
    """A box filter loses none. At the corners of the sweep, along u or along v, this one dims."""
    stepping(BOX=1, WHEN=f"({dimmed})")
    found = figure("dropout", *ONLY_MINE, "--texture=noise:8", *FLAT)
    assert found == pytest.approx(dict.fromkeys(KINDS, expected), abs=0.06)


@pytest.mark.parametrize("shape", [(24, 48), (3, 700)])
def test_copy_error_is_the_mae_at_the_textures_own_size(shape):
    texels = RANDOM.integers(0, 256, (*shape, 3), dtype=numpy.uint8)
    stepping(WHEN=0)
    found = figure("copy_error", *ONLY_MINE, saved(texels), *FLAT)
    assert found == pytest.approx(dict.fromkeys(KINDS, numpy.mean(texels - texels // 2)))


@pytest.mark.parametrize("flags", ["--color=srgb", "--format=rgba16f", "--format=r8 --wrap=border"])
def test_the_graze_filters_copy_as_bilinear_does_and_ewa_does_not(flags):
    chosen = "--filter=^(aniso|isotropic)/(bilinear|graze|graze-smooth|ewa)/"
    rows = judged("--texture=noise:64x32", *FLAT, *flags.split(), chosen).values()
    assert len(rows) >= 12
    assert all((float(row["copy_error"]) > 0) == (row["method"] == "ewa") for row in rows)


def test_shimmer_is_what_a_windowed_sinc_cannot_move():
    def drawn(shift):
        plane = f"--scene=plane:0.07,0,{0.07 * shift},0,0.03,{0.03 * shift},0,0,1"
        return plane, render(texture, plane, "--size=40x30", "--method=bilinear")[..., :3]

    texture = saved(NOISE[..., :3])
    (plane, still), (_, moved) = drawn(0), drawn(0.5)
    weights = numpy.sinc(numpy.arange(-3.5, 4)) * numpy.sinc(numpy.arange(-3.5, 4) / 4)
    for axis in (0, 1):
        still = numpy.apply_along_axis(numpy.convolve, axis, still, weights / sum(weights), "valid")
    flags = (texture, plane, "--size=40x30", "--no-sweep", "--filter=isotropic/(bi|tri)linear")
    found = figure("shimmer", *flags)
    assert found["bilinear"] == pytest.approx(numpy.mean(abs(still - moved[3:-4, 3:-4])), rel=1e-3)
    assert found["trilinear"] < found["bilinear"] / 4


def test_shimmer_leaves_out_the_edge_of_what_is_covered():
    flags = (saved(numpy.full((8, 8, 3), 200)), "--no-sweep", "--filter=isotropic/trilinear")
    horizon = "--scene=plane:1,0,0,0,1,0,0.02,0.05,-1"
    assert figure("shimmer", *flags, horizon, "--size=40x40") == {"trilinear": 0}
    assert figure("shimmer", *flags, FLAT[0], "--size=40x7") == {"trilinear": None}


def test_a_mesh_pops_as_the_worst_of_its_own_textures():
    textures = {"calm": NOISE[..., :3] // 8, "busy": NOISE[..., :3]}
    flags = (*FLAT[1:], "--filter=isotropic/mip-nearest")
    alone = [
        figure("pop", saved(one, f"{name}.png"), FLAT[0], *flags) for name, one in textures.items()
    ]
    Path("two.mtl").write_text("".join(f"newmtl {name}\nmap_Kd {name}.png\n" for name in textures))
    Path("two.obj").write_text(
        "mtllib two.mtl\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
        "usemtl calm\nf 1/1 2/2 3/3\nusemtl busy\nf 1/1 3/3 4/4\n"
    )
    assert figure("pop", "--scene=two.obj", *flags) == alone[1] != alone[0]


@pytest.mark.parametrize(
    "macros, cause",
    [
        ({"AT_CREATE": 'if (job->frame_width > 16) return "too wide"'}, "too wide"),
        ({"AT_CALL": 'if (count > 16) return "too many"'}, "too many"),
        ({"CALL": ".draw=draw,.read=read_frame"}, "it drew no texture"),
    ],
)
def test_pop_is_empty_with_a_note_where_an_entry_cannot_give_it(macros, cause):
    scripted(**macros)
    done = bench(*ONLY_MINE, "--texture=noise:8", *FLAT, "--no-timing", "--out=out")
    (note,) = (line for line in done.stderr.splitlines() if "pop is left empty" in line)
    assert note.endswith(cause)
    assert "dropout is left empty" in done.stderr
    cells = {(row["pop"], row["dropout"], bool(row["mae"])) for row in table("out/results.csv")}
    assert cells == {("", "", True)}


def test_alpha_has_an_error_of_its_own():
    texture = saved(NOISE | [255, 255, 255, 0])
    flags = (texture, "--scene=floor-turned", "--size=32x18")
    (row,) = judged(*flags, "--no-sweep", "--filter=isotropic/nearest").values()
    frame, truth = (render(*flags, f"--method={method}") for method in ("nearest", "truth"))
    assert float(row["mae"]) == 0 and float(row["alpha_mae"]) > 20
    expected = numpy.abs(frame - truth)[..., 3][truth[..., 0] > 0].mean()
    assert float(row["alpha_mae"]) == pytest.approx(expected, abs=0.1)


def test_an_opaque_texture_has_alpha_only_in_a_clear_border():
    flags = (*TINY, "--no-sweep", "--filter=isotropic/nearest|build/mip/")
    assert figure("alpha_mae", *flags) == {"nearest": None, "mip": None}
    bordered = figure("alpha_mae", *flags, "--wrap=border")
    assert bordered["nearest"] > 0 and bordered["mip"] is None


@pytest.mark.parametrize("reference", ["box", "gaussian"])
def test_ssim_is_scikit_images(reference):
    flags = ("--texture=brick:64", "--scene=wall", "--size=40x24")
    chosen = "--filter=isotropic/(nearest|trilinear)"
    found = figure("ssim", *flags, "--no-sweep", chosen, f"--reference={reference}")
    truth = render(*flags, "--method=truth", f"--reference={reference}")[..., :3]
    for method in ("nearest", "trilinear"):
        frame = render(*flags, f"--method={method}")[..., :3]
        expected = structural_similarity(frame, truth, channel_axis=2, data_range=255)
        assert found[method] == pytest.approx(expected, abs=1e-6) and expected < 0.99


def test_ssim_takes_only_windows_that_are_covered():
    y, x = numpy.mgrid[:12, :20]
    uvs = numpy.stack([x / 9, y / 7, x * 0 + 1 / 9, x * 0, x * 0, x * 0 + 1 / 7], axis=2)
    found = []
    for part in (numpy.where(x[..., None] < 11, uvs, numpy.nan), uvs[:, :11], uvs[:6]):
        numpy.save("uvs.npy", numpy.ascontiguousarray(part))
        flags = ("--texture=noise:16", "--scene=uvs.npy", "--no-sweep")
        found.append(figure("ssim", *flags, "--filter=isotropic/nearest")["nearest"])
    assert 0 < found[0] == found[1] < 1 and found[2] is None


def level_means(texels, side):
    return texels.reshape(len(texels) // side, side, -1, side, texels.shape[2]).mean(axis=(1, 3))


def filtered_coverage(alphas, wrap="wrap"):
    """Of 512x512 bilinear samples, at a cut-off of a half."""
    padded = numpy.pad(numpy.asarray(alphas, float), 1, wrap)
    for _ in "uv":
        places = (numpy.arange(512) + 0.5) / 512 * (len(padded) - 2) + 0.5
        first, fraction = places.astype(int), (places % 1)[:, None]
        padded = (padded[first] + fraction * (padded[first + 1] - padded[first])).T
    return (padded >= 127.5).mean()


@pytest.mark.parametrize("mode", ["independent", "weighted"])
def test_a_build_is_held_to_the_mean_that_its_mode_asks_for(mode):
    texels = NOISE[:16, :16].astype(float)
    texels[:4, :4, 3] = 0
    flags = (f"--alpha={mode}", "--rounding=floor", "--color=linear")
    (row,) = judged(saved(texels), *flags, "--filter=build/mip/").values()
    bench("mips", "texture.png", *flags, "--out=levels")
    weights = texels[..., 3:] if mode == "weighted" else numpy.ones((16, 16, 1))
    share, found = filtered_coverage(texels[..., 3]), []
    for level in range(1, 5):
        built = numpy.array(Image.open(f"levels/level-{level}.png"), float)
        total = level_means(weights, 2**level)
        seen = total[..., 0] > 0
        colours = level_means(texels[..., :3] * weights, 2**level)[seen] / total[seen]
        unavoidable = min(share, 1 - share) * (seen.size == 1)
        found.append(
            (
                numpy.abs(built[seen][:, :3] - colours).mean(),
                numpy.abs(built - level_means(texels, 2**level))[..., 3].mean(),
                abs(filtered_coverage(built[..., 3]) - share) - unavoidable,
            )
        )
    reported = [float(row[column]) for column in ("mae", "alpha_mae", "coverage_error")]
    *errors, coverage = numpy.mean(found, axis=0)
    assert reported[:2] == pytest.approx(errors, rel=1e-5) and min(reported) > 0
    assert reported[2] == pytest.approx(coverage, abs=0.002)


@pytest.mark.parametrize("wrap, padding", [("repeat", "wrap"), ("clamp", "edge")])
def test_coverage_error_counts_filtered_samples(wrap, padding):
    """Of a plain chain's level 2, a quarter of the texels pass, but none of the samples."""
    fence = numpy.full((64, 64, 4), 255)
    fence[:, numpy.arange(64) % 16 >= 2, 3] = 0
    for mode in "weighted", "weighted,coverage:0.5":
        flags = (f"--alpha={mode}", f"--wrap={wrap}", "--color=linear")
        judged(saved(fence), *flags, "--filter=build/mip/")
        bench("mips", "texture.png", *flags, "--out=levels")
        rows = {int(row["level"]): row for row in table("out/build-levels.csv")}
        for level in range(1, 5):
            built = numpy.array(Image.open(f"levels/level-{level}.png"))[..., 3]
            miss = abs(filtered_coverage(built, padding) - 0.125)
            assert float(rows[level]["coverage_error"]) == pytest.approx(miss, abs=0.005)
            assert miss < 0.025 if "coverage" in mode else miss > 0.08 or level == 1


def test_a_coverage_build_is_judged_on_coverage_and_not_on_its_scaling():
    flags = ("--texture=foliage:128", "--filter=^build/(mip|ripmap)/")
    plain, kept = (judged(*flags, f"--alpha={mode}") for mode in ("independent", "coverage:0.5"))
    for key in (("mip", ""), ("ripmap", "")):
        assert (
            float(kept[key]["coverage_error"]) < 0.01 < 0.05 < float(plain[key]["coverage_error"])
        )
        assert float(kept[key]["alpha_mae"]) < 1
    scripted(CALL=".build=build", FLAGS="GRAZE_PLUGIN_BUILD_OPTIONS")
    (grey,) = judged(*ONLY_MINE, flags[0], "--alpha=coverage:0.5").values()
    assert float(grey["coverage_error"]) > 0.3 and float(grey["alpha_mae"]) > 10


def worse_in_pop(name, is_worse):
    """The scene's own footprints are too small to jump."""
    return stepping(name, JUMP=3 * is_worse), "--filter=/runs/"


def worse_in_dropout(name, is_worse):
    """Only `dropout` has sides that lie exactly along the axes, one of them so short."""
    when = f"({int(is_worse)}&&x_v==0&&y_u==0&&fabs(y_v)<0.2&&fabs(x_u)>0.9)"
    return stepping(name, BOX=1, WHEN=when), "--filter=/runs/"


def worse_in_copy_error(name, is_worse):
    when = "(x_u==1&&y_v==1&&job->texture->width==32)"
    return stepping(name, JUMP=3 * is_worse + 120, WHEN=when), "--filter=/runs/"


def worse_in_alpha(name, is_worse):
    spoil = f"for (size_t k = 0; k < count; k++) pixels[k] ^= {int(is_worse)}U << 31"
    return scripted(name, AT_CALL=spoil), "--batch=4"


@pytest.mark.parametrize(
    "make, column, verdict",
    [
        (worse_in_pop, "pop", "more pop"),
        (worse_in_dropout, "dropout", "more dropout"),
        (worse_in_copy_error, "copy_error", "more copy error"),
        (worse_in_alpha, "alpha_mae", "more alpha error"),
    ],
)
def test_every_tool_names_the_one_figure_that_got_worse(make, column, verdict):
    (old, flag), (new, _) = make("old.so", False), make("new.so", True)
    flags = ("--texture=foliage:32", *FLAT[:2], flag)
    gate(f"--plugin={old}", "--baseline=baseline", "--layers=1", *flags, "--accept")
    for plugin in ("old", "new"):
        bench("--only-plugins", f"--plugin=./{plugin}.so", *flags, "--no-timing", f"--out={plugin}")
    for done in (
        gate("--plugins", old, new, "--layers=1", *flags, status=1),
        gate(f"--plugin={new}", "--baseline=baseline", "--layers=1", status=1),
        script("compare", "old", "new", status=1),
    ):
        assert f"  {verdict}  aniso/" in done.stdout and f"  {column} " in done.stdout
        assert "also worse" not in done.stdout
    script("history", "old", "new", "--keep-order", "--out=history")
    marked = {(row["commit"], row["figure"], row["change"]) for row in table("history/changes.csv")}
    assert ("new", column, verdict) in marked


def rewritten(source, folder, change):
    shutil.copytree(source, folder, dirs_exist_ok=True)
    rows = [change(row) for row in table(f"{source}/results.csv")]
    with open(f"{folder}/results.csv", "w", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return folder


@pytest.mark.parametrize(
    "column, worse, verdict",
    [
        ("ssim", 0.99, "less similar"),
        ("coverage_error", 1.01, "more coverage error"),
        ("shimmer", 1.01, "more shimmer"),
    ],
)
def test_compare_knows_which_way_a_figure_is_better(column, worse, verdict):
    judged("--texture=foliage:32", *FLAT, "--filter=isotropic/nearest|build/mip/")
    rewritten("out", "new", lambda row: row | {column: row[column] and float(row[column]) * worse})
    assert f"(1 {verdict}, 1 same)" in script("compare", "out", "new", status=1).stdout
    script("compare", "new", "out")


def test_what_an_earlier_release_lacks_is_noted_and_not_judged():
    released = table(ROOT / "tests/formats/schema-1/results.csv")[0]
    judged("--texture=foliage:32", *FLAT, "--filter=isotropic/trilinear|build/mip/")
    rewritten("out", "old", lambda row: {column: row[column] for column in released})
    lacking = "lacks them: pop, alpha_mae, coverage_error, ssim, dropout, copy_error, shimmer."
    assert f"the old run {lacking}" in script("compare", "old", "out").stdout
    assert f"the new run {lacking}" in script("compare", "out", "old").stdout
    assert "Not judged" not in script("compare", "out", "out").stdout
    assert "not judged in 1 of the runs" in script("history", "old", "out", "--out=history").stderr
    scripted()
    stored = ("--plugin=mine.so", "--baseline=baseline", "--layers=1")
    gate(*stored, *TINY, "--batch=4", "--accept")
    exact = Path("baseline/exact.csv")
    lines = [line.split(",") for line in exact.read_text().splitlines()]
    exact.write_text("\n".join(",".join(cells[: lines[0].index("pop")]) for cells in lines))
    assert (
        "the baseline lacks them: pop, ssim, dropout, copy_error, shimmer."
        in gate(*stored, "--strict").stdout
    )


@pytest.mark.parametrize("version", ["", "h0000000000000001"], ids=["release 0.1's", "any other"])
def test_a_change_of_truth_is_not_blamed_on_the_sampler(version):
    def stored(share, **cells):
        less = {name: float(row[name]) * share for name in ("mae", "max_error", "flicker")}
        return rewritten("out", "old", lambda _: row | less | {"truth_version": version} | cells)

    def marks():
        done = script("history", "old", "out", "--keep-order", "--out=history")
        assert "different versions of truth" in done.stderr
        return [change["change"] for change in table("history/changes.csv")]

    (row,) = judged("--texture=noise:32", *FLAT, "--filter=isotropic/trilinear").values()
    verdict = script("compare", stored(0.98), "out").stdout
    assert "passed (1 same)" in verdict and "Another version of truth judged the old" in verdict
    assert not marks()
    assert "1 inconclusive" in script("compare", stored(0.995, checksum="h0"), "out").stdout
    assert marks() == ["output changed"]
    assert "1 more error" in script("compare", stored(0.98, checksum="h0"), "out", status=1).stdout
    assert marks() == ["more error"]
    assert "1 more pop" in script("compare", stored(1, pop=0), "out", status=1).stdout
    same_truth = stored(0.995, truth_version=row["truth_version"])
    assert "version of truth" not in script("compare", same_truth, "out", status=1).stdout


def test_figures_of_coverage_by_an_older_definition_are_noted_and_not_judged():
    def stored(**cells):
        lower = {name: float(row[name]) / 100 for name in ("coverage_error", "alpha_mae")}
        return rewritten("out", "old", lambda _: row | lower | cells)

    flags = ("--texture=foliage:32", "--alpha=coverage:0.5", "--filter=build/mip/")
    (row,) = judged(*flags).values()
    assert "also worse in" in script("compare", stored(), "out", status=1).stdout
    released = table(ROOT / "tests/release/0.2/written/results/baseline/exact.csv")[0]
    older = {"truth_version": released["truth_version"]}
    verdict = script("compare", stored(**older), "out").stdout
    assert "passed (1 same)" in verdict and "another definition" in verdict
    noted = script("history", "old", "out", "--keep-order", "--out=history").stderr
    assert "different versions of truth" in noted and not table("history/changes.csv")
    assert "1 inconclusive" in script("compare", stored(**older, checksum="h0"), "out").stdout
    assert "more error" in (
        script("compare", stored(**older, checksum="h0", mae=0.01), "out", status=1).stdout
    )


def test_a_baseline_under_another_truth_fails_only_a_worse_sampler():
    (old, flag), (new, _) = worse_in_alpha("old.so", False), worse_in_alpha("new.so", True)
    stored = ("--baseline=baseline", "--layers=1")
    gate(f"--plugin={old}", *stored, "--texture=foliage:32", *FLAT[:2], flag, "--accept")
    row, *_ = table("baseline/exact.csv")
    exact = Path("baseline/exact.csv")
    exact.write_text(exact.read_text().replace(row["mae"], str(float(row["mae"]) * 0.98)))
    assert "more error" in gate(f"--plugin={old}", *stored, status=1).stdout
    exact.write_text(exact.read_text().replace(row["truth_version"], ""))
    verdict = gate(f"--plugin={old}", *stored, "--strict", "--fail-on-change").stdout
    assert "Another version of truth judged the baseline" in verdict
    assert "alpha_mae" in gate(f"--plugin={new}", *stored, status=1).stdout


def test_rows_join_by_reference_and_bias_across_machines():
    flags = (*FLAT, "--texture=noise:32", "--filter=isotropic/trilinear")
    bench(
        *flags,
        "--reference=box,gaussian",
        "--lod-bias=-1",
        "--isa=golden",
        "--no-timing",
        "--out=a",
    )
    rewritten("a", "b", lambda row: row | {"name": row["name"].replace("/golden/", "/other/")})
    details = Path("b/run.json")
    details.write_text(details.read_text().replace('"cpu":\t"', '"cpu":\t"Another '))
    assert "passed (2 same)" in script("compare", "a", "b").stdout
    bench(*flags, "--reference=box,gaussian", "--isa=golden", "--no-timing", "--out=c")
    assert "2 missing" in script("compare", "a", "c", status=1).stdout


def test_native_gate_takes_a_bias_and_several_references_and_kernels():
    scripted(FLAGS="GRAZE_PLUGIN_LOD_BIAS")
    stored = ("--plugin=mine.so", "--baseline=baseline")
    both = ("--reference=box", "--reference=gaussian", "--kernel=box", "--kernel=weights:1,2,1")
    gate(*stored, "--texture=noise:32", *FLAT[:2], "--batch=4", "--lod-bias=-1", *both, "--accept")
    assert all("/lod-bias:-1" in row["name"] for row in table("baseline/exact.csv"))
    assert len(table("baseline/instructions.csv")) == 2
    assert "passed (4 same)" in gate(*stored, "--layers=1", "--strict").stdout
