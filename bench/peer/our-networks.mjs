// The networks of src/coder/model/{generator,reranker}.rs as ONNX graphs, with the shipped weights.

import { Graph } from "./graph.mjs";
import { HEADS } from "./shape.mjs";

const POINTER_SCALE = 0.25;
const EMBEDDING_GAIN = 8;
const SHARED_EMBEDDING = "generator.encoder.embedding";

/** @typedef {import("./graph.mjs").Form} Form */
/** @typedef {import("./workload.mjs").Weights} Weights */

/** The blocks of src/nn/layers.rs. Each `name` is a dotted path in the weight file. */
class Network extends Graph {
  /**
   * @param {Form} form
   * @param {Weights} weights
   */
  constructor(form, weights) {
    super(form, { width: weights.width, heads: HEADS });
    this.weights = weights;
  }

  /** @param {string} x */
  normalized(x, width = this.width) {
    const gain = this.constant(new Float32Array(width).fill(1));
    return this.op("SimplifiedLayerNormalization", [x, gain], { epsilon: { float: 1e-5 } });
  }

  /**
   * @param {string} name
   * @param {string} x
   */
  linear(name, x) {
    return this.product(x, this.weights.matrix(name));
  }

  /**
   * @param {string} name
   * @param {string} residual
   * @param {string} x
   */
  addOutput(name, residual, x) {
    return this.op("Add", [residual, this.linear(`${name}.output`, x)]);
  }

  /**
   * @param {string} name
   * @param {string} x
   */
  feedForward(name, x, normalized = this.normalized(x)) {
    return this.addOutput(name, x, this.op("Relu", [this.linear(`${name}.expand`, normalized)]));
  }

  /**
   * Each token comes as three rows of one table: its own, its position's and its role's.
   * @param {string[]} tables
   */
  embed(...tables) {
    const rows = tables.flatMap((name) => [...this.weights.matrix(name).values]);
    const table = Float32Array.from(rows, (value) => value * EMBEDDING_GAIN);
    const tokens = this.input("tokens", ["batch", "length", 3], "int32");
    const parts = this.op("Gather", [
      this.constant(table, [rows.length / this.width, this.width]),
      tokens,
    ]);
    return this.op("ReduceSum", [parts, this.integers(2)], { keepdims: 0 });
  }

  /**
   * @param {string} name
   * @param {boolean} firstsOnly whether the last layer serves only each sequence's first token
   */
  encoder(name, firstsOnly) {
    const embedding = this.weights.names.find((own) => own === `${name}.embedding`);
    const layers = this.weights.layers(name);
    let x = this.embed(embedding ?? SHARED_EMBEDDING, `${name}.marks`);
    let bias = this.input("bias", ["batch", HEADS, "length", "length"]);
    // A window names three rows, and -1 is the row of zeros.
    const windows = this.input("windows", ["batch", "length", 3], "int32");
    const zeros = this.constant(new Float32Array(this.width), [1, this.width]);
    const rows = this.op(
      "Concat",
      [this.op("Reshape", [x, this.integers(-1, this.width)]), zeros],
      {
        axis: 0,
      },
    );
    const near = this.op("Reshape", [
      this.op("Gather", [rows, windows]),
      this.integers(0, 0, 3 * this.width),
    ]);
    x = this.feedForward(`${name}.convolution`, x, this.normalized(near, 3 * this.width));
    for (let layer = 0; layer < layers; layer++) {
      const attention = `${name}.${layer}.attention`;
      const projections = this.split(this.linear(`${attention}.expand`, this.normalized(x)), 3);
      if (firstsOnly && layer === layers - 1) {
        [x, projections[0], bias] = [
          this.first(x),
          this.first(projections[0]),
          this.first(bias, 2),
        ];
      }
      x = this.addOutput(attention, x, this.attendSelf(projections, bias).mixed);
      x = this.feedForward(`${name}.${layer}.feed_forward`, x);
    }
    return this.normalized(x);
  }
}

/** @param {Network} net */
function encoder(net) {
  const states = net.encoder("generator.encoder", false);
  for (let layer = 0; layer < net.weights.layers("generator.decoder"); layer++) {
    const source = net.linear(`generator.decoder.${layer}.source`, states);
    net.memoryOutput(`source${layer}`, net.memory(source));
  }
  net.output("pointer_keys", net.linear("generator.keys", states));
  const features = net.linear("generator.code_features", net.first(states));
  net.output("codes", net.linear("generator.code_embedding", features));
}

/**
 * One batch of new rows. `bias` holds the tree: a row sees only itself and its ancestors.
 * @param {Network} net
 */
function decoder(net) {
  let x = net.embed(SHARED_EMBEDDING, "generator.decoder.marks");
  const bias = net.input("bias", [1, HEADS, "length", "known"]);
  const across = net.input("across", [1, 1, "length", "source"]);
  for (let layer = 0; layer < net.weights.layers("generator.decoder"); layer++) {
    const name = `generator.decoder.${layer}`;
    const projections = net.split(net.linear(`${name}.attention.expand`, net.normalized(x)), 3);
    const own = net.attendSelf(projections, bias, net.memoryInput(`past${layer}`, "past"));
    net.memoryOutput(`present${layer}`, own.present);
    x = net.addOutput(`${name}.attention`, x, own.mixed);
    const queries = net.linear(`${name}.across.expand`, net.normalized(x));
    const source = net.memoryInput(`source${layer}`, "source");
    x = net.addOutput(`${name}.across`, x, net.attend(queries, source, across));
    x = net.feedForward(`${name}.feed_forward`, x);
  }
  x = net.normalized(x);
  const { values, inputs } = net.weights.matrix(SHARED_EMBEDDING);
  const { writable } = net.weights.sizes;
  const logits = net.product(net.linear("generator.features", x), {
    values: values.subarray(0, writable * inputs),
    inputs,
    outputs: writable,
  });
  const keys = net.input("pointer_keys", [
    1,
    "source",
    net.weights.matrix("generator.keys").outputs,
  ]);
  const copies = net.op("Add", [
    net.scores(net.linear("generator.queries", x), keys, POINTER_SCALE),
    net.op("Squeeze", [across, net.integers(1)]),
  ]);
  net.output("next", net.op("LogSoftmax", [net.op("Concat", [logits, copies], { axis: 2 })]));
}

/** @param {Network} net */
function reranker(net) {
  const scores = net.linear("reranker.score", net.encoder("reranker.encoder", true));
  const total = net.op("ReduceSum", [scores, net.integers(2)]);
  net.output("scores", net.op("Mul", [total, net.constant(Float32Array.of(0.5))]));
}

/**
 * The file of each network, by name.
 * @param {Form} form
 * @param {Weights} weights
 */
export function exportOurNetworks(form, weights) {
  return Object.entries({ encoder, decoder, reranker }).map(([name, build]) => {
    const net = new Network(form, weights);
    build(net);
    return { name, bytes: net.encode() };
  });
}
