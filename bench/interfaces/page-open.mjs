// Opens the built site, ready to answer, and notes its peak memory.

import { serveFolder } from "../../scripts/static-server.mjs";
import { SITE, sharpenClock, withChromium, withRendererPeak } from "../product.mjs";

/** @typedef {import("../product.mjs").Page} Page */

/**
 * Chromium then keeps the page's thread busy for all but one part in `rate`.
 * @param {Page} page
 * @param {number} rate
 */
export async function slowDown(page, rate) {
  if (rate === 1) return;
  const session = await page.context().newCDPSession(page);
  await session.send("Emulation.setCPUThrottlingRate", { rate });
}

/**
 * @template T
 * @param {(page: Page) => Promise<T>} work
 */
export async function withPage(work, slowdown = 1) {
  const server = await serveFolder(SITE, { intercept: sharpenClock });
  return withChromium(async (browser) => {
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
    await page.goto(server.url);
    await page.waitForSelector('html[data-engine="ready"][data-offline="ready"]');
    await slowDown(page, slowdown);
    return withRendererPeak(browser, () => work(page));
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
