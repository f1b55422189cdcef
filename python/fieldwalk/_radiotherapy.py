"""Structures from DICOM, the sum of doses over phases, and DICOM out. It is for research, and no medical device."""

from collections.abc import Mapping, Sequence
from typing import Literal

from numpy.typing import ArrayLike

from . import _arguments as arguments
from . import _core
from ._device import Device, device_for
from ._image import Image, ImageLike, from_core, geometry_of, heard, optional_geometry, series_choice, to_core
from ._transforms import TransformLike, chain_of


def read_structures(
    path: arguments.Path, like: ImageLike, *, names: Sequence[str] | str = (), thickness: float | None = None
) -> dict[str, Image]:
    """Reads an RT Structure Set as a mask of 0 and 1 for each name. They may overlap.

    Args:
        path: The DICOM file.
        like: The image whose grid the masks lie on.
        names: Which structures to read; all by default.
        thickness: What each plane of contours fills, in mm; their usual distance by default.
    """
    wanted = [arguments.text("names", name) for name in ([names] if isinstance(names, str) else names)]
    file, grid = arguments.path("path", path), geometry_of("like", like)
    found = heard(_core.read_structures(file, grid, wanted, arguments.optional_number("thickness", thickness)))
    return {structure.name: from_core(structure.mask) for structure in found}


def accumulate(
    doses: Sequence[ImageLike] | ImageLike,
    fields: Sequence[TransformLike | None],
    *,
    weights: ArrayLike = (),
    like: ImageLike | None = None,
    device: Device | str = "auto",
) -> Image:
    """Sums weight * dose(x + field(x)) over the phases. Beyond its grid a dose is 0.

    Args:
        doses: A list of one for each field, or one for all.
        fields: For each phase, the transform from the sum's space to its dose's. None is the identity.
        weights: One for each field, such as its share of the time; 1 by default.
        like: The image whose grid the sum lies on; by default the first field's, or else the first dose's.
        device: Where to compute.
    """
    if not isinstance(fields, list | tuple):
        raise arguments.wrong_type("fields", "a list", fields)
    images = [to_core("doses", dose) for dose in (doses if isinstance(doses, list | tuple) else [doses])]
    chains = [[] if field is None else chain_of("fields", field) for field in fields]
    factors = arguments.host_array("weights", weights).astype(float).ravel().tolist()
    with device_for(device)._calling() as core:
        return from_core(_core.accumulate(core, images, chains, factors, optional_geometry("like", like)))


def write_dicom(
    image: ImageLike | Mapping[str, ImageLike],
    folder: arguments.Path,
    *,
    kind: Literal["ct", "mr", "dose", "structures"],
    reference: arguments.Path,
    series: str | None = None,
    series_number: int | None = None,
    phase: int | None = None,
    description: str = "",
    overwrite: bool = False,
) -> None:
    """Writes a new DICOM series, marked as derived and for research, as `fieldwalk image dicom` does.

    Args:
        image: A scan, a dose in gray, or for "structures" a dict of a mask for each name.
        folder: Where the files go.
        kind: A series of slices, an RT Dose or an RT Structure Set.
        reference: The DICOM whose patient, study and frame of reference the files take.
        series, series_number, phase: Which part of the reference, as for `read`.
        description: The Series Description; by default a notice that it is for research.
        overwrite: Replaces earlier files of the same kind.
    """
    options = _core.DicomOptions(
        arguments.path("reference", reference),
        *series_choice(series, series_number, phase),
        arguments.text("description", description),
        bool(overwrite),
    )
    destination = arguments.path("folder", folder)
    if arguments.text("kind", kind) != "structures":
        heard(_core.write_dicom_image(to_core("image", image), kind, destination, options))
    elif isinstance(image, Mapping):
        masks = [_core.Structure(arguments.text("a name", name), to_core(name, mask)) for name, mask in image.items()]
        heard(_core.write_dicom_structures(masks, destination, options))
    else:
        raise arguments.wrong_type("image", "a dict of a mask for each name", image)
