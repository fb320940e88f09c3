// One truth for decisions: on the screen, in an export, after a reload, and in every shell.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { assertAccessible, open, ROOT, saved } from "./support/browser.mjs";
import {
  bring,
  coded,
  confirmed,
  correct,
  decisionsFile,
  exactRow,
  exportCsv,
  idle,
  pick,
  reload,
  stored,
} from "./support/desk.mjs";

const TEXT = "胆囊切除手术";
const SIMILAR = "急诊胆囊切除手术";
/** What is only planned goes to review, whatever the weights. */
const UNSURE = "拟行肝叶切除";
const TEXTS = [TEXT, `${TEXT}。`, SIMILAR, UNSURE, "白内障摘除", "高血压"];
const TABLE = ["手术名称", ...TEXTS].join("\n");

const shown = (page, text) => exactRow(page, text).locator(".code").allTextContents();

async function acceptAll(page) {
  await page.click("#bulk");
  await page.click("#bulk-all");
  await confirmed(page, TEXTS.length);
  await coded(page);
}

test("an export agrees with the screen, and is the same after a reload", async (t) => {
  const page = await open(t, { tab: "workbench" });
  await bring(page, TABLE);
  await page.check("#keep-table");
  await idle(page);
  const line = (lines, text) => lines.find((line) => line.startsWith(`${text},`)).split(",");
  const [, , , status, confidence] = line(await exportCsv(page), UNSURE);
  assert.equal(status, "待复核");
  for (const step of [() => correct(page, TEXT, "51.23"), () => acceptAll(page)]) {
    await step();
    const before = await exportCsv(page);
    for (const text of TEXTS)
      assert.equal(line(before, text)[1], (await shown(page, text)).join("|"));
    assert.match(await exactRow(page, `${TEXT}。`).textContent(), /已确认.*51.23/);
    assert.deepEqual(line(before, UNSURE).slice(3, 5), [status, confidence]);
    await reload(page);
    await coded(page);
    assert.deepEqual(await exportCsv(page), before);
  }
});

test("a correction informs similar rows, which say so, until it is undone or learning is off", async (t) => {
  const page = await open(t, { tab: "workbench" });
  await bring(page, TABLE);
  const untaught = await exactRow(page, SIMILAR).textContent();
  const assertTaught = async (isTaught) => {
    await coded(page);
    const row = await exactRow(page, SIMILAR).textContent();
    if (isTaught) assert.match(row, /参考更正.*51.23/);
    else assert.equal(row, untaught);
  };
  await correct(page, TEXT, "51.23");
  await assertTaught(true);
  await page.click("#undo");
  await assertTaught(false);
  await page.click("#redo");
  await assertTaught(true);
  await page.click("#open-decisions");
  await page.uncheck("#learning");
  await assertTaught(false);
  await reload(page);
  await bring(page, TABLE);
  await assertTaught(false);
  assert.deepEqual(await shown(page, TEXT), ["51.23"]);
});

test("what a colleague's file disagrees on is listed, and the user picks", async (t) => {
  const page = await open(t, { tab: "workbench" });
  await bring(page, TABLE);
  await correct(page, TEXT, "51.23");
  await correct(page, UNSURE, "50.22");
  const later = { at: Date.now() + 1e6, by: "李工" };
  const file = decisionsFile(
    [TEXT, "51.22", "胆囊切除术", later],
    [UNSURE, "50.4", "全肝切除术", later],
    ["甲式手术", "50.4", "全肝切除术", later],
  );
  await page.click("#open-decisions");
  await pick(page, "#decisions-file", "李工.json", file);
  await stored(page, 3);
  assert.equal(await page.locator("#conflicts li").count(), 2);
  assert.deepEqual([await shown(page, TEXT), await shown(page, UNSURE)], [["51.23"], ["50.22"]]);
  await assertAccessible(page);
  await page.click(`#conflicts li:has-text("${UNSURE}") button:has-text("李工")`);
  await page.click(`#conflicts li:has-text("${TEXT}") button:has-text("保留本机的")`);
  await page.waitForSelector("#conflicts", { state: "hidden" });
  await reload(page);
  await bring(page, TABLE);
  assert.deepEqual([await shown(page, TEXT), await shown(page, UNSURE)], [["51.23"], ["50.4"]]);
});

test("the page, the command, the package and the service agree on a table and its decisions", async (t) => {
  const page = await open(t, { tab: "workbench", english: true });
  await page.click("#open-decisions");
  await page.fill("#coder-name", "王工");
  await page.keyboard.press("Tab");
  await page.keyboard.press("Escape");
  await bring(page, TABLE);
  await correct(page, TEXT, "51.23");
  await page.fill("#queue-query", UNSURE);
  await page.click("#bulk");
  await page.click("#bulk-all");
  await stored(page, 2);
  await coded(page);
  const exported = await exportCsv(page);
  await page.click("#open-decisions");
  const { bytes: decisions } = await saved(page, () => page.click("#export-decisions"));
  assert.deepEqual(
    JSON.parse(decisions).decisions.map(({ system, how, by }) => [system, how, by]),
    [
      ["procedures", "corrected", "王工"],
      ["procedures", "bulk", "王工"],
    ],
  );

  const cwd = mkdtempSync(join(tmpdir(), "guiyi-shells-"));
  t.after(() => rmSync(cwd, { recursive: true }));
  writeFileSync(join(cwd, "table.csv"), TABLE);
  writeFileSync(join(cwd, "decisions.json"), decisions);
  const command = join(ROOT, "target/release/guiyi");
  const normalize = (flags, input) =>
    execFileSync(command, ["normalize", "--decisions", "decisions.json", ...flags], {
      cwd,
      input,
      encoding: "utf8",
    })
      .trimEnd()
      .split("\n");
  assert.deepEqual(normalize(["table.csv", "--format", "csv"]), exported);
  const records = normalize([], TEXTS.join("\n")).map((line) => JSON.parse(line));
  assert(records[0].confirmed && records[2].learned && records[3].confidence < 1);

  const request = { name: "normalize", request: { texts: TEXTS }, patienceSeconds: 60 };
  const inPage = await page.evaluate((job) => globalThis.guiyiHost.pool.batch(job), request);
  assert.deepEqual(JSON.parse(inPage), records);

  const { load } = await import(pathToFileURL(join(ROOT, "target/npm/node.js")));
  const guiyi = await load({ decisions, batchWorkers: 1 });
  t.after(() => guiyi.close());
  // Only the package gives offsets in UTF-16 as well.
  const plain = (key, value) => (/utf16/i.test(key) ? undefined : value);
  assert.deepEqual(JSON.parse(JSON.stringify(await guiyi.normalizeAll(TEXTS), plain)), records);

  const service = spawn(command, ["serve", "--port", "0", "--decisions", "decisions.json"], {
    cwd,
  });
  t.after(() => service.kill());
  const [greeting] = await Promise.race([
    once(service.stdout, "data"),
    once(service.stderr, "data"),
  ]);
  const [origin] = String(greeting).match(/http:\/\/[\d.:]+/);
  const headers = { "Content-Type": "application/json" };
  const body = JSON.stringify({ texts: TEXTS });
  const reply = await fetch(`${origin}/procedures`, { method: "POST", headers, body });
  assert.deepEqual((await reply.json()).records, records);
});
