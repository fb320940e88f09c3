// A table's way through the workbench: imported and coded, reviewed, accepted and exported.

import { distinctRows, table } from "../inputs.mjs";
import { milliseconds, rounded, throughput } from "../timing.mjs";
import { showTab, withPage } from "./page-open.mjs";

/** @typedef {import("../product.mjs").Page} Page */

/**
 * In the page: keeps the table in a file, and the longest frame from then on in a data attribute.
 * Chromium reports no frame under 50 ms, so 0 means less than that.
 * @param {string} text
 */
function prepare(text) {
  const transfer = new DataTransfer();
  transfer.items.add(new File([text], "table.tsv"));
  /** @type {HTMLInputElement} */ (document.querySelector("#table-file")).files = transfer.files;
  const [{ dataset }, start] = [document.body, performance.now()];
  dataset.longest = "0";
  new PerformanceObserver((list) => {
    const frames = list.getEntries().filter((frame) => frame.startTime > start);
    dataset.longest = String(Math.max(Number(dataset.longest), ...frames.map((f) => f.duration)));
  }).observe({ type: "long-animation-frame" });
}

/** In the page: the longest frame since the last call. */
function longestFrame() {
  const { dataset } = document.body;
  const longest = Math.round(Number(dataset.longest));
  dataset.longest = "0";
  return longest;
}

/** @param {Page} page */
export const coded = (page) =>
  page.waitForFunction(
    () => document.querySelector(".wb-row") && document.querySelector("#coding[hidden]"),
    null,
    { polling: 20, timeout: 0 },
  );

/** @param {Page} page */
export function timeExport(page) {
  const save = async () => {
    await page.click("#export-table");
    await page.evaluate(() => new Promise(requestAnimationFrame));
    if (await page.isVisible("#export-anyway")) await page.click("#export-anyway");
  };
  return milliseconds(() =>
    Promise.all([page.waitForEvent("download", { timeout: 300_000 }), save()]),
  );
}

/** @param {Page} page */
async function review(page) {
  for (let round = 0; round < 10; round++) {
    for (const key of ["Enter", "2", "PageDown", "0", "Control+z"]) await page.keyboard.press(key);
  }
  await page.keyboard.press("End");
  await page.keyboard.type("/qcs");
  await page.keyboard.press("Escape");
  await page.locator("#queue-query").pressSequentially("切除");
  await page.fill("#queue-query", "");
  for (const filter of ["review", "confident", "all"]) await page.click(`#filter-${filter}`);
  await page.click("#bulk");
  await page.locator("#bulk-confident, #bulk-all").last().click();
  await page.waitForSelector(".wb-task p", { state: "detached" });
}

/** @param {number} rows */
export function timeWorkbench(rows) {
  return withPage(async (page) => {
    await showTab(page, "workbench");
    await page.evaluate(prepare, table(distinctRows(rows)));
    const coding = await milliseconds(async () => {
      await page.dispatchEvent("#table-file", "change");
      await coded(page);
    });
    const coding_frame_ms = await page.evaluate(longestFrame);
    await review(page);
    const saving = await timeExport(page);
    return {
      ...throughput(rows, coding),
      export_seconds: rounded(saving / 1000),
      coding_frame_ms,
      review_frame_ms: await page.evaluate(longestFrame),
    };
  });
}
