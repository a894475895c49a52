"""What the benchmarks share: running a command, and what it costs."""

import argparse
import gzip
import resource
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple


class Time(NamedTuple):
    cpu: float
    wall: float


def output_of(*command: str | Path, given: bytes = b"") -> bytes:
    return subprocess.run([str(part) for part in command], input=given, stdout=subprocess.PIPE, check=True).stdout


def timed(*command: str | Path, runs: int = 3) -> Time:
    """The least CPU time and the least wall time of a command, in seconds."""
    results = []
    for _ in range(runs):
        before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
        subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
        wall, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
        results.append(Time(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime, wall))
    return Time(min(result.cpu for result in results), min(result.wall for result in results))


def peak_mb(*command: str | Path) -> float:
    """By GNU time, since a child of Python starts with its parent's peak."""
    report = subprocess.run(["time", "-f", "%M", *command], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    return int(report.stderr.split()[-1]) * 1024 / 1e6


def lines_of(shared: Path, name: str) -> list[str]:
    """The lines of a JSONL corpus of the data folder."""
    return gzip.decompress((shared / "data" / f"{name}.jsonl.gz").read_bytes()).decode().splitlines()


def main(description: str, report: Callable[[Path, Path, Path], None]) -> None:
    """Run a report on the command and the data folder that the arguments name, with a folder to work in."""
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rulec", type=Path)
    parser.add_argument("shared", type=Path, help="the folder with data/")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as work:
        report(args.rulec, args.shared, Path(work))
