// A program that uses the npm package, and prints the measure that its arguments name.

import { readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import * as inputs from "../inputs.mjs";
import { PACKAGE, peakMegabytes } from "../product.mjs";
import { milliseconds, throughput, timeEach } from "../timing.mjs";
import { timeFeatures } from "./features.mjs";
import { use } from "./package.mjs";

const REPEATS = 5;

/** @type {typeof import("guiyi")} */
const { load } = await import(pathToFileURL(join(PACKAGE, "node.js")).href);

/**
 * @param {import("guiyi").Guiyi} guiyi
 * @returns {import("./features.mjs").Driver}
 */
function driverOf(guiyi) {
  const checkFile = (/** @type {string} */ path) =>
    milliseconds(() => guiyi.check(readFileSync(path)));
  return {
    start: async (system, [text = ""]) =>
      Array.from({ length: REPEATS }, () => use("start", system, text)),
    answer: (kind, texts) =>
      timeEach(texts, (text) =>
        kind === "notes" || kind === "diseases"
          ? guiyi[kind](text)
          : guiyi.normalize(text, { system: kind }),
      ),
    trace: (system, texts) => timeEach(texts, (text) => guiyi.trace(text, { system })),
    stay: (stays) => timeEach(stays, (stay) => guiyi.check([stay])),
    code: ({ system, texts }) => milliseconds(() => guiyi.normalizeAll(texts, { system })),
    check: ({ path }) => checkFile(path),
    read: checkFile,
    import: (kind, _system, path) =>
      timeEach(Array(REPEATS).fill(readFileSync(path)), (file) =>
        kind === "rules" ? guiyi.useRules({ own: file }) : guiyi.useCatalog(file),
      ),
  };
}

/** @type {Record<string, (...args: string[]) => Promise<unknown>>} */
const MEASURES = {
  start: (system, text = "") => milliseconds(async () => (await load({ system })).normalize(text)),
  async features(size) {
    const guiyi = await load();
    // The first calls load the taggers and the diagnosis model.
    await guiyi.normalize("", { system: "diagnoses" });
    await guiyi.notes("");
    await guiyi.diseases("");
    const features = await timeFeatures(driverOf(guiyi), size === "large" ? size : "small");
    return { ...features, peak_mb: peakMegabytes(process.pid) };
  },
  async table(rows) {
    const guiyi = await load({ batchWorkers: availableParallelism() });
    const texts = inputs.distinctRows(Number(rows));
    const elapsed = await milliseconds(() => guiyi.normalizeAll(texts));
    return throughput(texts.length, elapsed, peakMegabytes(process.pid));
  },
};

const [measure = "", ...args] = process.argv.slice(2);
console.log(JSON.stringify(await MEASURES[measure]?.(...args)));
