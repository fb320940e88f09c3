// A program that uses the npm package, and prints the measure that its arguments name.

import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import * as inputs from "../inputs.mjs";
import { PACKAGE, peakMegabytes } from "../product.mjs";
import { milliseconds, throughput, timeEach } from "../timing.mjs";

const IMPORTS = 5;

/** @type {typeof import("guiyi")} */
const { load } = await import(pathToFileURL(join(PACKAGE, "node.js")).href);

const start = () => milliseconds(async () => (await load()).normalize(inputs.mentions[0] ?? ""));

const AS_DIAGNOSIS = { system: "diagnoses" };
const diagnosisStart = () =>
  milliseconds(async () => (await load(AS_DIAGNOSIS)).normalize(inputs.diagnoses[0] ?? ""));

/** @param {string | undefined} path */
const copiesOf = (path) => (path ? Array(IMPORTS).fill(readFileSync(path)) : []);

/** @returns {Promise<import("./features.mjs").Features>} */
async function features() {
  const guiyi = await load();
  // The first calls load the taggers and the diagnosis model.
  await guiyi.normalize("", AS_DIAGNOSIS);
  await guiyi.notes("");
  await guiyi.diseases("");
  return {
    mention: await timeEach(inputs.mentions, guiyi.normalize),
    long_mention: await timeEach(inputs.longMentions, guiyi.normalize),
    diagnosis: await timeEach(inputs.diagnoses, (text) => guiyi.normalize(text, AS_DIAGNOSIS)),
    trace: await timeEach(inputs.tracedMentions, guiyi.trace),
    note: await timeEach(inputs.notes, guiyi.notes),
    abstract: await timeEach(inputs.abstracts, guiyi.diseases),
    catalog_import: await timeEach(copiesOf(inputs.largeCatalog), guiyi.useCatalog),
    diagnosis_catalog_import: await timeEach(copiesOf(inputs.diagnosisCatalog), guiyi.useCatalog),
    peak_mb: peakMegabytes(process.pid),
  };
}

/** @param {number} rows */
async function table(rows) {
  const guiyi = await load({ batchWorkers: availableParallelism() });
  const texts = inputs.distinctRows(rows);
  const elapsed = await milliseconds(() => guiyi.normalizeAll(texts));
  return throughput(rows, elapsed, peakMegabytes(process.pid));
}

const [measure, rows] = process.argv.slice(2);
const measures = { start, diagnosisStart, features, table };
const chosen = measures[/** @type {keyof typeof measures} */ (measure)];
console.log(JSON.stringify(await chosen(Number(rows))));
