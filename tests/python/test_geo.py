import fieldwalk
import numpy as np
import pandas as pd
import pytest
from fieldwalk import geo
from numpy.testing import assert_allclose, assert_array_equal

random = np.random.default_rng(2)
SAMPLES = pd.DataFrame(random.uniform(0, 100, (200, 2)), columns=["x", "y"])
SAMPLES["cu"] = np.exp(np.sin(SAMPLES.x / 9) + np.cos(SAMPLES.y / 14) + random.normal(0, 0.2, 200))
MODEL = {"nugget": 0.2, "structures": [{"type": "exponential", "sill": 0.8, "ranges": [40, 40]}]}
GRID = {"cell": [10, 10]}
RESERVES = {"length_unit": "m", "density": 2.5, "thickness": 4, "grade_unit": "percent", "cutoffs": [0, 1, 2]}
JOB = """
samples = { file = "samples.csv", value = "cu" }
grid = { cell = [10, 10] }
variogram = { nugget = 0.2, structures = [{ type = "exponential", sill = 0.8, ranges = [40, 40] }] }
reserves = { length_unit = "m", density = 2.5, thickness = 4, grade_unit = "percent", cutoffs = [0, 1, 2] }
[simulation]
realisations = 6
variogram = { nugget = 0.2, structures = [{ type = "exponential", sill = 0.8, ranges = [40, 40] }] }
"""
CALLS = {
    "variogram": lambda **more: geo.variogram(SAMPLES, **more),
    "validate": lambda **more: geo.validate(SAMPLES, variogram=MODEL, **more),
    "krige": lambda **more: geo.krige(SAMPLES, grid=GRID, variogram=MODEL, reserves=RESERVES, **more),
    "simulate": lambda **more: geo.simulate(
        SAMPLES, grid=GRID, variogram=MODEL, realisations=6, reserves=RESERVES, **more
    ),
}


@pytest.mark.parametrize("step", CALLS)
def test_steps_have_the_bytes_of_the_command(device, command, same_files, tmp_path, step):
    SAMPLES.to_csv(tmp_path / "samples.csv", index=False)
    (tmp_path / "job.toml").write_text(JOB)
    command("geo", step, tmp_path / "job.toml", "-o", tmp_path / "theirs", device=device)
    results = {
        "frame": CALLS[step](value="cu", device=device),
        "job": geo.run(tmp_path / "job.toml", step, device=device),
    }
    for way, result in results.items():
        result.save(tmp_path / way)
        same_files(tmp_path / way, tmp_path / "theirs")
        assert "&lt;svg" in result._repr_html_()
        for name in result.tables:
            written = pd.read_csv(tmp_path / "theirs" / f"{name}.csv", dtype=str)
            pd.testing.assert_frame_equal(
                result[name], written.astype(float).astype(result[name].dtypes), check_exact=True
            )


def test_kriging_of_an_array_solves_the_system(device):
    few = SAMPLES.to_numpy()[:12]
    blocks = geo.krige(few, grid=GRID, variogram=MODEL, checks=False, device=device).blocks
    assert list(blocks) == ["x", "y", "z", "estimate", "variance", "samples"]

    def covariances(points):
        return 0.8 * np.exp(-3 * np.linalg.norm(few[:, None, :2] - points, axis=2) / 40)

    system = np.block([[covariances(few[:, :2]) + 0.2 * np.eye(12), np.ones((12, 1))], [np.ones(12), 0]])
    weights = np.linalg.solve(system, np.vstack([covariances(blocks[["x", "y"]].to_numpy()), np.ones(len(blocks))]))
    assert_allclose(blocks.estimate, few[:, 2] @ weights[:12], atol=1e-9)


def test_reserves_are_those_of_the_job(device):
    kriged, simulated = (CALLS[step](value="cu", device=device) for step in ("krige", "simulate"))
    for result, grades in ((kriged, kriged.blocks.estimate), (simulated, simulated.realisations)):
        table = geo.reserves(grades, cutoffs=[0, 1, 2], volume=400, density=2.5, grade_unit="percent", device=device)
        pd.testing.assert_frame_equal(table, result.grade_tonnage, check_exact=True)
    table = geo.reserves([1, np.nan, 3], cutoffs=2, volume=[1, 2, 4], density=[2, 2, 3], grade_unit="ppm")
    assert_allclose(table.iloc[0], [2, 1, 12, 3, 36e-6])


def test_a_fitted_model_is_the_one_that_kriging_would_fit():
    with pytest.warns(fieldwalk.FieldwalkWarning, match="was fitted") as caught:
        unaided = geo.krige(SAMPLES, value="cu", grid=GRID)
    assert caught[0].filename == __file__
    given = geo.krige(SAMPLES, value="cu", grid=GRID, variogram=geo.fit(SAMPLES, value="cu"))
    assert_allclose(given.blocks.estimate, unaided.blocks.estimate, rtol=1e-3)


def test_composites_from_frames_with_codes():
    collar = pd.DataFrame({"BHID": ["007"], "X": [10], "Y": [20], "Z": [100]})
    survey = {"BHID": ["007"], "AT": [0], "AZ": [0], "DIP": [90]}
    assay = pd.DataFrame({"BHID": "007", "FROM": [0, 4, 10, 20], "TO": [4, 10, 20, 30], "CU": [1, 2, "<0.2", None]})
    with pytest.warns(fieldwalk.FieldwalkWarning, match="assay: CU is"):
        samples = geo.composite(collar, survey, assay, value="CU", length=10, unassayed="ignore", dip_down="positive")
    assert_allclose(samples[["x", "y", "z", "value"]], [[10, 20, 95, 1.6], [10, 20, 85, 0.1]], atol=1e-12)
    assert_array_equal(samples.hole, ["007", "007"])
