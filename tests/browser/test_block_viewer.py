"""The viewer of blocks and the charts, against the files that the same job wrote."""

import json
import re

import numpy as np
import pandas as pd
import pytest

NAME = """</script><img src=x onerror="document.title='run'">&amp;"""
COUNT = (12, 8, 5)
JOB = f"""
[samples]
file = "samples.csv"
hole = "hole"
value = {json.dumps(NAME)}
[variogram]
nugget = 0.01
structures = [{{ type = "spherical", sill = 0.2, ranges = [60, 60, 30] }}]
[reserves]
length_unit = "m"
grade_unit = "percent"
density = 2.5
cutoffs = [0, 0.8, 1.25]
[simulation]
realisations = 12
lines = 200
seed = 1
[grid]
first_centre = [500005, 7000005, 105]
cell = [10, 10, 10]
count = {list(COUNT)}
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory, command):
    folder = tmp_path_factory.mktemp("geo")
    random = np.random.default_rng(1)
    x, y, z = (random.random((150, 3)) * COUNT * 10).T
    grades = np.exp(0.5 * np.sin(x / 15) * np.cos(y / 20) + z / 200 + 0.1 * random.normal(size=150))
    table = pd.DataFrame({"x": x + 5e5, "y": y + 7e6, "z": z + 100, NAME: grades, "hole": range(150)})
    table.to_csv(folder / "samples.csv", index=False)
    (folder / "job.toml").write_text(JOB)
    command("geo", "simulate", "job.toml", "-o", "out", cwd=folder)
    (folder / "job.toml").write_text(
        JOB + "[classification]\nspacing = { measured = 12, indicated = 16, inferred = 40 }"
    )
    command("geo", "krige", "job.toml", "-o", "kriged", cwd=folder)
    return folder


def shown_block(report, right, down, count=COUNT[:2]):
    """The coordinates and the value that hovering gives for a cell of the picture."""
    place, value = report.hover(
        report.one(".viewer > canvas"), (right + 0.5) / count[0], (down + 0.5) / count[1]
    ).split("\n")
    coordinates = [float(text.replace(",", "")) for text in re.findall(r"= (\S+)", place)]
    return coordinates, value.rpartition(": ")[2].removesuffix(" %")


def row_at(blocks, coordinates):
    return np.flatnonzero((blocks[["x", "y", "z"]] == coordinates).all(axis=1))[0]


def cutoff_to(report, text):
    report.slide("cutoff", 0)
    while report.label("cutoff") != text:
        assert report.place("cutoff") < int(report.control("cutoff").get_attribute("max"))
        report.slide("cutoff", report.place("cutoff") + 1)


@pytest.mark.parametrize(
    ("cut", "slider", "count", "expected"),
    [
        ("Bench", "slice2", (12, 8), [500025, 7000065, 135]),
        ("West-east section", "slice1", (12, 5), [500025, 7000035, 135]),
        ("South-north section", "slice0", (8, 5), [500035, 7000025, 135]),
    ],
)
def test_benches_and_sections_show_the_table_of_blocks(report, folder, cut, slider, count, expected):
    blocks = pd.read_csv(folder / "out/blocks.csv")
    report.choose("cut", cut)
    report.slide(slider, 3)
    for label, column in [("Mean of the realisations", "mean"), ("P90", "p90"), ("Variance", "variance")]:
        report.choose("layer", f"{label}: {NAME}")
        coordinates, value = shown_block(report, 2, 1, count)
        assert coordinates == expected
        assert 0.99 < float(value) / blocks[column][row_at(blocks, coordinates)] < 1.000001


def test_each_realisation_is_that_of_the_file(report, folder):
    blocks = pd.read_csv(folder / "out/blocks.csv")
    realisations = np.load(folder / "out/realisations.npy")
    for number in (0, 4, 9):
        report.slide("realisation", number)
        assert report.label("realisation") == f"{number + 1} of 12"
        coordinates, value = shown_block(report, number, 3)
        assert 0.99 < float(value) / realisations[number, row_at(blocks, coordinates)] < 1.000001


def test_the_cutoff_greys_the_waste_and_moves_the_curves(report, folder):
    grades = np.load(folder / "out/realisations.npy")[0]
    report.control("samples").click()
    report.slide("slice2", 2)
    assert report.label("cutoff") == "0.8 %"
    assert report.all(".viewer > p")[1].text == report.one("h1 + p").text
    for cutoff in (1.1, 1.25):
        cutoff_to(report, f"{cutoff} %")
        pixels = report.pixels(report.one(".viewer > canvas"))
        side = pixels.shape[1] // 12
        is_grey = np.ptp(pixels[side // 2 :: side, side // 2 :: side], axis=-1) < 25
        assert np.array_equal(is_grey[::-1], grades.reshape(5, 8, 12)[2] < cutoff)
        assert report.cursors("cutoff") == pytest.approx([cutoff] * 3, abs=0.01)
        tonnes, grade = re.search(r"about (\S+) t at (\S+) %", report.all(".viewer > p")[2].text).groups()
        assert float(tonnes.replace(",", "")) == pytest.approx(2500 * (grades >= cutoff).sum(), rel=0.005)
        assert float(grade) == pytest.approx(grades[grades >= cutoff].mean(), rel=0.005)
    assert report.all(".viewer > p")[1].text.startswith("At a cutoff of 1.25 %")


def test_the_samples_of_a_bench_turn_off(report, folder):
    report.slide("slice2", 2)
    canvas = report.one(".viewer > canvas")
    with_samples = report.pixels(canvas)
    report.control("samples").click()
    is_marked = (report.pixels(canvas) != with_samples).any(axis=-1)
    samples = pd.read_csv(folder / "samples.csv").query("120 <= z < 130")
    zoom = is_marked.shape[1] / 120
    dots = np.column_stack([(7000080 - samples.y) * zoom, (samples.x - 5e5) * zoom])
    distances = np.linalg.norm(np.argwhere(is_marked)[:, None] - dots, axis=-1)
    assert distances.min(axis=1).max() < 6
    assert distances.min(axis=0).max() < 4


def test_classes_have_their_names(opened, folder):
    report = opened(folder / "kriged/report.html")
    report.viewer()
    blocks = pd.read_csv(folder / "kriged/blocks.csv")
    report.choose("layer", "Class")
    for right in (0, 5, 11):
        coordinates, name = shown_block(report, right, 4)
        assert name == blocks["class"][row_at(blocks, coordinates)]


def test_a_chart_gives_its_values_with_their_units(report, folder):
    curve = pd.read_csv(folder / "out/grade_tonnage.csv").iloc[-1]
    cutoff, grade = report.hover(report.all('svg[data-follows="cutoff"]')[1], 0.9, 0.3).split("\n")
    assert cutoff == "cutoff: 1.25 %"
    figures = re.fullmatch(r"grade, .*: (\S+) % \((\S+) to (\S+)\)", grade).groups()
    assert list(map(float, figures)) == pytest.approx(curve[["grade_p50", "grade_p10", "grade_p90"]].tolist(), rel=1e-3)


def test_tables_unfold_with_labels_for_keys(report):
    for heading in report.all("summary"):
        heading.click()
    labels = report.browser.execute_script(
        "return [...document.querySelectorAll('details :is(th, td:first-child)')].map((cell) => cell.innerText)"
    )
    assert {"Most samples", "Simulation / Variogram / Structure 1", "Declustered mean"} <= set(labels)
    assert [label for label in labels if "_" in label] == []


def test_a_name_stays_text(report):
    assert report.browser.title == report.one("h1").text == f"Simulation of {NAME}"
    assert NAME in report.hover(report.one(".viewer > canvas"), 0.5, 0.5)
    assert NAME in report.hover(report.all("svg")[3], 0.5, 0.5)
    assert report.all("[onerror]") == []


def test_a_model_too_large_for_the_page_is_thinned_and_says_so(opened, command, folder):
    grid = "first_centre = [500000.25, 7000000.25, 100.25]\ncell = [0.5, 0.5, 0.5]\ncount = [240, 160, 30]\n"
    rest = "discretisation = [1, 1, 1]\n[search]\nmax = 4\n[output]\nblocks = 'npy'\n"
    (folder / "large.toml").write_text(JOB.partition("first_centre")[0] + grid + rest)
    command("geo", "krige", "large.toml", "-o", "large", cwd=folder)
    report = opened(folder / "large/report.html")
    report.viewer()
    assert "one block of every 2 \u00d7 1 \u00d7 1" in report.one(".viewer + p").text
    blocks = pd.DataFrame(np.load(folder / "large/blocks.npy"))
    coordinates, value = shown_block(report, 77, 31, (120, 160))
    assert 0.99 < float(value) / blocks.estimate[row_at(blocks, coordinates)] < 1.000001
    tonnes = re.search(r"about (\S+) t", report.all(".viewer > p")[2].text)[1]
    stated = pd.read_csv(folder / "large/grade_tonnage.csv").tonnes[1]
    assert float(tonnes.replace(",", "")) == pytest.approx(stated, rel=0.01)
