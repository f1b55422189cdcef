"""Bends real scans by known fields, registers each pair, and tabulates the errors. The defaults were chosen on it.

Each scan is an image file, as SimpleITK reads it. It needs SimpleITK, NumPy and SciPy.
"""

import argparse
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import numpy.typing as npt
import SimpleITK as sitk
from scipy import ndimage

Floats = npt.NDArray[np.float64]
Flags = npt.NDArray[np.bool_]


@dataclass(frozen=True)
class Kind:
    depth: float  # How far the diaphragm moves, in mm.
    ripples: dict[float, float]  # For each width of a random field, the size of a component, both in mm.
    noise: float  # As a fraction of the range of the scan's tissues.
    slides: bool = False
    streaks: float = 0  # Noise that is correlated over centimetres across a slice, on the same scale.


CHEST_KINDS = {
    "smooth": Kind(12, {30: 1.0}, 0.015),
    "rough": Kind(20, {30: 2.0, 15: 0.9, 7.5: 0.35}, 0.025, slides=True),
    "noisy": Kind(12, {30: 1.5, 15: 0.5}, 0.07, slides=True),
    "streaked": Kind(16, {30: 1.5, 15: 0.6, 7.5: 0.2}, 0.02, slides=True, streaks=0.03),
}
OTHER_KINDS = {
    "smooth": Kind(10, {25: 1.5}, 0.05),
    "rough": Kind(0, {20: 2.0, 8: 1.2, 4: 0.6}, 0.03),
}


@dataclass
class Case:
    """The arrays are indexed [z, y, x], and the field's last axis is x, y and z along the image's own axes."""

    fixed: sitk.Image
    moving: sitk.Image
    field: Floats
    organ: Flags
    rest: Flags


def jacobian(field: Floats, spacing: Floats) -> Floats:
    gradient = np.stack([np.gradient(field, spacing[k], axis=2 - k) for k in range(3)], -1)
    return np.asarray(np.linalg.det(gradient + np.eye(3)))


def lungs_of(values: Floats) -> Flags:
    parts = ndimage.label(ndimage.binary_opening(values < -500, iterations=2))[0]
    sizes = np.bincount(parts.ravel())
    sizes[np.concatenate([[0], parts[:, [0, -1]].ravel(), parts[..., [0, -1]].ravel()])] = 0
    return np.asarray(ndimage.binary_closing((sizes > 0.2 * sizes.max())[parts], iterations=2))


def random_field(organ: Flags, spacing: Floats, kind: Kind, random: np.random.Generator) -> Floats:
    places = np.moveaxis(np.indices(organ.shape)[::-1], 0, -1) * spacing
    base = np.array([*places[organ].mean(0)[:2], places[organ][:, 2].min()])
    field = np.zeros(places.shape)
    field[..., 2] = -kind.depth * np.exp(-(((places - base) / [160, 120, 110]) ** 2).sum(-1))
    for width, size in kind.ripples.items():
        spectrum = np.fft.rfftn(random.normal(size=places.shape), axes=(0, 1, 2))
        spectrum = ndimage.fourier_gaussian(spectrum, [*(width / spacing[::-1]), 0], organ.shape[2], axis=2)
        ripple = np.fft.irfftn(spectrum, organ.shape, axes=(0, 1, 2))
        field += size * ripple / ripple.std()
    if kind.slides:
        # The wall is what lies around the lungs' hull in each slice. It keeps only the motion along its normal.
        shadow = np.maximum.accumulate(organ[::-1])[::-1]
        cavity = np.maximum.accumulate(shadow, 2) & np.maximum.accumulate(shadow[..., ::-1], 2)[..., ::-1]
        inside = ndimage.gaussian_filter(cavity.astype(float), 2.5 / spacing[::-1])
        slope = np.stack(np.gradient(ndimage.gaussian_filter(inside, 12 / spacing[::-1]), *spacing[::-1])[::-1], -1)
        normal = slope / np.sqrt((slope**2).sum(-1, keepdims=True) + 1e-5)
        of_wall = normal * (normal * field).sum(-1, keepdims=True)
        field = of_wall + (field - of_wall) * np.minimum(3 * inside, 1)[..., None]
    return field


def make_case(scan: sitk.Image, kind: Kind, seed: int, lungs: Flags | None = None) -> Case:
    random = np.random.default_rng(seed)
    values, spacing = sitk.GetArrayFromImage(scan).astype(float), np.array(scan.GetSpacing())
    is_ct = values.min() < -900
    body = values > (-300 if is_ct else 0.2 * np.percentile(values, 99))
    organ = (lungs_of(values) if lungs is None else lungs) if is_ct else body
    field = random_field(organ, spacing, kind, random)
    indices = np.indices(values.shape) + np.moveaxis((field / spacing)[..., ::-1], -1, 0)
    bent = ndimage.map_coordinates(np.maximum(values, -1024), indices, mode="nearest")
    organ, body = (ndimage.map_coordinates(flags, indices, order=0) for flags in (organ, body))
    if is_ct:
        bent = np.where(organ & (bent < 0), np.minimum((bent + 1000) * jacobian(field, spacing) - 1000, 0), bent)
    else:
        bent *= 1 + 0.2 * np.sin(indices[1] * spacing[1] / 60 + seed)

    def noisy(clean: Floats) -> sitk.Image:
        streaks = ndimage.gaussian_filter(random.normal(size=clean.shape), np.array([2, 2, 12]) / spacing[::-1])
        noise = random.normal(0, kind.noise, clean.shape) + kind.streaks * streaks / streaks.std()
        noise *= 1000 if is_ct else np.percentile(values, 99)
        image = sitk.GetImageFromArray((clean + noise).astype(np.float32))
        image.SetSpacing(scan.GetSpacing())
        return image

    inner = ndimage.binary_erosion(organ, iterations=2)
    rest = ndimage.binary_erosion(body & ~organ, iterations=3)
    return Case(noisy(bent), noisy(np.maximum(values, -1024)), field, inner, rest)


def scores(case: Case, field: Floats) -> tuple[float, float, float]:
    """The mean error in the organ and in the rest of the body, and the Jacobian's root mean square error."""
    spacing = np.array(case.fixed.GetSpacing())
    errors = np.linalg.norm(field - case.field, axis=-1)
    misses = (jacobian(field, spacing) - jacobian(case.field, spacing))[case.organ]
    return (
        errors[case.organ].mean(),
        errors[case.rest].mean() if case.rest.any() else np.nan,
        np.sqrt((misses**2).mean()),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to `fieldwalk image register`.")
    parser.add_argument("scans", type=Path, nargs="+")
    parser.add_argument("--fieldwalk", type=Path, default=Path("build/release/fieldwalk"))
    parser.add_argument("--seed", type=int, default=1)
    options, others = parser.parse_known_args()
    print("| Scan | Field | Error in the organ, mm | In the rest, mm | Of the Jacobian |\n|---|---|---|---|---|")
    for path in options.scans:
        scan = sitk.ReadImage(path)
        for name, kind in (CHEST_KINDS if sitk.GetArrayViewFromImage(scan).min() < -900 else OTHER_KINDS).items():
            case = make_case(scan, kind, options.seed)
            with tempfile.TemporaryDirectory() as folder:
                files = [Path(folder, "fixed.mha"), Path(folder, "moving.mha")]
                sitk.WriteImage(case.fixed, files[0])
                sitk.WriteImage(case.moving, files[1])
                command = [options.fieldwalk, "image", "register", *files, "--format", "mha", "--quiet", *others]
                subprocess.run([*command, "-o", Path(folder, "out")], check=True)
                field = sitk.GetArrayFromImage(sitk.ReadImage(Path(folder, "out/field.mha")))
            print("| {} | {} | {:.2f} | {:.2f} | {:.3f} |".format(path, name, *scores(case, field)), flush=True)


if __name__ == "__main__":
    main()
