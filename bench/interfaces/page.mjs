// The page in Chromium, from an input event to the answer in the document.

import { readFileSync } from "node:fs";
import { extname } from "node:path";
import { milliseconds } from "../timing.mjs";
import { timeFeatures } from "./features.mjs";
import { showTab, withPage } from "./page-open.mjs";
import { timeStarts } from "./page-start.mjs";
import { timeTraces } from "./trace.mjs";
import { coded, timeExport, timeWorkbench } from "./workbench.mjs";

const IMPORTS = 5;
const VISITS = {
  procedures: { profiles: 3, revisits: 5 },
  diagnoses: { profiles: 1, revisits: 5 },
};
const IMPORTERS = {
  catalog: { field: "#catalog-file", done: "#catalog-facts" },
  rules: { field: "#rules-file", done: "#rule-facts" },
};

/** @typedef {import("../product.mjs").Page} Page */

/**
 * Enters each text into `field`, and waits until `done` matches and the answer is laid out.
 * The first text is not counted, as it may load a tagger or build an index.
 * @param {Page} page
 * @param {{field: string, done: string}} selectors
 * @param {string[]} texts
 */
async function timeTyping(page, selectors, texts) {
  const times = await page.evaluate(
    async ({ field, done, texts }) => {
      const input = /** @type {HTMLInputElement} */ (document.querySelector(field));
      const times = [];
      for (const text of texts) {
        const start = performance.now();
        input.value = text;
        input.dispatchEvent(new InputEvent("input", { bubbles: true }));
        // Effects run as microtasks, so after one task the view says whether it is busy.
        await new Promise((resolve) => {
          const { port1, port2 } = new MessageChannel();
          port1.onmessage = resolve;
          port2.postMessage(null);
        });
        await new Promise((resolve, reject) => {
          const timer = setTimeout(() => reject(new Error(`${done} never appeared`)), 60_000);
          const check = () => {
            if (!document.querySelector(done)) return;
            observer.disconnect();
            clearTimeout(timer);
            resolve(document.body.offsetHeight);
          };
          const observer = new MutationObserver(check);
          observer.observe(document.body, { attributes: true, childList: true, subtree: true });
          check();
        });
        times.push(performance.now() - start);
        // As between keystrokes, the answer is painted before the next text comes.
        await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      }
      return times;
    },
    { ...selectors, texts },
  );
  return times.slice(1);
}

/**
 * Chooses a file, and waits until `done` matches.
 * @param {Page} page
 * @param {{field: string, done: string}} selectors
 * @param {{name: string, text: string}} file
 */
function timeFile(page, selectors, file) {
  return page.evaluate(
    async ({ field, done, name, text }) => {
      const input = /** @type {HTMLInputElement} */ (document.querySelector(field));
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], name));
      const start = performance.now();
      input.files = transfer.files;
      input.dispatchEvent(new Event("change", { bubbles: true }));
      const isDone = () => document.querySelector(done)?.textContent?.includes(name);
      while (!isDone()) {
        if (performance.now() > start + 60_000) throw new Error(`${done} never named ${name}`);
        document.getElementById("use-catalog")?.click();
        await new Promise((resolve) => setTimeout(resolve, 5));
      }
      return performance.now() - start;
    },
    { ...selectors, ...file },
  );
}

/**
 * @param {Page} page
 * @param {string} tab
 * @param {string[]} texts
 */
export async function timeAnswers(page, tab, texts) {
  await showTab(page, tab);
  // The catalog search in the same panel is idle all along.
  const done = `#panel-${tab} [aria-busy="false"]:not(.finder)`;
  return timeTyping(page, { field: `#panel-${tab} textarea`, done }, texts);
}

/** @param {Page} page */
async function closeTable(page) {
  await showTab(page, "workbench");
  // The next table would open in the view that this one has.
  if (await page.isVisible('#by-stay[aria-pressed="true"]')) await page.click("#by-text");
  if (await page.isVisible("#close-table")) await page.click("#close-table");
  await page.waitForSelector("#example-table");
}

/**
 * @param {Page} page
 * @param {string} path
 */
async function timeOpening(page, path) {
  await closeTable(page);
  return milliseconds(() => page.setInputFiles("#table-file", path).then(() => coded(page)));
}

/** @param {Page} page */
async function check(page) {
  await page.click("#by-stay");
  await page.waitForFunction(
    () =>
      document.querySelector(".st-row") &&
      document.querySelector('#checking[data-running="false"]'),
    null,
    { polling: 20, timeout: 300_000 },
  );
}

/**
 * @param {Page} page
 * @returns {import("./features.mjs").Driver}
 */
function driverOf(page) {
  // One measure gives two features, and the second follows the first.
  /** @type {{cold: number[], cached: number[]}} */
  let starts;
  /** @type {{screen: number, whole: number}[]} */
  let traces;
  return {
    async start(system, [text = ""]) {
      starts = await timeStarts({ system, text }, VISITS[system]);
      return starts.cached;
    },
    coldStart: async () => starts.cold,
    answer: (tab, texts) => timeAnswers(page, tab, texts),
    async trace(system, texts, longest) {
      traces = await timeTraces(page, system, [...texts, ...longest]);
      return traces.map(({ screen }) => screen);
    },
    wholeTrace: async () => traces.map(({ whole }) => whole),
    code: ({ path }) => timeOpening(page, path),
    read: (path) => timeOpening(page, path),
    check: async ({ path }) =>
      (await timeOpening(page, path)) + (await milliseconds(() => check(page))),
    // The table is still open from the feature before.
    async export({ format, shape }) {
      await page.selectOption("#export-format", shape ? `${format}-${shape}` : format);
      return timeExport(page);
    },
    async import(kind, system, path) {
      const [text, times] = [readFileSync(path, "utf8"), /** @type {number[]} */ ([])];
      await closeTable(page);
      await showTab(page, system);
      await page.click("#catalog");
      for (let at = 0; at < IMPORTS; at++) {
        const name = `${system}-${kind}-${at}${extname(path)}`;
        times.push(await timeFile(page, IMPORTERS[kind], { name, text }));
      }
      await page.keyboard.press("Escape");
      return times;
    },
    async search(texts) {
      await closeTable(page);
      await page.click("#example-table");
      await coded(page);
      const selectors = { field: "#catalog-query", done: '.wb .finder[aria-busy="false"]' };
      return timeTyping(page, selectors, texts);
    },
  };
}

/** @type {import("./features.mjs").Interface} */
export const page = {
  features: (size) => withPage((page) => timeFeatures(driverOf(page), size)),
  table: timeWorkbench,
};
