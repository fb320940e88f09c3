import { spawnSync } from "node:child_process";

/**
 * Builds the WebAssembly modules, if they are stale.
 * @param {string[]} flags more flags for cargo
 * @returns {{modules: string[], outDir: string}} the modules, and the `OUT_DIR` of the `guiyi` crate
 */
export function buildModules(flags = []) {
  const target = ["--release", "--target", "wasm32-unknown-unknown", "-p", "guiyi-page"];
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
