// Every feature, as a use of whichever interface has it.

import { saved } from "../files.mjs";
import { FORMATS } from "../formats.mjs";
import { frontPages, inventStays } from "../front-pages.mjs";
import * as inputs from "../inputs.mjs";
import { latency, rounded } from "../timing.mjs";

const { mentions, diagnoses, notes, abstracts, largeCatalog, diagnosisCatalog, scaled } = inputs;

/** @typedef {inputs.System} System */
/** @typedef {import("../front-pages.mjs").Stay} Stay */
/** @typedef {Promise<number[]>} Times in milliseconds */
/** @typedef {{command: "normalize" | "check", path: string, format: string, shape?: "entry" | "slots"}} Export */
/**
 * @typedef {object} Driver what an interface can do
 * @property {(system: System, texts: string[]) => Times} start
 * @property {() => Times} [coldStart]
 * @property {(kind: System | "notes" | "diseases", texts: string[]) => Times} answer
 * @property {(system: System, texts: string[], longest: string[]) => Times} [trace]
 * @property {() => Times} [wholeTrace]
 * @property {(stays: Stay[]) => Times} [stay]
 * @property {(kind: "catalog" | "rules", system: System, path: string) => Times} import
 * @property {(texts: string[]) => Times} [search]
 * @property {(table: {system: System, texts: string[], path: string}) => Promise<number>} code
 * @property {(table: {stays: Stay[], path: string}) => Promise<number>} check
 * @property {(path: string) => Promise<number>} [read]
 * @property {(what: Export) => Promise<number>} [export]
 */
/** @typedef {"small" | "large"} Size */
/**
 * @typedef {object} Features absent if the interface lacks one, or if GUIYI_DATA lacks its inputs
 * @property {Record<string, import("../timing.mjs").Latency>} waits
 * @property {Record<string, number>} seconds of the files
 * @property {number} [peak_mb]
 */
/**
 * @typedef {object} Interface
 * @property {(size: Size) => Promise<Features>} [features]
 * @property {(rows: number) => Promise<import("../timing.mjs").Throughput>} table codes so many distinct rows
 */
/** @typedef {[title: string, time: (on: Driver) => Times | undefined]} Wait */
/** @typedef {[title: string, large: number, time: (on: Driver, rows: number) => Promise<number> | undefined]} Job */

export const SMALL = 100;
/** A month's stays repeat their codes and words. */
const MONTHS_VARIETY = 150;

const some = (/** @type {string[]} */ texts, /** @type {number} */ count) =>
  inputs.spread(texts, Math.max(scaled(count), 2));
const longest = [...mentions].sort((a, b) => b.length - a.length).slice(0, 3);

/** @type {Record<string, Wait>} */
const ANSWERS = {
  start: ["a start, to the first code", (on) => on.start("procedures", mentions)],
  cold_start: ["the same on a first visit", (on) => on.coldStart?.()],
  diagnosis_start: ["a start, to the first diagnosis", (on) => on.start("diagnoses", diagnoses)],
  mention: ["a mention", (on) => on.answer("procedures", mentions)],
  long_mention: ["a 120-character mention", (on) => on.answer("procedures", inputs.longMentions)],
  ruled: ["a mention that rules act on", (on) => on.answer("procedures", inputs.ruledMentions)],
  trace: ["a trace", (on) => on.trace?.("procedures", some(mentions, 100), longest)],
  whole_trace: ["a trace with the figures below the first screen", (on) => on.wholeTrace?.()],
  diagnosis: ["a diagnosis", (on) => on.answer("diagnoses", some(diagnoses, 300))],
  diagnosis_trace: ["its trace", (on) => on.trace?.("diagnoses", some(diagnoses, 20), [])],
  note: ["a note", (on) => on.answer("notes", notes)],
  discharge_note: [
    "a discharge note with its stay",
    (on) => on.answer("notes", inputs.dischargeNotes),
  ],
  long_note: [
    "a note of 10,000 characters",
    (on) => on.answer("notes", inputs.longDocuments(notes, 10_000)),
  ],
  stay: ["checking a stay", (on) => on.stay?.(inventStays(scaled(30)))],
  abstract: ["an abstract", (on) => on.answer("diseases", abstracts)],
};

/** @type {(kind: "catalog" | "rules", system: System, path: () => string | undefined) => Wait[1]} */
const importing = (kind, system, find) => (on) => {
  const path = find();
  return path ? on.import(kind, system, path) : undefined;
};

function ownRules() {
  const rule = (/** @type {unknown} */ _, /** @type {number} */ at) =>
    `own-${at}\t${10 + (at % 77)}.${at % 10}\t引流|置管 !拔除\tadd 54.91\n`;
  const rows = Array.from({ length: 1000 }, rule);
  return saved("rules.tsv", () => `id\tcodes\ttext\taction\n${rows.join("")}`);
}

/**
 * These come last, since an import stays in force.
 * @type {Record<string, Wait>}
 */
const SETTINGS = {
  catalog_import: [
    "importing 13,686 procedures",
    importing("catalog", "procedures", () => largeCatalog),
  ],
  catalog_search: [
    "searching them",
    (on) => (largeCatalog ? on.search?.(inputs.queries) : undefined),
  ],
  diagnosis_catalog_import: [
    "importing 33,307 diagnoses",
    importing("catalog", "diagnoses", () => diagnosisCatalog),
  ],
  rules_import: ["importing 1,000 rules", importing("rules", "procedures", ownRules)],
};

export const WAITS = { ...ANSWERS, ...SETTINGS };

/**
 * A table of ten distinct texts, so that reading and writing dominate.
 * @param {string} format
 * @param {number} rows
 */
function tableAs(format, rows) {
  return saved(`${rows}.${format}`, () => {
    const few = inputs.spread(mentions, 10);
    const texts = Array.from({ length: rows }, (_, at) => String(few[at % few.length]));
    const lines = inputs.table(texts).trimEnd().split("\n");
    return FORMATS[format]?.(lines.map((line) => line.split("\t"))) ?? "";
  });
}

/** @param {number} rows */
function month(rows) {
  const stays = inventStays(rows, MONTHS_VARIETY);
  return { stays, path: saved(`${rows} stays.tsv`, () => frontPages(stays)) };
}

/** @type {Job[2]} */
function codeDiagnoses(on, rows) {
  const texts = inputs.spread(diagnoses, rows);
  const path = saved(`${rows} diagnoses.tsv`, () => inputs.table(texts, "诊断名称"));
  return on.code({ system: "diagnoses", texts, path });
}

/** @type {(format: string, shape?: "entry") => Job[2]} */
const exportRows = (format, shape) => (on, rows) =>
  on.export?.({ command: "normalize", path: tableAs("xlsx", rows), format, shape });

/** @type {(time: (on: Driver, table: ReturnType<typeof month>) => ReturnType<Job[2]>) => Job[2]} */
const withMonth = (time) => (on, rows) => {
  const table = month(rows);
  return table.stays.length > 0 ? time(on, table) : undefined;
};

/** @type {(format: string, shape?: "slots") => Job[2]} */
const exportStays = (format, shape) =>
  withMonth((on, { path }) => on.export?.({ command: "check", path, format, shape }));

const [ROWS, STAYS] = [20_000, 2_000];

/**
 * An export follows the job that opens its table.
 * @type {Record<string, Job>}
 */
export const JOBS = {
  diagnoses: ["coding distinct diagnoses", 1000, codeDiagnoses],
  check: ["checking stays", STAYS, withMonth((on, table) => on.check(table))],
  check_csv: ["exporting them as csv", STAYS, exportStays("csv")],
  check_xlsx: ["as xlsx, with findings and queries", STAYS, exportStays("xlsx")],
  check_slots: ["as xlsx, into the table's own cells", STAYS, exportStays("xlsx", "slots")],
  ...Object.fromEntries(
    Object.keys(FORMATS).map((format) => [
      format,
      /** @type {Job} */ ([
        `opening ${format}`,
        ROWS,
        (on, rows) => on.read?.(tableAs(format, rows)),
      ]),
    ]),
  ),
  export_xlsx: ["exporting that as the same workbook", ROWS, exportRows("xlsx")],
  export_entries: ["as xlsx, with a row for each entry", ROWS, exportRows("xlsx", "entry")],
  export_csv: ["as csv", ROWS, exportRows("csv")],
};

/** @type {(size: Size, large: number) => number} */
const rowsOf = (size, large) => scaled(size === "small" ? SMALL : large);

/** @param {Size} size */
export function writeFiles(size) {
  for (const format of Object.keys(FORMATS)) tableAs(format, rowsOf(size, ROWS));
}

/**
 * Uses every feature on small inputs, or the jobs alone on large ones.
 * @param {Driver} on
 * @param {Size} size
 */
export async function timeFeatures(on, size) {
  /** @type {Features} */
  const features = { waits: {}, seconds: {} };
  const timeWaits = async (/** @type {Record<string, Wait>} */ waits) => {
    for (const [name, [, time]] of size === "small" ? Object.entries(waits) : []) {
      const times = await time(on);
      if (times?.length) features.waits[name] = latency(times);
    }
  };
  await timeWaits(ANSWERS);
  for (const [name, [, large, time]] of Object.entries(JOBS)) {
    const elapsed = await time(on, rowsOf(size, large));
    if (elapsed) features.seconds[name] = rounded(elapsed / 1000);
  }
  await timeWaits(SETTINGS);
  return features;
}
