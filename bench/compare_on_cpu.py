"""Compares fieldwalk's thin-plate spline with VTK's, and its gravity with pytreegrav's, each on one thread.

fieldwalk's times are those of its whole commands, with their files. It needs vtk, pytreegrav, SimpleITK and h5py.
"""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path

os.environ["OMP_NUM_THREADS"] = os.environ["NUMBA_NUM_THREADS"] = "1"

import h5py
import numpy as np
import pytreegrav
import SimpleITK as sitk
import vtk
from vtk.util.numpy_support import numpy_to_vtk, vtk_to_numpy


def timed(program: Path, *words: object) -> float:
    start = time.perf_counter()
    subprocess.run([program, *map(str, words), "--device", "cpu", "--threads", "1", "--quiet"], check=True)
    return time.perf_counter() - start


def compare_splines(program: Path, folder: Path, side: int = 128, landmarks: int = 512) -> None:
    fixed = np.random.default_rng(1).uniform(0, side, (landmarks, 3))
    moving = fixed + 5 * np.sin(np.roll(fixed, 1, axis=1) / 30)
    np.savetxt(folder / "fixed.txt", fixed)
    np.savetxt(folder / "moving.txt", moving)
    sitk.WriteImage(sitk.Image([side] * 3, sitk.sitkUInt8), folder / "like.mha")
    files = [folder / "fixed.txt", folder / "moving.txt", "--like", folder / "like.mha", "-o", folder / "field.mha"]
    ours = timed(program, "image", "tps", *files)

    start = time.perf_counter()
    spline = vtk.vtkThinPlateSplineTransform()
    spline.SetBasisToR()
    for points, setter in ((fixed, spline.SetSourceLandmarks), (moving, spline.SetTargetLandmarks)):
        holder = vtk.vtkPoints()
        holder.SetData(numpy_to_vtk(points, deep=True))
        setter(holder)
    spline.Update()
    fitted = time.perf_counter()
    grid = vtk.vtkTransformToGrid()
    grid.SetInput(spline)
    grid.SetGridExtent(*[0, side - 1] * 3)
    grid.Update()
    theirs = time.perf_counter() - fitted
    field = sitk.GetArrayFromImage(sitk.ReadImage(folder / "field.mha")).reshape(-1, 3)
    difference = abs(vtk_to_numpy(grid.GetOutput().GetPointData().GetScalars()) - field).max()
    remark = f"differs by {difference:.0e} mm; VTK's fit took another {fitted - start:.0f} s"
    print(f"| Spline, {side}^3 by {landmarks} | VTK | {theirs:.2f} | {ours:.2f} | {remark} |", flush=True)


def compare_gravity(program: Path, folder: Path, count: int = 250_000, softening: float = 1e-3) -> None:
    """pytreegrav gets the widest angle at which it too keeps 99 % of the errors under 1e-3."""
    timed(program, "sph", "init", "plummer", "-n", count, "-o", folder / "in.hdf5")
    ours = timed(program, "sph", "forces", folder / "in.hdf5", "--softening", softening, "-o", folder / "out.hdf5")
    with h5py.File(folder / "out.hdf5") as file:
        places, masses, pulls = (file["PartType1"][name][:] for name in ("Coordinates", "Masses", "Acceleration"))
    supports, probes = np.full(count, 2.8 * softening), np.random.default_rng(1).choice(count, 2000, replace=False)
    exact = pytreegrav.AccelTarget(places[probes], places, masses, supports[probes], supports, method="bruteforce")

    def error(found: np.ndarray) -> float:
        return float(np.percentile(np.linalg.norm(found[probes] - exact, axis=1) / np.linalg.norm(exact, axis=1), 99))

    for theta in (1.0, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3):
        start = time.perf_counter()
        found = pytreegrav.Accel(places, masses, supports, theta=theta, method="tree", quadrupole=True)
        theirs = time.perf_counter() - start
        # The first run includes Numba's compiling.
        if theta < 1 and error(found) < 1e-3:
            break
    remark = f"errors {error(found):.1e} at theta {theta}, and {error(pulls):.1e}"
    print(f"| Gravity, Plummer's sphere of {count:,} | pytreegrav | {theirs:.2f} | {ours:.2f} | {remark} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fieldwalk", type=Path, default=Path("build/release/fieldwalk"))
    program = parser.parse_args().fieldwalk
    print("| Task | Peer | Its seconds | Our seconds | Result |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        compare_splines(program, Path(folder))
        compare_gravity(program, Path(folder))


if __name__ == "__main__":
    main()
