#!/usr/bin/env bash
# Installs the tools that are missing: `setup.sh build`, `setup.sh test` for browsers and linters too,
# or `setup.sh office` for those and LibreOffice Calc.
# Tools go under GUIYI_TOOLS, which the Makefile puts on PATH. The rest come from apt.
set -euo pipefail

tools=${GUIYI_TOOLS:?run this through make}
target=wasm32-unknown-unknown
bindgen=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)

has() { command -v "$1" >/dev/null; }
fail() { echo "setup: $*" >&2; exit 1; }
has_target() { has rustc && [ -d "$(rustc --print target-libdir --target $target)" ]; }

system_install() {
  has apt-get || fail "please install: $*"
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@"
}

# Compiling a tool without full optimization halves the wait, and it still runs in seconds.
cargo_install() {
  CARGO_PROFILE_RELEASE_OPT_LEVEL=1 cargo install --locked --root "$tools" "$@"
}

install_build_tools() {
  has cc || system_install build-essential
  python3 -m pip --version >/dev/null 2>&1 || system_install python3-pip
  local missing=()
  has_target || missing+=(rust=1.96.0 "rust-std-$target=1.96.0")
  has trunk || missing+=(trunk)
  has wasm-opt || missing+=(binaryen)
  has npm || missing+=(nodejs)
  if [ ${#missing[@]} -gt 0 ] && has micromamba; then
    local verb=create
    [ ! -d "$tools/toolchain/conda-meta" ] || verb=install
    micromamba $verb --yes --quiet --prefix "$tools/toolchain" --channel conda-forge "${missing[@]}"
  elif [ ${#missing[@]} -gt 0 ]; then
    has npm || fail "please install Node.js 20 or later, or micromamba"
    has_target || has rustup || fail "please install rustup or micromamba"
    has_target || rustup target add $target
    has trunk || cargo_install trunk
    has wasm-opt || npm install --global --prefix "$tools" binaryen@121
  fi
  hash -r
  # The command must be of the same version as the crate.
  if [ "$(wasm-bindgen --version 2>/dev/null)" != "wasm-bindgen $bindgen" ]; then
    cargo_install wasm-bindgen-cli --version "$bindgen" --bin wasm-bindgen
  fi
  cargo fetch --locked --quiet
  if [ package.json -nt node_modules/.package-lock.json ]; then
    npm install --no-audit --no-fund --ignore-scripts
    touch node_modules/.package-lock.json
  fi
}

install_test_tools() {
  local missing=()
  has shellcheck || missing+=(shellcheck)
  [ -n "${CHROMIUM:-}" ] || has chromium || has google-chrome || missing+=(chromium fonts-noto-cjk)
  [ -n "${FIREFOX:-}" ] || has firefox-esr || has firefox || missing+=(firefox-esr)
  [ ${#missing[@]} = 0 ] || system_install "${missing[@]}"
}

install_build_tools
[ "${1:-build}" = build ] || install_test_tools
[ "${1:-build}" != office ] || [ -n "${SOFFICE:-}" ] || has soffice || system_install libreoffice-calc
