"""eSpeak NG falls silent where the breaks were put."""

import array
import itertools
import subprocess
import sys
import wave
from pathlib import Path

import pytest
import rulec

EXAMPLE = Path(__file__).parents[2] / "examples" / "speak_espeak.py"
TEXT = "when the long rain was over we all ran along the river in a line"


def listen(path):
    """The length of the speech, and the start and length of each silence inside it, in ms."""
    with wave.open(str(path)) as wav:
        samples, frame = array.array("h", wav.readframes(wav.getnframes())), wav.getframerate() / 200
    frames = (samples[round(n * frame) : round((n + 1) * frame)] for n in range(int(len(samples) / frame)))
    at, runs = 0, []
    for is_silent, run in itertools.groupby(max(map(abs, piece)) < 30 for piece in frames):
        length = 5 * len(list(run))
        runs.append((is_silent, at, length))
        at += length
    end = max(start + length for is_silent, start, length in runs if not is_silent)
    return end, [(start, length) for is_silent, start, length in runs if is_silent and length >= 70 and 0 < start < end]


def speak(text, path):
    subprocess.run(["espeak-ng", "-v", "en", "-w", path, text], check=True)
    return listen(path)


@pytest.mark.parametrize("word", ["over", "ran"])
def test_silences_stand_at_the_breaks(tmp_path, word):
    path, rules = tmp_path / "speech.wav", tmp_path / "own.rules"
    rules.write_text(f'rule own: must major\n  when "{word}" _\n')
    assert speak(TEXT, path)[1] == []

    subprocess.run([sys.executable, EXAMPLE, path, TEXT, "--rules", rules], check=True)
    _, silences = listen(path)
    chunks = rulec.load("en", rules=rules).phrase(TEXT).chunks()
    assert len(silences) == len(chunks) - 1 > 0
    assert any(chunk.text.endswith(f"{word} ") for chunk in chunks)
    speech_start = 0
    for (start, length), chunk in zip(silences, chunks[:-1], strict=True):
        assert start - speech_start == pytest.approx(speak(chunk.punctuated, path)[0], abs=100)
        assert length == pytest.approx(chunk.ms, abs=70)
        speech_start = start + length
