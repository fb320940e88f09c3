// The command's time and memory on large inputs, and on inputs ten times as large.

import { readFileSync } from "node:fs";
import { saved } from "./files.mjs";
import * as inputs from "./inputs.mjs";
import { timeBatch } from "./interfaces/cli.mjs";

/** @param {number} copies of the large catalog, each with codes and names of its own */
function catalog(copies) {
  const rows = readFileSync(String(inputs.largeCatalog), "utf8");
  const copy = (/** @type {unknown} */ _, /** @type {number} */ at) =>
    rows.replace(/^(\d\d\.\w+)\s+/gm, `$1x${at} ${"甲乙丙丁戊己庚辛壬癸"[at]}`);
  return Array.from({ length: copies }, copy).join("\n");
}

/** @param {number} rows with a hundred distinct texts, so that reading and writing dominate */
function table(rows) {
  const [header, ...lines] = inputs.table(inputs.distinctRows(100)).split(/(?<=\n)/);
  return header + lines.join("").repeat(rows / 100);
}

/** @type {Record<string, [args: string[], contents: (times: number) => string]>} */
const CASES = {
  "a note of 10,000 characters": [
    ["normalize", "--notes"],
    (times) => inputs.joined(inputs.notes, inputs.scaled(10_000 * times)),
  ],
  "English text of 50,000 characters": [
    ["diseases"],
    (times) => inputs.joined(inputs.abstracts, inputs.scaled(50_000 * times)),
  ],
  "a catalog of 13,686 entries": [["explain", "腹腔镜胆囊切除", "--catalog"], catalog],
  "a table of 50,000 rows": [
    ["normalize", "--format", "xlsx"],
    (times) => table(inputs.scaled(50_000 * times)),
  ],
};

export async function measureGrowth() {
  /** @type {Record<string, import("./timing.mjs").Throughput[]>} */
  const results = {};
  for (const [name, [args, contents]] of inputs.largeCatalog ? Object.entries(CASES) : []) {
    const time = (/** @type {number} */ times) =>
      timeBatch(1, [...args, saved(`${name} ${times}.txt`, () => contents(times))]);
    results[name] = [await time(1), await time(10)];
  }
  return results;
}
