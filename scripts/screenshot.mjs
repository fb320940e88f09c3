// Retakes the pictures of the page, the trace and the workbench from dist/. Arguments replace the page's lines.

import { chromium } from "playwright-core";
import { serveFolder } from "./static-server.mjs";

const LINES = ["腹腔镜胆囊切除+阑尾切除", "全麻下LC", "前降支药物洗脱支架植入术", "未行胆囊切除术"];

const server = await serveFolder("dist");
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
});
const page = await browser.newPage({
  viewport: { width: 1200, height: 640 },
  deviceScaleFactor: 1.5,
  reducedMotion: "reduce",
});
page.setDefaultTimeout(120_000);
await page.goto(server.url);
await page.click("#language");
await page.fill("#mentions", (process.argv.length > 2 ? process.argv.slice(2) : LINES).join("\n"));
await page.waitForSelector('html[data-offline="ready"] .result-list[aria-busy="false"] .entity');
await page.mouse.move(0, 0);
await page.screenshot({ path: "docs/images/page.png", fullPage: true });

/**
 * Takes the picture of a tour's stop, from the top of one element to the bottom of another.
 * @param {number} stop
 * @param {[string, string]} ends
 * @param {string} name
 */
async function shootStop(stop, [first, last], name) {
  await page.click("#trace-tour");
  for (let at = 1; at < stop; at++) await page.click("#trace-tour-next");
  await page.waitForSelector('#trace[aria-busy="false"] #trace-confidence .verdict');
  await page.evaluate(() => scrollTo(0, 0));
  const [top, bottom] = await Promise.all(
    [first, last].map((id) => page.locator(id).boundingBox()),
  );
  if (!top || !bottom) throw new Error(`${first} or ${last} is not on the page`);
  const clip = { ...top, height: bottom.y + bottom.height - top.y };
  await page.screenshot({ path: `docs/images/${name}.png`, clip, scale: "css" });
}

await page.setViewportSize({ width: 1200, height: 3000 });
await page.click('header a[href="#/trace"]');
await shootStop(3, ["#trace-steps", "#trace-trie"], "trace");
await shootStop(6, ["#trace-beam", "#trace-confidence"], "trace-reranking");
await page.click("#language");
await page.click('header a[href="#/workbench"]');
await page.setViewportSize({ width: 1366, height: 768 });
await page.click("#example-table");
await page.waitForSelector(".wb-detail .finder");
// Coding the example takes a moment, and its rows are then sorted.
await page.waitForTimeout(5000);
await page.screenshot({ path: "docs/images/workbench.png", scale: "css" });
await browser.close();
await server.close();
