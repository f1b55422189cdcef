"""Measures `fieldwalk sph` on problems whose answer is one number: sound, a contact, accretion, a disc and a collapse.

It needs NumPy, SciPy and h5py.
"""

import argparse
import json
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gas_solutions as exact
import h5py
import numpy as np
from gas_solutions import Array
from numpy.typing import ArrayLike, NDArray
from scipy.integrate import cumulative_trapezoid
from scipy.optimize import brentq
from validate_gas import read

SCHEMES = ("classic", "high-order")


@dataclass
class Runner:
    program: Path
    folder: Path
    device: str
    shrink: int

    def command(self, *words: object) -> None:
        line = [str(self.program), "sph", *map(str, words), "--device", self.device, "--overwrite", "--quiet"]
        subprocess.run(line, cwd=self.folder, check=True, stderr=subprocess.DEVNULL)

    def write(
        self, positions: Array, velocities: Array, masses: ArrayLike, energies: ArrayLike, star: bool = False
    ) -> None:
        """Gas, and perhaps a sink of mass 1 at the origin."""
        count = len(positions)
        with h5py.File(self.folder / "in.hdf5", "w") as file:
            file.create_group("Header")
            file.create_group("PartType0").update(
                Coordinates=positions,
                Velocities=velocities,
                ParticleIDs=1 + np.arange(count),
                Masses=np.broadcast_to(masses, count),
                InternalEnergy=np.broadcast_to(energies, count),
            )
            if star:
                rest = np.zeros((1, 3))
                file.create_group("PartType5").update(Coordinates=rest, Velocities=rest, ParticleIDs=[0], Masses=[1.0])

    def run(self, options: str) -> dict[str, Array]:
        self.command("run", "in.hdf5", "-o", "out", *options.split())
        return read(max((self.folder / "out").glob("snapshot_*.hdf5")))

    def table(self, name: str) -> NDArray[Any]:
        return np.genfromtxt(self.folder / "out" / name, delimiter=",", names=True)

    def seconds(self) -> str:
        return f"{json.loads((self.folder / 'out/summary.json').read_text())['seconds']['compute']:.1f} s"


def lattice(counts: tuple[int, int, int], spacing: float) -> Array:
    return np.asarray((np.indices(counts).reshape(3, -1).T + 0.5) * spacing)


def sound(runner: Runner) -> Iterator[str]:
    for scheme in SCHEMES:
        for cells in (32, 64, 128):
            corners, side = lattice((cells, 8, 8), 1 / cells), 8 / cells
            rest = np.vstack([corners - 0.25 / cells, corners + 0.25 / cells])
            wave = 1e-3 * np.exp(2j * np.pi * rest[:, 0])
            along = np.array([[1.0, 0, 0]])
            moved = rest + wave.real[:, None] * along / (2 * np.pi)
            runner.write(moved, wave.imag[:, None] * along, side**2 / len(rest), 0.9 * (1 + wave.imag) ** (2 / 3))
            gas = runner.run(f"--until 1 --no-gravity --box 1,{side},{side} --scheme {scheme}")
            mode = np.sum(1j * gas["Velocities"][:, 0] * np.exp(-2j * np.pi * gas["Coordinates"][:, 0]))
            yield f"{scheme}, {cells} cells: the speed is off by {-100 * np.angle(mode) / (2 * np.pi):.3f} %"


def squareness(positions: Array) -> float:
    z = (positions[:, :2] - 0.5) @ [1, 1j]
    return float((z**4).real.mean() / (abs(z) ** 4).mean())


def square(runner: Runner) -> Iterator[str]:
    for scheme in SCHEMES:
        for kind, cells, contrast in (("unequal masses", 16, 4), ("equal masses", 24, 3.375)):
            outer = lattice((32, 32, 10), 1 / 32)
            outer = outer[(abs(outer[:, :2] - 0.5) > 0.25).any(1)]
            inner = lattice((cells, cells, cells * 5 // 8), 0.5 / cells) + np.array([0.25, 0.25, 0])
            counts = [len(inner), len(outer)]
            positions = np.vstack([inner, outer])
            masses = np.repeat([contrast * (0.5 / cells) ** 3, 32.0**-3], counts)
            runner.write(positions, 0 * positions, masses, np.repeat([3.75 / contrast, 3.75], counts))
            gas = runner.run(f"--until 1 --no-gravity --box 1,1,0.3125 --scheme {scheme}")
            kept = squareness(gas["Coordinates"][: len(inner)]) / squareness(inner)
            yield f"{scheme}, {kind}: {100 * kept:.0f} % of the shape is kept"


def bondi(runner: Runner) -> Iterator[str]:
    """The steady flow is cut at 6 Bondi radii, and the news of that does not arrive in time."""
    radii = np.linspace(0.2, 6, 3001)
    enclosed = cumulative_trapezoid(exact.BONDI_RATE / exact.bondi_speed(radii), radii, initial=0)
    count, density = 1_000_000 // runner.shrink, 1e-8
    runner.command("init", "noh", "-n", count, "-o", "ball.hdf5")
    ball = read(runner.folder / "ball.hdf5")["Coordinates"]
    lengths = np.linalg.norm(ball, axis=1, keepdims=True)
    radius = np.interp(lengths**3 * enclosed[-1], enclosed, radii)
    runner.write(
        ball / lengths * radius, -ball / lengths * exact.bondi_speed(radius), density * enclosed[-1] / count, 1.5, True
    )
    for scheme in SCHEMES:
        runner.run(f"--until 3 --no-gravity --eos isothermal --sinks --accretion-radius 0.2 --scheme {scheme}")
        log = runner.table("sinks.csv")[33:]
        rate = np.polyfit(log["time"], log["mass"] - 1, 1)[0] / density
        yield f"{scheme}: {rate / exact.BONDI_RATE:.3f} of Bondi's rate, in {runner.seconds()}"


def ring(runner: Runner) -> Iterator[str]:
    """With the sound speed as r^-0.75, the viscosity is the same everywhere."""
    speed, alpha, first_age, until = 0.03, 0.2, 0.02, 6 * np.pi
    radii = np.linspace(0.3, 2.2, 2000)

    def spread(age: float) -> float:
        return float(np.cov(radii, aweights=radii * exact.ring_density(radii, age)))

    count, random = 200_000 // runner.shrink, np.random.default_rng(1)
    enclosed = np.cumsum(radii * exact.ring_density(radii, first_age))
    radius = np.interp((np.arange(count) + 0.5) / count, enclosed / enclosed[-1], radii)
    place = radius * np.exp(2j * np.pi * random.random(count))
    height = speed * radius**0.75 * random.normal(size=count)
    # The pressure bears part of the weight.
    turning = np.sqrt(
        np.hypot(radius, height) ** -3 - speed**2 * radius**-3.5 * (3 + 2 * radius * (radius - 1) / first_age)
    )
    runner.write(
        np.c_[place.real, place.imag, height],
        np.c_[-place.imag, place.real, 0 * height] * turning[:, None],
        1e-6 / count,
        1,
        True,
    )
    for scheme in SCHEMES:
        gas = runner.run(
            f"--until {until} --no-gravity --sinks --accretion-radius 0.3 --eos locally-isothermal "
            f"--sound-speed {speed} --sound-speed-slope 0.75 --disc-alpha {alpha} --scheme {scheme}"
        )
        found = np.hypot(*gas["Coordinates"][:, :2].T).var()
        age = brentq(lambda age, found=found: spread(age) - found, 0.01, 0.5)
        share = (age - first_age) / (12 * until * alpha * speed**2)
        yield f"{scheme}: it spreads at {share:.2f} of its viscosity, in {runner.seconds()}"


def binary(runner: Runner) -> Iterator[str]:
    runner.command("init", "boss-bodenheimer", "-n", 100_000 // runner.shrink, "-o", "in.hdf5")
    for scheme in SCHEMES:
        runner.run(f"--until 1.45 --scheme {scheme}")
        log, energy = runner.table("sinks.csv"), runner.table("energy.csv")
        first, last = (log[log["time"] == log["time"][row]] for row in (0, -1))
        conserved = energy["total"] + energy["radiated"]
        free_falls = first["time"][0] / (np.pi / np.sqrt(8))
        yield (
            f"{scheme}: {len(first)} sinks form by {free_falls:.2f} free-fall times, at radii "
            f"{np.hypot(first['x'], first['y']).round(3)}; the last masses are {last['mass'].round(3)}; "
            f"the energy drifts by {100 * abs(conserved / conserved[0] - 1).max():.2g} %, in {runner.seconds()}"
        )


def turbulence(runner: Runner) -> Iterator[str]:
    positions = lattice((round(32 / runner.shrink ** (1 / 3)),) * 3, 1)
    positions /= positions.max() + 0.5
    runner.write(positions, 0 * positions, 1 / len(positions), 1.5)
    for speed, solenoidal in ((0.5, 1), (5, 1), (5, 0.5)):
        (runner.folder / "run.toml").write_text(f"turbulence = {{ speed = {speed}, solenoidal = {solenoidal} }}")
        runner.run(
            f"--until {5 / speed} --no-gravity --box 1,1,1 --eos isothermal --scheme high-order --config run.toml"
        )
        reached = np.sqrt(2 * runner.table("energy.csv")["kinetic"][40:].mean())
        yield f"Mach {speed}, solenoidal {solenoidal}: it reaches {reached:.2f}, in {runner.seconds()}"


def main() -> None:
    measures: tuple[Callable[[Runner], Iterator[str]], ...] = (sound, square, bondi, ring, binary, turbulence)
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=[measure.__name__ for measure in measures], action="append")
    parser.add_argument("--fieldwalk", type=Path, default=Path("build/release/fieldwalk"))
    parser.add_argument("--device", default="auto")
    parser.add_argument("--shrink", type=int, default=1, help="divides the larger counts of particles")
    options = parser.parse_args()
    for measure in measures:
        if options.only and measure.__name__ not in options.only:
            continue
        with tempfile.TemporaryDirectory() as folder:
            for line in measure(Runner(options.fieldwalk.resolve(), Path(folder), options.device, options.shrink)):
                print(f"{measure.__name__}, {line}", flush=True)


if __name__ == "__main__":
    main()
