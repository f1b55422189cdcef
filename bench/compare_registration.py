"""Registers one case with fieldwalk, elastix and SimpleITK, and scores every field alike.

A case is a folder with fixed.mha, moving.mha, fixed_mask.mha, moving_mask.mha, fixed_points.txt and
moving_points.txt. It needs elastix and transformix on the PATH, and SimpleITK and NumPy.
"""

import argparse
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import SimpleITK as sitk

# Normalised correlation, on a pyramid, with fresh random samples in the lungs at each step.
ELASTIX_COMMON = """
(Registration "MultiResolutionRegistration")
(Metric "AdvancedNormalizedCorrelation")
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
ELASTIX_STAGES = {
    "affine.txt": """
(Transform "AffineTransform")
(AutomaticScalesEstimation "true")
(AutomaticTransformInitialization "true")
(MaximumNumberOfIterations 500)
""",
    "spline.txt": """
(Transform "RecursiveBSplineTransform")
(FinalGridSpacingInPhysicalUnits 10)
(MaximumNumberOfIterations 1000)
""",
}

Result = tuple[sitk.Image, float]


def timed(*command: object) -> float:
    start = time.perf_counter()
    subprocess.run([str(word) for word in command], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def read_field(path: Path) -> sitk.Image:
    return sitk.ReadImage(str(path), sitk.sitkVectorFloat64)


def by_fieldwalk(case: Path, out: Path, threads: int, program: Path, method: str) -> Result:
    seconds = timed(
        *(program, "image", "register", case / "fixed.mha", case / "moving.mha", "--method", method),
        *("--fixed-mask", case / "fixed_mask.mha", "--moving-mask", case / "moving_mask.mha"),
        *("--device", "cpu", "--threads", threads, "--format", "mha", "--quiet", "-o", out),
    )
    return read_field(out / "field.mha"), seconds


def by_elastix(case: Path, out: Path, threads: int) -> Result:
    stages: list[object] = []
    for name, parameters in ELASTIX_STAGES.items():
        (out / name).write_text(ELASTIX_COMMON + parameters)
        stages += ["-p", out / name]
    seconds = timed(
        *("elastix", "-f", case / "fixed.mha", "-m", case / "moving.mha", "-fMask", case / "fixed_mask.mha"),
        *(*stages, "-threads", threads, "-out", out),
    )
    timed("transformix", "-def", "all", "-tp", out / "TransformParameters.1.txt", "-out", out)
    return read_field(out / "deformationField.mha"), seconds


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


def by_simpleitk(case: Path, threads: int) -> Result:
    """An affine map, and then diffeomorphic demons on three levels."""
    sitk.ProcessObject.SetGlobalDefaultNumberOfThreads(threads)
    start = time.perf_counter()
    fixed, moving = (
        sitk.Clamp(sitk.ReadImage(str(case / name), sitk.sitkFloat32), sitk.sitkFloat32, -1024, 100)
        for name in ("fixed.mha", "moving.mha")
    )
    affine = align_affinely(fixed, moving, sitk.ReadImage(str(case / "fixed_mask.mha")))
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


def landmark_error(case: Path, field: sitk.Image) -> float:
    transform = sitk.DisplacementFieldTransform(field)
    moved = [transform.TransformPoint(point) for point in np.loadtxt(case / "fixed_points.txt").tolist()]
    return float(np.linalg.norm(moved - np.loadtxt(case / "moving_points.txt"), axis=1).mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("case", type=Path)
    parser.add_argument("--fieldwalk", type=Path, default=Path("build/release/fieldwalk"))
    parser.add_argument("--threads", type=int, default=1)
    options = parser.parse_args()
    case, threads, program = options.case, options.threads, options.fieldwalk
    methods: dict[str, Callable[[Path], Result]] = {
        "fieldwalk accurate": lambda out: by_fieldwalk(case, out, threads, program, "accurate"),
        "fieldwalk demons": lambda out: by_fieldwalk(case, out, threads, program, "demons"),
        "elastix": lambda out: by_elastix(case, out, threads),
        "SimpleITK demons": lambda _: by_simpleitk(case, threads),
    }
    print("| Method | Mean landmark error, mm | Seconds |\n|---|---|---|")
    for name, register in methods.items():
        with tempfile.TemporaryDirectory() as out:
            field, seconds = register(Path(out))
            print(f"| {name} | {landmark_error(case, field):.2f} | {seconds:.1f} |", flush=True)


if __name__ == "__main__":
    main()
