import fieldwalk
import pytest


@pytest.fixture(scope="session", params=["cpu", "opencl", "cuda"])
def device(request):
    if not any(name.startswith(request.param) for name in fieldwalk.devices()):
        pytest.skip(f"there is no {request.param} device")
    return request.param


@pytest.fixture(scope="session")
def same_files():
    def check(ours, theirs):
        names = {file.name for file in theirs.iterdir()}
        assert {file.name for file in ours.iterdir()} == names
        for name in names - {"report.html", "summary.json"}:
            assert (ours / name).read_bytes() == (theirs / name).read_bytes(), name

    return check
