name: Test

on:
  pull_request:
  workflow_call:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: 1.96.0

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v6
        with:
          # tests/install.sh clones this checkout, which must not be shallow.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/cache@v5
        with:
          path: |
            ~/.cache/guiyi
            ~/.cargo/registry
            target
          key: test-${{ hashFiles('Cargo.lock', 'scripts/setup.sh') }}
          restore-keys: test-
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component clippy,rustfmt
      - name: Install a Chinese font, which the runner's browsers lack
        run: sudo apt-get update -qq && sudo apt-get install -qq fonts-noto-cjk
      - run: make test test-office
      # What is published is what was tested.
      - uses: actions/upload-artifact@v7
        with:
          name: site
          path: dist
          if-no-files-found: error
      - uses: actions/upload-artifact@v7
        with:
          name: package
          path: target/guiyi-*.tgz
          if-no-files-found: error
