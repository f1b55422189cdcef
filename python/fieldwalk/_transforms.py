"""Transforms from fixed to moving points: their files, and how they are applied, composed, inverted and evaluated."""

from typing import TYPE_CHECKING, Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _arguments as arguments
from . import _core
from ._device import Device, device_for
from ._image import Image, ImageLike, from_core, heard, optional_geometry, optional_image, to_core
from ._results import Result, frame_of

if TYPE_CHECKING:
    import pandas

Transform: TypeAlias = NDArray[np.float64] | Image
"""A 4 x 4 matrix, or 3 x 3 in 2-D, or a displacement field."""

TransformLike: TypeAlias = Any
"""A NumPy matrix, a field as any image, a file of ITK or ANTs, or a list of these that a fixed point passes in turn."""

Interpolation = Literal["linear", "nearest", "cubic"]


def _axes(dimensions: int) -> tuple[NDArray[np.intp], ...]:
    """The rows and columns of a 4 x 4 matrix that count."""
    kept = [*range(dimensions), 3]
    return np.ix_(kept, kept)


def matrix_of(transform: _core.AffineTransform) -> NDArray[np.float64]:
    return np.array([*transform.matrix, [0, 0, 0, 1]], np.float64)[_axes(transform.dimensions)]


def _from_link(link: _core.AffineTransform | _core.Image) -> Transform:
    return from_core(link) if isinstance(link, _core.Image) else matrix_of(link)


def link_of(name: str, value: TransformLike) -> _core.AffineTransform | _core.Image:
    if not isinstance(value, np.ndarray) or value.ndim != 2:
        return to_core(name, value)
    given = arguments.host_array(name, value)
    if given.shape not in ((3, 3), (4, 4)) or not np.allclose(given[-1], np.eye(len(given))[-1], rtol=0, atol=1e-9):
        raise _core.InputError(
            f"{name} must be a 4 x 4 matrix, or 3 x 3 in 2-D, whose last row is that of the identity"
        )
    matrix = np.eye(4)
    matrix[_axes(len(given) - 1)] = given
    return _core.AffineTransform(matrix[:3].tolist(), len(given) - 1)


def chain_of(name: str, value: TransformLike) -> list[_core.AffineTransform | _core.Image]:
    if isinstance(value, list | tuple):
        return [link for each in value for link in chain_of(name, each)]
    if arguments.is_path(value):
        return heard(_core.read_transform(arguments.path(name, value)))
    return [link_of(name, value)]


def read_transform(path: arguments.Path) -> list[Transform]:
    """Reads a field, or a .tfm, .txt, .mat or .h5 file of ITK or ANTs, as a chain of one link or more."""
    return [_from_link(link) for link in chain_of("path", arguments.path("path", path))]


def write_transform(transform: NDArray[Any] | ImageLike, path: arguments.Path, *, overwrite: bool = False) -> None:
    """Writes a matrix as ITK's .tfm or .txt, or a field as an image."""
    _core.write_transform(link_of("transform", transform), arguments.path("path", path), bool(overwrite))


def warp(
    image: ImageLike,
    field: TransformLike,
    *,
    like: ImageLike | None = None,
    interpolation: Interpolation = "linear",
    outside: float | None = None,
    device: Device | str = "auto",
) -> Image:
    """Brings an image of the moving space onto the fixed grid: warped(x) = image(x + field(x)).

    Args:
        image: In the moving space.
        field: Displacements in LPS millimetres, a matrix, a file of ITK or ANTs, or a list of these.
        like: The image whose grid the result lies on; by default the first field's, or else the image's own.
        interpolation: "nearest" keeps the image's type and labels, and the others give float32.
        outside: The value beyond the image; its minimum by default.
        device: Where to compute.
    """
    way, value = arguments.text("interpolation", interpolation), arguments.optional_number("outside", outside)
    with device_for(device)._calling() as core:
        moving, chain = to_core("image", image), chain_of("field", field)
        return from_core(_core.warp(core, moving, chain, optional_geometry("like", like), way, value))


def move_points(points: ArrayLike, field: TransformLike, *, device: Device | str = "auto") -> NDArray[np.float64]:
    """Carries (n, 3) points, or one, from the fixed space to the moving one, in LPS millimetres; (n, 2) in 2-D."""
    given = arguments.host_array("points", points)
    with device_for(device)._calling() as core:
        return np.reshape(_core.move_points(core, np.atleast_2d(given), chain_of("field", field)), given.shape)


def compose(chain: TransformLike, *, like: ImageLike | None = None, device: Device | str = "auto") -> Transform:
    """Makes one transform of a list, which a fixed point passes in turn, as with the `-t` of ANTs.

    It is a field on the grid of `like`, or else of the first link. Without `like`, matrices give a matrix.
    """
    with device_for(device)._calling() as core:
        return _from_link(_core.compose(core, chain_of("chain", chain), optional_geometry("like", like)))


def invert(chain: TransformLike, *, like: ImageLike | None = None, device: Device | str = "auto") -> Transform:
    """The transform that undoes another, or a list of them. It warns where a field has no inverse.

    It is a field on the grid of `like`, the moving image, or else of the first link. Without `like`, matrices give a
    matrix.
    """
    with device_for(device)._calling() as core:
        return _from_link(_core.invert(core, chain_of("chain", chain), optional_geometry("like", like)))


class Evaluation(Result):
    """What `evaluate` measured. The means and the Jacobian's figures are in `summary["results"]`.

    Attributes:
        landmarks: The error of each landmark, as in landmarks.csv.
        labels: Dice and the surface distances of each label, as in labels.csv.
    """

    def __init__(self, core: _core.Evaluation, device: Device) -> None:
        super().__init__(core, device)
        self.landmarks: pandas.DataFrame = frame_of(core.landmarks())
        self.labels: pandas.DataFrame = frame_of(core.labels()).astype({"label": int})


def evaluate(
    field: TransformLike,
    *,
    fixed_points: ArrayLike | None = None,
    moving_points: ArrayLike | None = None,
    fixed_mask: ImageLike | None = None,
    moving_mask: ImageLike | None = None,
    like: ImageLike | None = None,
    device: Device | str = "auto",
) -> Evaluation:
    """Measures a transform from any program, as `fieldwalk image evaluate` does.

    Args:
        field: As for `warp`.
        fixed_points, moving_points: (n, 3) landmarks in LPS millimetres, which pair up in order.
        fixed_mask, moving_mask: Masks, or labels. Each whole number but 0 is scored by itself.
        like: The image whose grid the Jacobian is taken on; by default the first field's, or else the fixed mask's.
        device: Where to compute.
    """
    options = _core.EvaluationOptions(
        None if fixed_points is None else arguments.host_array("fixed_points", fixed_points),
        None if moving_points is None else arguments.host_array("moving_points", moving_points),
        optional_image("fixed_mask", fixed_mask),
        optional_image("moving_mask", moving_mask),
        optional_geometry("like", like),
    )
    chosen = device_for(device)
    with chosen._calling() as core:
        return Evaluation(_core.Evaluation(core, chain_of("field", field), options), chosen)
