#!/usr/bin/env bash
# Writes target/package/guiyi-VERSION.crate with the vocabularies inside, so that it builds with
# neither pip nor npm. They are copied from the cache that a build has filled.
set -euo pipefail

trap 'rm -rf kb/sources' EXIT
cp -R "${GUIYI_SOURCES:-$HOME/.cache/guiyi/sources}" kb/sources
cargo package --package guiyi --locked --allow-dirty --no-verify
