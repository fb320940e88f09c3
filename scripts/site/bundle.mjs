import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { buildSync } from "esbuild";

/** The folder with wasm-bindgen's output. */
export const BINDINGS = "target/bindings";

/** The oldest browsers that the page supports. esbuild lowers or refuses newer syntax. */
const BROWSERS = ["chrome109", "firefox115", "safari16.4"];

/**
 * @param {import("esbuild").BuildOptions} options
 * @returns {string}
 */
function build(options) {
  const common = {
    bundle: true,
    minify: true,
    target: BROWSERS,
    charset: /** @type {const} */ ("utf8"),
  };
  return buildSync({ ...common, ...options, write: false }).outputFiles[0]?.text ?? "";
}

/**
 * One script, with the bindings and constants that `www/engine/modules.d.ts` declares.
 * @param {string} entry
 * @param {Record<string, unknown>} constants
 * @param {import("esbuild").BuildOptions} options
 */
export function bundleScript(entry, constants = {}, options = {}) {
  const define = Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)]);
  return build({
    entryPoints: [entry],
    alias: {
      "guiyi:page": resolve(BINDINGS, "guiyi-page.js"),
      "guiyi:engine": resolve(BINDINGS, "engine.js"),
    },
    define: Object.fromEntries(define),
    // The bindings use `import.meta` only to find a module that they were not given.
    logOverride: { "empty-import-meta": "silent" },
    ...options,
  });
}

/**
 * The script of a browser's worker.
 * @param {"starter" | "engine"} module
 */
export function bundleWorker(module) {
  const alias = { "guiyi:engine": resolve(BINDINGS, `${module}.js`) };
  return bundleScript("www/engine/web-worker.ts", {}, { alias });
}

/** The shared styles, then the stylesheet beside each view. */
export function bundleStyles() {
  const views = readdirSync("www/page/src", { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".css"))
    .map((path) => `page/src/${path.replaceAll("\\", "/")}`);
  const imports = ["styles/index.css", ...views.sort()].map((path) => `@import "./${path}";`);
  return build({ stdin: { contents: imports.join(""), loader: "css", resolveDir: "www" } });
}
