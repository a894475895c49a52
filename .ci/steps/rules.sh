#!/usr/bin/env bash
# The bundled packs' rules, the examples in the pages on rules, and agreement with vislcg3.
set -euo pipefail

"$RULEC" fmt --check rules
"$RULEC" check --quiet --deny warnings rules
python3 tests/docs/rule_pages.py "$RULEC" docs/tutorial.md docs/rules.md docs/check.md

if [ -n "$SHARED" ]; then
  .ci/apt cg3
  python3 benches/rules.py "$RULEC" "$SHARED" --split dev --counts 100 1000 --runs 1
fi
