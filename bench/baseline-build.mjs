// Builds the command and the npm package of the commit that the present build is raced against.

import { execSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { ROOT } from "./product.mjs";

export const COMMIT = "ac5a543";
const KEPT = join(ROOT, "target", COMMIT);
export const BASELINE = { cli: join(KEPT, "guiyi"), package: join(KEPT, "npm") };

/**
 * What that commit's `make cli npm` does, with its flags, but without the page.
 * @param {string} target cargo's folder
 */
const steps = (target) => `
  git -C "${ROOT}" archive ${COMMIT} | tar x
  cargo build --release --locked
  cargo build --release --locked --target wasm32-unknown-unknown -p guiyi-page --bin engine
  wasm-bindgen --target=web --no-typescript --remove-name-section --out-dir target/bindings \
    "${target}/wasm32-unknown-unknown/release/engine.wasm"
  wasm-opt -O2 --enable-simd --enable-bulk-memory \
    --enable-nontrapping-float-to-int --one-caller-inline-max-function-size=30 \
    target/bindings/engine_bg.wasm -o target/bindings/engine_bg.wasm
  mkdir -p dist/assets
  cp models/procedures.gguf dist/assets/procedures-0.bin
  node scripts/site/npm.mjs`;

/** Builds the commit unless an earlier run did. False if the history lacks it. */
export function buildBaseline() {
  if (existsSync(KEPT)) return true;
  if (spawnSync("git", ["cat-file", "-e", `${COMMIT}^{commit}`], { cwd: ROOT }).status !== 0) {
    return false;
  }
  console.error(`bench: building ${COMMIT} into ${KEPT}, once`);
  // Outside the checkout, since cargo would add the settings in the folders above.
  const cwd = mkdtempSync(join(tmpdir(), "guiyi-bench-"));
  const target = resolve(cwd, process.env.CARGO_TARGET_DIR ?? "target");
  try {
    symlinkSync(join(ROOT, "node_modules"), join(cwd, "node_modules"));
    execSync(`set -e${steps(target)}`, { cwd, stdio: ["ignore", 2, 2] });
    cpSync(join(cwd, "target/npm"), `${KEPT}.part/npm`, { recursive: true });
    cpSync(join(target, "release/guiyi"), `${KEPT}.part/guiyi`);
    renameSync(`${KEPT}.part`, KEPT);
  } finally {
    rmSync(cwd, { recursive: true });
  }
  return true;
}
