// A page in Chromium that holds the npm package, the baseline's, onnxruntime-web and race.mjs.

import { mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { serveFolder } from "../../scripts/static-server.mjs";
import { BASELINE } from "../baseline-build.mjs";
import { PACKAGE, ROOT, sharpenClock, withChromium } from "../product.mjs";

const imports = {
  "onnxruntime-web/wasm": "./bench/node_modules/onnxruntime-web/dist/ort.wasm.min.mjs",
};
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".wasm": "application/wasm",
};

/** @typedef {typeof import("./race.mjs")} Race */
/** @typedef {<Name extends keyof Race>(name: Name, argument: Parameters<Race[Name]>[0]) => Promise<Awaited<ReturnType<Race[Name]>>>} Call */

/**
 * A catalog as `start` takes it.
 * @param {string | undefined} path
 */
export const catalogAt = (path) => (path ? [...readFileSync(path)] : undefined);

/**
 * Runs `work` on a new page. `call` runs a function of race.mjs in the page.
 * @template T
 * @param {[name: string, bytes: Uint8Array][]} files what the page may fetch
 * @param {(call: Call, page: import("../product.mjs").Page) => Promise<T>} work
 */
export async function inArena(files, work) {
  const folder = mkdtempSync(join(tmpdir(), "guiyi-bench-"));
  const html = `<!doctype html><script type="importmap">${JSON.stringify({ imports })}</script>`;
  writeFileSync(join(folder, "index.html"), html);
  for (const [name, bytes] of files) writeFileSync(join(folder, name), bytes);
  symlinkSync(PACKAGE, join(folder, "package"));
  symlinkSync(BASELINE.package, join(folder, "baseline"));
  symlinkSync(join(ROOT, "bench"), join(folder, "bench"));
  const server = await serveFolder(folder, { types: TYPES, intercept: sharpenClock });
  try {
    return await withChromium(async (browser) => {
      const page = await browser.newPage();
      await page.goto(server.url);
      /** @type {Call} */
      const call = async (name, argument) => {
        // As JSON text, since Playwright is slow to carry large objects.
        const reply = await page.evaluate(
          async ({ module, name, json }) =>
            JSON.stringify((await (await import(module))[name](JSON.parse(json))) ?? null),
          { module: "/bench/peer/race.mjs", name, json: JSON.stringify(argument) },
        );
        return JSON.parse(reply);
      };
      return work(call, page);
    });
  } finally {
    await server.close();
    rmSync(folder, { recursive: true });
  }
}
