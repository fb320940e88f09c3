#!/usr/bin/env bash
# Installs the command from the committed tree and from the packaged crate, and uses each from an
# empty folder. Both builds reuse the dependencies in target/.
set -euo pipefail

repository=$PWD
scratch=$(mktemp -d)
# An install leaves its own binary in target/, so the working tree's is put back.
cp -p target/release/guiyi "$scratch/built"
trap 'mv -f "$scratch/built" "$repository/target/release/guiyi"; rm -rf "$scratch"' EXIT

install() {
  local root=$scratch/$1
  shift
  # What is checked is the packaging, so the crate itself is not optimized.
  cargo install --config profile.release.package.guiyi.opt-level=0 \
    --quiet --locked --root "$root" --target-dir "$repository/target" "$@"
}

expect() {
  grep -qF -- "$1" || { echo "install.sh: the output lacks $1" >&2; exit 1; }
}

check() {
  local guiyi=$scratch/$1/bin/guiyi
  cd "$(mktemp -d "$scratch/empty.XXXX")"
  expect '"13.71"' <<<"$("$guiyi" normalize --format jsonl <<<'左眼白内障超声乳化+人工晶体植入术')"
  expect D001249 <<<"$("$guiyi" diseases --format jsonl <<<'The patient developed asthma.')"
  expect normalize <<<"$("$guiyi" completions bash)"
  echo "ok: guiyi installed from $1"
}

install git --git "file://$repository" guiyi
(check git)

tar -xzf target/package/guiyi-*.crate -C "$scratch"
# With an empty cache that stays empty, the vocabularies can only have come from the crate.
GUIYI_SOURCES=$scratch/no-sources install crate --path "$scratch"/guiyi-*
[ -z "$(ls -A "$scratch/no-sources" 2>/dev/null)" ] || { echo "install.sh: the crate downloaded its sources" >&2; exit 1; }
(check crate)
