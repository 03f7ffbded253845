"""Times the Criterion benchmarks and their peers on the same inputs, and prints a Markdown table.

pip install numpy scipy scikit-learn scikit-learn-intelex fastcluster kmedoids threadpoolctl
pip install pandas polars xarray netCDF4
R, with Rssa, kohonen, clValid and cluster, is found on the PATH. A missing peer is skipped.
"""

import argparse
import csv
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import peers

HERE = Path(__file__).parent


def our_times(pattern: str, inputs: Path) -> dict[str, float]:
    """Criterion's median for each workload. It also saves the inputs."""
    command = ["cargo", "bench", "--bench", "speed", "--", pattern]
    environment = os.environ | {"ISOCLIME_INPUTS": str(inputs), "CRITERION_HOME": str(inputs)}
    subprocess.run(command, cwd=HERE, env=environment, stdout=sys.stderr, check=True)
    results = sorted(inputs.glob("speed/*/new/estimates.json"), key=os.path.getmtime)
    medians = {path.parts[-3]: json.loads(path.read_text())["median"] for path in results}
    return {name: median["point_estimate"] / 1e9 for name, median in medians.items()}


def best_time(job: peers.Job) -> float:
    """The best of five runs, or of as many as start within three seconds."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < 3:
        start = time.perf_counter()
        job()
        times.append(time.perf_counter() - start)
    return min(times)


def peer_times(workload: str, inputs: Path) -> dict[str, float]:
    times = {}
    for name, prepare in peers.jobs(workload, inputs).items():
        try:
            times[name] = best_time(prepare())
        except ImportError:
            print(f"{workload}: skipped {name}, which is not installed", file=sys.stderr)
    if shutil.which("Rscript"):
        command = ["Rscript", str(HERE / "peers.R"), str(inputs), workload]
        for line in subprocess.check_output(command, text=True).splitlines():
            if found := re.fullmatch(r"([\d.e+-]+) (R.*\S) *", line):
                times[found[2]] = float(found[1])
    return times


def save_days(table: Path, inputs: Path) -> None:
    with table.open(newline="") as file:
        rows = [row[-6:] for row in list(csv.reader(file))[1:] if all(row[-6:])]
    np.array(rows, dtype="<f8").tofile(inputs / "days")


def shown(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 0.9995 else f"{1000 * seconds:.3g} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pattern", nargs="?", default=".", help="a regular expression of workloads")
    parser.add_argument("--days", type=Path, help="a CSV whose last six columns are real days")
    arguments = parser.parse_args()
    if not shutil.which("Rscript"):
        print("skipped the R peers, since R is not installed", file=sys.stderr)
    with tempfile.TemporaryDirectory() as folder:
        inputs = Path(folder)
        if arguments.days:
            save_days(arguments.days, inputs)
        ours = our_times(arguments.pattern, inputs)
        print("| workload | isoclime | fastest peer | its time | ratio | other peers |")
        print("| --- | --: | --- | --: | --: | --- |")
        for workload, own in ours.items():
            found = peer_times(workload, inputs).items()
            times = sorted(found, key=lambda peer: ("wrong" in peer[0], peer[1]))
            cells = ["none run", "", ""]
            if times:
                ratio = times[0][1] / own
                cells = [times[0][0], shown(times[0][1]), f"{ratio:.{int(ratio < 20)}f}x"]
            others = "; ".join(f"{name} {shown(seconds)}" for name, seconds in times[1:])
            print(f"| `{workload}` | {shown(own)} | {' | '.join(cells)} | {others} |", flush=True)


if __name__ == "__main__":
    main()
