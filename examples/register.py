"""Registers two lung scans: the two files that are named, or else made-up ones."""

import sys

import numpy as np
from fieldwalk import image


def chest(depth: float) -> image.Image:
    """Two lungs with a pattern for vessels, stretched along z by a breath."""
    z, y, x = (np.indices((64, 64, 64)) - 31.5) * 4
    z /= depth
    is_lung = ((abs(x) - 52) / 40) ** 2 + (y / 60) ** 2 + (z / 85) ** 2 < 1
    vessels = 100 * np.sin(x / 5 + z / 9) * np.sin(y / 6) * np.sin(z / 5 - x / 11)
    body = np.where((x / 118) ** 2 + (y / 90) ** 2 < 1, 40, -1000)
    return image.Image(np.where(is_lung, vessels - 800, body), spacing=(4, 4, 4), origin=(-126, -126, -126))


fixed, moving = sys.argv[1:] or (chest(1), chest(1.1))
result = image.register(fixed, moving)
print("The lungs' overlap:", result.summary["results"]["dice_after"])
print("The point (50, 0, 40) goes to", result.move_points([50, 0, 40]).round(1))
result.save("registration", overwrite=True)
print("See registration/report.html")
