// The texts that are timed: held-out ones from GUIYI_DATA, or else our own phrasings.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { ROOT } from "./product.mjs";

const DATA = resolve(process.env.GUIYI_DATA ?? join(ROOT, "data"));
/** A smaller number gives a quick, rough run. */
const MENTIONS = Number(process.env.GUIYI_BENCH_MENTIONS ?? 1000);

/** @param {number} size of a full run */
export const scaled = (size) => Math.ceil(size * Math.min(MENTIONS / 1000, 1));

/** @typedef {"procedures" | "diagnoses"} System */
/** @typedef {{system: System, texts: string[], catalog?: string}} Labelled */

/** @param {string} name */
const dataFile = (name) => [join(DATA, name)].find(existsSync);

/** @param {string | undefined} file */
const linesOf = (file) => (file ? readFileSync(file, "utf8").split(/\r?\n/).filter(Boolean) : []);

/**
 * At most `count` items, evenly spaced.
 * @template T
 * @param {T[]} items
 * @param {number} count
 */
export function spread(items, count) {
  return items.filter((_, at) => (at * count) % items.length < count);
}

/** @param {string} path */
function ownPhrasings(path) {
  const folder = join(ROOT, path);
  const rows = readdirSync(folder).flatMap((name) => linesOf(join(folder, name)));
  const texts = rows.flatMap((row) => row.split("\t")[1]?.split("|") ?? []);
  return { source: `${path}, which the model was trained on`, texts };
}

function allMentions() {
  const heldOut = linesOf(dataFile("yidu-n7k/test-half.tsv")).slice(1);
  if (heldOut.length > 0) {
    return { source: "Yidu-N7K test half", texts: heldOut.map((row) => row.split("\t")[0] ?? "") };
  }
  return ownPhrasings("kb/procedures/phrases");
}

const { source, texts } = allMentions();
const distinct = [...new Set(texts)];

export const mentionSource = source;
export const mentions = spread(distinct, MENTIONS);
/** 医保版 2.0, with 13,686 entries. */
export const largeCatalog = dataFile("catalogs/insurance-2.0.dat");

/** Mentions joined by `+` and cut at 120 characters. */
export const longMentions = spread(distinct, Math.max(MENTIONS / 50, 2)).map((first) => {
  const joined = distinct.slice(distinct.indexOf(first)).concat(distinct).slice(0, 60).join("+");
  return [...joined].slice(0, 120).join("");
});

function allDiagnoses() {
  const heldOut = dataFile("chip-cdn/test-half.json");
  /** @type {{text: string}[] | undefined} */
  const rows = heldOut && JSON.parse(readFileSync(heldOut, "utf8"));
  if (rows) return { source: "CHIP-CDN test half", texts: rows.map((row) => row.text) };
  return ownPhrasings("kb/diagnoses/phrases");
}

const diagnosisTexts = allDiagnoses();
export const diagnosisSource = diagnosisTexts.source;
export const diagnoses = spread([...new Set(diagnosisTexts.texts)], MENTIONS);
/** Model-written cells of front pages, which are tidier than CHIP-CDN's texts. */
export const everydayDiagnoses = spread(
  linesOf(join(ROOT, "kb/diagnoses/validation.tsv")).map((row) => row.split("\t")[0] ?? ""),
  MENTIONS,
);
/** The ICD-10 of 医保版 2.0. */
export const diagnosisCatalog = dataFile("icd10/insurance-2.0.dat");

/**
 * Each system's texts, with the catalog that they were labelled against.
 * @type {Record<System, Labelled>}
 */
export const LABELLED = {
  procedures: { system: "procedures", texts: mentions, catalog: dataFile("yidu-n7k/code.txt") },
  diagnoses: {
    system: "diagnoses",
    texts: spread(diagnoses, scaled(500)),
    catalog: dataFile("chip-cdn/beijing-v601.xlsx"),
  },
};

const RULED = ["剖腹探查+", "机器人辅助", "体外循环下", "右冠状动脉药物洗脱支架置入术（2枚）+"];
/** Mentions after words for which the built-in rules omit, add or count. */
export const ruledMentions = spread(mentions, scaled(200)).map(
  (text, at) => RULED[at % RULED.length] + text,
);

/** What a coder types into the catalog's search: a mention's first characters. */
export const queries = [...new Set(spread(mentions, 100).map((text) => text.slice(0, 4).trim()))];

/** @type {string[]} */
export const notes = spread(linesOf(dataFile("ccks2019/dev.json")), MENTIONS / 10).map((line) =>
  JSON.parse(line).text.replace(/\s+/g, " "),
);

/** Those notes as the course of a stay, under the headings of a discharge note. */
export const dischargeNotes = spread(notes, Math.max(scaled(50), 2)).map((course, at) => {
  const some = (/** @type {string[]} */ texts, /** @type {number} */ count) =>
    Array.from({ length: count }, (_, nth) => texts[(at * count + nth) % texts.length]);
  const listed = some(diagnoses, 4).map((text, nth) => `${nth + 1}.${text}`);
  const facts = "性别：女 年龄：56岁 入院日期：2025-03-01 出院日期：2025-03-09";
  return `${facts} 诊疗经过：${course} 手术名称：${some(mentions, 1)} 出院诊断：${listed.join(" ")}`;
});

const passages = linesOf(dataFile("bc5cdr/CDR_TestHalf.PubTator.txt"));
export const abstracts = spread(
  passages.flatMap((line) => line.match(/^\d+\|a\|(.*)/)?.[1] ?? []),
  MENTIONS / 10,
);

/**
 * The texts end to end, repeated and cut to a length.
 * @param {string[]} texts
 * @param {number} length
 */
export const joined = (texts, length) => "".padEnd(length, texts.join(" "));

/**
 * A few such documents, each starting with another text.
 * @param {string[]} texts
 * @param {number} length
 */
export const longDocuments = (texts, length) =>
  spread(texts, 3).map((first) => joined(texts.slice(texts.indexOf(first)), scaled(length)));

const OPENINGS = ["", "行", "急诊", "再次", "全麻下", "局麻下", "择期", "二期", "腰麻下", "床旁"];
const SIDES = ["", "左", "右", "左侧", "右侧"];
const ENDINGS = ["", "(备)", "(首次)"];

/**
 * So many distinct rows: the mentions as they are, then with ever more words around them.
 * @param {number} count
 */
export function distinctRows(count) {
  const rows = new Set();
  for (const ending of ENDINGS) {
    for (const side of SIDES) {
      for (const opening of OPENINGS) {
        for (const text of spread(distinct, count)) rows.add(opening + side + text + ending);
        if (rows.size >= count) return /** @type {string[]} */ ([...rows]).slice(0, count);
      }
    }
  }
  assert.fail(`the mentions give only ${rows.size} distinct rows`);
}

/**
 * A records export, as tab-separated text.
 * @param {string[]} texts
 */
export function table(texts, title = "手术名称") {
  const rows = texts.map(
    (text, at) => `${String(at).padStart(8, "0")}\t普外科\t2024-03-01\t${text}\n`,
  );
  return `病案号\t科室\t手术日期\t${title}\n${rows.join("")}`;
}
