"""Scattered points to fields, on a GPU or the CPU: image registration, ore reserves and self-gravitating gas."""

from . import _threads  # noqa: F401

# isort: split
from . import _core, geo, image, sph
from ._core import InputError, RunError
from ._device import Device, FieldwalkWarning, devices
from ._engine import Gravity, ThinPlateSpline, Tree, gravity

__version__ = _core.version()
__all__ = [
    "Device",
    "FieldwalkWarning",
    "Gravity",
    "InputError",
    "RunError",
    "ThinPlateSpline",
    "Tree",
    "devices",
    "geo",
    "gravity",
    "image",
    "sph",
]
