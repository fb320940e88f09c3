// A quick build of the site for development: the page is not optimized, and nothing is shrunk.

import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { basename, join } from "node:path";
import { assemble, readAssets } from "./assemble.mjs";
import { BINDINGS } from "./bundle.mjs";
import { buildModules } from "./cargo.mjs";

const { modules, outDir } = buildModules([
  "--config=profile.release.package.guiyi-page.opt-level=0",
  ...process.argv.slice(2),
]);
for (const module of modules) {
  const bound = join(BINDINGS, `${basename(module, ".wasm")}_bg.wasm`);
  if (statSync(module).mtimeMs > (statSync(bound, { throwIfNoEntry: false })?.mtimeMs ?? 0)) {
    const flags = ["--target=web", "--no-typescript", "--remove-name-section"];
    execFileSync("wasm-bindgen", [...flags, "--out-dir", BINDINGS, module], { stdio: "inherit" });
  }
}
assemble({ data: readAssets(outDir), site: "dist", gzipLevel: 1 });
