"""Checks on real data, against other programs' results: shared_data.py RULEC SHARED."""

import gzip
import json
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
import parselmouth
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

RULEC, SHARED = sys.argv[1], Path(sys.argv[2])
DATA = SHARED / "data"
CLIPS = DATA / "zh/audio/databaker"


def run(*command, status=0):
    done = subprocess.run([str(part) for part in command], capture_output=True, text=True, check=False)
    assert done.returncode == status, f"{command}: {done.stderr}"
    return done.stdout if status == 0 else done.stderr


def convert(*arguments):
    return [json.loads(line) for line in run(RULEC, "convert", *arguments).splitlines()]


def load(path):
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def breaks(utterance):
    return [(found["at"], found["level"]) for found in utterance["breaks"]]


def check_upstream_samples(scratch):
    clips = {clip["id"]: clip for clip in load(CLIPS / "clips.jsonl")}
    sample = convert(DATA / "zh/formats/databaker-000001-010000.txt")
    assert len(sample) >= 10
    assert all((u["text"], breaks(u)) == (clips[u["id"]]["text"], breaks(clips[u["id"]])) for u in sample)

    english = DATA / "en/formats"
    for name in ("helsinki-dev.txt", "helsinki-test.txt", "helsinki-may2019.txt"):
        rows = [line.split("\t") for line in (english / name).read_text().splitlines()]
        found = [b["level"] for u in convert(english / name) for b in u["breaks"]]
        finals = [u.get("final") for u in convert(english / name)]
        assert found.count(3) + finals.count("major") == sum(row[2:3] == ["2"] for row in rows) > 0

    indices = [line.split("\t")[6] for line in (english / "alice-annotations.tsv").read_text().splitlines()[1:-1]]
    (alice,) = convert(english / "alice-annotations.tsv")
    assert [level for _, level in breaks(alice)] == [[0, 1, 1, 2, 3][int(i)] for i in indices if i != "0"]

    for number, letter in enumerate("ABC", 1):
        table = english / f"children-batch{number}.csv"
        assert convert(table)[0]["breaks"]
        assert len(convert(table, "--column", ",".join(f"{letter}{i}" for i in range(1, 8)))) == 7

    praatio = english / "textgrid/praatio"
    assert len({convert(path)[0]["text"] for path in praatio.glob("mary*.TextGrid")}) == 1
    assert len({convert(path)[0]["text"] for path in praatio.glob("bobby_words*.TextGrid")}) == 1
    assert convert(praatio / "bobby_phones_elan.TextGrid", "--tier", "phone")
    for path in english.glob("*.TextGrid.head"):
        assert "cut short" in run(RULEC, "convert", path, status=2)
    for path in DATA.glob("*/formats/ud-*.conllu"):
        # A sample may stop in the middle of a sentence.
        whole, _, _ = path.read_text(encoding="utf-8").rpartition("\n\n")
        (scratch / "whole.conllu").write_text(whole, encoding="utf-8")
        if whole:
            assert len(run(RULEC, "convert", scratch / "whole.conllu", "--to", "text").splitlines()) == whole.count("\n1\t") + whole.startswith("1\t")


def check_silences(_):
    folder = DATA / "en/audio/ljspeech"
    utterances = convert(folder, "--min-silence", 50)
    assert len(utterances) == len(list(folder.glob("*.TextGrid")))
    for utterance in utterances:
        assert utterance["text"] == (folder / f"{utterance['id']}.txt").read_text().strip()
        words = (folder / f"{utterance['id']}.TextGrid").read_text().split("item [2]")[0]
        intervals = re.findall(r'xmin = (\S+)\s+xmax = (\S+)\s+text = "(.*)"', words)[1:-1]
        silences = [round(1000 * (float(end) - float(start))) for start, end, text in intervals if not text]
        assert [found["ms"] for found in utterance["breaks"]] == [ms for ms in silences if ms >= 50]


def check_round_trips(scratch):
    for path in DATA.glob("*/breaks/*/dev.jsonl.gz"):
        for name in ("databaker", "marks", "conllu", "csv", "tsv"):
            run(RULEC, "convert", path, "--to", name, "-o", scratch / "written")
            run(RULEC, "convert", scratch / "written", "-o", scratch / "back.jsonl")
            report = json.loads(run(RULEC, "eval", path, scratch / "back.jsonl", "--json"))
            assert report["scales"]["6 all"]["junctures_correct"] == 100, (path, name)


def check_f1_against_score_py(scratch):
    for name in ("en/breaks/ljspeech", "en/breaks/children", "ko/breaks/emotiontts", "zh/breaks/databaker", "th/breaks/tsync2"):
        gold, language, predicted = DATA / name / "dev.jsonl.gz", name[:2], scratch / "predicted.jsonl"
        (scratch / "gold.jsonl").write_bytes(gzip.decompress(gold.read_bytes()))
        predicted.write_text(run(RULEC, "phrase", scratch / "gold.jsonl", "--lang", language, "--from", "jsonl", "--to", "jsonl"))
        theirs = json.loads(run(sys.executable, SHARED / "tools/score.py", gold, predicted, "--json"))
        for arguments in ([predicted], ["--lang", language]):
            ours = json.loads(run(RULEC, "eval", gold, *arguments, "--json"))
            assert all(abs(ours[row][key] - theirs[row][key]) < 1e-9 for row in theirs for key in theirs[row]), name


def check_kappa_against_statsmodels(_):
    path = DATA / "en/breaks/children-raters/dev.jsonl.gz"
    votes = defaultdict(list)
    for utterance in load(path):
        text, marked = utterance["text"], {at for at, _ in breaks(utterance)}
        for gap in re.finditer(r"(?<=\w)\W* \W*(?=\w)", text):
            votes[utterance["id"].split("/")[1], gap.start()].append(int(any(gap.start() <= at < gap.end() for at in marked)))
    theirs = fleiss_kappa(aggregate_raters(np.array(list(votes.values())))[0])
    ours = json.loads(run(RULEC, "agree", path, "--json"))
    print(f"  kappa {ours['kappa']:.6f}, statsmodels {theirs:.6f}, over {len(votes)} junctures")
    assert ours["junctures"] == len(votes) and abs(ours["kappa"] - theirs) < 1e-9


def check_f0_against_praat(_):
    for paths in (sorted(CLIPS.glob("clips/*.flac")), sorted(DATA.glob("en/audio/ljspeech/*.wav"))):
        pairs = []
        for path in paths:
            praat = parselmouth.Sound(str(path)).to_pitch_ac(time_step=0.01)
            for row in run(RULEC, "pitch", path).splitlines()[1:]:
                seconds, hertz = row.split(",")
                pairs.append((float(hertz or "nan"), praat.get_value_at_time(float(seconds))))
        ours, theirs = np.array(pairs).T
        voicing = np.mean(np.isnan(ours) == np.isnan(theirs))
        cents = np.abs(1200 * np.log2(ours / theirs))[~np.isnan(ours + theirs)]
        print(f"  {len(paths)} files: voicing {voicing:.1%}, median {np.median(cents):.2f} cents, within 50 {np.mean(cents < 50):.1%}")
        assert voicing > 0.95 and np.median(cents) < 5 and np.mean(cents < 50) > 0.97


def check_the_mandarin_labeller(scratch):
    gold = scratch / "gold.jsonl"
    gold.write_text("".join(json.dumps(clip) + "\n" for clip in load(CLIPS / "clips.jsonl")))
    for arguments in (["--transcripts", gold], ["--no-sound"], []):
        run(RULEC, "label", CLIPS / "clips", "--lang", "zh", *arguments, "--force", "-o", scratch / "labels.jsonl")
        report = json.loads(run(RULEC, "eval", gold, scratch / "labels.jsonl", "--json"))
        scores = [report[f">={level} all"]["f1"] for level in (1, 2, 3)]
        print(f"  {arguments[:1]}: F1 " + " ".join(f"{score:.1f}" for score in scores))
        assert scores[0] >= 90 and scores[1] >= (80 if "--no-sound" in arguments else 83)


def check_the_labeller_by_cross_validation(_):
    table = run(RULEC, "label", CLIPS / "clips", "--lang", "zh", "--labels", CLIPS / "clips.jsonl", "--folds", 5)
    print(table)
    both, _, acoustic, linguistic = ([float(f1) for f1 in row.split()[-3:]] for row in table.splitlines()[3:7])
    assert both[0] >= 90 and both[1] >= 83 and both[1] > max(acoustic[1], linguistic[1])


for name, check in list(globals().items()):
    if name.startswith("check_") and (len(sys.argv) == 3 or name in sys.argv[3:]):
        print(name)
        with tempfile.TemporaryDirectory() as folder:
            check(Path(folder))
