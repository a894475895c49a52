"""What streaming costs in English F1 (breaks of level 2 or more), against whole sentences.

    python benches/streaming.py target/release/rulec ../shared

Each utterance goes through a stream of its own.
"""

import argparse
import statistics
from pathlib import Path

from accuracy import ENGLISH, f1_scores

MODES = {"whole sentences": [], **{f"lookahead {n}": ["--stream", "--lookahead", str(n)] for n in (3, 2, 1, 0)}}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("rulec", type=Path)
    parser.add_argument("shared", type=Path, help="the folder with data/ and tools/score.py")
    args = parser.parse_args()

    golds = [args.shared / "data/en/breaks" / name / "dev.jsonl.gz" for name in ENGLISH]
    print(f"{'':16}", *(f"{name:>16}" for name in ENGLISH), f"{'mean':>6}")
    for mode, flags in MODES.items():
        scores = [f1_scores(args.rulec, args.shared, gold, "--lang", "en", *flags)[">=2 all"] for gold in golds]
        print(f"{mode:16}", *(f"{score:16.1f}" for score in scores), f"{statistics.mean(scores):6.1f}", flush=True)


if __name__ == "__main__":
    main()
