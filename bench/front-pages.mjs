// Invented stays to check.

import { readFileSync } from "node:fs";
import * as inputs from "./inputs.mjs";

/** One slot in so many has a doctor's own words, which must be coded to judge its code. */
const FREE_EVERY = 3;
const [DIAGNOSES, PROCEDURES] = [6, 3];

/** @typedef {ReturnType<typeof inventStays>[number]} Stay */

/**
 * Gives the slots of the stay with a number.
 * @param {string} catalog lines of a code, a space and a name
 * @param {string[]} allTexts
 * @param {number} slots
 * @param {number} variety how many entries and texts to draw from, at most
 */
function drawing(catalog, allTexts, slots, variety) {
  const some = (/** @type {string[]} */ all) => inputs.spread(all, Math.min(variety, all.length));
  const [entries, texts] = [
    some(readFileSync(catalog, "utf8").trim().split(/\r?\n/)),
    some(allTexts),
  ];
  return (/** @type {number} */ at) =>
    Array.from({ length: slots }, (_, nth) => {
      const draw = (at * slots + nth) * 7919;
      const [code, ...name] = String(entries[draw % entries.length]).split(" ");
      const text = (at + nth) % FREE_EVERY ? name.join(" ") : String(texts[draw % texts.length]);
      return { text: text.replaceAll('"', ""), code };
    });
}

/**
 * Entries drawn from all over 医保版 2.0. They seldom belong together, so there are far more
 * findings to write than a hospital has. Without the catalogs there are no stays.
 * @param {number} count
 */
export function inventStays(count, variety = Infinity) {
  if (!inputs.diagnosisCatalog || !inputs.largeCatalog) return [];
  const diagnoses = drawing(inputs.diagnosisCatalog, inputs.diagnoses, DIAGNOSES, variety);
  const procedures = drawing(inputs.largeCatalog, inputs.mentions, PROCEDURES, variety);
  return Array.from({ length: count }, (_, at) => ({
    id: String(at + 1e7),
    department: `科室${at % 40}`,
    doctor: `医师${at % 400}`,
    patient: {
      sex: "男女"[at % 2],
      age: String(at % 90),
      admitted: "2025-03-01",
      discharged: "2025-03-09",
    },
    diagnoses: diagnoses(at),
    procedures: procedures(at),
  }));
}

/**
 * A row for each stay, as tab-separated text.
 * @param {Stay[]} stays
 */
export function frontPages(stays) {
  const titles = Object.entries({ 诊断: DIAGNOSES, 手术: PROCEDURES }).flatMap(([noun, slots]) =>
    Array.from({ length: slots }, (_, nth) => `${noun}名称${nth + 1}\t${noun}编码${nth + 1}`),
  );
  const rows = stays.map(({ id, department, doctor, patient, diagnoses, procedures }) => [
    ...[id, department, doctor, ...Object.values(patient)],
    ...[...diagnoses, ...procedures].flatMap(({ text, code }) => [text, code]),
  ]);
  const header = ["病案号\t科室\t住院医师\t性别\t年龄\t入院日期\t出院日期", ...titles];
  return [header, ...rows].map((cells) => cells.join("\t")).join("\n");
}
