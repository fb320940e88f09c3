// One build of a worker's module serves browsers with relaxed SIMD, and those that would refuse it.
//
// The kernel has a twin that multiplies bytes, with one relaxed instruction. The module ships with a
// stand-in for that, and ends with the stand-ins' offsets and their count, as 32-bit numbers. The
// engine tries which of the two it got. This is JavaScript, so that the build's scripts can share it.

/** `i16x8.relaxed_dot_i8x16_i7x16_s` */
export const RELAXED_PRODUCT = [0xfd, 0x92, 0x02];

/** A module whose one function applies that instruction. */
const PROBE = [
  [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
  [1, 6, 1, 0x60, 1, 0x7b, 1, 0x7b],
  [3, 2, 1, 0],
  [10, 11, 1, 9, 0, 0x20, 0, 0x20, 0, ...RELAXED_PRODUCT, 0x0b],
].flat();

/** @param {Uint8Array} module which is changed in place */
export function replaceStandIns(module) {
  const view = new DataView(module.buffer, module.byteOffset, module.length);
  const fromEnd = (/** @type {number} */ place) => view.getUint32(module.length - 4 * place, true);
  for (let left = fromEnd(1); left > 0; left--) module.set(RELAXED_PRODUCT, fromEnd(1 + left));
}

/**
 * Compiles a worker's module, with the relaxed instruction if that runs here.
 * @param {Uint8Array<ArrayBuffer>} module
 */
export async function compileWorker(module) {
  if (WebAssembly.validate(new Uint8Array(PROBE))) replaceStandIns(module);
  return WebAssembly.compile(module);
}
