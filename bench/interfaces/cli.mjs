// The command line: whole runs, and the answer to each line of a stream.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import * as inputs from "../inputs.mjs";
import { CLI, peakMegabytes } from "../product.mjs";
import { throughput, timeEach } from "../timing.mjs";

const RUNS = 20;

/**
 * @param {string[]} args
 * @param {string} [input]
 */
const run = (args, input) => execFileSync(CLI, args, { input, maxBuffer: 2 ** 28 });

/**
 * Writes a line and waits for its answer, in a process that has already answered once.
 * @param {string[]} args
 * @param {string[]} lines
 */
async function timeStream(args, lines) {
  const child = spawn(CLI, args, { stdio: ["pipe", "pipe", "inherit"] });
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  const ask = async (/** @type {string} */ line) => {
    child.stdin.write(`${line}\n`);
    assert(!(await answers.next()).done, `guiyi ${args.join(" ")} has stopped`);
  };
  await ask("");
  return timeEach(lines, ask).finally(() => child.stdin.end());
}

/**
 * @param {number} rows
 * @param {string[]} args
 * @param {string} input
 */
export async function timeBatch(rows, args, input = "") {
  const start = performance.now();
  const child = spawn(CLI, args, { stdio: ["pipe", "ignore", "inherit"] });
  child.stdin.end(input);
  /** @type {number | undefined} */
  let peak;
  const watch = setInterval(() => {
    peak = peakMegabytes(child.pid) ?? peak;
  }, 5);
  const [status] = await once(child, "exit").finally(() => clearInterval(watch));
  assert.equal(status, 0);
  return throughput(rows, performance.now() - start, peak);
}

/**
 * @template T
 * @param {string} name
 * @param {string} contents
 * @param {(path: string) => Promise<T>} work
 */
export function withFile(name, contents, work) {
  const folder = mkdtempSync(join(tmpdir(), "guiyi-bench-"));
  writeFileSync(join(folder, name), contents);
  return work(join(folder, name)).finally(() => rmSync(folder, { recursive: true }));
}

/** @type {import("./features.mjs").Interface} */
export const cli = {
  async features() {
    const few = inputs.spread(inputs.mentions, RUNS);
    const catalog = inputs.largeCatalog;
    const fewDiagnoses = inputs.spread(inputs.diagnoses, RUNS);
    const diagnose = ["normalize", "--system", "diagnoses"];
    return {
      start: await timeEach(few, (text) => run(["normalize"], text)),
      mention: await timeStream(["normalize"], inputs.mentions),
      long_mention: await timeStream(["normalize"], inputs.longMentions),
      diagnosis: await timeStream(diagnose, inputs.diagnoses),
      diagnosis_start: await timeEach(fewDiagnoses, (text) => run(diagnose, text)),
      diagnosis_catalog_import: await timeEach(
        inputs.diagnosisCatalog ? fewDiagnoses : [],
        (text) => run([...diagnose, "--catalog", String(inputs.diagnosisCatalog)], text),
      ),
      trace: await timeEach(few, (text) => run(["explain", "--format", "json", "--", text])),
      note: await timeStream(["normalize", "--notes"], inputs.notes),
      abstract: await timeEach(inputs.spread(inputs.abstracts, RUNS), (text) =>
        run(["diseases"], text),
      ),
      catalog_import: await timeEach(catalog ? few : [], (text) =>
        run(["normalize", "--catalog", String(catalog)], text),
      ),
    };
  },
  table: (rows) =>
    withFile("table.tsv", inputs.table(rows), (path) =>
      timeBatch(rows, ["normalize", path, "--format", "csv"]),
    ),
};

/**
 * The same rows as lines on standard input.
 * @type {import("./features.mjs").Interface}
 */
export const stream = {
  table: (rows) => timeBatch(rows, ["normalize"], inputs.distinctRows(rows).join("\n")),
};
