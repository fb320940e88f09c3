// `node bench/run.mjs [PART…]` times the built product, writes target/bench.json, and prints the
// tables of docs/performance.md. Named parts replace their own figures and keep the others.
// `usual` stands for all but the `-large` ones.

import { execSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus, loadavg } from "node:os";
import { dirname, join } from "node:path";
import { removeFiles } from "./files.mjs";
import { mentionSource, mentions } from "./inputs.mjs";
import { ROOT, withChromium } from "./product.mjs";
import { report } from "./report.mjs";
import { milliseconds, rounded } from "./timing.mjs";

const OUTPUT = join(ROOT, "target/bench.json");

// The parts import the peer, so they can be loaded only once it is installed.
const quietly = "--silent --no-audit --no-fund --no-package-lock --ignore-scripts";
execSync(`npm install ${quietly}`, { cwd: join(ROOT, "bench"), stdio: "inherit" });
const { PARTS } = await import("./parts.mjs");

const usual = Object.keys(PARTS).filter((name) => !name.endsWith("-large"));
const named = process.argv.slice(2).flatMap((name) => (name === "usual" ? usual : name));
if (named.some((name) => !Object.hasOwn(PARTS, name))) {
  console.error(`bench: the parts are usual, ${Object.keys(PARTS).join(", ")}`);
  process.exit(2);
}

const earlier = named.length > 0 && existsSync(OUTPUT) ? readFileSync(OUTPUT, "utf8") : "{}";
const results = {
  ...{ ratios: {}, features: {}, tables: {}, runs: {} },
  ...JSON.parse(earlier),
  machine: {
    processor: cpus()[0]?.model,
    cores: availableParallelism(),
    chromium: await withChromium(async (browser) => browser.version()),
    node: process.version,
  },
  mentions: { source: mentionSource, count: mentions.length },
};

mkdirSync(dirname(OUTPUT), { recursive: true });
removeFiles();
for (const name of named.length > 0 ? named : Object.keys(PARTS)) {
  // One broken part should not cost the figures of the others.
  const part = () =>
    PARTS[name]?.(results).catch((error) => {
      console.error(`bench: ${name} failed, and its figures are not new:`, error);
      process.exitCode = 1;
    });
  const seconds = rounded((await milliseconds(part)) / 1000);
  results.runs[name] = { seconds, load_average: loadavg()[0] };
  writeFileSync(OUTPUT, `${JSON.stringify(results, null, 2)}\n`);
  console.error(`bench: ${name} took ${seconds} s`);
}
removeFiles();
console.log(report(results));
