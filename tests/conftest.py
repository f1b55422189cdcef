"""What the tests of the installed package share."""

import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def command():
    """Runs the command that came with the package."""

    def run(*words, device="cpu", cwd=None):
        line = [Path(sys.executable).parent / "fieldwalk", *map(str, words), "--device", device, "--quiet"]
        subprocess.run(line, cwd=cwd, check=True)

    return run
