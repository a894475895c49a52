"""Words a second through the Rust, C and Python interfaces, one sentence a call; and the work of a pushed word.

    cargo build --release --example timing
    cargo rustc --release --lib --features capi --crate-type cdylib
    pip install .
    python benches/bindings.py target/release en.pack CORPUS.jsonl.gz

Each figure is the best of several runs of a whole process, in CPU time, less that of a run on no text.
"""

import argparse
import gzip
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import timed

ROOT = Path(__file__).resolve().parents[1]
PYTHON = """
import rulec, sys
phrase = rulec.load(sys.argv[1]).phrase
for line in open(sys.argv[2], encoding="utf-8").read().splitlines():
    phrase(line).breaks
"""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("build", type=Path, help="the folder with librulec.so and examples/timing")
    parser.add_argument("pack", type=Path)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--runs", type=int, default=5)
    args = parser.parse_args()

    with gzip.open(args.corpus, "rt", encoding="utf-8") as corpus:
        text = "".join(json.loads(line)["text"] + "\n" for line in corpus)
    words, build = len(text.split()), args.build.resolve()
    with tempfile.TemporaryDirectory() as folder:
        sentences, empty, c = (Path(folder, name) for name in ("sentences", "empty", "timing"))
        sentences.write_text(text, encoding="utf-8")
        empty.touch()
        link = [f"-I{ROOT}/include", f"-L{build}", "-lrulec", f"-Wl,-rpath,{build}"]
        subprocess.run(["cc", "-O2", str(ROOT / "benches/timing.c"), *link, "-o", str(c)], check=True)
        rust = build / "examples/timing"
        commands: dict[str, list[str | Path]] = {"Rust": [rust], "C": [c], "Python": [sys.executable, "-c", PYTHON]}
        times: dict[tuple[str, Path], list[float]] = {}
        for _ in range(args.runs):
            for name, command in commands.items():
                for path in (sentences, empty):
                    times.setdefault((name, path), []).append(timed(*command, args.pack, path, runs=1).cpu)
        speeds = {name: words / (min(times[name, sentences]) - min(times[name, empty])) for name in commands}
        for name, speed in speeds.items():
            print(f"{name:7} {speed:10,.0f} words/s {speed / speeds['Rust']:5.0%}")

        pushed = subprocess.run([rust, args.pack, sentences, "stream"], check=True, capture_output=True).stdout
        each = [1000 * float(seconds) for seconds in pushed.split()]
        cpu = 1000 * timed(rust, args.pack, sentences, "stream", runs=1).cpu / len(each)
        median, slow = statistics.median(each), statistics.quantiles(each, n=100)[-1]
        print(
            f"a pushed word: {cpu:.2f} ms of CPU; by the clock, median {median:.2f} ms, 99th percentile {slow:.2f} ms"
        )


if __name__ == "__main__":
    main()
