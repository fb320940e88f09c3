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
.PHONY: run build site cli dev test test-rust test-browser lint format bench tools test-tools

## Build the site and serve it on loopback
run: site
	node scripts/serve.mjs

## Write dist/, dist/guiyi.html and target/release/guiyi
build: site cli

site: tools
	trunk build --config trunk.toml

cli: tools
	cargo build --release --locked

## Write an unoptimized dist/ in seconds
dev: tools
	node scripts/site/dev.mjs

## Run every check
test: test-tools lint test-rust test-browser

test-rust: tools
	cargo test --release --locked

test-browser: test-tools build
	node --test --test-concurrency=1 --test-reporter=spec tests/browser/*.test.mjs

lint: tools
	cargo fmt --all --check
	biome check --error-on-warnings
	tsc -p .
	tsc -p www/service-worker
	cargo clippy --release --locked --all-targets -- -D warnings
	cargo clippy $(WASM) --locked -- -D warnings

format: tools
	cargo fmt --all
	biome check --write

## Write target/bench.json
bench: test-tools build
	node bench/run.mjs

tools:
	@scripts/setup.sh build

test-tools:
	@scripts/setup.sh test
