// Makes a worker's module valid without relaxed SIMD. www/engine/relaxed-simd.js undoes this.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { RELAXED_PRODUCT } from "../../www/engine/relaxed-simd.js";

/** @typedef {{at: number, standIn: number[]}} Place */

/** `i16x8.add`, which has only the type of the relaxed product. */
const PRODUCT_STAND_IN = [0xfd, 0x8e, 0x01];
/**
 * The compiler also relaxes the minimum and maximum of floats near the kernel. `pmin` and `pmax`
 * give results that those allow, so they stay for good.
 */
const STAND_INS = [
  { relaxed: RELAXED_PRODUCT, standIn: PRODUCT_STAND_IN },
  { relaxed: [0xfd, 0x8d, 0x02], standIn: [0xfd, 0xea, 0x01] },
  { relaxed: [0xfd, 0x8e, 0x02], standIn: [0xfd, 0xeb, 0x01] },
];
const NO_INSTRUCTION = [0xfd, 0xff, 0x3f];

/**
 * @param {Buffer} module
 * @param {Place[]} places
 */
function replaced(module, places) {
  const copy = Buffer.from(module);
  for (const { at, standIn } of places) copy.set(standIn, at);
  return copy;
}

/**
 * The places of the relaxed instructions. Their bytes may also be a part of a number or of data,
 * where any other bytes are valid too.
 * @param {Buffer} module
 */
function findRelaxed(module) {
  /** @type {Place[]} */
  const found = [];
  for (const { relaxed, standIn } of STAND_INS) {
    const next = (/** @type {number} */ from) => module.indexOf(Buffer.from(relaxed), from);
    for (let at = next(0); at >= 0; at = next(at + 1)) found.push({ at, standIn });
  }
  const portable = replaced(module, found);
  assert(WebAssembly.validate(portable), "a relaxed instruction has no stand-in");
  return found.filter(
    ({ at }) => !WebAssembly.validate(replaced(portable, [{ at, standIn: NO_INSTRUCTION }])),
  );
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
  const places = findRelaxed(module);
  const products = places.filter(({ standIn }) => standIn === PRODUCT_STAND_IN);
  assert(products.length > 0, `${path} has no relaxed kernel`);
  const offsets = sectionOf(products.map(({ at }) => at));
  writeFileSync(path, Buffer.concat([replaced(module, places), offsets]));
}
