// The command line: whole runs, and the answer to each line of a stream.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { saved } from "../files.mjs";
import { frontPages } from "../front-pages.mjs";
import * as inputs from "../inputs.mjs";
import { CLI, peakMegabytes } from "../product.mjs";
import { milliseconds, throughput, timeEach } from "../timing.mjs";
import { timeFeatures } from "./features.mjs";

const RUNS = Math.max(inputs.scaled(20), 2);

/**
 * @param {string[]} args
 * @param {string} [input]
 */
const run = (args, input) => execFileSync(CLI, args, { input, maxBuffer: 2 ** 28, stdio: "pipe" });

/**
 * A whole run for each of a few texts.
 * @param {string[]} args
 * @param {string[]} texts
 */
const timeRuns = (args, texts) => timeEach(inputs.spread(texts, RUNS), (text) => run(args, text));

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

const SHAPES = { entry: ["--row-per", "entry"], slots: ["--into-slots"] };

/** @param {string} system */
const normalize = (system) => ["normalize", "--system", system];
/** @param {string[]} args */
const timeRun = (...args) => milliseconds(() => run(args));

/** @type {import("./features.mjs").Driver} */
const driver = {
  start: (system, texts) => timeRuns(normalize(system), texts),
  answer: (kind, texts) =>
    kind === "diseases"
      ? timeRuns([kind], texts)
      : timeStream(kind === "notes" ? ["normalize", "--notes"] : normalize(kind), texts),
  trace: (system, texts) =>
    timeEach(inputs.spread(texts, RUNS), (text) =>
      run(["explain", "--system", system, "--format", "json", "--", text]),
    ),
  stay: (stays) =>
    timeRuns(
      ["check", "-"],
      stays.map((stay) => frontPages([stay])),
    ),
  code: ({ system, path }) => timeRun(...normalize(system), path, "--format", "csv"),
  read: (path) => timeRun("normalize", path, "--format", "csv"),
  check: ({ path }) => timeRun("check", path, "--format", "jsonl"),
  export: ({ command, path, format, shape }) =>
    timeRun(command, path, "--format", format, ...(shape ? SHAPES[shape] : [])),
  import: (kind, system, path) =>
    timeRuns([...normalize(system), `--${kind}`, path], inputs.LABELLED[system].texts),
};

/** @type {import("./features.mjs").Interface} */
export const cli = {
  features: (size) => timeFeatures(driver, size),
  table(rows) {
    const path = saved(`${rows} rows.tsv`, () => inputs.table(inputs.distinctRows(rows)));
    return timeBatch(rows, ["normalize", path, "--format", "csv"]);
  },
};

/**
 * The same rows as lines on standard input.
 * @type {import("./features.mjs").Interface}
 */
export const stream = {
  table: (rows) => timeBatch(rows, ["normalize"], inputs.distinctRows(rows).join("\n")),
};
