"""Cohorts, through the script for DIR-Lab and Learn2Reg, on mock folders whose motion is a known shift."""

import json
import runpy
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from fieldwalk import image

SCRIPT = runpy.run_path(Path(__file__).parents[2] / "bench/score_cohort.py")
SHIFT = np.array([2, 0, 1])
POINTS = np.array([[10, 11, 12], [13, 9, 10]])


def organ(shift):
    x, y, z = np.indices((24, 24, 24)) - 11.5 - np.reshape(shift, (3, 1, 1, 1))
    return ((x / 8) ** 2 + (y / 7) ** 2 + (z / 5.5) ** 2 < 1).T.astype("<i2")


def score(folder, output):
    options = ["--program", Path(sys.executable).parent / "fieldwalk", "--stop-after", "affine", "--device", "cpu"]
    assert SCRIPT["main"]([*map(str, [folder, output, *options, "--quiet"])]) == 0
    return pd.read_csv(output / "results/cohort.csv", index_col="name")


def test_dir_lab_has_raw_voxels_and_indices_from_one(tmp_path):
    SCRIPT["CASES"]["case10"] = SCRIPT["CASES"]["copd1"] = SCRIPT["Case"](24, 24, 4)
    pack = tmp_path / "a 100% pack/Images"
    pack.mkdir(parents=True)
    for scan, points, shift in [
        ("case10_T00.img", "case10_dirLab300_T00_xyz.txt", 0 * SHIFT),
        ("case10_T50.img", "case10_dirLab300_T50_xyz.txt", SHIFT),
        ("copd1_iBHCT.img", "copd1_300_iBH_xyz_r1.txt", 0 * SHIFT),
        ("copd1_eBHCT.img", "copd1_300_eBH_xyz_r1.txt", -SHIFT),
    ]:
        organ(shift).tofile(pack / scan)
        np.savetxt(pack / points, POINTS + shift + 1, "%d", "\t")
    cohort = score(pack.parent, tmp_path / "out")
    assert list(cohort.index) == ["case10", "copd1"]
    assert list(cohort.landmark_error_before) == pytest.approx([np.hypot(8, 2.5)] * 2)
    assert cohort.landmark_error_mean.max() < 0.3
    landmarks = pd.read_csv(tmp_path / "out/results/copd1/landmarks.csv")
    assert landmarks[["x", "y", "z"]].to_numpy() == pytest.approx(POINTS * [4, 4, -2.5])


def test_learn2reg_has_labels_and_keypoints_beside_its_scans(tmp_path):
    (tmp_path / "keypointsTr").mkdir()
    for name, shift in [("a_0000", 0 * SHIFT), ("a_0001", SHIFT)]:
        for kind in ("images", "labels"):
            image.Image(organ(shift), spacing=(3, 3, 4)).save(tmp_path / f"{kind}Tr/{name}.nii.gz")
        np.savetxt(tmp_path / f"keypointsTr/{name}.csv", POINTS + shift, delimiter=",")
    pair = {"fixed": "./imagesTr/a_0000.nii.gz", "moving": "./imagesTr/a_0001.nii.gz"}
    (tmp_path / "Mock_dataset.json").write_text(json.dumps({"registration_val": [pair]}))
    scores = score(tmp_path, tmp_path / "out").loc["a_0000-a_0001"]
    assert scores.landmark_error_before == pytest.approx(np.hypot(6, 4))
    assert scores.label_dice_before == pytest.approx((organ(0 * SHIFT) & organ(SHIFT)).sum() / organ(SHIFT).sum())
    assert (scores.label_dice_after, scores.label_hausdorff95_after) == (1, 0)
