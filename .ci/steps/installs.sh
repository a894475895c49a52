#!/usr/bin/env bash
# Each way of installing from source gives a command that phrases English outside the checkout.
set -euo pipefail
export CARGO_PROFILE_DEV_OPT_LEVEL=0 CARGO_INCREMENTAL=0 CARGO_TARGET_DIR=$PWD/target
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

phrases() {
  "$1" phrase --lang en --text "If it rains, we stay home." | grep 'rains, |'
}

# A repository of the files as they stand, whatever has been committed.
mkdir "$work/repository"
git ls-files -z | tar --null --files-from - --ignore-failed-read -c | tar -x -C "$work/repository"
cd "$work/repository"
git init --quiet
git add --all --force
git -c user.name=ci -c user.email=ci@example.invalid commit --quiet --no-verify --message "The sources"
cargo package --locked --quiet --no-verify --target-dir "$work"
cd "$work"

archive=$(echo package/rulec-*.crate)
[ "$(stat -c %s "$archive")" -lt 10000000 ] || { echo "the crate's archive is over 10 MB" >&2; exit 1; }
tar -xzf "$archive"
cargo install --locked --quiet --debug --path rulec-*/ --root from-archive
cargo install --locked --quiet --debug --git "file://$work/repository" --root from-git
python3 -m venv from-pip
MATURIN_PEP517_ARGS="--profile dev" from-pip/bin/pip install --quiet --disable-pip-version-check "git+file://$work/repository"

rm -rf repository rulec-*/
for way in from-archive from-git from-pip; do phrases "$way/bin/rulec"; done
from-pip/bin/python -c 'import rulec; assert rulec.load("en").phrase("If it rains, we stay.").breaks'
