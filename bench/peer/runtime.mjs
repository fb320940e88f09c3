// In the browser: onnxruntime-web on one thread, with a clock on each network.

import { env, InferenceSession, Tensor } from "onnxruntime-web/wasm";

env.wasm.numThreads = 1;

export const NETWORKS = /** @type {const} */ (["encoder", "decoder", "reranker"]);
/** @typedef {(typeof NETWORKS)[number]} Network */
/** @typedef {Record<string, Tensor>} Tensors */

export class Peer {
  /** The milliseconds inside each network's runs. Building the inputs is not counted. */
  spent = { encoder: 0, decoder: 0, reranker: 0 };

  /** @param {Record<Network, InferenceSession>} sessions */
  constructor(sessions) {
    this.sessions = sessions;
  }

  /** @param {(network: Network) => string} form which file to load for each network */
  static async load(form) {
    const open = (/** @type {Network} */ network) =>
      InferenceSession.create(`${form(network)}-${network}.onnx`, {
        graphOptimizationLevel: "all",
        // Shapes change with every run, so a plan of memory for one shape is wasted.
        enableMemPattern: false,
        enableCpuMemArena: true,
      });
    const [encoder, decoder] = [await open("encoder"), await open("decoder")];
    return new Peer({ encoder, decoder, reranker: await open("reranker") });
  }

  /**
   * @param {Network} network
   * @param {Tensors} inputs
   */
  async run(network, inputs) {
    const start = performance.now();
    const outputs = await this.sessions[network].run(inputs);
    this.spent[network] += performance.now() - start;
    return outputs;
  }

  /** Reads the clocks, and resets them. */
  lap() {
    const { spent } = this;
    this.spent = { encoder: 0, decoder: 0, reranker: 0 };
    return spent;
  }
}

/** A decoder's key-value cache, and what it reads of the encoder. */
export class Decoding {
  /**
   * @param {Peer} peer
   * @param {Tensors} encoded
   */
  constructor(peer, encoded) {
    const [, heads = 0, , features = 0] = encoded.source0_key?.dims ?? [];
    const empty = new Tensor(new Float32Array(), [1, heads, 0, features]);
    const names = peer.sessions.decoder.inputNames;
    this.peer = peer;
    this.inputs = Object.fromEntries(names.map((name) => [name, encoded[name] ?? empty]));
  }

  /**
   * Gives the log probabilities of what follows each new row.
   * @param {Tensors} rows
   */
  async step(rows) {
    const { next, ...cache } = await this.peer.run("decoder", { ...this.inputs, ...rows });
    for (const [name, tensor] of Object.entries(cache)) {
      this.inputs[name.replace("present", "past")] = tensor;
    }
    return /** @type {Float32Array} */ (next?.data);
  }
}

/**
 * An attention bias that hides everything, to be opened where a query may look.
 * @param {number[]} shape
 */
export function closedBias(...shape) {
  const data = new Float32Array(shape.reduce((a, b) => a * b)).fill(-10_000);
  return { data, tensor: new Tensor(data, shape) };
}

/**
 * @param {number[]} values
 * @param {number[]} shape
 */
export const integers = (values, ...shape) => new Tensor(Int32Array.from(values), shape);
