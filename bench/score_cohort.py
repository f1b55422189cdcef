"""Registers and scores a folder of DIR-Lab (4DCT or COPD) or of Learn2Reg, with `fieldwalk image register --pairs`.

The data are not ours to give, so this has been tried only on mock folders. Options that it does not know go to the
command. The results are in OUTPUT/results, with cohort.csv and a report.
"""

import argparse
import csv
import json
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

Pair = dict[str, str | Path]


class Case(NamedTuple):
    """DIR-Lab's files have no header. Its pages give these, for square slices that lie 2.5 mm apart."""

    side: int
    slices: int
    pixel: float


CASES = {
    "case1": Case(256, 94, 0.97),
    "case2": Case(256, 112, 1.16),
    "case3": Case(256, 104, 1.15),
    "case4": Case(256, 99, 1.13),
    "case5": Case(256, 106, 1.10),
    "case6": Case(512, 128, 0.97),
    "case7": Case(512, 136, 0.97),
    "case8": Case(512, 128, 0.97),
    "case9": Case(512, 128, 0.97),
    "case10": Case(512, 120, 0.97),
    "copd1": Case(512, 121, 0.625),
    "copd2": Case(512, 102, 0.645),
    "copd3": Case(512, 126, 0.652),
    "copd4": Case(512, 126, 0.590),
    "copd5": Case(512, 131, 0.647),
    "copd6": Case(512, 119, 0.633),
    "copd7": Case(512, 112, 0.625),
    "copd8": Case(512, 115, 0.586),
    "copd9": Case(512, 116, 0.664),
    "copd10": Case(512, 135, 0.742),
}


def write_indices(source: Path, first: int, path: Path) -> Path:
    """Rewrites voxel indices that count from `first` in elastix's format, which counts from 0."""
    rows = [line.replace(",", " ").split() for line in source.read_text().splitlines() if line.strip()]
    try:
        lines = [" ".join(str(float(number) - first) for number in row) for row in rows]
    except ValueError as error:
        sys.exit(f"{source}: {error}")
    path.write_text("\n".join(["index", str(len(lines)), *lines, ""]))
    return path


def write_header(raw: Path, case: Case, path: Path) -> Path:
    """A MetaImage header for the raw voxels, whose slices run from the head to the feet."""
    if raw.stat().st_size != 2 * case.side**2 * case.slices:
        sys.exit(f"{raw}: it is not {case.side} x {case.side} x {case.slices} voxels of 2 bytes")
    # A header cannot name every path, so it names a link beside it.
    link = path.with_suffix(".raw")
    link.unlink(missing_ok=True)
    link.symlink_to(raw)
    path.write_text(
        "ObjectType = Image\nNDims = 3\nBinaryData = True\nBinaryDataByteOrderMSB = False\n"
        f"TransformMatrix = 1 0 0 0 1 0 0 0 -1\nElementSpacing = {case.pixel} {case.pixel} 2.5\n"
        f"DimSize = {case.side} {case.side} {case.slices}\nElementType = MET_SHORT\nElementDataFile = {link.name}\n"
    )
    return path


def dir_lab_pairs(folder: Path, inputs: Path) -> list[Pair]:
    """Inhale is fixed and exhale moving, with the 300 landmarks. The packs differ in their folders and capitals."""
    files = sorted(path for path in folder.rglob("*") if path.is_file())

    def find(pattern: str) -> Path | None:
        return next((path for path in files if re.fullmatch(pattern, path.name, re.IGNORECASE)), None)

    pairs = []
    for name, case in CASES.items():
        phases = ("T00", "T50") if name.startswith("case") else ("iBH", "eBH")
        scans = [find(rf"{name}_{phase}(CT|_s|-ssm)?\.img") for phase in phases]
        if not any(scans):
            continue
        pair: Pair = {"name": name}
        for side, phase, scan in zip(("fixed", "moving"), phases, scans, strict=True):
            points = find(rf"{name}_(dirLab)?300_{phase}_xyz(_r1)?\.txt")
            if scan is None or points is None:
                sys.exit(f"{folder}: {name} lacks the scan or the landmarks of {phase}")
            pair[side] = write_header(scan, case, inputs / f"{name}_{side}.mhd")
            pair[f"{side}_points"] = write_indices(points, 1, inputs / f"{name}_{side}.txt")
        pairs.append(pair)
    return pairs


def learn2reg_pairs(description: Path, inputs: Path, uses_masks: bool) -> list[Pair]:
    """The validation pairs. Beside imagesTr, the folders of labels, masks and landmarks use the same names."""
    pairs = []
    for listed in json.loads(description.read_text()).get("registration_val", []):
        scans = {side: description.parent / listed[side] for side in ("fixed", "moving")}
        name = "-".join(scan.name.partition(".")[0] for scan in scans.values())
        pair: Pair = {"name": name, **scans}
        # Automatic keypoints serve only where there are no landmarks.
        kinds = [("labels", "labels"), ("keypoints", "points"), ("landmarks", "points")]
        for kind, column in kinds + [("masks", "mask")] * uses_masks:
            found = {side: beside(scan, kind, column == "points") for side, scan in scans.items()}
            if all(path.exists() for path in found.values()):
                for side, path in found.items():
                    copy = inputs / f"{name}_{side}.txt"
                    pair[f"{side}_{column}"] = write_indices(path, 0, copy) if column == "points" else path
        pairs.append(pair)
    return pairs


def beside(scan: Path, kind: str, is_table: bool) -> Path:
    name = scan.name.partition(".")[0] + ".csv" if is_table else scan.name
    return scan.parent.with_name(scan.parent.name.replace("images", kind)) / name


def main(words: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("folder", type=Path, help="DIR-Lab's unpacked cases, or a Learn2Reg task with its dataset.json")
    parser.add_argument("output", type=Path)
    parser.add_argument("--program", default="fieldwalk")
    parser.add_argument("--masks", action="store_true", help="register within Learn2Reg's masks")
    given, options = parser.parse_known_args(words)
    folder, inputs, results = given.folder.resolve(), given.output.resolve() / "inputs", given.output / "results"
    inputs.mkdir(parents=True, exist_ok=True)
    description = min(folder.glob("*dataset.json"), default=None)
    pairs = learn2reg_pairs(description, inputs, given.masks) if description else dir_lab_pairs(folder, inputs)
    if not pairs:
        sys.exit(f"{folder}: it holds no case of DIR-Lab, and no validation pair of Learn2Reg")
    with (inputs / "pairs.csv").open("w", newline="") as file:
        table = csv.DictWriter(file, list(dict.fromkeys(column for pair in pairs for column in pair)))
        table.writeheader()
        table.writerows(pairs)
    line = [given.program, "image", "register", "--pairs", inputs / "pairs.csv", "-o", results, *options]
    status = subprocess.run(line, check=False).returncode
    if status == 0:
        for key, mean in json.loads((results / "summary.json").read_text())["results"]["cohort"].items():
            print(f"{key:36}{mean:8.3f}")
    return status


if __name__ == "__main__":
    sys.exit(main())
