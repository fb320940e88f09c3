import { execFileSync, spawnSync } from "node:child_process";
import { basename } from "node:path";
import { BINDINGS } from "./bundle.mjs";

/**
 * Builds the WebAssembly modules, if they are stale.
 * @param {string[]} flags more flags for cargo
 * @returns {{modules: string[], outDir: string}} the modules, and the `OUT_DIR` of the `guiyi` crate
 */
export function buildModules(flags = []) {
  // In one call, the packages share one build of their dependencies.
  const packages = ["-p", "guiyi-page", "-p", "guiyi-worker"];
  const target = ["--release", "--target", "wasm32-unknown-unknown", ...packages];
  const { status, stdout } = spawnSync(
    "cargo",
    ["build", ...target, "--message-format=json-render-diagnostics", ...flags],
    { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"], maxBuffer: 2 ** 28 },
  );
  // Cargo has already said what is wrong.
  if (status !== 0) process.exit(1);
  const messages = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  return {
    modules: messages.flatMap((message) => message.executable ?? []),
    outDir: messages.find((message) => /[\\/]guiyi-\w+[\\/]out$/.test(message.out_dir)).out_dir,
  };
}

/**
 * Where the module that goes with the bindings of `module` is.
 * @param {string} module
 */
export const boundPath = (module) => `${BINDINGS}/${basename(module, ".wasm")}_bg.wasm`;

/**
 * Writes a module's JavaScript bindings, and the module that goes with them.
 * @param {string} module
 * @param {string[]} more flags for wasm-bindgen
 */
export function bind(module, more = []) {
  const flags = ["--target=web", "--no-typescript", ...more];
  execFileSync("wasm-bindgen", [...flags, "--out-dir", BINDINGS, module], { stdio: "inherit" });
}
