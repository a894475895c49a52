#!/usr/bin/env bash
# The wheel, installed on its own: its tests, its stubs, and eSpeak NG's silences.
set -euo pipefail
.ci/apt espeak-ng
.ci/pip maturin
export CARGO_PROFILE_DEV_OPT_LEVEL=0
root=$PWD work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

cargo clippy --locked --quiet --features python,capi -- -D warnings
maturin build --locked --quiet --profile dev --out "$work"
cd "$work"
python3 -m venv venv
venv/bin/pip install --quiet --disable-pip-version-check rulec-*-abi3-*.whl pytest mypy
venv/bin/python -m mypy.stubtest --concise rulec._rulec
venv/bin/pytest --quiet -p no:cacheprovider "$root/python/tests"
