// Makes a worker's module valid without relaxed SIMD. www/engine/relaxed-simd.js undoes this.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { RELAXED_PRODUCT } from "../../www/engine/relaxed-simd.js";

const RELAXED = Buffer.from(RELAXED_PRODUCT);
/** `i16x8.add`, and no instruction at all. */
const STAND_IN = [0xfd, 0x8e, 0x01];
const INVALID = [0xfd, 0xff, 0x3f];

/**
 * @param {Buffer} module
 * @param {number[]} offsets
 * @param {number[]} instruction
 */
function replaced(module, offsets, instruction) {
  const copy = Buffer.from(module);
  for (const offset of offsets) copy.set(instruction, offset);
  return copy;
}

/**
 * A custom section with no name, which holds some 32-bit numbers and then their count.
 * @param {number[]} numbers
 */
function sectionOf(numbers) {
  const content = Buffer.from(Uint32Array.of(...numbers, numbers.length).buffer);
  const size = content.length + 1;
  const sizeBytes = [(size & 127) | 128, ((size >> 7) & 127) | 128, size >> 14];
  return Buffer.from([0, ...sizeBytes, 0, ...content]);
}

/** @param {string} path the module, which is rewritten */
export function putStandIns(path) {
  const module = readFileSync(path);
  const found = [];
  for (let at = module.indexOf(RELAXED); at >= 0; at = module.indexOf(RELAXED, at + 1)) {
    found.push(at);
  }
  // The same bytes may be a part of a number or of data. There any other bytes are valid too.
  const portable = replaced(module, found, STAND_IN);
  const offsets = found.filter((at) => !WebAssembly.validate(replaced(portable, [at], INVALID)));
  const shipped = Buffer.concat([replaced(module, offsets, STAND_IN), sectionOf(offsets)]);
  assert(offsets.length > 0 && WebAssembly.validate(shipped), `${path} has no relaxed kernel`);
  writeFileSync(path, shipped);
}
