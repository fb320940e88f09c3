// Runs before everything else, in syntax that very old browsers parse.

/** A module with one SIMD instruction. */
const SIMD_PROBE = [
  0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 10, 1, 8, 0, 65, 0, 253, 15,
  253, 98, 11,
];

const supported =
  typeof WebAssembly === "object" &&
  WebAssembly.validate(new Uint8Array(SIMD_PROBE)) &&
  typeof DecompressionStream === "function" &&
  // This came with the last of the policy and style features that the page needs.
  typeof structuredClone === "function" &&
  CSS.supports("overflow", "clip");

document.documentElement.setAttribute("data-boot", supported ? "loading" : "unsupported");
