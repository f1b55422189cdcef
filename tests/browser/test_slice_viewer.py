"""The viewer of slices, on a ball that is known to have moved, with a marker that tells left from right."""

import re

import numpy as np
import pytest
import SimpleITK as sitk

SHIFT = np.array([6.0, -4.0, 2.0])
MARKER = np.array([16.0, -12.0, 10.0])
YELLOW, BLUE, RED, CYAN = (255, 217, 0), (42, 140, 255), (255, 64, 48), (0, 229, 255)


def volumes(shift):
    """The cube from -48 to 48 mm, stored with its axes in another order, and two of them backwards."""
    direction = np.array([[0, -1, 0], [0, 0, 1], [-1, 0, 0]], float)
    origin = -47 * direction.sum(axis=1)
    at = origin + 2 * np.stack(np.indices((48, 48, 48))[::-1], -1) @ direction.T - shift
    radius, from_marker = np.linalg.norm(at, axis=-1), np.linalg.norm(at - MARKER, axis=-1)
    scan = (radius < 34) * (100 + 30 * np.sin(at / 4).prod(axis=-1)) + 400 * (from_marker < 6)
    for values in (scan.astype("f4"), (radius < 34).astype("u1") + (from_marker < 6)):
        image = sitk.GetImageFromArray(values)
        image.SetSpacing([2, 2, 2])
        image.SetOrigin(origin)
        image.SetDirection(direction.ravel())
        yield image


@pytest.fixture(scope="module")
def folder(tmp_path_factory, command):
    folder = tmp_path_factory.mktemp("image")
    for role, shift in [("fixed", 0), ("moving", SHIFT)]:
        scan, labels = volumes(shift)
        sitk.WriteImage(scan, folder / f"{role}.mha")
        sitk.WriteImage(labels, folder / f"{role}_labels.mha")
    masks = ["--fixed-mask", "fixed_labels.mha", "--moving-mask", "moving_labels.mha"]
    rigid = ["--preset", "general", "--transform", "rigid"]
    command("image", "register", "fixed.mha", "moving.mha", *masks, *rigid, "-o", "out", cwd=folder)
    command("image", "evaluate", "--field", "out/field.nii.gz", *masks, "-o", "scores", cwd=folder)
    command("image", "register", "fixed.mha", "moving.mha", "fixed.mha", *rigid, "-o", "series", cwd=folder)
    return folder


def centre_of(is_chosen):
    """In mm from the middle of the picture, to the right and upwards."""
    down, right = (np.argwhere(is_chosen).mean(axis=0) + 0.5) / is_chosen.shape
    return np.array([right - 0.5, 0.5 - down]) * 96


def near(pixels, colour, tolerance=55):
    return np.abs(pixels - colour).max(axis=-1) < tolerance


def go_to_marker(report):
    for axis in range(3):
        report.slide(f"slice{axis}", int(MARKER[axis] + 48) // 2)


def test_it_opens_with_the_result(report):
    assert report.one("h1 + p").text.startswith("No check found a fault in this registration.")
    assert report.one("h1 + p + p").text == "There are no warnings."


def test_each_plane_shows_the_marker_where_a_radiologist_expects_it(report):
    go_to_marker(report)
    assert [report.label(f"slice{axis}") for axis in range(3)] == ["x = 17.0 mm", "y = -11.0 mm", "z = 11.0 mm"]
    x, y, z = MARKER
    for canvas, expected in zip(report.all(".panes canvas"), [(x, -y), (x, z), (y, z)], strict=True):
        assert centre_of(report.pixels(canvas).min(axis=-1) > 220) == pytest.approx(expected, abs=1)


def test_the_wheel_scrolls_and_a_click_moves_the_other_planes(report):
    axial = report.one(".panes canvas")
    report.slide("slice2", 20)
    report.scroll(axial, -100)
    report.wait(lambda: report.place("slice2") == 21)
    report.pointer_at(axial, 12.5 / 48, 36.5 / 48).click().perform()
    assert [report.place(f"slice{axis}") for axis in range(3)] == [12, 36, 21]


def test_one_plane_can_be_enlarged(report):
    report.choose("planes", "coronal")
    assert [canvas.size["width"] for canvas in report.all(".panes canvas") if canvas.is_displayed()] == [720]


def test_the_blends_go_from_the_fixed_scan_to_the_moving_one(report):
    go_to_marker(report)
    axial = report.one(".panes canvas")

    def coloured():
        pixels = report.pixels(axial)
        return (np.abs(pixels[..., 0] - pixels[..., 1]) > 60).mean()

    assert coloured() < 0.005
    report.choose("scan", "before registration")
    assert coloured() > 0.02
    for blend in ["magenta and green", "grey", "checkerboard"]:
        report.choose("blend", blend)
        for share, (x, y, _) in [(0, MARKER), (100, MARKER + SHIFT)]:
            report.slide("share", share)
            assert centre_of(report.pixels(axial).min(axis=-1) > 220) == pytest.approx((x, -y), abs=1)
    report.slide("share", 50)
    squares = report.pixels(axial)
    report.choose("blend", "grey")
    assert np.abs(report.pixels(axial) - squares).max() > 40


@pytest.mark.parametrize(("name", "colour"), [("masks", YELLOW), ("contours", RED), ("grid", CYAN)])
def test_each_overlay_turns_on_and_off(report, name, colour):
    report.slide("slice2", 24)
    axial = report.one(".panes canvas")
    plain = report.pixels(axial)
    report.control(name).click()
    drawn = near(report.pixels(axial), colour, 130) & ~near(plain, colour, 130)
    assert drawn.sum() > 300
    if name != "grid":
        radii = np.linalg.norm(np.argwhere(drawn) + 0.5 - 165, axis=1) * 96 / 330
        assert np.median(radii) == pytest.approx(34, abs=1.5)
    report.control(name).click()
    assert np.array_equal(report.pixels(axial), plain)


def test_the_grid_moves_against_the_displacement(report):
    axial = report.one(".panes canvas")
    report.control("grid").click()

    def phase():
        """Of the upright lines, which are 5 mm apart."""
        pixels = report.pixels(axial)[25:40]
        weights = (pixels[..., 2] - pixels[..., 0]).clip(0).sum(axis=0)
        return np.angle(weights @ np.exp(2j * np.pi * (np.arange(330) + 0.5) * 96 / 330 / 5)) / (2 * np.pi) * 5

    after = phase()
    report.choose("scan", "before registration")
    assert phase() == pytest.approx(0, abs=0.2)
    assert after == pytest.approx(5 - SHIFT[0], abs=0.4)


def test_maps_and_hovering_give_the_field(report):
    axial = report.one(".panes canvas")
    tip = report.hover(axial, 0.75, 0.25)
    x, y, _, displacement, jacobian = map(float, re.findall(r"-?[\d.]+", tip))
    assert (x, y) == pytest.approx((24, -24), abs=0.6)
    assert (displacement, jacobian) == pytest.approx((np.linalg.norm(SHIFT), 1), rel=0.04)
    plain = report.pixels(axial)
    for name, value in [("displacement, in mm", displacement), ("Jacobian determinant", 1)]:
        report.choose("map", name)
        assert (report.pixels(axial) != plain).any(axis=-1).mean() > 0.2
        low, high, label = report.one(".viewer .scale").text.split("\n")
        assert (float(low), float(high), label) == (pytest.approx(value, 0.04), pytest.approx(value, 0.04), name)


def test_an_evaluation_outlines_the_labels_before_and_after(opened, folder):
    report = opened(folder / "scores/report.html")
    report.viewer()
    assert "Dice overlap went from" in report.one("h1 + p").text
    assert "HD95, after, in mm" in [cell.text for cell in report.all("th")]
    report.choose("map", "none")
    report.slide("slice2", 16)
    axial = report.one(".panes canvas")

    def assert_circle(colour, x, y):
        places = (np.argwhere(near(report.pixels(axial), colour)) + 0.5) * 96 / 330 - 48
        assert len(places) > 100
        assert np.linalg.norm(places - (y, x), axis=1) == pytest.approx(30, abs=2.5)

    assert_circle(BLUE, 0, 0)
    report.choose("scan", "before registration")
    assert_circle(BLUE, *SHIFT[:2])
    assert_circle(YELLOW, 0, 0)
    report.control("labels").click()
    assert not near(report.pixels(axial), BLUE).any()


def test_each_phase_has_its_own_viewer(opened, folder):
    report = opened(folder / "series/report.html")
    assert report.one("h1 + p").text == "Of 2 phases, 2 passed every check, 0 looked bad and 0 failed."
    for phase, expected in enumerate([np.linalg.norm(SHIFT), 0]):
        tip = report.hover(report.viewer(phase).find_element("css selector", "canvas"), 0.5, 0.5)
        assert float(re.search(r"displacement: (\S+)", tip)[1]) == pytest.approx(expected, abs=0.4)


def test_a_2d_image_has_one_plane(opened, command, tmp_path):
    y, x = np.indices((60, 90))
    for role, shift in [("fixed", 0), ("moving", 3)]:
        blobs = sum(np.exp(-((x - shift - a) ** 2 + (y - b) ** 2) / 50) for a, b in [(25, 20), (60, 25), (45, 42)])
        sitk.WriteImage(sitk.GetImageFromArray(blobs.astype("f4")), tmp_path / f"{role}.mha")
    command("image", "register", "fixed.mha", "moving.mha", "--transform", "rigid", "-o", "out", cwd=tmp_path)
    report = opened(tmp_path / "out/report.html")
    report.viewer()
    (canvas,) = report.all(".panes canvas")
    assert canvas.size == {"width": 990, "height": 660}
    assert report.pixels(canvas)[11 * 20, 11 * 25].min() > 230
    assert float(re.search(r"displacement: (\S+)", report.hover(canvas, 0.5, 0.5))[1]) == pytest.approx(3, abs=0.1)
