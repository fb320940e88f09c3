// The texts that are timed: held-out ones from GUIYI_DATA, or else our own phrasings.

import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { ROOT } from "./product.mjs";

const DATA = resolve(process.env.GUIYI_DATA ?? join(ROOT, "data"));
/** A smaller number gives a quick, rough run. */
const MENTIONS = Number(process.env.GUIYI_BENCH_MENTIONS ?? 1000);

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
/** The catalog that the held-out mentions were labelled against. */
export const labelledCatalog = dataFile("yidu-n7k/code.txt");
/** 医保版 2.0, with 13,686 entries. */
export const largeCatalog = dataFile("catalogs/insurance-2.0.dat");

/** Mentions joined by `+` and cut at 120 characters. */
export const longMentions = spread(distinct, MENTIONS / 50).map((first) => {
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
export const everydayDiagnoses = readFileSync(
  new URL("../kb/diagnoses/validation.tsv", import.meta.url),
  "utf8",
)
  .trimEnd()
  .split("\n")
  .map((row) => row.split("\t")[0] ?? "");
/** The ICD-10 of 医保版 2.0. */
export const diagnosisCatalog = dataFile("icd10/insurance-2.0.dat");

export const tracedMentions = spread(mentions, MENTIONS / 10);

/** What a coder types into the catalog's search: a mention's first characters. */
export const queries = [...new Set(spread(mentions, 100).map((text) => text.slice(0, 4).trim()))];

/** @type {string[]} */
export const notes = spread(linesOf(dataFile("ccks2019/dev.json")), MENTIONS / 10).map((line) =>
  JSON.parse(line).text.replace(/\s+/g, " "),
);

const passages = linesOf(dataFile("bc5cdr/CDR_TestHalf.PubTator.txt"));
export const abstracts = spread(
  passages.flatMap((line) => line.match(/^\d+\|a\|(.*)/)?.[1] ?? []),
  MENTIONS / 10,
);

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
 * A records export with so many distinct rows, as tab-separated text.
 * @param {number} count
 */
export function table(count) {
  const rows = distinctRows(count).map(
    (text, at) => `${String(at).padStart(8, "0")}\t普外科\t2024-03-01\t${text}\n`,
  );
  return `病案号\t科室\t手术日期\t手术名称\n${rows.join("")}`;
}
