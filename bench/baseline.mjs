// The present build against an earlier commit's. They take turns, so a busy host slows both alike.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { BASELINE, buildBaseline, COMMIT } from "./baseline-build.mjs";
import { abstracts, LABELLED, scaled, spread } from "./inputs.mjs";
import { catalogAt, inArena } from "./peer/arena.mjs";
import { CLI } from "./product.mjs";
import { latency, rounded, sum } from "./timing.mjs";

const RUNS = 5;
const STARTS = Math.max(scaled(20), 2);
const ROUNDS = 2;
const TURN = 50;

/** @typedef {{baseline: number, present: number}} Pair in milliseconds */

/** @param {Pair} pair */
const compared = ({ baseline, present }) => ({
  baseline_ms: rounded(baseline),
  present_ms: rounded(present),
  ratio: rounded(baseline / present),
});

/**
 * Node cannot read a child's CPU time, so the shell does.
 * @param {string[]} command
 * @param {string} input
 */
function timeRun(command, input) {
  const script = 'TIMEFORMAT="%3R %3U %3S"; time "$@" >/dev/null';
  const { status, stderr } = spawnSync("bash", ["-c", script, "bash", ...command], { input });
  assert.equal(status, 0, String(stderr));
  const seconds = String(stderr).trim().replaceAll(",", ".").split(/\s/).slice(-3).map(Number);
  return { elapsed: 1000 * Number(seconds[0]), cpu: 1000 * sum(seconds.slice(1)) };
}

/**
 * The median of whole runs, one of each side for each input.
 * @param {string[]} args
 * @param {string[]} inputs
 */
function raceCommands(args, inputs) {
  const runs = inputs.map((input) => ({
    baseline: timeRun([BASELINE.cli, ...args], input),
    present: timeRun([CLI, ...args], input),
  }));
  const by = (/** @type {"elapsed" | "cpu"} */ clock) => {
    const median = (/** @type {keyof Pair} */ side) =>
      latency(runs.map((run) => run[side][clock])).median_ms;
    return compared({ baseline: median("baseline"), present: median("present") });
  };
  return { elapsed: by("elapsed"), cpu: by("cpu") };
}

/**
 * The CPU time of the page's thread. Each turn counts with its best round.
 * @param {import("./inputs.mjs").Labelled} labelled
 */
function raceInChromium({ texts, catalog }) {
  return inArena([], async (call, page) => {
    const session = await page.context().newCDPSession(page);
    await session.send("Performance.enable");
    const threadTime = async () => {
      const { metrics } = await session.send("Performance.getMetrics");
      return 1000 * Number(metrics.find(({ name }) => name === "ThreadTime")?.value);
    };
    const builds = /** @type {const} */ (["baseline", "package"]);
    for (const build of builds) await call("start", { build, catalog: catalogAt(catalog) });
    /** @type {Record<(typeof builds)[number], number[]>} */
    const best = { baseline: [], package: [] };
    for (let round = 0; round < ROUNDS; round++) {
      for (let turn = 0; turn * TURN < texts.length; turn++) {
        for (const build of builds) {
          const before = await threadTime();
          await call("timeEngine", { build, texts: texts.slice(turn * TURN, (turn + 1) * TURN) });
          best[build][turn] = Math.min(
            best[build][turn] ?? Infinity,
            (await threadTime()) - before,
          );
        }
      }
    }
    return compared({ baseline: sum(best.baseline), present: sum(best.package) });
  });
}

export async function measureBaseline() {
  if (!buildBaseline()) {
    console.error(`bench: no race with ${COMMIT}: the history lacks it; try git fetch --unshallow`);
    return undefined;
  }
  const { texts, catalog } = LABELLED.procedures;
  const normalize = ["normalize", ...(catalog ? ["--catalog", catalog] : [])];
  const openings = spread(abstracts, STARTS).map((text) => text.replace(/\. .*/, "."));
  return {
    native: raceCommands(normalize, Array(RUNS).fill(texts.join("\n"))).cpu,
    chromium: await raceInChromium(LABELLED.procedures),
    diseases_start: openings.length > 0 ? raceCommands(["diseases"], openings) : undefined,
  };
}
