#!/usr/bin/env python3
"""Reading TextGrids and labelling recordings, beside praatIO and Praat, in CPU time on one thread.

    recordings.py RULEC ALIGNMENTS CLIPS [--lang zh]

ALIGNMENTS is a folder of TextGrids, and CLIPS one of TextGrids with their WAV or FLAC files. The peers do less:
praatIO and Praat only read the grids, and Praat only reads the sound and tracks its F0. Their start-up is not
counted, and rulec's is. Needs `pip install praatio praat-parselmouth`.
"""

import argparse
import contextlib
import importlib
import time
from collections.abc import Callable
from pathlib import Path

from measure import timed


def peer(read: Callable[[str], object], paths: list[Path]) -> float:
    """The CPU seconds that reading every file takes. A file that the peer refuses counts as read."""
    start = time.process_time()
    for path in paths:
        with contextlib.suppress(Exception):
            read(str(path))
    return time.process_time() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("rulec")
    parser.add_argument("alignments", type=Path)
    parser.add_argument("clips", type=Path)
    parser.add_argument("--lang", default="zh")
    options = parser.parse_args()
    praat, praatio = importlib.import_module("parselmouth"), importlib.import_module("praatio.textgrid")

    grids = sorted(options.alignments.rglob("*.TextGrid"))
    print(f"{len(grids)} TextGrids")
    for name, flags in (("threshold found", []), ("threshold given", ["--min-silence", "50"])):
        seconds, wall = timed(options.rulec, "convert", options.alignments, *flags)
        print(f"  rulec convert, {name:16} {seconds:6.2f} s ({wall:.2f} s wall)")
    print(f"  {'praatIO':31} {peer(lambda path: praatio.openTextgrid(path, True), grids):6.2f} s")
    print(f"  {'Praat':31} {peer(praat.read, grids):6.2f} s")

    clips = sorted(path for path in options.clips.rglob("*") if path.suffix in (".wav", ".flac"))
    length = sum(praat.Sound(str(path)).duration for path in clips)
    print(f"{len(clips)} recordings, {length:.0f} s of sound")
    ours, _ = timed(options.rulec, "label", options.clips, "--lang", options.lang, "--threads", "1")
    theirs = peer(lambda path: praat.Sound(path).to_pitch_ac(time_step=0.01), clips)
    for name, seconds in (("rulec label", ours), ("Praat, F0 alone", theirs)):
        print(f"  {name:31} {seconds:6.2f} s, {length / seconds:.0f} times real time")


if __name__ == "__main__":
    main()
