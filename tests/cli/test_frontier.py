"""The terminal's table, whose frontier must be the plots'."""

import re

import pytest
from tools import BRIEF, TINY, bench, table

from grazetools.advice import frontier_of
from grazetools.points import field_of, references_of

SMALL = ("--texture=brick:32", "--size=24x14")
FILTER = r"\w+/([\w-]+)(?:/n:(\d+))?(?:\S*/kernel:([^/ ]+))?"


@pytest.mark.parametrize(
    "arguments",
    [
        "--scene=floor --scene=wall --texture=noise:16 --filter=aniso|isotropic|control",
        "--scene=floor --threads=2 --plugin=example --filter=n:[14]/|example|linear",
        "--scene=floor --isa=golden --threads=2",
        "--scene=floor --isa=all --batch=4,16 --filter=n:[28]/|nearest",
        "--scene=floor --uv=differences --filter=aniso",
        "--scene=floor --color=srgb --layout=compact,fast --isa=best --filter=n:4|linear",
        "--scene=floor --full --isa=best --threads=1 --filter=aniso/graze/n:16",
        "--scene=floor --scene=wall --full --isa=best --threads=1 --filter=n:16|ewa",
        "--scene=floor --full --isa=best --threads=1 --filter=aniso/.*n:16",
        "--scene=floor --scene=wall --uv=plane --filter=n:[14]/",
        "--scene=floor --reference=box,gaussian --lod-bias=-0.5 --filter=n:4|linear|ewa",
        "--scene=floor --scene=wall --kernel=box,lanczos --kernel=weights:1,2,2,1 --filter=n:4",
        "--scene=floor --reference=box,gaussian --kernel=gaussian,box --filter=n:[12]/|nearest",
        pytest.param("--scene=floor --plugin=llvmpipe --filter=n:[14]/", id="native drawer"),
        pytest.param(
            "--scene=floor --scene=terrain --plugin=llvmpipe --filter=n:[14]/", id="native mesh"
        ),
    ],
)
def test_the_table_and_the_plots_find_one_frontier(arguments):
    shown = bench(*SMALL, *BRIEF, *arguments.split(), "--no-sweep", "--out=out").stdout
    rows = table("out/results.csv")
    tables = re.split(r"^Filters\b", shown, flags=re.M)[1:]
    for reference, text in zip(references_of(rows), tables, strict=True):
        field = field_of(rows, reference)
        expected = frontier_of(field)
        listed = re.findall(rf"^  {FILTER}\S* +MAE +(\S+) +at +(\S+)", text, re.M)
        assert expected and f"({reference} reference, threads:{field.threads})" in text
        assert [found[:3] for found in listed] == [
            (point.method, str(point.n or ""), point.filter.kernel.removeprefix("box"))
            for point in expected
        ]
        for (*_, mae, ns), point in zip(listed, expected):
            assert (float(mae), float(ns)) == pytest.approx(
                (point.mae, point.ns), abs=0.011, rel=1e-5
            )
        assert set(re.findall(rf"^\* {FILTER}", text, re.M)) == {found[:3] for found in listed}


def test_every_execution_has_a_column_of_its_own():
    counts = ",".join(map(str, range(1, 16)))
    options = ("--filter=isotropic/nearest", "--isa=golden,best", f"--threads={counts}")
    shown = bench(*TINY, *BRIEF, *options, "--no-quality", "--out=out").stdout
    headings, cells = (line.split() for line in shown.splitlines()[-2:])
    printed = dict(zip(headings, cells, strict=True))
    rows = table("out/results.csv")
    assert len(rows) == 30
    for row in rows:
        assert float(printed[f"{row['backend']}/{row['threads']}"]) == pytest.approx(
            float(row["ns_per_item"]), abs=0.011, rel=1e-5
        )
