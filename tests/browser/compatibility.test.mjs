// What the build may ask of a browser and of a connection.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { DIST } from "./support/browser.mjs";

/** The WebAssembly features of Chrome 109, Firefox 115 and Safari 16.4 that compilers emit. */
const FEATURES = [
  "simd",
  "bulk-memory",
  "sign-ext",
  "mutable-globals",
  "nontrapping-float-to-int",
  "multivalue",
  "reference-types",
];

/** Features that those browsers lack, and that esbuild cannot lower. `tsc` checks the language's own. */
const TOO_NEW = {
  style:
    /:has\(|color-mix\(|light-dark\(|oklch\(|subgrid|@scope|@starting-style|:popover-open|anchor-name|field-sizing|\d(lh|rlh)\b/,
  script:
    /\b(showPopover|startViewTransition|checkVisibility|AbortSignal\.any|URL\.(canParse|parse)|withResolvers|fromBase64|scheduler\.yield)\b/,
};

const asset = (name) =>
  join(
    DIST,
    "assets",
    readdirSync(join(DIST, "assets")).find((file) => file.startsWith(`${name}-`)),
  );
const validate = (name) =>
  execFileSync(
    "wasm-opt",
    ["--mvp-features", ...FEATURES.map((feature) => `--enable-${feature}`), "--quiet", asset(name)],
    { stdio: "pipe", maxBuffer: 2 ** 30 },
  );

test("the modules need only what Chrome 109 has, and the engine does use SIMD", () => {
  for (const module of ["page", "starter", "engine"]) validate(module);
  // The instruction at the heart of the int8 kernel: i32x4.dot_i16x8_s.
  assert(readFileSync(asset("engine")).includes(Buffer.from([0xfd, 0xba, 0x01])));
});

test("the styles and scripts use nothing newer than Chrome 109", () => {
  const page = readFileSync(join(DIST, "index.html"), "utf8");
  assert.equal(page.match(/<style>.*<\/style>/s)[0].match(TOO_NEW.style)?.[0], undefined);
  assert.equal(page.match(TOO_NEW.script)?.[0], undefined);
});

test("the first load is at most 8 MB compressed", (t) => {
  const files = [join(DIST, "index.html"), ...["page", "starter", "procedures"].map(asset)];
  const sizes = files.map((file) => gzipSync(readFileSync(file)).length);
  const total = sizes.reduce((sum, size) => sum + size);
  t.diagnostic(`gzip: ${sizes.join(" + ")} = ${total} bytes`);
  assert(total <= 8e6);
});
