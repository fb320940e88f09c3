// Opens the built site, ready to answer, and notes its peak memory afterwards.

import { serveFolder } from "../../scripts/static-server.mjs";
import { rendererMegabytes, SITE, sharpenClock, withChromium } from "../product.mjs";

/** @typedef {import("../product.mjs").Page} Page */

/**
 * @template T
 * @param {(page: Page) => Promise<T>} work
 */
export async function withPage(work) {
  const server = await serveFolder(SITE, { intercept: sharpenClock });
  return withChromium(async (browser) => {
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
    await page.goto(server.url);
    await page.waitForSelector('html[data-engine="ready"][data-offline="ready"]');
    return { ...(await work(page)), peak_mb: await rendererMegabytes(browser) };
  }).finally(server.close);
}

/**
 * @param {Page} page
 * @param {string} tab
 */
export async function showTab(page, tab) {
  await page.click(`header a[href="#/${tab}"]`);
  await page.waitForSelector(`#panel-${tab} h1`);
}
