// Times a result row's Trace button, up to the painted figures: `node bench/trace.mjs [ROWS]`,
// after `make site`. The first row also pays for building the view.

import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { serveFolder } from "../scripts/static-server.mjs";

const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** Runs in the page: clicks a row's button, and times the first screen's figures and then all. */
async function timeRow(button) {
  const drawing = (figure) => document.querySelector(`#trace-${figure} .tr-drawing`);
  const old = [drawing("trie"), drawing("ranking")];
  const start = performance.now();
  const painted = async (figure) => {
    do await new Promise(requestAnimationFrame);
    while (!drawing(figure) || old.includes(drawing(figure)));
    // A message arrives once the frame is painted.
    const { port1, port2 } = new MessageChannel();
    port2.postMessage(0);
    await new Promise((resolve) => Object.assign(port1, { onmessage: resolve }));
    return Math.round(performance.now() - start);
  };
  button.click();
  return { screen: await painted("trie"), whole: await painted("ranking") };
}

function summary([first, ...later]) {
  later.sort((a, b) => a - b);
  return { first, median: later[later.length >> 1], slowest: later.at(-1) };
}

export async function measureTrace(rows) {
  const lines = readFileSync(`${ROOT}/tests/engine/everyday.tsv`, "utf8").split("\n").slice(1);
  const coded = lines.map((line) => line.split("\t")).filter((cells) => /\d/.test(cells[1] ?? ""));
  const texts = coded.slice(-rows).map((cells) => cells[0]);
  const server = await serveFolder(`${ROOT}/dist`, { base: "/" });
  const executablePath = process.env.CHROMIUM ?? "/usr/bin/chromium";
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    await page.goto(server.url);
    await page.waitForSelector('html[data-engine="ready"][data-offline="ready"]');
    const times = [];
    for (const text of texts) {
      await page.locator("textarea").first().fill(text);
      await page.waitForSelector('.result-list[aria-busy="false"] .result:not(.stale)');
      times.push(await page.locator(".open-trace").first().evaluate(timeRow));
      await page.goBack();
    }
    const whole = summary(times.map((time) => time.whole));
    return { rows: times.length, ...summary(times.map((time) => time.screen)), whole };
  } finally {
    await browser.close();
    await server.close();
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  console.log(JSON.stringify(await measureTrace(Number(process.argv[2] ?? 40))));
}
