// In the browser: the engine and the peer take turns on the page's one thread.

import { milliseconds, sum, timeEach } from "../timing.mjs";
import { replay } from "./replay.mjs";
import { NETWORKS, Peer } from "./runtime.mjs";

/** @typedef {import("./workload.mjs").Passes} Passes */
/** @typedef {Peer["spent"]} Spent */

/** A turn is long enough for each side's weights to stay in the processor's caches. */
const TURN = 20;

/** @typedef {"package" | "baseline"} Build the folder of an npm package */

/** @type {Map<Build, import("guiyi").Guiyi>} */
const engines = new Map();

/**
 * Loads an engine in place of the last one, and gives the time that this took.
 * @param {{system?: string, catalog?: number[], build?: Build}} options
 */
export async function start({ system, catalog, build = "package" }) {
  /** @type {typeof import("guiyi")} */
  const { load } = await import(`/${build}/browser.js`);
  const options = { worker: false, system, catalog: catalog && Uint8Array.from(catalog) };
  engines.get(build)?.close();
  return milliseconds(async () => engines.set(build, await load(options)));
}

/**
 * The engine's time for each text, through its public interface.
 * @param {{texts: string[], method?: "normalize" | "trace", build?: Build}} options
 */
export function timeEngine({ texts, method = "normalize", build = "package" }) {
  const engine = /** @type {import("guiyi").Guiyi} */ (engines.get(build));
  return timeEach(texts, (text) => engine[method](text));
}

/**
 * Each form's time in each network, and how far its outputs are from the engine's.
 * @param {{forms: string[], passes: Passes[], rounds: number}} options
 */
export async function tryForms({ forms, passes, rounds }) {
  const trials = [];
  for (const form of forms) {
    /** @type {import("./replay.mjs").Gaps} */
    const gaps = { probabilities: [], scores: [] };
    const best = passes.map(() => ({ encoder: Infinity, decoder: Infinity, reranker: Infinity }));
    trials.push({ form, peer: await Peer.load(() => form), gaps, best });
  }
  for (let round = 0; round < rounds; round++) {
    for (const { peer, gaps, best } of trials) {
      for (const [at, times] of best.entries()) {
        await replay(peer, /** @type {Passes} */ (passes[at]), gaps);
        const lap = peer.lap();
        for (const network of NETWORKS) times[network] = Math.min(times[network], lap[network]);
      }
    }
  }
  return trials.map(({ form, gaps, best }) => ({ form, gaps, times: best }));
}

/**
 * Each input's best time on both sides, which leaves out warming up and most interruptions.
 * @param {{forms: Record<keyof Spent, string>, inputs: {text: string, passes: Passes}[], rounds: number}} options
 */
export async function race({ forms, inputs, rounds }) {
  const peer = await Peer.load((network) => forms[network]);
  /** @type {import("./replay.mjs").Gaps} */
  const gaps = { probabilities: [], scores: [] };
  const results = inputs.map((input) => ({ input, ours: Infinity, peer: Infinity }));
  for (let round = 0; round < rounds; round++) {
    for (let first = 0; first < results.length; first += TURN) {
      const turn = results.slice(first, first + TURN);
      for (const result of turn) {
        result.ours = Math.min(result.ours, ...(await timeEngine({ texts: [result.input.text] })));
      }
      for (const result of turn) {
        await replay(peer, result.input.passes, gaps);
        result.peer = Math.min(result.peer, sum(Object.values(peer.lap())));
      }
    }
  }
  return { ours: results.map(({ ours }) => ours), peer: results.map(({ peer }) => peer), gaps };
}

/**
 * The fastest of some runs of a module's `run(count)`, in milliseconds.
 * @param {{file: string, count: number, runs: number}} options
 */
export async function timeModule({ file, count, runs }) {
  const { instance } = await WebAssembly.instantiateStreaming(fetch(file));
  const run = /** @type {(count: number) => number} */ (instance.exports.run);
  const times = [];
  for (let at = 0; at < runs; at++) times.push(await milliseconds(() => run(count)));
  return Math.min(...times);
}
