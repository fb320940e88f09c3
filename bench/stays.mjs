// `guiyi check` on a year's front pages.

import { readFileSync } from "node:fs";
import * as inputs from "./inputs.mjs";
import { timeBatch, withFile } from "./interfaces/cli.mjs";

const STAYS = 100_000;
/** One slot in so many has a doctor's own words, which must be coded to judge its code. */
const FREE_EVERY = 3;
const [DIAGNOSES, PROCEDURES] = [6, 3];

/** @param {string} file lines of a code, a space and a name */
function entries(file) {
  const lines = readFileSync(file, "utf8").trim().split(/\r?\n/);
  return lines.map((line) => [line.slice(line.indexOf(" ") + 1), line.split(" ")[0]]);
}

/**
 * Entries drawn from all over the catalogs. They seldom belong together, so there are far more
 * findings to write than a hospital has.
 * @param {string[]} catalogs
 */
function frontPages(catalogs) {
  const lists = [
    { noun: "诊断", slots: DIAGNOSES, texts: inputs.diagnoses },
    { noun: "手术", slots: PROCEDURES, texts: inputs.mentions },
  ].map((list, at) => ({ ...list, entries: entries(String(catalogs[at])) }));
  const titles = lists.flatMap(({ noun, slots }) =>
    Array.from({ length: slots }, (_, nth) => `${noun}名称${nth + 1}\t${noun}编码${nth + 1}`),
  );
  const row = (/** @type {unknown} */ _, /** @type {number} */ at) => {
    const cells = lists.flatMap(({ slots, texts, entries }) =>
      Array.from({ length: slots }, (_, nth) => {
        const draw = (at * slots + nth) * 7919;
        const [name, code] = entries[draw % entries.length] ?? [];
        return `${(at + nth) % FREE_EVERY ? name : texts[draw % texts.length]}\t${code}`;
      }),
    );
    const facts = [at + 1e7, `科室${at % 40}`, `医师${at % 400}`, "男女"[at % 2], at % 90];
    return [...facts, "2025-03-01", "2025-03-09", ...cells].join("\t");
  };
  const header = ["病案号\t科室\t住院医师\t性别\t年龄\t入院日期\t出院日期", ...titles].join("\t");
  return [header, ...Array.from({ length: STAYS }, row)].join("\n").replaceAll('"', "");
}

export async function measureStays() {
  /** @type {Record<string, import("./timing.mjs").Throughput>} */
  const results = {};
  if (!inputs.diagnosisCatalog || !inputs.largeCatalog) return results;
  const catalogs = [inputs.diagnosisCatalog, inputs.largeCatalog];
  const flags = catalogs.flatMap((file) => ["--catalog", file]);
  await withFile("stays.tsv", frontPages(catalogs), async (path) => {
    for (const format of ["jsonl", "xlsx"]) {
      results[format] = await timeBatch(STAYS, ["check", path, "--format", format, ...flags]);
    }
  });
  return results;
}
