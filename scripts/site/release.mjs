// Trunk's post-build hook: adds the workers to the staged page, and replaces it with the site.
//
// Trunk calls cargo once for each package, which would compile every dependency twice.

import { execSync } from "node:child_process";
import { cpSync, mkdirSync, rmSync } from "node:fs";
import { assemble, readAssets } from "./assemble.mjs";
import { BINDINGS } from "./bundle.mjs";
import { bind, boundPath, buildModules } from "./cargo.mjs";
import { putStandIns } from "./stand-ins.mjs";

/**
 * A browser compiles each function on its first call, so large ones slow the start. In the order
 * of their names, like functions are neighbours, and gzip saves a tenth more.
 */
const SHRINK =
  "-O2 --enable-simd --enable-relaxed-simd --enable-bulk-memory --enable-nontrapping-float-to-int --one-caller-inline-max-function-size=30 --reorder-functions-by-name";

const site = process.env.TRUNK_STAGING_DIR;
if (!site) throw new Error("run this through `make site`");
rmSync(BINDINGS, { recursive: true, force: true });
cpSync(site, BINDINGS, { recursive: true });
rmSync(site, { recursive: true });
mkdirSync(site);
const { modules, outDir } = buildModules();
for (const worker of modules.filter((module) => !module.endsWith("guiyi-page.wasm"))) {
  bind(worker);
  // Through a shell, because on Windows npm installs wasm-opt as a batch file.
  execSync(`wasm-opt ${SHRINK} ${boundPath(worker)} -o ${boundPath(worker)}`, { stdio: "inherit" });
  putStandIns(boundPath(worker));
}
assemble({ data: readAssets(outDir), site });
