"""Runs the engine's workloads in fieldwalk, and then in PyTorch or CuPy on the same GPU.

The peers get the same field as `fieldwalk bench`, and other draws of the same random points and noise. Their inputs are
on the GPU, in the layout that they want, before the clock starts.
"""

import argparse
import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import cupy
import torch
from cupyx.scipy.spatial import KDTree

SIDE = 512
Work = Callable[[], object]


def median_seconds(work: Work) -> float:
    times = []
    for _ in range(4):
        torch.cuda.synchronize()
        start = time.perf_counter()
        work()
        torch.cuda.synchronize()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def tree() -> Work:
    points = cupy.random.random((4_200_000, 3))
    return lambda: KDTree(points)


def knn() -> Work:
    built = KDTree(cupy.random.random((1_000_000, 3)))
    return lambda: built.query(built.tree, 16)


def resampling(channels: int) -> Work:
    """The places to sample are worked out beforehand, which fieldwalk's time includes."""
    z, y, x = torch.meshgrid(*[torch.arange(SIDE, device="cuda", dtype=torch.float32)] * 3, indexing="ij")
    field = 8 * torch.cos(torch.stack([y + z / 2, z + x / 2, x + y / 2]) * (4 * torch.pi / SIDE))[None]
    places = (torch.stack([x, y, z], -1) + field.permute(0, 2, 3, 4, 1)).contiguous() * (2 / (SIDE - 1)) - 1
    source = field if channels == 3 else 1000 * torch.rand(1, 1, SIDE, SIDE, SIDE, device="cuda")

    def work() -> object:
        sampled = torch.nn.functional.grid_sample(source, places, padding_mode="border", align_corners=True)
        return sampled.add_(field) if channels == 3 else sampled

    return work


def tps() -> Work:
    voxels = torch.cartesian_prod(*[torch.linspace(-160, 160, 256, device="cuda")] * 3)
    landmarks, weights = 300 * torch.rand(2, 2048, 3, device="cuda") - 150
    return lambda: [torch.cdist(part, landmarks) @ weights for part in voxels.split(1 << 18)]


PEERS: dict[str, tuple[str, Callable[[], Work]]] = {
    "tree": ("CuPy KDTree", tree),
    "knn": ("CuPy KDTree", knn),
    "warp": ("PyTorch", lambda: resampling(1)),
    "compose": ("PyTorch", lambda: resampling(3)),
    "tps": ("PyTorch", tps),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--fieldwalk", type=Path, default=Path("build/release/fieldwalk"))
    program = parser.parse_args().fieldwalk
    with tempfile.TemporaryDirectory() as folder:
        record = Path(folder) / "bench.json"
        subprocess.run([program, "bench", *PEERS, "--device", "cuda", "--json", record], check=True)
        ours = {each["name"]: each["seconds"] for each in json.loads(record.read_text())["workloads"]}
    print(f"PyTorch {torch.__version__}, CuPy {cupy.__version__}")
    print("| Workload | Peer | Its ms | Our ms | Ratio |\n|---|---|---|---|---|")
    for name, (peer, prepare) in PEERS.items():
        theirs = median_seconds(prepare())
        print(
            f"| {name} | {peer} | {1e3 * theirs:.4g} | {1e3 * ours[name]:.4g} | {theirs / ours[name]:.1f} |", flush=True
        )


if __name__ == "__main__":
    main()
