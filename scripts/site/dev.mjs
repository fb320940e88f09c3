// A quick build of the site for development: the page is not optimized, and nothing is shrunk.

import { statSync } from "node:fs";
import { assemble, readAssets } from "./assemble.mjs";
import { bind, boundPath, buildModules } from "./cargo.mjs";
import { putStandIns } from "./stand-ins.mjs";

const { modules, outDir } = buildModules([
  "--config=profile.release.package.guiyi-page.opt-level=0",
  ...process.argv.slice(2),
]);
for (const module of modules) {
  const bound = statSync(boundPath(module), { throwIfNoEntry: false });
  if (statSync(module).mtimeMs <= (bound?.mtimeMs ?? 0)) continue;
  bind(module, ["--remove-name-section"]);
  if (!module.endsWith("guiyi-page.wasm")) putStandIns(boundPath(module));
}
assemble({ data: readAssets(outDir), site: "dist", gzipLevel: 1 });
