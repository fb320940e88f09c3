# Each target installs the tools that it lacks, under GUIYI_TOOLS.

export GUIYI_TOOLS ?= $(HOME)/.cache/guiyi
export PATH := $(GUIYI_TOOLS)/toolchain/bin:$(GUIYI_TOOLS)/bin:$(CURDIR)/node_modules/.bin:$(PATH)
# conda-forge's Rust would otherwise link with its own, older C library.
export CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_LINKER ?= cc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER ?= cc
# With a shell named, make finds commands on the PATH above and not on its own.
SHELL := /usr/bin/env bash

WASM := --release --target wasm32-unknown-unknown -p guiyi-page -p guiyi-worker

.NOTPARALLEL:
.PHONY: run build npm crate site cli dev bench fuzz lint format types tools test-tools
.PHONY: test test-rust test-browser test-install test-office

## Build the site and serve it on loopback
run: site
	node scripts/serve.mjs

## Write dist/, dist/guiyi.html and target/release/guiyi
build: site cli

## Write the npm package, target/guiyi-VERSION.tgz
npm: site
	node scripts/site/npm.mjs

## Write the crate, target/package/guiyi-VERSION.crate
crate: cli
	scripts/package-crate.sh

site: tools
	trunk build --config trunk.toml

cli: tools
	cargo build --release --locked

## Write an unoptimized dist/ in seconds
dev: tools
	node scripts/site/dev.mjs

## Run every check
test: test-tools lint test-rust test-browser test-install

test-rust: tools
	cargo test --release --locked
	for example in examples/*.rs; do cargo run --release --quiet --example "$$(basename $$example .rs)" || exit; done

test-browser: test-tools build npm
	node --test --test-concurrency=1 --test-reporter=spec tests/browser/*.test.mjs

test-install: crate
	tests/install.sh

## Paste what the page copies into LibreOffice Calc
test-office: site
	@scripts/setup.sh office
	node --test --test-reporter=spec tests/office/*.test.mjs

lint: test-tools
	shellcheck .ci/run scripts/*.sh tests/*.sh
	cargo fmt --all --check
	rustfmt --check --edition 2024 fuzz/fuzz_targets/*.rs
	biome check --error-on-warnings
	tsc -p .
	tsc -p www/service-worker
	npm install --prefix bench --silent --no-audit --no-fund --no-package-lock --ignore-scripts
	tsc -p bench
	cargo clippy --release --locked --all-targets -- -D warnings
	cargo clippy $(WASM) --locked -- -D warnings

format: tools
	cargo fmt --all
	biome check --write

## Write www/package/types.ts from the Rust types
types: tools
	GUIYI_WRITE_TYPES=1 cargo test --release --locked --test engine serve::typescript

## Run each fuzz target for FUZZ_SECONDS
fuzz: tools
	scripts/fuzz.sh

## Write target/bench.json, with all parts or those in PARTS
bench: test-tools build npm
	node bench/run.mjs $(PARTS)

tools:
	@scripts/setup.sh build

test-tools:
	@scripts/setup.sh test
