"""Runs each test problem of `fieldwalk sph init` at three sizes, and compares it with its solution.

    validate_gas.py measure results.json [--run-with="OPTIONS"]
    validate_gas.py draw results.json figure.png
    validate_gas.py compare classic.json figure.png --against high-order.json

Measuring needs NumPy, SciPy and h5py, and drawing needs Matplotlib.
"""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import gas_solutions as exact
import h5py
import numpy as np
from gas_solutions import Array


class Curve(NamedTuple):
    x: Array
    found: Array
    expected: Array
    error: float


def read(snapshot: Path, kind: int = 0) -> dict[str, Array]:
    with h5py.File(snapshot) as file:
        return {name: values[:] for name, values in file[f"PartType{kind}"].items()}


def binned(x: Array, found: Array, expected: Array, edges: Array) -> Curve:
    """The error is taken particle by particle, so it includes their scatter."""
    inside = (edges[0] <= x) & (x < edges[-1])
    counts = np.histogram(x, edges)[0]
    means = [
        np.histogram(x, edges, weights=values)[0][counts > 0] / counts[counts > 0] for values in (x, found, expected)
    ]
    return Curve(means[0], means[1], means[2], float(abs(found - expected)[inside].sum() / expected[inside].sum()))


def sod(snapshots: list[Path]) -> Curve:
    gas = read(snapshots[-1])
    x = gas["Coordinates"][:, 0] - 1
    return binned(x, gas["Density"], exact.sod_density(x, 0.2), np.linspace(-0.4, 0.5, 300))


def sphere(centre: float, solution: Callable[[Array], Array], edges: Array) -> Callable[[list[Path]], Curve]:
    def measure(snapshots: list[Path]) -> Curve:
        gas = read(snapshots[-1])
        radius = np.linalg.norm(gas["Coordinates"] - centre, axis=1)
        return binned(radius, gas["Density"], solution(radius), edges)

    return measure


def plummer(snapshots: list[Path]) -> Curve:
    places = read(snapshots[-1], 1)["Coordinates"]
    radii = np.sort(np.linalg.norm(places - np.median(places, axis=0), axis=1))
    x = np.geomspace(0.2, 10, 40)
    found = np.searchsorted(radii, x) / len(radii)
    return Curve(x, found, exact.plummer_mass(x), float(abs(found - exact.plummer_mass(x)).max()))


def shear(snapshots: list[Path]) -> Curve:
    amplitudes = []
    for gas in map(read, snapshots):
        x, y, _ = gas["Coordinates"].T
        weights = exact.near_layers(y) * gas["Masses"] / gas["Density"]
        amplitudes.append(2 * abs(np.sum(weights * gas["Velocities"][:, 1] * np.exp(4j * np.pi * x))) / weights.sum())
    times = np.linspace(0, 1, len(snapshots))
    expected = exact.shear_mode(times)
    return Curve(times, np.array(amplitudes), expected, float(abs(amplitudes[-1] / expected[-1] - 1)))


def gresho(snapshots: list[Path]) -> Curve:
    """The error is that of the mean speed in rings of 0.01."""
    gas = read(snapshots[-1])
    (x, y), (vx, vy) = gas["Coordinates"][:, :2].T - 0.5, gas["Velocities"][:, :2].T
    radius = np.hypot(x, y)
    curve = binned(radius, (x * vy - y * vx) / radius, exact.gresho_speed(radius), np.linspace(0, 0.5, 51))
    return curve._replace(error=float(abs(curve.found - curve.expected).mean()))


class Problem(NamedTuple):
    counts: tuple[float, ...]
    measure: Callable[[list[Path]], Curve]
    axes: tuple[str, str, str]
    options: str = ""


PROBLEMS = {
    "sod": Problem((3e4, 1.2e5, 5e5), sod, ("x", "density", "linear")),
    "sedov": Problem(
        (3e4, 2.5e5, 2e6),
        sphere(0.5, lambda r: exact.sedov_density(r, 0.05), np.linspace(0, 0.45, 120)),
        ("radius", "density", "linear"),
    ),
    "evrard": Problem(
        (3e4, 2.5e5, 2e6),
        sphere(0, lambda r: exact.evrard_density(r, 0.8), np.geomspace(0.05, 0.8, 100)),
        ("radius", "density", "log"),
    ),
    "kelvin-helmholtz": Problem(
        (5e4, 2e5, 8e5), shear, ("time", "amplitude", "linear"), "--until 1 --snapshot-every 0.1"
    ),
    "gresho": Problem((1.1e4, 4.4e4, 1.8e5), gresho, ("radius", "rotation speed", "linear")),
    "noh": Problem(
        (1.5e4, 1.2e5, 1e6),
        sphere(0, lambda r: exact.noh_density(r, 0.6), np.linspace(0, 0.3, 60)),
        ("radius", "density", "linear"),
    ),
    "polytrope": Problem(
        (1e4, 8e4, 6e5), sphere(0, exact.polytrope_density, np.linspace(0, 0.9, 40)), ("radius", "density", "linear")
    ),
    "plummer": Problem((1e4, 8e4, 6e5), plummer, ("radius", "mass within", "log")),
}


def run(program: Path, name: str, count: int, init_options: list[str], run_options: list[str]) -> dict[str, object]:
    with tempfile.TemporaryDirectory() as folder:
        init = [str(program), "sph", "init", name, "-n", str(count), "-o", "in.hdf5", *init_options]
        advice = (
            subprocess.run(init, cwd=folder, check=True, capture_output=True, text=True).stderr.splitlines()[-1].split()
        )
        own = PROBLEMS[name].options.split() + run_options
        for option in ("--until", "--kernel", "--scheme"):
            if option in own and option in advice:
                del advice[advice.index(option) : advice.index(option) + 2]
        subprocess.run([program, *advice[1:], *own, "--quiet"], cwd=folder, check=True)
        out = Path(folder) / name
        summary = json.loads((out / "summary.json").read_text())
        curve = PROBLEMS[name].measure(sorted(out.glob("snapshot_*.hdf5")))
    results, seconds = summary["results"], summary["seconds"]["compute"]
    print(
        f"| {name} | {results['particles']:,} | {curve.error:.3g} | {results['energy_drift']:.1e} | {seconds:.1f} |",
        flush=True,
    )
    lists = [values.tolist() for values in curve[:3]]
    return {"particles": results["particles"], "error": curve.error, "seconds": seconds, "curve": lists}


def draw(results: Path, picture: Path) -> None:
    import matplotlib.pyplot as plt

    figure, grid = plt.subplots(2, 4, figsize=(15, 6.5), layout="constrained")
    for axes, (name, runs) in zip(grid.flat, json.loads(results.read_text()).items(), strict=False):
        for each in runs:
            x, found, expected = each["curve"]
            axes.plot(x, found, linewidth=1.2, label=f"{each['particles']:,}: error {each['error']:.2g}")
        axes.plot(x, expected, "k--", linewidth=0.8, label="solution")
        across, up, scale = PROBLEMS[name].axes
        axes.set(title=name, xlabel=across, ylabel=up, xscale=scale, yscale=scale)
        axes.tick_params(which="minor", labelbottom=False, labelleft=False)
        axes.legend(fontsize=8, frameon=False)
    figure.savefig(picture, dpi=90)


def compare(results: list[Path], picture: Path) -> None:
    """Each file's name labels its curves."""
    import matplotlib.pyplot as plt

    tables = {path.stem: json.loads(path.read_text()) for path in results}
    names = [name for name in PROBLEMS if all(name in table for table in tables.values())]
    figure, grid = plt.subplots(2, (len(names) + 1) // 2, figsize=(12, 6.5), layout="constrained")
    for axes, name in zip(grid.flat, names, strict=False):
        for label, table in tables.items():
            axes.loglog(*zip(*((run["seconds"], run["error"]) for run in table[name]), strict=True), "o-", label=label)
        axes.set(title=name, xlabel="seconds", ylabel="error")
        axes.tick_params(axis="x", which="minor", labelbottom=False)
        axes.legend(fontsize=8, frameon=False)
    figure.savefig(picture, dpi=90)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("verb", choices=["measure", "draw", "compare"])
    parser.add_argument("results", type=Path)
    parser.add_argument("picture", type=Path, nargs="?", default=Path("validation.png"))
    parser.add_argument("--against", type=Path, nargs="*", default=[], help="more results, for `compare`")
    parser.add_argument("--run-with", default="", help="more options for `sph run`")
    parser.add_argument("--fieldwalk", type=Path, default=Path("build/release/fieldwalk"))
    parser.add_argument("--shrink", type=int, default=1, help="divides the counts of particles")
    parser.add_argument("--sizes", type=int, default=3, help="how many of the sizes to run")
    parser.add_argument("--only", choices=list(PROBLEMS), action="append")
    parser.add_argument("--glass", action="store_true")
    options = parser.parse_args()
    if options.verb == "draw":
        draw(options.results, options.picture)
        return
    if options.verb == "compare":
        compare([options.results, *options.against], options.picture)
        return
    print("| Problem | Particles | Error | Change in energy | Seconds |\n|---|---|---|---|---|")
    program, init_options = options.fieldwalk.resolve(), ["--glass"] * options.glass
    results = {
        name: [
            run(program, name, int(count) // options.shrink, init_options, options.run_with.split())
            for count in PROBLEMS[name].counts[: options.sizes]
        ]
        for name in options.only or PROBLEMS
    }
    options.results.write_text(json.dumps(results))


if __name__ == "__main__":
    main()
