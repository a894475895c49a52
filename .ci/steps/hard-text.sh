#!/usr/bin/env bash
# Text that front ends often get wrong, where the table of it is at hand.
set -euo pipefail
[ -z "$SHARED" ] || python3 tests/hard_text.py "$RULEC" "$SHARED/hard-text.tsv"
