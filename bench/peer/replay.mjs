// In the browser: runs one mention's network passes in onnxruntime-web.

import { closedBias, Decoding, integers } from "./runtime.mjs";
import { HEADS, SLOPES } from "./shape.mjs";

/** @typedef {import("./runtime.mjs").Peer} Peer */
/** @typedef {import("./workload.mjs").Token} Token */
/** @typedef {import("./workload.mjs").Row} Row */
/** @typedef {{probabilities: number[], scores: number[]}} Gaps from each of the engine's results */

const UNKNOWN = 0;

/**
 * An encoder's inputs. Each line of the batch holds sequences end to end, and is then padded.
 * @param {Token[][][]} lines
 */
function encoderInputs(lines) {
  const length = Math.max(...lines.map((line) => line.flat().length));
  const tokens = Array(lines.length * length * 3).fill(0);
  const windows = tokens.map(() => -1);
  const bias = closedBias(lines.length, HEADS, length, length);
  lines.forEach((sequences, line) => {
    let start = 0;
    for (const sequence of sequences) {
      sequence.forEach((token, at) => {
        const row = line * length + start + at;
        const near = [-1, 0, 1].map((step) => (sequence[at + step] ? row + step : -1));
        tokens.splice(3 * row, 3, ...token);
        windows.splice(3 * row, 3, ...near);
        SLOPES.forEach((slope, head) => {
          const discounts = sequence.map((_, other) => -slope * Math.abs(at - other));
          bias.data.set(discounts, ((line * HEADS + head) * length + start + at) * length + start);
        });
      });
      start += sequence.length;
    }
  });
  const shape = [lines.length, length, 3];
  return {
    tokens: integers(tokens, ...shape),
    windows: integers(windows, ...shape),
    bias: bias.tensor,
  };
}

/**
 * @param {Row[]} rows
 * @param {number} known how many rows there are with these
 * @param {Token[][]} sources
 */
function decoderInputs(rows, known, sources) {
  const owners = sources.flatMap((tokens, source) => tokens.map(() => source));
  const bias = closedBias(1, HEADS, rows.length, known);
  const across = closedBias(1, 1, rows.length, owners.length);
  rows.forEach(({ path, source }, at) => {
    const first = at * owners.length;
    across.data.fill(0, first + owners.indexOf(source), first + owners.lastIndexOf(source) + 1);
    SLOPES.forEach((slope, head) => {
      path.forEach((row, depth) => {
        bias.data[(head * rows.length + at) * known + row] = -slope * (path.length - 1 - depth);
      });
    });
  });
  const tokens = rows.flatMap((row) => row.token);
  return { tokens: integers(tokens, 1, rows.length, 3), bias: bias.tensor, across: across.tensor };
}

/**
 * The probability of writing or copying a token.
 * @param {number} id
 * @param {Float32Array} next log probabilities: the writable tokens, then the source's
 * @param {Token[]} source
 */
function probabilityOf(id, next, source) {
  const writable = next.length - source.length;
  const copies = source.flatMap(([other], at) => (other === id ? [writable + at] : []));
  const ways = id < writable ? [id, ...copies] : copies;
  return ways.reduce((total, at) => total + Math.exp(Number(next[at])), 0);
}

/**
 * Runs the networks on the rows that the engine computed.
 * @param {Peer} peer
 * @param {import("./workload.mjs").Passes} passes
 * @param {Gaps} gaps
 */
export async function replay(peer, { sources, code, batches, pairs, pairScores }, gaps) {
  if (!code) return;
  const encoded = await peer.run("encoder", encoderInputs([sources]));
  gaps.probabilities.push(
    Math.abs(1 / (1 + Math.exp(-Number(encoded.codes?.data[code[0]]))) - code[1]),
  );
  const decoding = new Decoding(peer, encoded);
  /** @type {Float32Array[]} */
  const nexts = [];
  for (const rows of batches) {
    const next = await decoding.step(decoderInputs(rows, nexts.length + rows.length, sources));
    const width = next.length / rows.length;
    nexts.push(...rows.map((_, at) => next.subarray(at * width, (at + 1) * width)));
  }
  const source = sources.flat();
  for (const { token, path, probability } of batches.flat()) {
    const next = nexts[path.at(-2) ?? -1];
    // Characters outside the vocabulary share one id here, so their copies cannot be told apart.
    if (!next || token[0] === UNKNOWN) continue;
    gaps.probabilities.push(Math.abs(probabilityOf(token[0], next, source) - probability));
  }
  if (pairs.length === 0) return;
  const { scores } = await peer.run("reranker", encoderInputs(pairs.map((pair) => [pair])));
  gaps.scores.push(...pairScores.map((score, at) => Math.abs(Number(scores?.data[at]) - score)));
}
