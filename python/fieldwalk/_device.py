"""Devices, and what their calls have to say."""

import contextlib
import functools
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator
from typing import TypeAlias

from . import _arguments as arguments
from . import _core

Progress: TypeAlias = Callable[[str, float], object]


class FieldwalkWarning(UserWarning):
    """Something was repaired, left out or guessed, or a result looks doubtful."""


class _ProgressLine:
    """One line on standard error, once a call has taken a second. It is rewritten on a terminal and in a notebook."""

    def __init__(self) -> None:
        self.due = time.monotonic() + 1
        self.width = 0

    def __call__(self, task: str, fraction: float) -> None:
        if time.monotonic() < self.due or sys.stderr is None:
            return
        line = f"{task} {100 * fraction:.0f} %" if fraction > 0 else task
        if sys.stderr.isatty() or "ipykernel" in sys.modules:
            print(f"\r{line:{self.width}}", end="", file=sys.stderr, flush=True)
            self.width, self.due = max(self.width, len(line)), time.monotonic() + 0.2
        else:
            print(line, file=sys.stderr, flush=True)
            self.due = time.monotonic() + 10

    def clear(self) -> None:
        if self.width:
            print(f"\r{'':{self.width}}\r", end="", file=sys.stderr, flush=True)


class _Call(threading.local):
    progress: Progress | None = None


_call = _Call()


def on_progress(task: str, fraction: float) -> None:
    if _call.progress is not None:
        _call.progress(task, fraction)


def on_warning(message: bytes) -> None:
    level = 1
    while sys._getframe(level - 1).f_globals.get("__name__", "").startswith("fieldwalk."):
        level += 1
    warnings.warn(message.decode(errors="replace"), FieldwalkWarning, stacklevel=level)


class Device:
    """A processor and its memory. Every call takes one as `device`, or takes its name.

    Args:
        name: "auto", "cpu", "cuda[:N]" or "opencl[:N]". "auto" takes a GPU if there is one.
        threads: CPU threads; all cores by default.
        memory: A cap on the bytes of device memory; by default, those that are free.
        progress: Whether a long call shows its progress on standard error. Or a function of a task's name and its
            share done, which cancels the call if it raises.
    """

    def __init__(
        self,
        name: str = "auto",
        *,
        threads: int | None = None,
        memory: int | None = None,
        progress: bool | Progress = True,
    ) -> None:
        self._progress = progress
        self._core = _core.Device(
            arguments.text("name", name),
            0 if threads is None else arguments.integer("threads", threads, 1, 4096),
            0 if memory is None else arguments.integer("memory", memory, 1, 2**62),
        )

    @property
    def name(self) -> str:
        """Such as "cuda:0"."""
        return self._core.name()

    def release_memory(self) -> None:
        """Returns to the driver the memory that was kept for later calls."""
        self._core.release_memory()

    def __repr__(self) -> str:
        return f"<fieldwalk.Device {self._core.description()}>"

    @contextlib.contextmanager
    def _calling(self) -> Iterator[_core.Device]:
        outer, line = _call.progress, _ProgressLine()
        _call.progress = self._progress if callable(self._progress) else line if self._progress else None
        try:
            yield self._core
        finally:
            _call.progress = outer
            line.clear()


def devices() -> list[str]:
    """The names of the devices that can be used here."""
    return _core.Device.available()


_named = functools.cache(Device)


def device_for(device: Device | str, array: arguments.Array = None) -> Device:
    """Under "auto", an array on a GPU picks that GPU."""
    if isinstance(device, Device):
        return device
    if not isinstance(device, str):
        raise arguments.wrong_type("device", "a Device or its name", device)
    gpu = arguments.gpu_of(array)
    return _named(f"cuda:{gpu}" if device == "auto" and gpu is not None else device)
