// The int8 kernel's rate on real mentions in Chromium, against the limit of its instructions.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import loadWabt from "wabt";
import { replaceStandIns } from "../www/engine/relaxed-simd.js";
import { LABELLED } from "./inputs.mjs";
import { catalogAt, inArena } from "./peer/arena.mjs";
import { loadPasses } from "./peer/workload.mjs";
import { PACKAGE } from "./product.mjs";
import { rounded, sum } from "./timing.mjs";

const DOT = "i16x8.relaxed_dot_i8x16_i7x16_s";
const PRODUCTS_PER_DOT = 16;
const FEATURES = { relaxed_simd: true };
const SUMS = 12;
const LOOPS = 5_000_000;

/**
 * A loop of nothing but the kernel's two instructions, on registers. Each product reads a sum, so
 * that the compiler cannot lift it out of the loop, and there are enough sums to hide the latency.
 */
function limitModule() {
  const sums = Array.from({ length: SUMS }, (_, at) => `$sum${at}`);
  const seeds = [...sums, "$factor"].map(
    (name, at) => `local.get $count i32.const ${at} i32.add i32x4.splat local.set ${name}`,
  );
  const steps = sums.map(
    (name) =>
      `local.get ${name} local.get ${name} local.get $factor ${DOT} i16x8.add local.set ${name}`,
  );
  return `(module (func (export "run") (param $count i32) (result i32)
    ${sums.map((name) => `(local ${name} v128)`).join(" ")} (local $factor v128)
    ${seeds.join(" ")}
    loop ${steps.join(" ")} local.get $count i32.const 1 i32.sub local.tee $count br_if 0 end
    i32.const 0 ${sums.map((name) => `local.get ${name} i32x4.extract_lane 0 i32.add`).join(" ")}))`;
}

/**
 * The indices of the engine's functions that hold the kernel. The release build has no names.
 * @param {Awaited<ReturnType<typeof loadWabt>>} wabt
 */
function kernelFunctions(wabt) {
  const bytes = readFileSync(join(PACKAGE, "assets/engine.wasm"));
  replaceStandIns(bytes);
  const functions = wabt.readWasm(bytes, FEATURES).toText({}).split("\n  (func ");
  const kernels = functions.filter((text) => text.includes(DOT));
  return kernels.map((text) => Number(text.match(/^\(;(\d+);\)/)?.[1]));
}

/**
 * How many multiply-adds the int8 layers do for some passes, at the least: the layers after a
 * rectifier skip most of theirs, and count as none.
 * @param {import("./peer/workload.mjs").Weights} weights
 * @returns {(passes: import("./peer/workload.mjs").Passes) => number}
 */
function productCounter({ names, matrix, sizes, layers, width }) {
  const dense = names.filter((name) => !/(feed_forward|convolution)\.output$/.test(name));
  const size = (/** @type {RegExp} */ pattern) =>
    sum(dense.filter((name) => pattern.test(name)).map((name) => matrix(name).values.length));
  const token = size(/^generator\.(encoder.*(expand|output)|decoder.*source|keys)$/);
  const text = size(/^generator\.code_/);
  const row = size(/^generator\.(decoder.*(expand|output)|features|queries)$/);
  const last = `encoder.${layers("reranker.encoder") - 1}`;
  const pair = size(new RegExp(`^reranker.(${last}.(attention.output|feed_forward.*)|score)$`));
  const pairToken = size(/^reranker\.(encoder.*(expand|output)|score)$/) - pair;
  return ({ sources, batches, pairs }) =>
    sources.flat().length * token +
    Math.min(sources.length, 1) * text +
    batches.flat().length * (row + sizes.writable * width) +
    pairs.length * pair +
    pairs.flat().length * pairToken;
}

export async function measureKernel() {
  const [wabt, { weights, inputs }] = [await loadWabt(), loadPasses(LABELLED.procedures)];
  const kernels = kernelFunctions(wabt).map((index) => `wasm-function[${index}]`);
  const products = sum(inputs.map(({ passes }) => passes).map(productCounter(weights)));
  const limit = wabt.parseWat("limit.wat", limitModule(), FEATURES).toBinary({}).buffer;
  return inArena([["limit.wasm", limit]], async (call, page) => {
    const { texts, catalog } = LABELLED.procedures;
    await call("start", { catalog: catalogAt(catalog) });
    const limitMs = await call("timeModule", { file: "limit.wasm", count: LOOPS, runs: 30 });
    await call("timeEngine", { texts: texts.slice(0, 200) });
    const elapsed = sum(await call("timeEngine", { texts }));
    const session = await page.context().newCDPSession(page);
    await session.send("Profiler.enable");
    await session.send("Profiler.start");
    await call("timeEngine", { texts });
    const { nodes } = (await session.send("Profiler.stop")).profile;
    const samples = (/** @type {(name: string) => boolean} */ wanted) =>
      sum(nodes.map((node) => (wanted(node.callFrame.functionName) && node.hitCount) || 0));
    const share = samples((name) => kernels.includes(name)) / samples((name) => name !== "(idle)");
    assert(share > 0, "the profile has no sample in the kernel");
    const rate = products / (elapsed * share) / 1e6;
    const limitRate = (LOOPS * SUMS * PRODUCTS_PER_DOT) / limitMs / 1e6;
    return {
      megamacs_per_mention: rounded(products / texts.length / 1e6),
      gmacs_per_second: rounded(rate),
      limit_gmacs_per_second: rounded(limitRate),
      share_of_limit: rounded(rate / limitRate),
      share_of_time_outside: rounded(1 - share),
    };
  });
}
