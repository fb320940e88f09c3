// Our whole pipeline against onnxruntime-web on our own networks.

import assert from "node:assert/strict";
import { spread } from "../inputs.mjs";
import { latency, rounded, sum } from "../timing.mjs";
import { catalogAt, inArena } from "./arena.mjs";
import { exportOurNetworks } from "./our-networks.mjs";
import { loadPasses } from "./workload.mjs";

/** @type {import("./graph.mjs").Form[]} */
const FORMS = [
  { products: "f32", attention: "fused" },
  { products: "f32", attention: "plain" },
  { products: "int8", attention: "fused" },
  { products: "int8", attention: "plain" },
  { products: "nbits8", attention: "fused" },
];
const TRIAL_TEXTS = 30;
const ROUNDS = 2;
/**
 * The mean gap that shows a graph to be another network. In f32 only the engine's rounding of
 * activations to 8 bits sets the two sides apart.
 */
const TOLERANCE = { probabilities: 0.01, scores: 0.2 };

/** @typedef {import("./runtime.mjs").Network} Network */
/** @typedef {import("./replay.mjs").Gaps} Gaps */

/** @param {import("./graph.mjs").Form} form */
const nameOf = ({ products, attention }) => `${products}-${attention}`;

/** @param {number[]} gaps */
const largest = (gaps) => gaps.reduce((a, b) => Math.max(a, b), 0);

/** @param {Gaps} gaps */
function agreement({ probabilities, scores }) {
  const summary = (/** @type {number[]} */ gaps) => ({
    mean: rounded(sum(gaps) / gaps.length),
    largest: rounded(largest(gaps)),
  });
  return { token_probability: summary(probabilities), pair_score: summary(scores) };
}

/** @param {import("../inputs.mjs").Labelled} labelled */
export function measureSameModel(labelled) {
  const { weights, inputs } = loadPasses(labelled);
  /** @type {[string, Uint8Array][]} */
  const files = FORMS.flatMap((form) =>
    exportOurNetworks(form, weights).map(
      ({ name, bytes }) =>
        /** @type {[string, Uint8Array]} */ ([`${nameOf(form)}-${name}.onnx`, bytes]),
    ),
  );
  return inArena(files, async (call) => {
    await call("start", { system: labelled.system, catalog: catalogAt(labelled.catalog) });
    const passes = spread(inputs, TRIAL_TEXTS).map((input) => input.passes);
    const trials = await call("tryForms", { forms: FORMS.map(nameOf), passes, rounds: ROUNDS });
    for (const { form, gaps } of trials.filter(({ form }) => form.startsWith("f32"))) {
      for (const kind of /** @type {const} */ (["probabilities", "scores"])) {
        const gap = sum(gaps[kind]) / gaps[kind].length;
        assert(gap < TOLERANCE[kind], `the ${kind} of ${form} are ${gap} from the engine's`);
      }
    }
    const mean = (/** @type {(typeof trials)[number]} */ trial, /** @type {Network} */ network) =>
      rounded(sum(trial.times.map((times) => times[network])) / passes.length);
    const fastest = (/** @type {Network} */ network) =>
      trials.reduce((a, b) => (mean(b, network) < mean(a, network) ? b : a)).form;
    const forms = perNetwork(fastest);
    await call("timeEngine", { texts: spread(labelled.texts, TRIAL_TEXTS) });
    const { ours, peer, gaps } = await call("race", { forms, inputs, rounds: ROUNDS });
    return {
      ...comparison(ours, peer),
      forms,
      agreement: agreement(gaps),
      trials: trials.map((trial) => ({
        form: trial.form,
        mean_ms: perNetwork((network) => mean(trial, network)),
        agreement: agreement(trial.gaps),
      })),
    };
  });
}

/**
 * @template T
 * @param {(network: Network) => T} value
 */
function perNetwork(value) {
  return { encoder: value("encoder"), decoder: value("decoder"), reranker: value("reranker") };
}

/**
 * @param {number[]} ours
 * @param {number[]} peer
 */
function comparison(ours, peer) {
  const side = (/** @type {number[]} */ times) => ({
    ...latency(times),
    mean_ms: rounded(sum(times) / times.length),
  });
  return { ratio: rounded(sum(peer) / sum(ours)), guiyi: side(ours), onnxruntime_web: side(peer) };
}
