#!/usr/bin/env bash
# A hundred rules by each learner pass `check`, and alone reach F1 64 on LJ Speech, past Festival and eSpeak NG.
set -euo pipefail
[ -n "$SHARED" ] || { echo "no corpora: skipped"; exit 0; }
corpus=$SHARED/data/en/breaks/ljspeech
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for method in c45 cart ripper; do
  rules=$scratch/$method.rules
  "$RULEC" learn "$corpus/train.jsonl.gz" --lang en --method "$method" --max-rules 100 -o "$rules"
  "$RULEC" fmt --check "$rules"
  "$RULEC" check "$rules" --lang en >"$scratch/findings" 2>&1 || { cat "$scratch/findings"; exit 1; }
  "$RULEC" eval "$corpus/dev.jsonl.gz" --lang en --rules "$rules" --rules-only --json | python3 -c '
import json, sys
f1 = json.load(sys.stdin)[">=2 all"]["f1"]
print(f"On dev, F1 is {f1:.1f}.")
sys.exit(f1 < 64)'
done
