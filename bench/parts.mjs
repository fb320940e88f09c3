// The parts of the benchmark. Each adds its figures to the results.

import { measureBaseline } from "./baseline.mjs";
import { measureDiagnosis } from "./diagnosis.mjs";
import { measureDownload } from "./download.mjs";
import { measureGrowth } from "./growth.mjs";
import { LABELLED, scaled } from "./inputs.mjs";
import { cli, stream } from "./interfaces/cli.mjs";
import { http } from "./interfaces/http.mjs";
import { npmPackage } from "./interfaces/package.mjs";
import { page } from "./interfaces/page.mjs";
import { measureKernel } from "./kernel.mjs";
import { measureSameModel } from "./peer/same-model.mjs";
import { measureSlow } from "./slow.mjs";
import { measureStays } from "./stays.mjs";

const INTERFACES = { page, package: npmPackage, cli, stream, http };
const TABLES = [100, 10_000];
const LARGE_TABLE = 100_000;
/** In a quick run too, the review must leave rows to accept in bulk. */
const shrunk = (/** @type {number} */ rows) => Math.max(scaled(rows), 100);

/**
 * @typedef {object} Results
 * @property {{ort_same_model?: number, ort_diagnoses?: number}} ratios
 * @property {Awaited<ReturnType<typeof measureSameModel>>} [same_model]
 * @property {Awaited<ReturnType<typeof measureSameModel>>} [same_model_diagnoses]
 * @property {Awaited<ReturnType<typeof measureBaseline>>} [baseline]
 * @property {Awaited<ReturnType<typeof measureSlow>>} [slow]
 * @property {Awaited<ReturnType<typeof measureDiagnosis>>} [diagnosis]
 * @property {Awaited<ReturnType<typeof measureKernel>>} [kernel]
 * @property {Awaited<ReturnType<typeof measureGrowth>>} [growth]
 * @property {Awaited<ReturnType<typeof measureStays>>} [stays]
 * @property {ReturnType<typeof measureDownload>} [download_bytes]
 * @property {Record<string, Record<"small" | "large", import("./interfaces/features.mjs").Features>>} features by interface
 * @property {Record<string, Record<number, import("./timing.mjs").Throughput>>} tables by interface and rows
 */

/** @type {Record<string, (results: Results) => Promise<void>>} */
export const PARTS = {
  async "same-model"(results) {
    results.same_model = await measureSameModel(LABELLED.procedures);
    results.ratios.ort_same_model = results.same_model.ratio;
  },
  async "same-model-diagnoses"(results) {
    results.same_model_diagnoses = await measureSameModel(LABELLED.diagnoses);
    results.ratios.ort_diagnoses = results.same_model_diagnoses.ratio;
  },
  async baseline(results) {
    results.baseline = await measureBaseline();
  },
  async slow(results) {
    results.slow = await measureSlow();
  },
  async diagnosis(results) {
    results.diagnosis = await measureDiagnosis();
  },
  async kernel(results) {
    results.kernel = await measureKernel();
  },
  async growth(results) {
    results.growth = await measureGrowth();
  },
  async "stays-large"(results) {
    results.stays = await measureStays();
  },
  async download(results) {
    results.download_bytes = measureDownload();
  },
};

for (const [name, { features, table }] of Object.entries(INTERFACES)) {
  const tables = (/** @type {number[]} */ sizes) => async (/** @type {Results} */ results) => {
    for (const rows of sizes) {
      results.tables[name] = { ...results.tables[name], [rows]: await table(shrunk(rows)) };
    }
  };
  if (features) {
    PARTS[name] = async (results) => {
      results.features[name] = { small: await features("small"), large: await features("large") };
    };
  }
  PARTS[`${name}-tables`] = tables(TABLES);
  PARTS[`${name}-large`] = tables([LARGE_TABLE]);
}
