// The page in Chromium, from an input event to the answer in the document.

import { readFileSync } from "node:fs";
import * as inputs from "../inputs.mjs";
import { latency } from "../timing.mjs";
import { showTab, withPage } from "./page-open.mjs";
import { timeStarts } from "./page-start.mjs";
import { timeTraces } from "./trace.mjs";
import { timeWorkbench } from "./workbench.mjs";

const IMPORTS = 5;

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
  return times.length > 1 ? latency(times.slice(1)) : undefined;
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
        document.getElementById("use-catalog")?.click();
        await new Promise((resolve) => setTimeout(resolve, 5));
      }
      return performance.now() - start;
    },
    { ...selectors, ...file },
  );
}

/** @param {Page} page */
async function timeCatalog(page) {
  if (!inputs.largeCatalog) return {};
  const text = readFileSync(inputs.largeCatalog, "utf8");
  const times = [];
  await page.click("#catalog");
  for (let at = 0; at < IMPORTS; at++) {
    const selectors = { field: "#catalog-file", done: "#catalog-facts" };
    times.push(await timeFile(page, selectors, { name: `catalog-${at}.txt`, text }));
  }
  await page.keyboard.press("Escape");
  await showTab(page, "workbench");
  await page.click("#example-table");
  await page.waitForSelector("#coding[hidden]", { state: "attached" });
  const search = { field: "#catalog-query", done: '.wb .finder[aria-busy="false"]' };
  return {
    catalog_import: latency(times),
    catalog_search: await timeTyping(page, search, inputs.queries),
  };
}

/** @param {Page} page */
async function timeViews(page) {
  /**
   * @param {string} tab
   * @param {string} field
   * @param {string[]} texts
   */
  const timeView = async (tab, field, texts) => {
    await showTab(page, tab);
    // The catalog search in the same panel is idle all along.
    const done = `#panel-${tab} [aria-busy="false"]:not(.finder)`;
    return timeTyping(page, { field: `#panel-${tab} ${field}`, done }, texts);
  };
  return {
    mention: await timeView("procedures", "textarea", inputs.mentions),
    long_mention: await timeView("procedures", "textarea", inputs.longMentions),
    ...(await timeTraces(page)),
    diagnosis: await timeView("diagnoses", "textarea", inputs.diagnoses),
    note: await timeView("notes", "textarea", inputs.notes),
    abstract: await timeView("diseases", "textarea", inputs.abstracts),
    ...(await timeCatalog(page)),
  };
}

/** @type {import("./features.mjs").Interface} */
export const page = {
  features: async () => ({ ...(await timeStarts()), ...(await withPage(timeViews)) }),
  table: timeWorkbench,
};
