// Reads the matrices of a weight file, as src/nn/weights.rs lays them out.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { GGMLQuantizationType, gguf } from "@huggingface/gguf";

const BLOCK = 32;
const SCALE_BYTES = 2;
const CHECKSUM_BYTES = 4;

/** @typedef {import("./graph.mjs").Matrix} Matrix */
/** @typedef {{tokens: number, writable: number, codes: number}} Sizes */
/** @typedef {{sizes: Sizes, names: string[], matrix: (name: string) => Matrix}} Weights */

/** @param {number} bits a 16-bit float that is not negative */
function fromHalf(bits) {
  const [exponent, fraction] = [bits >> 10, bits & 1023];
  return exponent === 0 ? fraction * 2 ** -24 : (1024 + fraction) * 2 ** (exponent - 25);
}

/**
 * @param {string} path
 * @returns {Promise<Weights>}
 */
export async function readWeights(path) {
  const { tensorInfos, tensorDataOffset } = await gguf(path, { allowLocalFile: true });
  const file = readFileSync(path);
  const description = file.subarray(file.lastIndexOf(0, -CHECKSUM_BYTES - 1) + 1, -CHECKSUM_BYTES);
  /** @param {string} name */
  const matrix = (name) => {
    const tensor = tensorInfos.find((info) => info.name === name);
    assert(tensor?.dtype === GGMLQuantizationType.Q8_0, `${name} is missing or not Q8_0`);
    const [inputs = 0, outputs = 0] = tensor.shape.map(Number);
    const [values, scales] = [new Int8Array(inputs * outputs), new Float32Array(outputs)];
    let at = Number(tensorDataOffset + tensor.offset);
    for (let done = 0; done < values.length; done += BLOCK, at += SCALE_BYTES + BLOCK) {
      scales[Math.floor(done / inputs)] = fromHalf(file.readUInt16LE(at));
      values.set(file.subarray(at + SCALE_BYTES, at + SCALE_BYTES + BLOCK), done);
    }
    return { values, scales };
  };
  const names = tensorInfos.map(({ name }) => name);
  return { sizes: JSON.parse(String(description)).sizes, names, matrix };
}
