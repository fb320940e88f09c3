name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: 1.96.0

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/test.yml

  command:
    strategy:
      matrix:
        include:
          - { name: windows-x64, runner: windows-latest, target: x86_64-pc-windows-msvc }
          - { name: macos-arm64, runner: macos-latest, target: aarch64-apple-darwin }
          - { name: macos-x64, runner: macos-15-intel, target: x86_64-apple-darwin }
          - { name: linux-x64, runner: ubuntu-latest, target: x86_64-unknown-linux-gnu }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    env:
      NAME: guiyi-${{ matrix.name }}
      TARGET: ${{ matrix.target }}
      # The command then needs no Visual C++ runtime, and no recent glibc.
      RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: cargo install --locked --path . --target "$TARGET" --root "$NAME"
      - name: Check that it codes, and that it is this version
        run: |
          "$NAME/bin/guiyi" normalize --format jsonl <<<'腹腔镜下胆囊切除术' | grep -F '"51.23"'
          test "$("$NAME/bin/guiyi" --version)" = "guiyi ${GITHUB_REF_NAME#v}"
      - name: Pack it with its licences
        run: |
          cp README.md LICENSE-* "$NAME/bin"
          cd "$NAME/bin"
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "../../$NAME.zip" .
          else
            tar -czf "../../$NAME.tar.gz" -- *
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: command-${{ matrix.name }}
          path: guiyi-${{ matrix.name }}.*
          if-no-files-found: error

  publish:
    needs: [test, command]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
      - name: Gather the files
        run: |
          mkdir files
          cp site/guiyi.html command-*/* "package/guiyi-${GITHUB_REF_NAME#v}.tgz" files
          cd files
          (cd ../site && zip -qr ../files/guiyi-site.zip .)
          sha256sum -- guiyi* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" files/* --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
