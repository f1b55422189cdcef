"""Chains, inverses, 2-D and 4-D images and the scores of labels, against SimpleITK and SciPy."""

import pickle

import numpy as np
import pytest
from fieldwalk import image
from numpy.testing import assert_allclose, assert_array_equal

sitk = pytest.importorskip("SimpleITK")
ndimage = pytest.importorskip("scipy.ndimage")
voxels = sitk.GetArrayFromImage


def smooth(n, components, scale):
    """An oblique image of n dimensions, which is 0 at its border."""
    shape, rng = (14, 16, 18)[-n:], np.random.default_rng(components)
    planes = [np.pad(ndimage.gaussian_filter(rng.normal(size=np.subtract(shape, 2)), 2), 1) for _ in range(components)]
    result = sitk.GetImageFromArray(scale * np.stack(planes, -1).squeeze(), isVector=components > 1)
    result.SetSpacing((2, 3, 2.5)[:n])
    result.SetOrigin((5, -30, -15)[:n])
    result.SetDirection(np.array([[0.8, -0.6, 0], [0.6, 0.8, 0], [0, 0, 1]])[:n, :n].ravel().tolist())
    return result


@pytest.fixture(params=[2, 3])
def case(request, tmp_path):
    """A scan, a field, and the composite in which a point meets the field first, with their files."""
    n = request.param
    scan, field = smooth(n, 1, 100), smooth(n, n, 3)
    affine = sitk.AffineTransform((np.eye(n) + 0.05 * np.tri(n)).ravel().tolist(), (1, -2, 1)[:n], (3, 4, 5)[:n])
    composite = sitk.CompositeTransform([affine, sitk.DisplacementFieldTransform(sitk.Image(field))])
    sitk.WriteImage(field, tmp_path / "1Warp.nii.gz")
    sitk.WriteTransform(affine, tmp_path / "0GenericAffine.mat")
    sitk.WriteTransform(composite, tmp_path / "Composite.h5")
    return scan, field, composite


def test_a_chain_is_simpleitks_composite(case, tmp_path):
    scan, field, composite = case
    expected = voxels(sitk.Resample(scan, composite))
    point = scan.TransformContinuousIndexToPhysicalPoint((7.3, 8.1, 6.6)[: scan.GetDimension()])
    files = [tmp_path / "1Warp.nii.gz", tmp_path / "0GenericAffine.mat"]
    for chain in (files, tmp_path / "Composite.h5", [field, *image.read_transform(files[1])], image.compose(files)):
        assert_allclose(image.warp(scan, chain, outside=0).array, expected, atol=1e-3)
        assert_allclose(image.move_points(point, chain), composite.TransformPoint(point), atol=1e-4)
    there = composite.TransformPoint(point)
    assert_allclose(image.move_points(there, image.invert(files, like=scan)), point, atol=0.05)
    image.write_transform(image.invert(files[1]), tmp_path / "back.tfm")
    forth, back = sitk.ReadTransform(files[1]), sitk.ReadTransform(tmp_path / "back.tfm")
    assert_allclose(back.TransformPoint(forth.TransformPoint(point)), point, atol=1e-12)
    with pytest.raises(ValueError, match=r"no grid.* like"):
        image.warp(scan, files[::-1])


def test_the_commands_take_the_same_chain(case, command, tmp_path):
    scan, _, composite = case
    n, chain = scan.GetDimension(), ["--field", tmp_path / "1Warp.nii.gz", "--field", tmp_path / "0GenericAffine.mat"]
    expected = sitk.Resample(scan, composite)
    if n == 3:
        scan, expected = (sitk.JoinSeries([each, 2 * each], 0, 0.4) for each in (scan, expected))
    for suffix in ("nii", "mha", "nrrd"):
        sitk.WriteImage(scan, tmp_path / f"scan.{suffix}")
        command("image", "warp", tmp_path / f"scan.{suffix}", *chain, "--outside", 0, "-o", tmp_path / f"out.{suffix}")
        found = sitk.ReadImage(tmp_path / f"out.{suffix}")
        assert_allclose(voxels(found), voxels(expected), atol=1e-3)
        for geometry in ("GetSpacing", "GetOrigin", "GetDirection"):
            assert_allclose(getattr(found, geometry)(), getattr(expected, geometry)(), atol=1e-5)
    np.savetxt(tmp_path / "a.txt", [(4, -3, 2)[:n]])
    command("image", "points", tmp_path / "a.txt", *chain, "-o", tmp_path / "b.txt")
    assert_allclose(np.loadtxt(tmp_path / "b.txt"), composite.TransformPoint((4, -3, 2)[:n]), atol=1e-4)


@pytest.mark.parametrize("suffix", ["nii.gz", "mha", "nrrd"])
def test_a_two_dimensional_field_passes_both_ways(suffix, tmp_path):
    field = smooth(2, 2, 3)
    sitk.WriteImage(field, tmp_path / f"theirs.{suffix}")
    read = image.read(tmp_path / f"theirs.{suffix}")
    read.save(tmp_path / f"ours.{suffix}")
    for found in (sitk.ReadImage(tmp_path / f"ours.{suffix}"), read.to_sitk()):
        assert_allclose(voxels(found), voxels(field), atol=1e-6)
        assert_allclose(found.GetDirection() + found.GetOrigin(), field.GetDirection() + field.GetOrigin(), atol=1e-5)
    assert_allclose(image.compose(read.to_nibabel()).array, voxels(field), atol=1e-6)
    with pytest.raises(ValueError, match="it is 3-D, but field is 2-D"):
        image.warp(smooth(3, 1, 1), read)


def test_one_slice_keeps_its_place(tmp_path):
    image.Image(np.ones((1, 4, 2)), spacing=(1, 1, 1), origin=(0, 0, 7)).save(tmp_path / "a.mha")
    assert sitk.ReadImage(tmp_path / "a.mha").GetOrigin() == (0, 0, 7) == tuple(image.read(tmp_path / "a.mha").origin)


def test_a_field_that_folds_has_its_inverse_doubted():
    with pytest.warns(UserWarning) as caught:
        image.invert(smooth(3, 3, 300))
    assert ["folds" in str(caught[0].message), "misses" in str(caught[1].message)] == [True, True]


def test_labels_are_scored_as_by_distance_transforms(device, tmp_path):
    fixed, moving = (np.digitize(voxels(smooth(3, 1, scale)), [0.01, 0.04]) for scale in (1, 1.5))
    moving[0, 0, 0] = 9
    shift, spacing = np.eye(4), (2, 3, 2.5)
    shift[0, 3] = 2
    masks = {"fixed_mask": image.Image(fixed, spacing=spacing), "moving_mask": image.Image(moving, spacing=spacing)}
    with pytest.warns(UserWarning, match="only one image.*9"):
        result = image.evaluate(shift, fixed_points=[[0, 0, 0]], moving_points=[[2, 3, 4]], **masks, device=device)
    assert list(result.landmarks.error) == [5]
    scores = result.labels.set_index("label")
    for when, other in (("before", moving), ("after", np.pad(moving[..., 1:], [(0, 0), (0, 0), (0, 1)]))):
        for label in (1, 2):
            a, b = fixed == label, other == label
            surfaces = [each & ~ndimage.binary_erosion(each) for each in (a, b)]
            ways = [ndimage.distance_transform_edt(~surfaces[i], spacing[::-1])[surfaces[1 - i]] for i in (0, 1)]
            hausdorff = max(np.percentile(way, 95) for way in ways)
            expected = 2 * (a & b).sum() / (a.sum() + b.sum()), hausdorff, np.concatenate(ways).mean()
            assert_allclose(scores.filter(like=when).loc[label], expected)
    assert result.summary["results"]["label_dice_after"] == pytest.approx(scores.dice_after[[1, 2]].mean())
    pickle.loads(pickle.dumps(result)).save(tmp_path)
    assert_array_equal(np.genfromtxt(tmp_path / "labels.csv", delimiter=",")[1:], result.labels)


def test_the_affine_of_a_registration_is_itks_and_starts_another(tmp_path):
    x, y, z = np.indices((20, 20, 20)) - 9.5
    organ = (x / 8) ** 2 + (y / 6) ** 2 + (z / 5) ** 2 < 1
    fixed, moving = (image.Image(organ, spacing=(4, 4, 4), origin=(shift, 0, 0)) for shift in (0, 12))
    result = image.register(fixed, moving, stop_after="affine")
    result.save(tmp_path)
    moved = sitk.ReadTransform(tmp_path / "affine.tfm").TransformPoint((30, 40, 50))
    assert_allclose([moved, (result.affine @ [30, 40, 50, 1])[:3]], [[42, 40, 50]] * 2, atol=0.1)
    assert_allclose(
        image.register(fixed, moving, stop_after="affine", initial=result.affine).affine, result.affine, atol=0.1
    )
