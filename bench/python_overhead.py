"""Times the Python calls beside the same workloads of `fieldwalk bench`, on a CUDA GPU.

Usage: python bench/python_overhead.py, with fieldwalk and CuPy installed.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path

import cupy
import fieldwalk
import numpy as np
from fieldwalk import geo, image, sph

PROGRAM = Path(sys.executable).parent / "fieldwalk"


def command(*words: object) -> None:
    subprocess.run([PROGRAM, *map(str, words), "--device", "cuda", "--quiet"], check=True, capture_output=True)


def median_seconds(call: Callable[[], object], repeats: int = 9) -> float:
    times = []
    for _ in range(repeats + 1):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def show(name: str, ours: float, theirs: float) -> None:
    print(f"{name:28}{1e3 * theirs:10.2f}{1e3 * ours:10.2f}{100 * (ours / theirs - 1):+8.1f} %", flush=True)


def against_bench(folder: Path) -> None:
    command("bench", "tree", "knn", "tps", "gravity", "sph", "--json", folder / "bench.json")
    bench = {each["name"]: each["seconds"] for each in json.loads((folder / "bench.json").read_text())["workloads"]}
    random = np.random.default_rng(1)
    points = cupy.asarray(random.uniform(size=(4_200_000, 3)))
    show("tree", median_seconds(lambda: fieldwalk.Tree(points)), bench["tree"])
    tree = fieldwalk.Tree(points[:1_000_000])
    show("knn", median_seconds(lambda: tree.query(k=16)), bench["knn"])
    show("knn, scattered queries", median_seconds(lambda: tree.query(points[:1_000_000], 16)), bench["knn"])
    spline = fieldwalk.ThinPlateSpline(300 * points[:2048], 300 * points[:2048] + points[2048:4096])
    like = image.Image(np.zeros((256, 256, 256), np.uint8), spacing=(1.25, 1.25, 1.25))
    show("tps", median_seconds(lambda: spline.field(like)), bench["tps"])

    def sphere(count: int) -> sph.Simulation:
        command("sph", "init", "evrard", "-n", count, "-o", folder / "gas.hdf5", "--overwrite")
        return sph.Simulation.from_file(folder / "gas.hdf5", neighbours=100, timesteps="global")

    large = sphere(4_200_000)
    start, softening = large.snapshot(), large.settings["softening"]
    positions, masses = cupy.asarray(start.positions), cupy.asarray(start.masses)
    show("gravity", median_seconds(lambda: fieldwalk.gravity(positions, masses, softening=softening)), bench["gravity"])
    gas = sphere(1_000_000)
    show("sph", median_seconds(gas.step, 11), bench["sph"])


def against_commands(folder: Path) -> None:
    """The tools' calls do a command's whole work, so its `compute` and `read` are the measure."""

    def seconds_of(*words: object) -> float:
        def once() -> float:
            command(*words, "-o", folder / "out", "--overwrite")
            seconds = json.loads((folder / "out/summary.json").read_text())["seconds"]
            return float(seconds["compute"] + seconds["read"])

        return statistics.median(once() for _ in range(3))

    for tool in ("image", "geo"):
        command("demo", tool, "-o", folder)
    scans = [folder / "image/input" / name for name in ("fixed.nii.gz", "moving.nii.gz")]
    show(
        "register (command)", median_seconds(lambda: image.register(*scans), 3), seconds_of("image", "register", *scans)
    )
    job = folder / "geo/input/job.toml"
    show("krige (command)", median_seconds(lambda: geo.run(job, "krige"), 3), seconds_of("geo", "krige", job))
    show("simulate (command)", median_seconds(lambda: geo.run(job, "simulate"), 3), seconds_of("geo", "simulate", job))


if __name__ == "__main__":
    warnings.simplefilter("ignore", fieldwalk.FieldwalkWarning)
    print(f"{fieldwalk.Device('cuda')}\n{'':28}{'ms':>10}{'Python':>10}")
    with tempfile.TemporaryDirectory() as scratch:
        against_bench(Path(scratch))
        against_commands(Path(scratch))
