// Clocks and summaries. Node and the browser both load this file.

/** @typedef {{samples: number, median_ms: number, p99_ms: number, slowest_ms: number}} Latency */
/**
 * @typedef {object} Throughput
 * @property {number} seconds
 * @property {number} per_second
 * @property {number} [peak_mb]
 * @property {number} [export_seconds] in the workbench
 * @property {number} [coding_frame_ms] the workbench's longest while it imports and codes
 * @property {number} [review_frame_ms] its longest afterwards
 */

/** @param {number[]} values */
export const sum = (values) => values.reduce((total, value) => total + value, 0);

/** @param {number} value */
export const rounded = (value) => Number(value.toPrecision(3));

/** @param {() => unknown} work */
export async function milliseconds(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/**
 * Percentiles by nearest rank, so of fewer than 100 samples the 99th is the slowest.
 * @param {number[]} times
 * @returns {Latency}
 */
export function latency(times) {
  const sorted = [...times].sort((a, b) => a - b);
  const rank = (/** @type {number} */ share) =>
    rounded(sorted[Math.ceil(share * sorted.length) - 1] ?? Number.NaN);
  return { samples: times.length, median_ms: rank(0.5), p99_ms: rank(0.99), slowest_ms: rank(1) };
}

/**
 * Times `work` on each input in turn.
 * @template T
 * @param {T[]} inputs
 * @param {(input: T) => unknown} work
 */
export async function timeEach(inputs, work) {
  const times = [];
  for (const input of inputs) times.push(await milliseconds(() => work(input)));
  return times;
}

/**
 * @param {number} rows
 * @param {number} elapsed in milliseconds
 * @param {number} [peak_mb]
 * @returns {Throughput}
 */
export function throughput(rows, elapsed, peak_mb) {
  return {
    seconds: rounded(elapsed / 1000),
    per_second: rounded((rows * 1000) / elapsed),
    peak_mb,
  };
}
