// In the browser: the engine and the peer take turns on the page's one thread.

import { load } from "guiyi";
import { milliseconds, sum } from "../timing.mjs";
import { replayOurs, replayPaper } from "./replay.mjs";
import { NETWORKS, Peer } from "./runtime.mjs";

/** @typedef {import("./workload.mjs").Passes} Passes */
/** @typedef {Peer["spent"]} Spent */

/** A turn is long enough for each side's weights to stay in the processor's caches. */
const TURN = 20;

/** @type {import("guiyi").Guiyi} */
let engine;

/** @param {{catalog: string | undefined}} options */
export async function start({ catalog }) {
  engine = await load({ worker: false, catalog });
}

/**
 * The engine's time for each text, through its public interface.
 * @param {string[]} texts
 */
export async function timeEngine(texts) {
  const times = [];
  for (const text of texts) times.push(await milliseconds(() => engine.normalize(text)));
  return times;
}

/**
 * The same for diagnoses. Each is coded once, so the times include building tries and the index.
 * @param {{texts: string[], catalog: string | undefined}} options
 */
export async function timeDiagnoses({ texts, catalog }) {
  const coder = await load({ worker: false, system: "diagnoses", catalog });
  const times = [];
  for (const text of texts) times.push(await milliseconds(() => coder.normalize(text)));
  coder.close();
  return times;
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
        await replayOurs(peer, /** @type {Passes} */ (passes[at]), gaps);
        const lap = peer.lap();
        for (const network of NETWORKS) times[network] = Math.min(times[network], lap[network]);
      }
    }
  }
  return trials.map(({ form, gaps, best }) => ({ form, gaps, times: best }));
}

/**
 * Each input's best time on both sides, which leaves out warming up and most interruptions.
 * @template {{text: string}} Input
 * @param {Peer} peer
 * @param {Input[]} inputs
 * @param {number} rounds
 * @param {(input: Input) => Promise<void>} replay
 */
async function race(peer, inputs, rounds, replay) {
  const results = inputs.map((input) => ({ input, ours: Infinity, peer: Infinity }));
  for (let round = 0; round < rounds; round++) {
    for (let first = 0; first < results.length; first += TURN) {
      const turn = results.slice(first, first + TURN);
      for (const result of turn) {
        result.ours = Math.min(result.ours, ...(await timeEngine([result.input.text])));
      }
      for (const result of turn) {
        await replay(result.input);
        result.peer = Math.min(result.peer, sum(Object.values(peer.lap())));
      }
    }
  }
  return { ours: results.map(({ ours }) => ours), peer: results.map(({ peer }) => peer) };
}

/** @param {{forms: Record<keyof Spent, string>, inputs: {text: string, passes: Passes}[], rounds: number}} options */
export async function raceSameModel({ forms, inputs, rounds }) {
  const peer = await Peer.load((network) => forms[network]);
  /** @type {import("./replay.mjs").Gaps} */
  const gaps = { probabilities: [], scores: [] };
  const replay = (/** @type {{passes: Passes}} */ { passes }) => replayOurs(peer, passes, gaps);
  return { ...(await race(peer, inputs, rounds, replay)), gaps };
}

/** @param {{inputs: {text: string, mention: number, names: number[]}[], rounds: number}} options */
export async function racePaperModel({ inputs, rounds }) {
  const peer = await Peer.load(() => "paper");
  for (const input of inputs.slice(0, 2)) await replayPaper(peer, input);
  peer.lap();
  return race(peer, inputs, rounds, (input) => replayPaper(peer, input));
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
