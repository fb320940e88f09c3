// Asks bench/workload.rs for the weights and each text's network passes, and batches those for the peer.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { ROOT } from "../product.mjs";

/** @typedef {{ids: number[], positions: number[], roles: number[], sequences: {start: number, end: number}[]}} Tokens */
/** @typedef {{mention: Tokens, rows: Tokens, parents: (number | null)[], batch_ends: number[], log_probabilities: (number | null)[]}} Decoding */
/** @typedef {[row: number, probability: number] | null} Code */
/** @typedef {{decodings: Decoding[], likeliest_code: Code, pairs: Tokens, pair_scores: number[]}} Workload as src/coder/trace/workload.rs writes it */

/** @typedef {[id: number, position: number, role: number]} Token rows of one embedding table */
/**
 * @typedef {object} Row one token for the decoder
 * @property {Token} token
 * @property {number} source which of the sources it reads
 * @property {number[]} path the rows from the root to itself, counted over all batches
 * @property {number} probability the engine's, of this token after its parent
 */
/**
 * @typedef {object} Passes
 * @property {Token[][]} sources the text, then its clauses
 * @property {Code} code the engine's likeliest
 * @property {Row[][]} batches
 * @property {Token[][]} pairs
 * @property {number[]} pairScores the engine's
 */

/** @typedef {ReturnType<typeof readWeights>} Weights */

/**
 * @param {string[]} args
 * @param {string} [input]
 */
function ask(args, input) {
  const example = ["run", "--release", "--quiet", "--example", "workload", "--"];
  return execFileSync("cargo", [...example, ...args], { cwd: ROOT, input, maxBuffer: 2 ** 29 });
}

/** @param {string} system */
function readWeights(system) {
  const output = ask(["weights", system]);
  const start = output.indexOf("\n") + 1;
  /** @type {{sizes: {tokens: number, writable: number}, shapes: [string, [number, number]][]}} */
  const { sizes, shapes } = JSON.parse(output.toString("utf8", 0, start));
  const floats = new Float32Array(new Uint8Array(output.subarray(start)).buffer);
  /** @type {Map<string, import("./graph.mjs").Matrix>} */
  const matrices = new Map();
  let at = 0;
  for (const [name, [outputs, inputs]] of shapes) {
    matrices.set(name, { values: floats.subarray(at, at + outputs * inputs), inputs, outputs });
    at += outputs * inputs;
  }
  const names = [...matrices.keys()];
  const matrix = (/** @type {string} */ name) =>
    matrices.get(name) ?? assert.fail(`the weights lack ${name}`);
  const layers = (/** @type {string} */ network) =>
    names.filter((name) => name.startsWith(network) && name.endsWith("feed_forward.output")).length;
  return { sizes, names, matrix, layers, width: matrix("generator.features").inputs };
}

/**
 * A system's shipped weights, and each text with its network passes.
 * @param {import("../inputs.mjs").Labelled} labelled
 */
export function loadPasses({ system, texts, catalog }) {
  const weights = readWeights(system);
  const output = ask(["passes", system, ...(catalog ? [catalog] : [])], `${texts.join("\n")}\n`);
  const lines = String(output).split("\n");
  const inputs = texts.map((text, at) => ({
    text,
    passes: passesOf(JSON.parse(String(lines[at])), weights.sizes.tokens),
  }));
  return { weights, inputs };
}

/**
 * @param {Tokens} tokens
 * @param {number} vocabulary how many rows come before those of positions and roles
 * @returns {Token[]}
 */
function listed({ ids, positions, roles }, vocabulary) {
  return ids.map((id, at) => [
    id,
    vocabulary + Number(positions[at]),
    vocabulary + Number(roles[at]),
  ]);
}

/**
 * The text and its clauses do not depend on each other, so the peer decodes them side by side.
 * @param {Workload} workload
 * @param {number} vocabulary
 * @returns {Passes}
 */
function passesOf({ decodings, likeliest_code, pairs, pair_scores }, vocabulary) {
  const trees = decodings.map((decoding) => ({
    ...decoding,
    tokens: listed(decoding.rows, vocabulary),
    paths: /** @type {number[][]} */ ([]),
  }));
  const steps = Math.max(0, ...trees.map((tree) => tree.batch_ends.length));
  let count = 0;
  const batches = Array.from({ length: steps }, (_, step) =>
    trees.flatMap(({ tokens, paths, parents, batch_ends, log_probabilities }, source) =>
      tokens.slice(paths.length, batch_ends[step] ?? 0).map((token) => {
        const path = [...(paths[parents[paths.length] ?? -1] ?? []), count++];
        const probability = Math.exp(log_probabilities[paths.length] ?? 0);
        paths.push(path);
        return { token, source, path, probability };
      }),
    ),
  );
  const pairTokens = listed(pairs, vocabulary);
  return {
    sources: decodings.map(({ mention }) => listed(mention, vocabulary)),
    code: likeliest_code,
    batches,
    pairs: pairs.sequences.map(({ start, end }) => pairTokens.slice(start, end)),
    pairScores: pair_scores,
  };
}
