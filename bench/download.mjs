// The bytes that a visitor downloads.

import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { SITE } from "./product.mjs";
import { sum } from "./timing.mjs";

/** What www/host/boot.ts waits for. The other assets follow once the page works. */
const FIRST_LOAD = /^(page|starter|procedures)-/;

/** @param {string[]} paths */
function sizes(paths) {
  const files = paths.map((path) => readFileSync(join(SITE, path)));
  const total = (/** @type {(file: Buffer) => Buffer} */ pack) =>
    sum(files.map((file) => pack(file).length));
  return { plain: total((file) => file), gzip: total(gzipSync) };
}

export function measureDownload() {
  const assets = readdirSync(join(SITE, "assets"));
  const path = (/** @type {string} */ name) => join("assets", name);
  return {
    first_load: sizes(["index.html", ...assets.filter((name) => FIRST_LOAD.test(name)).map(path)]),
    afterwards: sizes(["sw.js", ...assets.filter((name) => !FIRST_LOAD.test(name)).map(path)]),
    diagnoses: sizes(assets.filter((name) => name.startsWith("diagnoses-")).map(path)),
    single_file: statSync(join(SITE, "guiyi.html")).size,
  };
}
