// Opens the built site in a real browser. Run `make dev` or `make site` first.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { fileURLToPath } from "node:url";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { serveFolder } from "../../../scripts/static-server.mjs";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
export const DIST = join(ROOT, "dist");
/** Every test runs under a sub-path. */
export const BASE = "/tools/guiyi/";
/** A name that Chromium maps to loopback. Unlike localhost, it is not a secure context. */
export const INTRANET = "guiyi.intranet.test";
export const PHONE = { width: 375, height: 740 };
/** The options of `open` for two screens that differ in every way, by their descriptions. */
export const SCREENS = Object.entries({
  "wide, light and Chinese": {},
  "narrow, dark and English": { viewport: PHONE, colorScheme: "dark", english: true },
});

/** The program that `setting` names, or the first of `names` on PATH. */
export function findProgram(setting, ...names) {
  const paths = names.flatMap((name) =>
    process.env.PATH.split(delimiter).map((folder) => join(folder, name)),
  );
  const path = process.env[setting] ?? paths.find(existsSync);
  assert(path, `install ${names[0]}, or set ${setting}`);
  return path;
}

export const CHROMIUM = {
  executablePath: findProgram("CHROMIUM", "chromium", "google-chrome"),
  args: ["--disable-gpu", "--disable-quic", `--host-resolver-rules=MAP ${INTRANET} 127.0.0.1`],
};

let launched;
after(async () => (await launched)?.close());

/** Serves a site until the test ends. The options are those of `serveFolder`. */
export async function serve(t, options = {}, folder = DIST) {
  const server = await serveFolder(folder, { base: BASE, ...options });
  t.after(server.close);
  return server;
}

/** A blank page in a new profile. The test fails on an uncaught error or a panic in it. */
export async function newPage(t, options = {}) {
  launched ??= chromium.launch(CHROMIUM);
  const context = await (await launched).newContext({
    viewport: { width: 1280, height: 800 },
    ...options,
  });
  context.setDefaultTimeout(60_000);
  const errors = [];
  context.on("weberror", (error) => errors.push(error.error().stack));
  t.after(async () => {
    for (const page of context.pages()) {
      errors.push(...(await page.locator('[data-boot="crashed"] #boot-detail').allTextContents()));
    }
    await context.close();
    assert.deepEqual(errors, []);
  });
  return context.newPage();
}

/** Waits until the engine answers, as after `page.reload()`. */
export async function ready(page) {
  await page.waitForSelector('html[data-engine="ready"], html[data-boot="crashed"]');
}

/**
 * Opens the site with its engine ready.
 * `tab` is a tab's name in the address, and `url` replaces the test's own server. Other options,
 * such as `viewport` and `colorScheme`, are those of Playwright's `newContext`.
 */
export async function open(t, { tab, english = false, url, ...options } = {}) {
  const page = await newPage(t, options);
  await page.goto(url ?? (await serve(t)).url);
  await ready(page);
  if (english) await page.click("#language");
  if (tab) await showTab(page, tab);
  return page;
}

export async function showTab(page, tab) {
  await page.click(`header a[href="#/${tab}"]`);
  await page.waitForSelector(`#panel-${tab} h1`);
}

/** Types into the main view, and returns the codes of each row on show. */
export async function code(page, text) {
  await page.locator("textarea").first().fill(text);
  await page.waitForSelector('.result-list[aria-busy="false"] .result:not(.stale)');
  return shownCodes(page);
}

/** The same in the view of diagnoses. */
export async function codeDiagnoses(page, text) {
  await showTab(page, "diagnoses");
  await page.fill("#mentions-diagnoses", text);
  await page.waitForSelector('#results-diagnoses [aria-busy="false"] .result:not(.stale)');
  return shownCodes(page);
}

export function shownCodes(page) {
  return page.$$eval(".tab-panel:not([hidden]) .result", (rows) =>
    rows.map((row) => [...row.querySelectorAll(".entity .code")].map((code) => code.textContent)),
  );
}

/** Runs `action`, and returns the file that it makes the browser save. */
export async function saved(page, action) {
  const [download] = await Promise.all([page.waitForEvent("download"), action()]);
  return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
}

/** Fails on any axe-core violation, and on a page that is wider than its window. */
export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run());
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
  );
  assert.deepEqual(found, []);
  assert(
    await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth),
    "the page scrolls sideways",
  );
}
