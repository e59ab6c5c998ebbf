"""The plots that only a whole run has, held to the reference run's tables."""

import itertools
import math

import pytest
from tools import ROOT, table

from grazetools import build_figures, filter_figures
from grazetools.headline import headline_figure, headline_of
from grazetools.points import MEAN
from grazetools.summary import FILES, fields_of

RUN = ROOT / "results/reference"
FIELD = fields_of({name: (RUN / name).read_bytes() for name in FILES})[0][MEAN]


def rows_of(file, **cells):
    rows = [row for row in table(RUN / file) if cells.items() <= row.items()]
    assert rows
    return rows


def test_each_bar_of_the_headline_is_its_filters_time_in_that_way():
    (axes,) = headline_figure(headline_of(FIELD)).axes
    labels = [label.get_text() for label in axes.get_yticklabels()]
    filters = [(label.split()[0], label.endswith(", dense")) for label in labels]
    columns = ["ns_linear", "ns_srgb", "ns_srgb_fast", "ns_4_pixels", "ns_quad", "ns_4_quads"]
    texts = iter(axes.texts)
    for bars, column in zip(axes.containers, columns, strict=True):
        rows = (row for row in rows_of("summary.csv", reference="box") if row[column])
        times = {(row["method"], row["pyramid"] == "dense"): float(row[column]) for row in rows}
        for bar, text in zip(bars, texts):
            ns = times.pop(filters[round(bar.get_y() + bar.get_height() / 2)])
            is_cut = bool(bar.get_width() < ns)
            assert is_cut or bar.get_width() == ns
            assert text.get_text() == f"{ns:.1f}" + ", cut short" * is_cut
        assert not times


def test_the_histograms_have_each_bins_share_of_its_scene():
    panels = filter_figures.footprints(table(RUN / "footprints.csv")).axes
    scenes = "floor", "floor-rolled"
    for scene, levels, ratios in zip(scenes, panels[::2], panels[1::2], strict=True):
        assert levels.get_title("left") == f"brick on {scene}"
        drawn = {
            "level:" + bars.get_label().replace(", ", "/pyramid:"): bars
            for bars in levels.containers
        }
        assert drawn.keys() == {"level:trilinear", "level:graze", "level:graze/pyramid:dense"}
        for quantity, bars in (drawn | {"ratio": ratios.patches}).items():
            rows = rows_of("footprints.csv", texture="brick", scene=scene, quantity=quantity)
            total = sum(int(row["pixels"]) for row in rows)
            for bar, row in zip(bars, rows, strict=True):
                middle = bar.get_x() + bar.get_width() / 2
                place = 2 ** bar.get_x() if quantity == "ratio" else round(middle)
                assert place == pytest.approx(float(row["bin"]))
                assert bar.get_height() == pytest.approx(100 * int(row["pixels"]) / total)


@pytest.mark.parametrize("pyramid, label", [("mip", "graze N=16"), ("dense", "graze N=16, dense")])
def test_the_sweep_puts_each_error_at_its_angle_in_its_panel(pyramid, label):
    panels = filter_figures.sweep(table(RUN / "sweep.csv"), FIELD).axes
    places = itertools.product(("box", "gaussian"), ("2", "4", "8", "16"))
    for (reference, ratio), axes in zip(places, panels, strict=True):
        assert axes.get_title().lower() == f"{ratio}:1, against the {reference} reference"
        rows = rows_of(
            "sweep.csv", reference=reference, ratio=ratio, method="graze", pyramid=pyramid
        )
        errors = {round(float(row["degrees"]), 3): float(row["mae"]) for row in rows}
        (line,) = (line for line in axes.lines if line.get_label() == label)
        assert len(line.get_xydata()) == 2 * len(errors) + 1
        for angle, radius in line.get_xydata():
            assert radius**2 == pytest.approx(errors[round(math.degrees(angle), 3) % 180])


def test_the_drift_follows_each_rounding_down_its_chain():
    levels = table(RUN / "build-levels.csv")
    (axes,) = build_figures.build_drift(table(RUN / "results.csv"), levels).axes
    lines = {line.get_label(): line.get_xydata().tolist() for line in axes.lines}
    for rounding, setting in ("nearest", ""), ("floor", "/rounding:floor"):
        rows = rows_of("build-levels.csv", name=f"build/mip/golden/threads:1/noise:1024{setting}")
        biases = [[float(row["level"]), float(row["bias"])] for row in rows]
        assert lines[f"graze, {rounding}"] == biases
