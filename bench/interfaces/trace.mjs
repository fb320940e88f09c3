// A result row's Trace button, up to the painted figures.

import { mentions, tracedMentions } from "../inputs.mjs";
import { latency } from "../timing.mjs";
import { showTab } from "./page-open.mjs";

/** The longest mentions are the slowest, so they join an even sample. */
const LONGEST = [...mentions].sort((a, b) => b.length - a.length).slice(0, 3);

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

/** @param {import("../product.mjs").Page} page */
export async function timeTraces(page) {
  const times = [];
  for (const text of [...tracedMentions, ...LONGEST]) {
    await showTab(page, "procedures");
    await page.fill("#mentions", text);
    await page.waitForSelector('.result-list[aria-busy="false"] .result:not(.stale)');
    // A text that gets no code has no figures.
    if ((await page.locator(".result .entity").count()) === 0) continue;
    times.push(await page.locator(".open-trace").first().evaluate(timeRow));
  }
  return {
    trace: latency(times.map(({ screen }) => screen)),
    whole_trace: latency(times.map(({ whole }) => whole)),
  };
}
