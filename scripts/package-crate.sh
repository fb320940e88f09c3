#!/usr/bin/env bash
# Writes target/package/guiyi-VERSION.crate with the vocabularies inside, so that it builds with
# neither pip nor npm. They are copied from the cache that a build has filled.
set -euo pipefail

cache=${GUIYI_SOURCES:-$HOME/.cache/guiyi/sources}
# The disease sources are too large for a crate, so it gets what was last derived from them.
for file in "$cache"/disease-vocabulary-*.zip; do
  [ "${vocabulary:-}" -nt "$file" ] || vocabulary=$file
done

trap 'rm -rf kb/sources' EXIT
mkdir -p kb/sources
cp "$cache"/gnuhealth-*.whl "$vocabulary" kb/sources
cargo package --package guiyi --locked --allow-dirty --no-verify
