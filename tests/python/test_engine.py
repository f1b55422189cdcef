import fieldwalk
import h5py
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.interpolate import RBFInterpolator
from scipy.spatial import KDTree

random = np.random.default_rng(1)
POINTS, QUERIES = random.normal(size=(3000, 3)), random.normal(size=(7, 30, 3))


@pytest.mark.parametrize("dimensions", [1, 2, 3])
@pytest.mark.parametrize(("k", "bound"), [(1, np.inf), (16, np.inf), (5, 0.2), (100, 1)])
def test_nearest_agrees_with_scipy(device, dimensions, k, bound):
    points = POINTS[:, :dimensions]
    ours, theirs = fieldwalk.Tree(points, device=device), KDTree(points)
    for queries in (QUERIES[..., :dimensions], QUERIES[0, 0, :dimensions], None):
        distances, indices = ours.query(queries, k, distance_upper_bound=bound)
        expected = theirs.query(points if queries is None else queries, k, distance_upper_bound=bound)
        assert np.shape(distances) == np.shape(expected[0])
        assert_allclose(distances, expected[0], rtol=1e-13)
        assert_array_equal(indices, expected[1])


@pytest.mark.parametrize("count", [0, 1, 3])
def test_more_neighbours_than_points(device, count):
    tree = fieldwalk.Tree(POINTS[:count], device=device)
    distances, indices = tree.query(QUERIES[0], k=6)
    assert np.isinf(distances[:, count:]).all() and (indices[:, count:] == count).all()
    assert np.isfinite(distances[:, :count]).all()
    assert tree.query(np.empty((0, 3)), k=6)[0].shape == (0, 6)


def test_balls_agree_with_scipy(device):
    ours, theirs = fieldwalk.Tree(POINTS, device=device), KDTree(POINTS)
    assert ours.query_ball_point(QUERIES, 0.3).tolist() == theirs.query_ball_point(QUERIES, 0.3).tolist()
    assert ours.query_ball_point(QUERIES[0, 0], 1) == sorted(theirs.query_ball_point(QUERIES[0, 0], 1))
    many = np.tile(POINTS, (2, 1))
    assert_array_equal(
        ours.query_ball_point(many, 0.2, return_length=True), theirs.query_ball_point(many, 0.2, return_length=True)
    )


def in_a_record(points):
    records = np.zeros(len(points), [("flag", "u1"), ("position", "f8", 3)])
    records["position"] = points
    return records["position"]


@pytest.mark.parametrize(
    "change",
    [
        np.asfortranarray,
        np.ndarray.tolist,
        in_a_record,
        lambda a: a[::-2, ::-1],
        lambda a: np.broadcast_to(a[:1], (5, 3)),
        *(
            lambda a, kind=kind: (100 * a).astype(kind)
            for kind in (np.float16, np.float32, np.longdouble, ">f8", np.int16)
        ),
    ],
)
def test_any_layout_and_type(device, change):
    points = change(POINTS)
    expected, _ = KDTree(np.array(points, dtype=float)).query(np.array(points, dtype=float), 3)
    assert_allclose(fieldwalk.Tree(points, device=device).query(points, 3)[0], expected, rtol=1e-13)


def test_spline_agrees_with_scipy_and_the_command(device, command, tmp_path):
    source = 20 * POINTS[:40]
    target = source + np.sin(source / 9)
    spline = fieldwalk.ThinPlateSpline(source, target, device=device)
    assert_allclose(
        spline(QUERIES)[0], RBFInterpolator(source, target, kernel="linear", degree=1)(QUERIES[0]), atol=1e-9
    )
    like = fieldwalk.image.Image(np.zeros((5, 6, 7), np.uint8), spacing=(1, 2, 3), origin=(-4, 0, 8))
    like.save(tmp_path / "like.mha")
    np.savetxt(tmp_path / "a.txt", source)
    np.savetxt(tmp_path / "b.txt", target)
    command(
        "image",
        "tps",
        tmp_path / "a.txt",
        tmp_path / "b.txt",
        "--like",
        tmp_path / "like.mha",
        "-o",
        tmp_path / "u.mha",
        device=device,
    )
    assert_array_equal(spline.field(like), fieldwalk.image.read(tmp_path / "u.mha").array)


def test_gravity_agrees_with_direct_sums(device):
    positions, masses = 3e21 * POINTS, np.linspace(1e33, 2e33, len(POINTS))
    found = fieldwalk.gravity(positions, masses, G=6.7e-8, softening=1e16, device=device)
    offsets = positions - positions[:100, None]
    distances = np.where(np.eye(100, len(masses)), np.inf, np.linalg.norm(offsets, axis=2))
    expected = 6.7e-8 * (offsets * (masses / distances**3)[..., None]).sum(1)
    assert (
        np.linalg.norm(found.accelerations[:100] - expected, axis=1) < 2e-3 * np.linalg.norm(expected, axis=1)
    ).all()
    assert_allclose(found.potentials[:100], -6.7e-8 * (masses / distances).sum(1), rtol=1e-3)


@pytest.mark.parametrize("softening", [None, 0.01])
def test_gravity_has_the_bytes_of_the_command(device, command, tmp_path, softening):
    fieldwalk.sph.Simulation(POINTS, 0.3, device=device).save(tmp_path / "in.hdf5")
    options = ["--softening", softening] if softening else []
    command("sph", "forces", tmp_path / "in.hdf5", *options, "-o", tmp_path / "out.hdf5", device=device)
    found = fieldwalk.gravity(POINTS, 0.3, softening=softening, device=device)
    with h5py.File(tmp_path / "out.hdf5") as file:
        assert_array_equal(found.accelerations, file["PartType1/Acceleration"])
        assert_array_equal(found.potentials, file["PartType1/Potential"])


@pytest.mark.parametrize("name", ["torch", "cupy"])
def test_cuda_arrays_stay_on_the_gpu(name):
    if "cuda:0" not in fieldwalk.devices():
        pytest.skip("there is no cuda device")
    library = pytest.importorskip(name)

    def on_gpu(array):
        return library.asarray(array, **({"device": "cuda"} if name == "torch" else {}))

    def check(found, expected):
        assert type(found) is type(points) and found.__dlpack_device__() == points.__dlpack_device__()
        assert_array_equal(found.cpu() if name == "torch" else found.get(), expected)

    for kind in (np.float64, np.float32, np.float16):
        host = POINTS.astype(kind)[::2]
        points = on_gpu(POINTS.astype(kind).T.copy()).T[::2]
        tree, on_host = fieldwalk.Tree(points), fieldwalk.Tree(host, device="cuda")
        pairs = [
            (tree.query(points[:99], 8), on_host.query(host[:99], 8)),
            (tree.query(), on_host.query()),
            (tree.query_ball_flat(points, 0.3), on_host.query_ball_flat(host, 0.3)),
            (fieldwalk.gravity(points, abs(points[:, 0])), fieldwalk.gravity(host, abs(host[:, 0]), device="cuda")),
        ]
        splines = [fieldwalk.ThinPlateSpline(each[:20], each[20:40], device="cuda") for each in (points, host)]
        like = fieldwalk.image.Image(np.zeros((3, 4, 5)), spacing=(1, 1, 1))
        pairs.append([(spline(each), spline.field(like)) for spline, each in zip(splines, (points, host), strict=True)])
        del tree, splines
        for found, expected in pairs:
            for one, other in zip(found, expected, strict=True):
                check(one, other)
    with pytest.raises(ValueError, match="cuda:0, but the device is cpu"):
        fieldwalk.Tree(points, device="cpu")
    with pytest.raises(ValueError, match="positions is on a GPU"):
        fieldwalk.sph.Simulation(points, 1)
