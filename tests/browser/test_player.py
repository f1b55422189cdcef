"""The movie of Evrard's collapse, against its log and its known column density."""

import re

import numpy as np
import pandas as pd
import pytest
from fieldwalk import sph


@pytest.fixture(scope="module")
def folder(tmp_path_factory, command):
    folder = tmp_path_factory.mktemp("sph")
    command("sph", "init", "evrard", "-n", 2000, "-o", "gas.hdf5", cwd=folder)
    command("sph", "run", "gas.hdf5", "--until", 0.5, "-o", "out", cwd=folder)
    return folder


def time_of(report):
    return float(report.label("frame").removeprefix("t = "))


def density_at(report, right, down):
    tip = report.hover(report.one(".viewer > canvas"), right, down)
    x, y, density = (float(text.replace(",", "")) for text in re.findall(r"(?:=|about) ([^\s;]+)", tip))
    return np.hypot(x, y), density


def test_it_plays_to_the_end_with_the_curves_following(report):
    assert re.match(r"The run went from t = 0 to t = 0.5 in \d+ steps", report.one("h1 + p").text)
    assert (report.place("frame"), time_of(report)) == (50, 0.5)
    button = report.control("play")
    button.click()
    report.wait(lambda: 3 < report.place("frame") < 50)
    button.click()
    assert button.text == "Play"
    paused = report.place("frame")
    assert time_of(report) == pytest.approx(paused / 100)
    assert report.cursors("time") == pytest.approx([paused / 100] * 4, abs=0.002)
    report.slide("frame", 47)
    button.click()
    report.wait(lambda: report.place("frame") == 50 and button.text == "Play")
    assert report.cursors("time") == pytest.approx([0.5] * 4, abs=0.002)


def test_the_frames_show_the_collapse(report):
    _, last_peak = density_at(report, 0.5, 0.5)
    last = report.pixels(report.one(".viewer > canvas"))
    report.slide("frame", 0)
    # The density 1 / (2 pi r) within r = 1 has this integral along a line of sight.
    radius, density = density_at(report, 0.5, 0.35)
    assert density == pytest.approx(np.arccosh(1 / radius) / np.pi, rel=0.12)
    assert last_peak > 2 * density_at(report, 0.5, 0.5)[1]
    assert report.pixels(report.one(".viewer > canvas"))[240, 240].sum() < last[240, 240].sum()


def test_the_energies_show_under_the_pointer(report, folder):
    log = pd.read_csv(folder / "out/energy.csv")
    lines = report.hover(report.one("svg"), 0.6, 0.5).split("\n")
    shown = {
        name: float(value) for name, value in (re.fullmatch(r"(.*): (\S+) code units", line).groups() for line in lines)
    }
    row = log[np.isclose(log.time, shown["time"])].iloc[0]
    for name in ("kinetic", "thermal", "potential"):
        assert shown[f"energy, {name}"] == pytest.approx(row[name], rel=1e-3)


def test_a_resumed_run_shows_its_past_from_the_snapshots(opened, command, folder, report):
    report.slide("frame", 10)
    unbroken = density_at(report, 0.5, 0.4)
    command("sph", "run", "gas.hdf5", "--until", 0.2, "--snapshot-every", 0.1, "-o", "resumed", cwd=folder)
    command("sph", "run", "gas.hdf5", "--until", 0.25, "--resume", "-o", "resumed", cwd=folder)
    report = opened(folder / "resumed/report.html")
    report.viewer()
    report.slide("frame", 1)
    assert time_of(report) == 0.1
    assert density_at(report, 0.5, 0.4) == pytest.approx(unbroken, rel=0.06)


def test_a_notebook_gets_the_player_and_the_units(opened, folder):
    units = {"length": 3.085678e18, "mass": 1.989e33, "speed": 1e5}
    simulation = sph.Simulation.from_file(folder / "gas.hdf5", units=units, G=1, device="cpu")
    simulation.run(0.02)
    (folder / "notebook.html").write_text(f'<meta charset="utf-8">{simulation._repr_html_()}')
    report = opened(folder / "notebook.html")
    report.browser.switch_to.frame(0)
    report.viewer()
    assert report.label("frame") == "t = 0.02 \u00d7 0.978 Myr"
    assert report.one("svg").get_attribute("data-y-label") == "energy, in M☉ (km/s)²"


def test_places_far_from_the_origin_keep_their_digits(opened, folder):
    start = sph.Simulation.from_file(folder / "gas.hdf5", device="cpu").snapshot()
    far = sph.Simulation(start.positions + 5000, start.masses, internal_energies=0.05, device="cpu")
    far.run(0.02)
    (folder / "far.html").write_text(f'<meta charset="utf-8">{far._repr_html_()}')
    report = opened(folder / "far.html")
    report.browser.switch_to.frame(0)
    report.viewer()
    (middle, _), (beside, _) = (density_at(report, right, 0.5) for right in (0.5, 0.55))
    assert middle == pytest.approx(5000 * np.sqrt(2), abs=0.1)
    assert 0.02 < beside - middle < 0.2
