// A result row's Trace button, up to the painted figures.

import { showTab } from "./page-open.mjs";

/**
 * In the page: clicks a row's button, and times the first screen's figures and then all.
 * @param {HTMLElement} button
 */
async function timeRow(button) {
  const drawing = (/** @type {string} */ figure) =>
    document.querySelector(`#trace-${figure} .tr-drawing`);
  const old = [null, drawing("trie"), drawing("ranking")];
  const start = performance.now();
  const painted = async (/** @type {string} */ figure) => {
    do await new Promise(requestAnimationFrame);
    while (old.includes(drawing(figure)));
    // A message arrives once the frame is painted.
    const { port1, port2 } = new MessageChannel();
    port2.postMessage(0);
    await new Promise((resolve) => Object.assign(port1, { onmessage: resolve }));
    return performance.now() - start;
  };
  button.click();
  return { screen: await painted("trie"), whole: await painted("ranking") };
}

/**
 * @param {import("../product.mjs").Page} page
 * @param {string} system
 * @param {string[]} texts
 */
export async function timeTraces(page, system, texts) {
  const panel = page.locator(`#panel-${system}`);
  const times = [];
  for (const text of texts) {
    await showTab(page, system);
    await panel.locator("textarea").fill(text);
    await panel.locator('.result-list[aria-busy="false"] .result:not(.stale)').first().waitFor();
    // A text that gets no code has no figures.
    if ((await panel.locator(".result .entity").count()) === 0) continue;
    times.push(await panel.locator(".open-trace").first().evaluate(timeRow));
  }
  return times;
}
