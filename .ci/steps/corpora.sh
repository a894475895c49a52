#!/usr/bin/env bash
# Real corpora in every format, F1 against score.py, kappa against statsmodels and F0 against Praat.
set -euo pipefail
if [ -z "${SHARED:-}" ]; then
  echo "no shared data: skipped"
  exit 0
fi
.ci/pip statsmodels praat-parselmouth
python tests/corpora/shared_data.py "$RULEC" "$SHARED"
