// Asks the engine which network passes each mention takes, and batches them for the peer.

import { execFileSync } from "node:child_process";
import { CLI, ROOT } from "../product.mjs";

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

/**
 * The command's record of each text.
 * @param {string[]} texts
 * @param {string | undefined} catalog
 */
export function records(texts, catalog) {
  return answers([CLI, "normalize", ...(catalog ? ["--catalog", catalog] : [])], texts);
}

/**
 * The network passes of each text, from bench/workload.rs.
 * @param {string[]} texts
 * @param {string | undefined} catalog
 * @returns {Workload[]}
 */
export function workloads(texts, catalog) {
  const example = ["cargo", "run", "--release", "--quiet", "--example", "workload"];
  return answers([...example, ...(catalog ? [catalog] : [])], texts);
}

/**
 * Runs a program that answers each line with a line of JSON.
 * @param {string[]} command
 * @param {string[]} texts
 */
function answers([program = "", ...flags], texts) {
  const output = execFileSync(program, flags, {
    cwd: ROOT,
    input: `${texts.join("\n")}\n`,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  return output
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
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
export function passesOf({ decodings, likeliest_code, pairs, pair_scores }, vocabulary) {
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
