// Retakes the pictures of the page and the workbench from dist/. Arguments replace the page's lines.

import { chromium } from "playwright-core";
import { serveFolder } from "./static-server.mjs";

const LINES = [
  "左眼白内障超声乳化+人工晶体植入术",
  "全麻下LC",
  "输尿管镜检查+扩张+置双J管术",
  "未行胆囊切除术",
];

const server = await serveFolder("dist");
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
});
const page = await browser.newPage({
  viewport: { width: 1200, height: 640 },
  deviceScaleFactor: 1.5,
});
page.setDefaultTimeout(120_000);
await page.goto(server.url);
await page.click("#language");
await page.fill("#mentions", (process.argv.length > 2 ? process.argv.slice(2) : LINES).join("\n"));
await page.waitForSelector('html[data-offline="ready"] .result-list[aria-busy="false"] .entity');
await page.mouse.move(0, 0);
await page.screenshot({ path: "docs/images/page.png", fullPage: true });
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
