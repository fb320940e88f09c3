#!/usr/bin/env bash
# Runs each fuzz target for FUZZ_SECONDS. Arguments go to `cargo fuzz run`, such as --dev.
set -euo pipefail

command -v cargo-fuzz >/dev/null ||
  CARGO_PROFILE_RELEASE_OPT_LEVEL=0 cargo install --locked --root "$GUIYI_TOOLS" cargo-fuzz
# The targets start from the dependency versions that the product uses.
cp Cargo.lock fuzz/Cargo.lock
for target in $(cargo fuzz list); do
  mkdir -p "fuzz/corpus/$target"
  # The parsers are safe Rust, so they need no sanitizer, and so no nightly compiler.
  cargo fuzz run --sanitizer none "$@" "$target" "fuzz/corpus/$target" \
    fuzz/seeds tests/engine/workbooks -- \
    -max_total_time="${FUZZ_SECONDS:-60}" -max_len=8192
done
