"""Structure sets, doses and DICOM out. pydicom writes the inputs and reads the results."""

import numpy as np
import pandas as pd
import pytest
from fieldwalk import image
from numpy.testing import assert_allclose, assert_array_equal

pydicom = pytest.importorskip("pydicom")
uid = pydicom.uid

SHAPE, SPACING, ORIGIN = (6, 20, 24), (2, 2.5, 3), (-23, -24, 100)
GRID = image.Image(np.zeros(SHAPE), spacing=SPACING, origin=ORIGIN)
IDENTITY = {
    "PatientName": "Müller^Jörg",
    "PatientID": "007",
    "StudyInstanceUID": "1.2.3",
    "FrameOfReferenceUID": "1.2.4",
}


def item(**values):
    data = pydicom.Dataset()
    data.update(values)
    return data


def save(path, kind, number, syntax=uid.ExplicitVRLittleEndian, **values):
    data = item(
        SpecificCharacterSet="ISO_IR 100", SOPClassUID=kind, SOPInstanceUID=f"1.2.5.{number}", **IDENTITY, **values
    )
    data.file_meta = pydicom.dataset.FileMetaDataset(item(TransferSyntaxUID=syntax))
    data.save_as(path, enforce_file_format=True)
    return path


@pytest.fixture(scope="module")
def ct(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ct")
    pixels = {"Rows": 20, "Columns": 24, "BitsAllocated": 16, "BitsStored": 16, "HighBit": 15, "PixelRepresentation": 1}
    pixels |= {"SamplesPerPixel": 1, "PhotometricInterpretation": "MONOCHROME2", "PixelData": bytes(960)}
    pixels |= {"PixelSpacing": [2.5, 2], "ImageOrientationPatient": [1, 0, 0, 0, 1, 0], "SeriesInstanceUID": "1.2.6"}
    for z in range(6):
        save(
            folder / f"{5 - z}.dcm",
            uid.CTImageStorage,
            z,
            Modality="CT",
            ImagePositionPatient=[-23, -24, 100 + 3 * z],
            **pixels,
        )
    return folder


def ring(radius, x=0.3):
    turn = np.linspace(0, 2 * np.pi, 18)
    return np.stack([x + radius * np.cos(turn), 0.2 + radius * np.sin(turn)], -1).round(3)


OUTLINES = {
    "Hole": [ring(18), ring(7)],
    "Keyhole": [np.concatenate([ring(18), ring(7)[::-1]])],
    "Rückenmark": [ring(4, -12), ring(5, 11)],
}


def structure_set(path, syntax=uid.ImplicitVRLittleEndian):
    def contour(points, z, kind="CLOSED_PLANAR"):
        data = [number for point in points.tolist() for number in (*point, z)]
        return item(ContourGeometricType=kind, NumberOfContourPoints=len(points), ContourData=data)

    drawn = [[contour(points, z) for z in (109, 103, 106) for points in outlines] for outlines in OUTLINES.values()]
    drawn.append([contour(np.zeros((1, 2)), 106, "POINT")])
    names = [
        item(ROINumber=9 - k, ROIName=name, ReferencedFrameOfReferenceUID="1.2.4")
        for k, name in enumerate([*OUTLINES, "Iso"])
    ]
    rois = [item(ReferencedROINumber=9 - k, ContourSequence=each) for k, each in enumerate(drawn)]
    return save(
        path, uid.RTStructureSetStorage, 9, syntax, StructureSetROISequence=names, ROIContourSequence=rois[::-1]
    )


def positions(grid):
    return np.moveaxis(np.indices(grid.array.shape)[::-1], 0, -1) @ grid.affine[:3, :3].T + grid.origin


def inside(outlines, points):
    """By the parity of the winding numbers, from the angles that the edges subtend."""
    turns = 0
    for outline in outlines:
        rays = (outline[:, :2] @ [1, 1j]) - (points[..., :2] @ [1, 1j])[..., None]
        turns = turns + np.angle(np.roll(rays, 1, -1) / rays).sum(-1) / (2 * np.pi)
    return np.round(turns) % 2 == 1


@pytest.mark.parametrize(
    "direction",
    [np.eye(3), [[0, 1, 0], [0, 0, 1], [-1, 0, 0]], [[0.36, 0.48, -0.8], [-0.8, 0.6, 0], [0.48, 0.64, 0.6]]],
)
def test_structures_fill_any_grid(direction, tmp_path):
    spacing = np.array([1.7, 1.9, 1.3])
    origin = [0, 0, 106.1] - direction @ (17 * spacing)
    grid = image.Image(np.zeros((35, 35, 35)), spacing=spacing, origin=origin, direction=direction)
    with pytest.warns(UserWarning, match="'Iso'"):
        masks = image.read_structures(structure_set(tmp_path / "rs.dcm"), grid)
    assert list(masks) == [*OUTLINES, "Iso"]
    at = positions(grid)
    for name, outlines in OUTLINES.items():
        assert_array_equal(masks[name].array, inside(outlines, at) & (abs(at[..., 2] - 106) < 4.5), name)


def test_labels_keep_the_smaller_structure_and_go_back_to_contours(ct, command, tmp_path):
    file = structure_set(tmp_path / "rs.dcm", uid.ExplicitVRLittleEndian)
    command(
        "image", "structures", file, "--like", ct, "--name", "Rückenmark", "--name", "hole", "--masks", "-o", tmp_path
    )
    at = positions(GRID)
    small, large = (inside(OUTLINES[name], at) & (abs(at[..., 2] - 106) < 4) for name in ("Rückenmark", "Hole"))
    assert_array_equal(image.read(tmp_path / "labels.nii.gz").array, np.where(small, 1, 2 * large))
    assert list(pd.read_csv(tmp_path / "structures.csv").covered_voxels) == [0, (small & large).sum()]

    masks = sorted(tmp_path.glob("structure_*"))
    command(
        "image",
        "dicom",
        *masks,
        "--as",
        "structures",
        "--names",
        tmp_path / "structures.csv",
        "--reference",
        ct,
        "-o",
        tmp_path,
    )
    written = pydicom.dcmread(tmp_path / "structures.dcm")
    assert {key: written.get(key) for key in IDENTITY} == IDENTITY
    assert [roi.ROIName for roi in written.StructureSetROISequence] == ["Rückenmark", "Hole"]
    for roi, expected in zip(written.ROIContourSequence, (small, large), strict=True):
        found = np.zeros(SHAPE, bool)
        for contour in roi.ContourSequence:
            points = np.reshape(contour.ContourData, (contour.NumberOfContourPoints, 3))
            z = int(contour.ContourImageSequence[0].ReferencedSOPInstanceUID[-1])
            assert_allclose(points[:, 2], 100 + 3 * z)
            found[z] ^= inside([points], at[z])
        assert_array_equal(found, expected)


def test_any_mask_comes_back_from_its_contours(ct, tmp_path):
    mask = image.Image(np.random.default_rng(1).random(SHAPE) < 0.6, spacing=SPACING, origin=ORIGIN)
    image.write_dicom({"noise": mask}, tmp_path, kind="structures", reference=ct)
    assert_array_equal(image.read_structures(tmp_path / "structures.dcm", ct)["noise"].array, mask.array)


def test_a_cut_structure_set_and_an_unknown_name_are_refused(tmp_path):
    whole = structure_set(tmp_path / "rs.dcm").read_bytes()
    with pytest.raises(ValueError, match="no structure 'PTV', but Hole, Keyhole"):
        image.read_structures(tmp_path / "rs.dcm", GRID, names="PTV")
    for size in range(0, len(whole), 97):
        (tmp_path / "cut.dcm").write_bytes(whole[:size])
        with pytest.raises(ValueError, match=r"cut\.dcm"):
            image.read_structures(tmp_path / "cut.dcm", GRID)


@pytest.mark.parametrize(("kind", "scale", "error"), [("ct", 1000, 0.5), ("mr", 0.01, 1e-6), ("dose", 70, 1e-5)])
def test_images_join_the_reference(kind, scale, error, ct, tmp_path):
    values = scale * (np.random.default_rng(0).random((3, 5, 7)) - (kind == "ct"))
    given = image.Image(
        values, spacing=(1, 2, 4), origin=(3, 2, 110), direction=[[0.8, -0.6, 0], [0.6, 0.8, 0], [0, 0, -1]]
    )
    image.write_dicom(given, tmp_path, kind=kind, reference=ct)
    files = [pydicom.dcmread(path) for path in sorted(tmp_path.iterdir())]
    assert len({data.SOPInstanceUID for data in files}) == len(files)
    assert len({data.SeriesInstanceUID for data in files} - {"1.2.6"}) == 1
    found, origins = [], []
    for data in files:
        assert {key: data.get(key) for key in IDENTITY} == IDENTITY
        assert data.ImageType[0] == "DERIVED" and "Research" in data.SeriesDescription
        assert (
            data.SOPClassUID.name
            == {"ct": "CT Image Storage", "mr": "MR Image Storage", "dose": "RT Dose Storage"}[kind]
        )
        assert_allclose([*data.ImageOrientationPatient, *data.PixelSpacing], [0.8, 0.6, 0, -0.6, 0.8, 0, 2, 1])
        found.append(data.pixel_array * float(data.get("DoseGridScaling") or data.RescaleSlope))
        origins += [
            np.add(data.ImagePositionPatient, [0, 0, offset]) for offset in data.get("GridFrameOffsetVector", [0])
        ]
    assert_allclose(np.reshape(found, values.shape), values, rtol=0, atol=error)
    assert_allclose(origins, positions(given)[:, 0, 0])
    with pytest.raises(ValueError, match="give overwrite"):
        image.write_dicom(given, tmp_path, kind=kind, reference=ct)
    values[0, 0, 0] = np.nan
    with pytest.raises(ValueError, match="not finite"):
        image.write_dicom(given, tmp_path / "new", kind=kind, reference=ct)
    assert not (tmp_path / "new").exists()


def test_dose_is_summed_through_each_field(ct, command, tmp_path):
    x = positions(GRID)[..., 0]
    image.write_dicom(image.Image(30 + x, spacing=SPACING, origin=ORIGIN), tmp_path, kind="dose", reference=ct)
    image.Image(np.broadcast_to([4.0, 0, 0], (*SHAPE, 3)), spacing=SPACING, origin=ORIGIN).save(tmp_path / "u.mha")
    fields = ["--field", "identity", "--field", tmp_path / "u.mha"]
    command("image", "accumulate", tmp_path / "dose.dcm", *fields, "--weights", "0.25,0.75", "-o", tmp_path / "sum.mha")
    expected = 0.25 * (30 + x) + 0.75 * np.where(x + 4 < 24, 34 + x, 0)
    assert_allclose(image.read(tmp_path / "sum.mha").array, expected, atol=1e-4)
    found = image.accumulate([tmp_path / "dose.dcm"] * 2, [None, tmp_path / "u.mha"], weights=[0.25, 0.75])
    assert_allclose(found.array, expected, atol=1e-4)
    with pytest.raises(ValueError, match="a weight for each field"):
        image.accumulate(found, [None, None], weights=[1])
