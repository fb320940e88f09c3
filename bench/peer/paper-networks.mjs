// The architecture of Yan et al. (2020) as ONNX graphs, with random int8 weights.
//
// Biases and position embeddings are left out, which can only make the peer faster.

import { randomFillSync } from "node:crypto";
import { Graph } from "./graph.mjs";
import { BERT, TRANSFORMER } from "./shape.mjs";

/** The standard deviation of a uniformly random byte. */
const BYTE_SPREAD = 74;

/** Post-norm Transformer blocks. */
class Network extends Graph {
  /**
   * Scaled so that states keep their size: denormal numbers would slow the peer down.
   * @param {string} x
   */
  linear(x, outputs = this.width, inputs = this.width) {
    const scales = new Float32Array(outputs).fill(1 / BYTE_SPREAD / Math.sqrt(inputs));
    return this.product(x, { values: randomFillSync(new Int8Array(outputs * inputs)), scales });
  }

  /** @param {number} tokens */
  embed(tokens) {
    const table = randomFillSync(new Int8Array(tokens * this.width));
    const ids = this.input("tokens", ["batch", "length"], "int32");
    const rows = this.op("Gather", [this.constant(table, [tokens, this.width]), ids]);
    return this.op("DequantizeLinear", [rows, this.constant(Float32Array.of(1 / BYTE_SPREAD), [])]);
  }

  /**
   * @param {string} residual
   * @param {string} x
   */
  addOutput(residual, x, inputs = this.width) {
    const gain = this.constant(new Float32Array(this.width).fill(1));
    const total = this.op("Add", [residual, this.linear(x, this.width, inputs)]);
    return this.op("LayerNormalization", [total, gain]);
  }

  /** @param {string} x */
  projections(x) {
    return this.split(this.linear(x, 3 * this.width), 3);
  }

  /**
   * @param {string} x
   * @param {string} activation
   */
  feedForward(x, activation) {
    return this.addOutput(x, this.op(activation, [this.linear(x, 4 * this.width)]), 4 * this.width);
  }
}

/** @param {Network} net */
function encoder(net) {
  let x = net.embed(TRANSFORMER.tokens);
  for (let layer = 0; layer < TRANSFORMER.layers; layer++) {
    x = net.feedForward(net.addOutput(x, net.attendSelf(net.projections(x), "").mixed), "Relu");
  }
  for (let layer = 0; layer < TRANSFORMER.layers; layer++) {
    net.memoryOutput(`source${layer}`, net.memory(net.linear(x, 2 * net.width)));
  }
}

/**
 * One step of the whole beam. Its hypotheses share one cache, which is never reordered.
 * @param {Network} net
 */
function decoder(net) {
  let x = net.embed(TRANSFORMER.tokens);
  const bias = net.input("bias", [1, 1, "length", "known"]);
  for (let layer = 0; layer < TRANSFORMER.layers; layer++) {
    const own = net.attendSelf(net.projections(x), bias, net.memoryInput(`past${layer}`, "past"));
    net.memoryOutput(`present${layer}`, own.present);
    x = net.addOutput(x, own.mixed);
    x = net.addOutput(
      x,
      net.attend(net.linear(x), net.memoryInput(`source${layer}`, "source"), ""),
    );
    x = net.feedForward(x, "Relu");
  }
  net.output("next", net.op("LogSoftmax", [net.linear(x, TRANSFORMER.tokens)]));
}

/** @param {Network} net */
function reranker(net) {
  let x = net.embed(BERT.tokens);
  for (let layer = 0; layer < BERT.layers; layer++) {
    const projections = net.projections(x);
    if (layer === BERT.layers - 1) [x, projections[0]] = [net.first(x), net.first(projections[0])];
    x = net.feedForward(net.addOutput(x, net.attendSelf(projections, "").mixed), "ms.FastGelu");
  }
  net.output("scores", net.linear(net.op("Tanh", [net.linear(x)]), 2));
}

/** The file of each network, by name. */
export function exportPaperNetworks() {
  return Object.entries({ encoder, decoder, reranker }).map(([name, build]) => {
    const size = name === "reranker" ? BERT : TRANSFORMER;
    const net = new Network({ products: "int8", attention: "fused" }, size);
    build(net);
    return { name, bytes: net.encode() };
  });
}
