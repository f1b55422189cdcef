"""Measures how gas runs and simulations scale over MPI ranks, each with one CPU thread or all on one GPU.

Usage: python bench/scaling_over_ranks.py PROGRAM [weak] [strong] [blocks] [geo] [gpu]. It needs 16 cores.
"""

import json
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from typing import Any

PROGRAM = sys.argv[1]
COUNTS = (1, 2, 4, 8, 16)
ONE_THREAD = ("--device", "cpu", "--threads", 1)


def command(*words: object, ranks: int = 1) -> None:
    launcher = ["mpirun", "--oversubscribe", "--bind-to", "none", "-n", str(ranks)] if ranks > 1 else []
    subprocess.run([*launcher, PROGRAM, *map(str, words), "--quiet", "--overwrite"], check=True, capture_output=True)


def job(folder: Path, ranks: int, *words: object) -> Any:
    command(*words, "-o", folder, ranks=ranks)
    return json.loads((folder / "summary.json").read_text())


def sphere(folder: Path, count: int) -> Path:
    file = folder / f"{count}.hdf5"
    if not file.exists():
        command("sph", "init", "evrard", "-n", count, "-o", file, "--device", "cpu")
    return file


def step_seconds(folder: Path, file: Path, ranks: int, *options: object) -> float:
    """The mean of eight steps of all particles, with the one balancing that they bring, but without the start."""
    words = ("sph", "run", file, "--timesteps", "global", *options)
    short, long = (job(folder, ranks, *words, "--steps", steps) for steps in (1, 9))
    if ranks > 1:
        pairs = list(zip(short["each_rank"], long["each_rank"], strict=True))
        sent, rounds = (max(b[key] - a[key] for a, b in pairs) / 8 for key in ("sent_bytes", "exchanges"))
        print(
            f"    a rank holds {long['results']['peak_rank_particles']} particles at most, in"
            f" {long['peak_device_bytes'] / 2**20:.0f} MiB, and sends {sent / 1e6:.2f} MB in {rounds:.0f} rounds a step"
        )
    # On a GPU the start varies by more than the steps take, so only the stages count there.
    spent = [
        sum(run["seconds"]["stages"].values()) if "cuda" in options else run["seconds"]["compute"]
        for run in (short, long)
    ]
    # A run takes some fifty frames however long it is, so they are no part of a step.
    movies = [run["seconds"]["stages"]["movie"] for run in (short, long)]
    return float(spent[1] - movies[1] - (spent[0] - movies[0])) / 8


def weak(folder: Path) -> None:
    """Other work on the machine disturbs single runs, so each figure is the median of three rounds."""
    each = sphere(folder, 100_000)
    shared: dict[int, list[float]] = {ranks: [] for ranks in COUNTS}
    apart = []
    for _ in range(3):
        for ranks, times in shared.items():
            times.append(step_seconds(folder / "out", sphere(folder, 100_000 * ranks), ranks, *ONE_THREAD))
        # Separate jobs show what the cores themselves lose when they are busy together.
        with ThreadPoolExecutor(8) as pool:
            apart.append(max(pool.map(lambda i: step_seconds(folder / f"out{i}", each, 1, *ONE_THREAD), range(8))))
    for name, times in {**{f"weak, {ranks}": times for ranks, times in shared.items()}, "8 jobs": apart}.items():
        print(f"{name}: {median(times):.3f} s ({min(times):.3f} to {max(times):.3f}),", end=" ")
        print(f"{median(shared[1]) / median(times):.0%}")


def strong(folder: Path) -> None:
    for ranks in COUNTS:
        print(f"strong, {ranks}: {step_seconds(folder / 'out', sphere(folder, 200_000), ranks, *ONE_THREAD):.3f} s")


def blocks(folder: Path) -> None:
    for ranks, threads in ((1, 16), (16, 1)):
        words = ("sph", "run", sphere(folder, 100_000), "--until", 0.9, "--device", "cpu", "--threads", threads)
        summary = job(folder / "out", ranks, *words)
        print(f"block steps, {ranks} x {threads}: {summary['seconds']['compute']:.1f} s,", summary["results"])


def geo(folder: Path) -> None:
    command("demo", "geo", "-o", folder)
    file = folder / "geo/input/job.toml"
    file.write_text(file.read_text().replace("realisations = 100", "realisations = 64"))
    for ranks in COUNTS:
        seconds = job(folder / "out", ranks, "geo", "simulate", file, *ONE_THREAD)["seconds"]
        print(f"geo, {ranks}: {seconds['compute']:.1f} s,", seconds["stages"])


def gpu(folder: Path) -> None:
    for ranks in (1, 2, 8):
        seconds = step_seconds(folder / "out", sphere(folder, 8_000_000), ranks, "--device", "cuda")
        print(f"one GPU, {ranks}: {1e3 * seconds:.0f} ms")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (weak, strong, blocks, geo, gpu)}
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[2:] or parts:
            parts[name](Path(scratch))
