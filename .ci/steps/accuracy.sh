#!/usr/bin/env bash
# Each bundled pack's accuracy on dev, by the independent scorer, against the floors in accuracy.py.
set -euo pipefail
[ -n "$SHARED" ] || { echo "no corpora: skipped"; exit 0; }
python3 benches/accuracy.py "$RULEC" "$SHARED"
