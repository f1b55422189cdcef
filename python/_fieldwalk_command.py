"""Starts the `fieldwalk` program. It stands outside the package, so that a command does not wait for NumPy."""

import os
import signal
import sys


def main() -> None:
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    program = os.path.join(os.path.dirname(__file__), "fieldwalk", "fieldwalk")  # noqa: PTH118, PTH120
    os.execv(program, [program, *sys.argv[1:]])
