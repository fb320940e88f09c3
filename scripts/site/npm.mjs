// Writes the npm package, target/guiyi-VERSION.tgz, from the site that was built last.

import { execSync } from "node:child_process";
import { copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { publishedAssets } from "./assemble.mjs";
import { BINDINGS, bundleScript, bundleWorker } from "./bundle.mjs";

const folder = "target/npm";
rmSync(folder, { recursive: true, force: true });
mkdirSync(join(folder, "assets"), { recursive: true });

const files = [
  { name: "engine", file: "engine.wasm", bytes: readFileSync(join(BINDINGS, "engine_bg.wasm")) },
  ...Object.entries(publishedAssets("dist")).map(([name, bytes]) => ({
    name,
    file: `${name}.bin`,
    bytes,
  })),
];
for (const { file, bytes } of files) writeFileSync(join(folder, "assets", file), bytes);
const entries = files.map(
  ({ name, file }) =>
    `  "${name}": { file: "${file}", url: () => new URL("./assets/${file}", import.meta.url) },\n`,
);
writeFileSync(join(folder, "assets.js"), `export const ASSETS = {\n${entries.join("")}};\n`);

const WORKER_SCRIPT = bundleWorker("engine");
for (const entry of ["browser", "node", "node-worker"]) {
  const script = bundleScript(
    `www/package/${entry}.ts`,
    { WORKER_SCRIPT },
    { format: "esm", minify: false, external: ["./assets.js", "node:*"] },
  );
  writeFileSync(join(folder, `${entry}.js`), script);
}
// On Windows npm and tsc are batch files, which only a shell can start.
execSync("npm exec --no -- tsc -p www/package", { stdio: "inherit" });

const manifest = JSON.parse(readFileSync("www/package/package.json", "utf8"));
manifest.version = readFileSync("Cargo.toml", "utf8").match(/^version = "(.*)"/m)?.[1];
writeFileSync(join(folder, "package.json"), JSON.stringify(manifest, null, 2));
copyFileSync("docs/javascript.md", join(folder, "README.md"));
for (const licence of ["LICENSE-MIT", "LICENSE-APACHE"])
  copyFileSync(licence, join(folder, licence));
execSync("npm pack --silent --pack-destination ..", { cwd: folder, stdio: "inherit" });
