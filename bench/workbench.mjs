// Times the workbench on a large table: `node bench/workbench.mjs ROWS DISTINCT`, after `make site`.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { serveFolder } from "../scripts/static-server.mjs";

const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** A table of everyday phrasings, with sides and joins until there are enough distinct ones. */
function table(rows, distinct) {
  const files = readdirSync(`${ROOT}/kb/phrases`).map((name) => `${ROOT}/kb/phrases/${name}`);
  const lines = files.flatMap((file) => readFileSync(file, "utf8").split("\n"));
  const phrases = lines.flatMap((line) => line.split("\t")[1]?.split("|") ?? []);
  let seed = 1;
  const pick = (list) => {
    seed = (seed * 48271) % 2147483647;
    return list[seed % list.length];
  };
  const found = new Set();
  while (found.size < distinct) {
    const second = pick([0, 0, 0, 0, 0, 0, 0, 0, 0, 1]) ? `+${pick(phrases)}` : "";
    found.add(pick(["", "全麻下", "急诊"]) + pick(["", "左侧", "右侧"]) + pick(phrases) + second);
  }
  const texts = [...found];
  const row = (_, at) =>
    `${String(at).padStart(8, "0")}\t普外科\t2024-03-01\t${texts[at % distinct]}`;
  return ["病案号\t科室\t手术日期\t手术名称", ...Array.from({ length: rows }, row)].join("\n");
}

/** The most memory that the page and its workers have held, where Linux says. */
async function peakMegabytes(browser) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  const files = processInfo
    .filter((one) => one.type === "renderer")
    .map((one) => `/proc/${one.id}/status`);
  const peak = (file) => Number(readFileSync(file, "utf8").match(/VmHWM:\s*(\d+)/)[1]) / 1024;
  return files.every(existsSync) ? Math.round(Math.max(...files.map(peak))) : null;
}

/** Imports, reviews and exports a table. Gives each stage's seconds and longest task. */
export async function measureWorkbench(rows, distinct) {
  const server = await serveFolder(`${ROOT}/dist`, {});
  const executablePath = process.env.CHROMIUM ?? "/usr/bin/chromium";
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu"] });
  try {
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
    page.setDefaultTimeout(3_600_000);
    await page.goto(`${server.url}#/workbench`);
    await page.waitForSelector('html[data-engine="ready"][data-offline="ready"]');
    await page.evaluate(
      (text) => {
        globalThis.files = new DataTransfer();
        globalThis.files.items.add(new File([text], "table.tsv"));
        new PerformanceObserver((tasks) => {
          const durations = tasks.getEntries().map((task) => task.duration);
          globalThis.longest = Math.max(globalThis.longest, ...durations);
        }).observe({ type: "longtask" });
      },
      table(rows, distinct),
    );
    const until = (condition) => page.waitForFunction(condition, null, { polling: 100 });
    const idle = () => until(() => !document.querySelector(".wb-task p"));
    const stages = {};
    const stage = async (name, work) => {
      await page.evaluate(() => Object.assign(globalThis, { longest: 0 }).longest);
      const start = performance.now();
      await work();
      const seconds = Math.round((performance.now() - start) / 100) / 10;
      await page.waitForTimeout(600);
      // Chromium reports no task under 50 ms, so 0 means less than that.
      stages[name] = { seconds, longestTaskMs: await page.evaluate(() => globalThis.longest) };
    };
    await stage("importAndCode", async () => {
      await page.$eval("#table-file", (input) => {
        input.files = globalThis.files.files;
        input.dispatchEvent(new Event("change", { bubbles: true }));
      });
      await until(
        () => document.querySelector(".wb-row") && document.querySelector("#coding[hidden]"),
      );
    });
    await stage("review", async () => {
      for (let round = 0; round < 20; round++) {
        for (const key of ["Enter", "2", "PageDown", "0", "Control+z"])
          await page.keyboard.press(key);
      }
      await page.keyboard.press("End");
      await page.keyboard.type("/qcs");
      await page.keyboard.press("Escape");
      await page.locator("#queue-query").pressSequentially("切除");
      await page.fill("#queue-query", "");
      for (const filter of ["review", "confident", "all"]) await page.click(`#filter-${filter}`);
    });
    await stage("bulkAccept", async () => {
      await page.click("#bulk");
      await page.locator("#bulk-confident, #bulk-all").last().click();
      await idle();
    });
    await stage("export", () =>
      Promise.all([page.waitForEvent("download"), page.click("#export-table")]),
    );
    return { rows, distinct, ...stages, peakMegabytes: await peakMegabytes(browser) };
  } finally {
    await browser.close();
    await server.close();
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [rows = 10_000, distinct = rows] = process.argv.slice(2).map(Number);
  console.log(JSON.stringify(await measureWorkbench(rows, distinct)));
}
