"""Registers real pairs of scans with fieldwalk, elastix and ANTs, and scores every field alike.

DATA is the folder of real test data, whose files `pairs_in` names. It needs elastix and transformix on the PATH, and
ANTsPy, SimpleITK, NumPy and SciPy.
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import SimpleITK as sitk
from known_deformations import jacobian

# A pyramid, with fresh random samples at each step.
ELASTIX_COMMON = """
(Registration "MultiResolutionRegistration")
(Optimizer "AdaptiveStochasticGradientDescent")
(FixedImagePyramid "FixedRecursiveImagePyramid")
(MovingImagePyramid "MovingRecursiveImagePyramid")
(Interpolator "LinearInterpolator")
(ImageSampler "RandomCoordinate")
(NewSamplesEveryIteration "true")
(NumberOfSpatialSamples 2048)
(NumberOfResolutions 4)
(ErodeMask "false")
(HowToCombineTransforms "Compose")
(UseDirectionCosines "true")
(WriteResultImage "false")
(ResultImageFormat "mha")
"""
ELASTIX_LINEAR = """
(AutomaticScalesEstimation "true")
(AutomaticTransformInitialization "true")
(MaximumNumberOfIterations 500)
"""
ELASTIX_SPLINE = """
(Transform "RecursiveBSplineTransform")
(MaximumNumberOfIterations 1000)
"""

Result = tuple[sitk.Image, float]


@dataclass(frozen=True)
class Pair:
    fixed: Path
    moving: Path
    truth: tuple[Path, ...]  # The fixed and the moving landmarks, or labels.
    masks: tuple[Path, ...] = ()
    is_rigid: bool = False  # These scans differ in contrast too.
    has_intensities: bool = True
    knot_spacing: float = 10  # Of elastix's B-spline, in mm.


def pairs_in(data: Path) -> dict[str, Pair]:
    def both(folder: str, ending: str) -> tuple[Path, Path]:
        return data / folder / f"fixed{ending}", data / folder / f"moving{ending}"

    def with_points(folder: str, ending: str = ".mha") -> tuple[Path, Path, tuple[Path, Path]]:
        return *both(folder, ending), both(folder, "_points.txt")

    pairs = {"followup": Pair(*with_points("lung/followup"), masks=both("lung/followup", "_mask.mha"))}
    popi = data / "lung/popi"
    for phase in ("00", "40", "70"):
        points = popi / "10_points.txt", popi / f"{phase}_points.txt"
        pairs[f"popi-{phase}"] = Pair(popi / "10.mha", popi / f"{phase}.mha", points, knot_spacing=20)
    pairs["brains"] = Pair(*both("head/brains", ".mha"), both("head/brains", "_labels.mha"), knot_spacing=6)
    pairs["t1-t2"] = Pair(*with_points("head/t1_t2"), is_rigid=True)
    for name in ("cutoff1", "cutoff2"):
        pairs[name] = Pair(*with_points(f"lung/{name}", "_mask.mha"), has_intensities=False, knot_spacing=40)
    return pairs


def timed(*command: object) -> float:
    start = time.perf_counter()
    subprocess.run([str(word) for word in command], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def read_field(path: Path | str) -> sitk.Image:
    return sitk.ReadImage(path, sitk.sitkVectorFloat64)


def by_fieldwalk(pair: Pair, out: Path, threads: int, program: Path, method: str = "accurate") -> Result:
    words: list[object] = ["--method", method, "--device", "cpu", "--threads", threads, "--format", "mha", "--quiet"]
    if pair.masks:
        words += ["--fixed-mask", pair.masks[0], "--moving-mask", pair.masks[1]]
    if pair.is_rigid:
        words += ["--transform", "rigid"]
    if not pair.has_intensities:
        words += ["--stop-after", "surface"]
    seconds = timed(program, "image", "register", pair.fixed, pair.moving, *words, "-o", out)
    return read_field(out / "field.mha"), seconds


def by_elastix(pair: Pair, out: Path, threads: int) -> Result:
    metric = "AdvancedMattesMutualInformation" if pair.is_rigid else "AdvancedNormalizedCorrelation"
    stages = [ELASTIX_LINEAR + f'(Transform "{"Euler" if pair.is_rigid else "Affine"}Transform")']
    if not pair.is_rigid:
        stages.append(ELASTIX_SPLINE + f"(FinalGridSpacingInPhysicalUnits {pair.knot_spacing})")
    words: list[object] = ["-fMask", pair.masks[0]] if pair.masks else []
    for number, parameters in enumerate(stages):
        (out / f"{number}.txt").write_text(f'{ELASTIX_COMMON}(Metric "{metric}"){parameters}\n')
        words += ["-p", out / f"{number}.txt"]
    seconds = timed("elastix", "-f", pair.fixed, "-m", pair.moving, *words, "-threads", threads, "-out", out)
    timed("transformix", "-def", "all", "-tp", out / f"TransformParameters.{len(stages) - 1}.txt", "-out", out)
    return read_field(out / "deformationField.mha"), seconds


def by_ants(pair: Pair, out: Path, threads: int) -> Result:
    """An affine map by mutual information, and then SyN by local correlation, or by squared differences of masks."""
    # ANTs reads this once, as it loads.
    os.environ["ITK_GLOBAL_DEFAULT_NUMBER_OF_THREADS"] = str(threads)
    import ants

    start = time.perf_counter()
    fixed, moving = (ants.image_read(str(path)) for path in (pair.fixed, pair.moving))
    if fixed.min() < -1024:
        fixed, moving = (scan.new_image_like(scan.numpy().clip(-1024, 100)) for scan in (fixed, moving))
    found = ants.registration(
        fixed,
        moving,
        "Rigid" if pair.is_rigid else "SyN",
        mask=ants.iMath(ants.image_read(str(pair.masks[0])), "MD", 2) if pair.masks else None,
        mask_all_stages=True,
        syn_metric="CC" if pair.has_intensities else "meansquares",
        syn_sampling=2,
        reg_iterations=(100, 70, 10) if pair.has_intensities else (100, 20, 0),
        random_seed=1,
        outprefix=f"{out}/",
    )
    seconds = time.perf_counter() - start
    return read_field(ants.apply_transforms(fixed, moving, found["fwdtransforms"], compose=f"{out}/")), seconds


def align_affinely(fixed: sitk.Image, moving: sitk.Image, mask: sitk.Image) -> sitk.Transform:
    method = sitk.ImageRegistrationMethod()
    method.SetMetricAsCorrelation()
    method.SetMetricFixedMask(mask)
    method.SetMetricSamplingStrategy(method.RANDOM)
    method.SetMetricSamplingPercentage(0.1, seed=1)
    method.SetInterpolator(sitk.sitkLinear)
    method.SetOptimizerAsRegularStepGradientDescent(2.0, 0.01, 200, gradientMagnitudeTolerance=1e-12)
    method.SetOptimizerScalesFromPhysicalShift()
    method.SetShrinkFactorsPerLevel([4, 2])
    method.SetSmoothingSigmasPerLevel([4, 2])
    geometry = sitk.CenteredTransformInitializerFilter.GEOMETRY
    method.SetInitialTransform(sitk.CenteredTransformInitializer(fixed, moving, sitk.AffineTransform(3), geometry))
    affine: sitk.Transform = method.Execute(fixed, moving)
    return affine


def by_simpleitk(pair: Pair, _out: Path, threads: int) -> Result:
    """An affine map, and then diffeomorphic demons on three levels. It is for a CT with masks."""
    sitk.ProcessObject.SetGlobalDefaultNumberOfThreads(threads)
    start = time.perf_counter()
    fixed, moving = (
        sitk.Clamp(sitk.ReadImage(path, sitk.sitkFloat32), sitk.sitkFloat32, -1024, 100)
        for path in (pair.fixed, pair.moving)
    )
    affine = align_affinely(fixed, moving, sitk.ReadImage(pair.masks[0]))
    moving = sitk.Resample(moving, fixed, affine, useNearestNeighborExtrapolator=True)
    demons = sitk.DiffeomorphicDemonsRegistrationFilter()
    demons.SetStandardDeviations(1.5)
    field = sitk.Image(fixed.GetSize(), sitk.sitkVectorFloat64)
    field.CopyInformation(fixed)
    for factor, iterations in ((4, 100), (2, 60), (1, 20)):
        small_fixed, small_moving = (sitk.BinShrink(image, [factor] * 3) for image in (fixed, moving))
        demons.SetNumberOfIterations(iterations)
        field = sitk.Resample(field, small_fixed, useNearestNeighborExtrapolator=True)
        field = demons.Execute(small_fixed, small_moving, field)
    seconds = time.perf_counter() - start
    whole = sitk.CompositeTransform([affine, sitk.DisplacementFieldTransform(field)])
    tabulate = sitk.TransformToDisplacementFieldFilter()
    tabulate.SetReferenceImage(fixed)
    return tabulate.Execute(whole), seconds


def score(pair: Pair, field: sitk.Image) -> str:
    """The mean landmark error, or the mean Dice of the labels that both scans hold."""
    transform = sitk.DisplacementFieldTransform(sitk.Image(field))
    if pair.truth[0].suffix == ".txt":
        here, there = map(np.loadtxt, pair.truth)
        moved = [transform.TransformPoint(point) for point in here.tolist()]
        return f"{np.linalg.norm(moved - there, axis=1).mean():.2f} mm"
    fixed, moving = map(sitk.ReadImage, pair.truth)
    warped = sitk.Resample(moving, fixed, transform, sitk.sitkNearestNeighbor)
    a, b, before = map(sitk.GetArrayViewFromImage, (fixed, warped, moving))
    dice = [2 * ((a == k) & (b == k)).sum() / ((a == k).sum() + (b == k).sum()) for k in np.intersect1d(a, before)[1:]]
    return f"Dice {np.mean(dice):.3f}"


def folded_share(field: sitk.Image) -> float:
    vectors = sitk.GetArrayViewFromImage(field) @ np.reshape(field.GetDirection(), (3, 3))
    return float((jacobian(vectors, np.array(field.GetSpacing())) <= 0).mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA")
    parser.add_argument("--fieldwalk", type=Path, default=Path("build/release/fieldwalk"))
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--pairs", nargs="+", choices=list(pairs_in(Path())), default=list(pairs_in(Path())))
    parser.add_argument("--programs", nargs="+", default=["fieldwalk", "elastix", "ANTs"])
    options = parser.parse_args()
    programs: dict[str, Callable[[Pair, Path, int], Result]] = {
        "fieldwalk": partial(by_fieldwalk, program=options.fieldwalk),
        "elastix": by_elastix,
        "ANTs": by_ants,
        "fieldwalk-demons": partial(by_fieldwalk, program=options.fieldwalk, method="demons"),
        "SimpleITK-demons": by_simpleitk,
    }
    if unknown := set(options.programs) - set(programs):
        parser.error(f"{', '.join(unknown)} is not one of {', '.join(programs)}")
    print("| Pair | Program | Score | Folded, % | Seconds |\n|---|---|---|---|---|")
    for name in options.pairs:
        pair = pairs_in(options.data)[name]
        for program in options.programs:
            with tempfile.TemporaryDirectory() as out:
                field, seconds = programs[program](pair, Path(out), options.threads)
            row = f"{score(pair, field)} | {100 * folded_share(field):.2g} | {seconds:.1f}"
            print(f"| {name} | {program} | {row} |", flush=True)


if __name__ == "__main__":
    main()
