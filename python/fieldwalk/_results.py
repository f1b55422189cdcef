"""What the tools' results have in common."""

import html
import json
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from . import _arguments as arguments
from . import _core
from ._device import Device

if TYPE_CHECKING:
    import pandas


def frame_of(columns: Sequence[_core.Column]) -> "pandas.DataFrame":
    import pandas  # It takes longer to import than all the rest.

    return pandas.DataFrame(
        {each.name: each.texts if each.numbers is None else each.numbers for each in columns}, copy=False
    )


def in_notebook(page: str) -> str:
    """A frame keeps the page's styles from the notebook's."""
    return f'<iframe sandbox srcdoc="{html.escape(page)}" style="width:100%;height:640px;border:0"></iframe>'


class Result:
    def __init__(self, core: _core.Result, device: Device) -> None:
        self._result = core
        self._device = device

    def save(self, folder: arguments.Path, *, overwrite: bool = False) -> None:
        """Writes the folder that the command would, with its report and summary."""
        with self._device._calling():
            self._result.save(arguments.path("folder", folder), bool(overwrite))

    @property
    def summary(self) -> dict[str, Any]:
        """The contents of summary.json: settings, warnings, results and seconds."""
        return dict(json.loads(self._result.summary()))

    def _repr_html_(self) -> str:
        return in_notebook(self._result.report())
