// What the workbench says about a user's files, and what it gives back.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { assertAccessible, open, PHONE, ROOT, SCREENS, saved } from "./support/browser.mjs";
import { bring, coded, exportCsv, exported, idle, pick } from "./support/desk.mjs";

const file = (path) => readFileSync(join(ROOT, path));
const isHeader = (line) => line.endsWith(",reason,rule");
const coverage = (page) => page.locator("#coverage li").allTextContents();

test("each format is opened, and its export is opened again with our columns replaced", async (t) => {
  const page = await open(t, { tab: "workbench", english: true });
  for (const kind of ["html", "mht", "xml", "dbf"]) {
    await bring(page, file(`fuzz/seeds/table.${kind}`), "march.xls");
    const lines = await exportCsv(page);
    assert.match(lines.join("\n"), /\n0012,.*阑尾切除术.*,47\.0/, kind);
    await page.selectOption("#export-format", "xlsx");
    const workbook = await exported(page);
    await page.click("#close-table");
    await bring(page, workbook.bytes, workbook.name);
    assert.match((await coverage(page))[0], /replaces the columns of an earlier export/, kind);
    assert.equal((await exportCsv(page)).find(isHeader), lines.find(isHeader), kind);
    await page.click("#close-table");
  }
});

test("a hidden sheet is named, and a csv says first that it leaves it out", async (t) => {
  const page = await open(t, { tab: "workbench", viewport: PHONE });
  await bring(page, file("tests/engine/workbooks/hidden.xls"), "三月.xls");
  assert.deepEqual(await coverage(page), [
    "工作表“三月”：按手术操作编码 B (手术名称)；没有要核查的编码列。",
    "工作表“名单”：是隐藏的，已跳过。",
  ]);
  await saved(page, () => page.click("#export-table"));
  await page.selectOption("#export-format", "csv");
  await page.click("#export-table");
  assert.match(await page.textContent("#export-cautions"), /不含隐藏的工作表：名单.*1 行和 1 列/);
  await assertAccessible(page);
  const { bytes } = await saved(page, () => page.click("#export-anyway"));
  assert.doesNotMatch(bytes.toString(), /电话/);
});

for (const [name, options] of SCREENS) {
  test(`a wide table's coded columns can be read in full when the page is ${name}`, async (t) => {
    const page = await open(t, { tab: "workbench", ...options });
    const slots = Array.from({ length: 12 }, (_, at) => at + 1);
    const titles = slots.map((slot) => `其他手术名称${slot},其他手术编码${slot}`);
    await bring(page, `${titles}\n${slots.map(() => "腹腔镜下胆囊切除术,51.23")}\n`);
    await assertAccessible(page);
    await page.click("#whole-coverage");
    const hidden = await page.$eval("#coverage", (list) => list.scrollHeight - list.clientHeight);
    assert.equal(hidden, 0);
  });
}

test("the user picks the codes to audit, and an export says first that they are flagged", async (t) => {
  const page = await open(t, { tab: "workbench", english: true });
  await bring(page, "甲,乙,手术名称\n51.23,47.01,腹腔镜下胆囊切除术\n");
  assert.deepEqual(await coverage(page), ["Codes C (手术名称) as procedures; audits no column."]);
  await page.click("#choose-columns");
  await page.selectOption(".wb-audited select", { label: "B 乙" });
  await assertAccessible(page);
  await page.click("#use-columns");
  await page.waitForSelector('#coverage :text("audits B (乙)")');
  await coded(page);
  await page.click("#export-table");
  assert.match(await page.textContent("#export-cautions"), /the audit flags: 1/);
  await page.click("#export-later");
  assert.match((await exportCsv(page))[1], /disagrees/);
});

test("a cell that Excel cannot hold is named when the table is opened", async (t) => {
  const page = await open(t, { tab: "workbench" });
  await bring(page, `手术名称,记录\n脾切除术,${"好".repeat(40_000)}\n`);
  assert.match(await page.textContent("#xlsx-refusal"), /第 2 行超出了 Excel 的限制/);
});

test("a catalog is shown before it is used, and a table of patients is none", async (t) => {
  const page = await open(t, { tab: "workbench" });
  await page.click("#catalog");
  await pick(page, "#catalog-file", "三月.csv", "病案号,手术编码,手术名称\n1,51.2300,胆囊切除术\n");
  assert.match(await page.textContent("dialog[open] [role=alert]"), /这是病案表，不是目录/);
  const levels = "细目代码,细目名称,条目代码,条目名称,类别\n51.23,甲术,51.2300,乙术,手术\n";
  await pick(page, "#catalog-file", "目录.csv", levels);
  const preview = await page.textContent("#catalog-preview");
  assert.match(preview, /共 1 条.*C \(条目代码\)（最细的一级）.*类别.*51\.2300 乙术/);
  assert.match(await page.textContent("#catalog-facts"), /内置/);
  await assertAccessible(page);
  await page.click("#use-catalog");
  await idle(page);
  assert.match(await page.textContent("#catalog-facts"), /目录\.csv/);
});
