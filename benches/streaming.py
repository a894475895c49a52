"""What streaming costs in F1 (breaks of level 2 or more), against whole sentences.

    python benches/streaming.py target/release/rulec score.py CORPUS.jsonl.gz...

Each utterance goes through a stream of its own. `score.py GOLD PREDICTED --json` is the scorer.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

MODES = {"whole sentences": [], **{f"lookahead {n}": ["--stream", "--lookahead", str(n)] for n in (3, 2, 1, 0)}}


def f1(phrase: list[str], scorer: str, corpus: str) -> float:
    with tempfile.NamedTemporaryFile(suffix=".jsonl") as predicted:
        subprocess.run([*phrase, "--from", "jsonl", "--to", "jsonl", corpus], stdout=predicted, check=True)
        command = [sys.executable, scorer, corpus, predicted.name, "--json"]
        return float(json.loads(subprocess.run(command, capture_output=True, check=True).stdout)[">=2 all"]["f1"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rulec")
    parser.add_argument("scorer")
    parser.add_argument("corpora", nargs="+")
    parser.add_argument("--lang", default="en")
    args = parser.parse_args()

    print(f"{'':16}", *(f"{Path(corpus).parent.name:>16}" for corpus in args.corpora), f"{'mean':>6}")
    for mode, flags in MODES.items():
        phrase = [args.rulec, "phrase", "--lang", args.lang, *flags]
        scores = [f1(phrase, args.scorer, corpus) for corpus in args.corpora]
        print(f"{mode:16}", *(f"{score:16.1f}" for score in scores), f"{statistics.mean(scores):6.1f}", flush=True)


if __name__ == "__main__":
    main()
