// A month's front pages, checked stay by stay.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, open, SCREENS } from "./support/browser.mjs";
import {
  bring,
  exactRow,
  exportCsv,
  exported,
  idle,
  pick,
  reload,
  stored,
} from "./support/desk.mjs";

const TITLES =
  "病案号,科室,主治医师,性别,年龄,入院日期,出院日期,主要诊断名称,主要诊断编码,主要手术名称,主要手术编码,其他手术名称1,其他手术编码1";
const STONES = "胆囊结石不伴有胆囊炎,K80.2";
const REMOVAL = "腹腔镜下胆囊切除术,51.23";
const stay = (id, ward, sex, codes) => `${id},${ward},${sex},50,2025-03-01,2025-03-06,${codes}`;
const [SURGERY, UROLOGY] = ["普外科,王医生", "泌尿外科,李医生"];
/** Sound stays, and three with a fault each: the sex, a duplicate, and a code that is not its text's. */
const MONTH = [
  TITLES,
  ...Array.from({ length: 120 }, (_, at) =>
    stay(`A${1000 + at}`, SURGERY, "女", `${STONES},${REMOVAL},,`),
  ),
  stay("B0001", UROLOGY, "女", "前列腺增生,N40,,,,"),
  stay("B0002", SURGERY, "男", `${STONES},${REMOVAL},${REMOVAL}`),
  stay("B0003", SURGERY, "男", "输尿管结石,I20.0,,,,"),
].join("\n");

const checked = async (page) => {
  await idle(page);
  await page.waitForSelector('#checking[data-running="false"]', { state: "attached" });
};
const count = (page, level, number) =>
  page.waitForSelector(`#stays-${level} :text-is("${number}")`);
const ids = (page) => page.locator(".st-row .code").allTextContents();

async function press(page, key) {
  await page.keyboard.press(key);
  await checked(page);
}

async function openMonth(t, options = {}, table = MONTH) {
  const page = await open(t, { tab: "workbench", ...options });
  await bring(page, table);
  await page.click("#by-stay");
  await checked(page);
  return page;
}

test("a month's export goes through findings, fixes, a reload and the export", async (t) => {
  const page = await openMonth(t);
  await page.check("#keep-table");
  await checked(page);
  assert.deepEqual(await ids(page), ["B0001", "B0002", "B0003"]);
  assert.deepEqual(await page.locator(".st-faulty").allTextContents(), ["女", "N40"]);
  await press(page, "x");
  await count(page, "findings", 2);
  await press(page, "Enter");
  await page.waitForSelector('#stay-procedures [data-rule="duplicate"]');
  await press(page, "1");
  assert.equal(await page.locator("#stay-procedures .st-line").count(), 1);
  await press(page, "ControlOrMeta+z");
  await count(page, "findings", 2);
  await press(page, "ControlOrMeta+y");
  await count(page, "findings", 1);
  await press(page, "Enter");
  await page.click("#stay-diagnoses .st-edit");
  await page.click('dialog[open] .found:has(:text-is("N20.1")) .entry-button');
  await count(page, "findings", 0);
  assert.deepEqual(await ids(page), ["B0001", "B0002", "B0003"], "a fix moves no row");

  await reload(page);
  await checked(page);
  await count(page, "decided", 3);
  await count(page, "findings", 0);
  const own = (lines) => lines.map((line) => line.split(",").slice(0, 13).join());
  const [before, beside] = [MONTH.split("\n"), await exportCsv(page)];
  assert.deepEqual(own(beside).slice(1), before.slice(1));
  assert.match(beside.at(-1), /,I20.0,.*,N20.1,/);
  assert.deepEqual(own(await exportCsv(page, "csv-slots")).slice(1), [
    ...before.slice(1, -2),
    stay("B0002", SURGERY, "男", `${STONES},${REMOVAL},,`),
    stay("B0003", SURGERY, "男", "输尿管结石,N20.1,,,,"),
  ]);
  await page.selectOption("#export-format", "xlsx");
  const { name, bytes } = await exported(page);
  assert.deepEqual([name, bytes.toString("latin1", 0, 2)], ["三月-已核查.xlsx", "PK"]);
});

test("stays are filtered by record number, department and check, and come a page at a time", async (t) => {
  const page = await openMonth(t);
  const listed = async (change) => {
    await change;
    await checked(page);
    return ids(page);
  };
  assert.deepEqual(await listed(page.selectOption("#stays-department", "泌尿外科")), ["B0001"]);
  await page.selectOption("#stays-department", "");
  assert.deepEqual(await listed(page.selectOption("#stays-rule", "duplicate")), ["B0002"]);
  await page.selectOption("#stays-rule", "");
  assert.deepEqual(await listed(page.fill("#stays-query", "a1077")), ["A1077"]);
  assert.equal((await listed(page.fill("#stays-query", ""))).length, 50);
  await page.click('.st-row:has-text("A1049")');
  await checked(page);
  await press(page, "ArrowDown");
  assert.equal(await page.textContent("#stay-id"), "A1050");
  assert.equal(await page.textContent(".st-list-pane .pager .number"), "51–100 / 123");
});

test("the summary counts by check, department and doctor, and has each doctor's queries", async (t) => {
  const page = await openMonth(t, { permissions: ["clipboard-read"] });
  await page.click("#by-summary");
  assert.match(await page.textContent("#stay-total"), /^123 份病案，3 份有问题/);
  const bars = await page.locator("#by-department .st-bar").allTextContents();
  assert.deepEqual(
    bars.map((bar) => bar.replaceAll(" ", "")),
    ["普外科2/122", "泌尿外科1/1"],
  );
  await page.click('#queries summary:has-text("李医生")');
  await page.click(".st-copy");
  assert.match(
    await page.evaluate(() => navigator.clipboard.readText()),
    /^B0001\t泌尿外科\t.*性别/,
  );
  await page.click('#by-doctor .st-bar:has-text("王医生")');
  await checked(page);
  assert.deepEqual(await ids(page), ["B0002", "B0003"]);
});

test("a check that is switched off and a column's role are kept", async (t) => {
  const page = await openMonth(t, {}, MONTH.replace("性别", "甲"));
  await page.check("#keep-table");
  await checked(page);
  assert.match(await page.textContent("#stay-facts"), /不核查：性别/);
  await count(page, "findings", 2);
  await page.click("#choose-roles");
  await page.getByLabel("D 甲").first().selectOption({ label: "性别" });
  await page.click("#use-roles");
  await count(page, "findings", 3);
  await page.click("#choose-checks");
  await page.uncheck('#check-list [value="duplicate"]');
  await reload(page);
  await checked(page);
  assert.deepEqual(await ids(page), ["B0001", "B0003"]);
});

test("rows that hold different codes keep their own, and one of them is changed alone", async (t) => {
  const [text, short, long] = ["有创呼吸机辅助通气", "96.71", "96.72"];
  const page = await open(t, { tab: "workbench" });
  await bring(
    page,
    `病案号,主要手术名称,主要手术编码\n1,${text},${short}\n2,${text},${long}\n3,${text},${short}\n`,
  );
  assert(await page.isVisible("#mixed-note"));
  await page.keyboard.press("Enter");
  await stored(page, 1);
  await page.click("#show-stays");
  await checked(page);
  await press(page, "End");
  await page.click("#stay-procedures .st-edit");
  await page.fill("#stay-query", long);
  await page.keyboard.press("Enter");
  await stored(page, 2);
  await checked(page);
  const codes = (await exportCsv(page, "csv-slots")).slice(1).map((line) => line.split(",")[2]);
  assert.deepEqual(codes, [short, long, long]);
  await page.click("#stay-procedures .link");
  assert.equal(await exactRow(page, text).getAttribute("aria-selected"), "true");
  await page.click("#export-table");
  await page.getByText("补充的编码和调整的顺序只在").waitFor();
  await page.click("#export-later");
  const byText = (await exportCsv(page)).slice(1).map((line) => line.split(",")[3]);
  assert.deepEqual(byText, codes, "the export by text has the fix too");
});

test("a table of codes alone opens as stays, which outlast the worker that holds them", async (t) => {
  const page = await open(t, { tab: "workbench" });
  await pick(
    page,
    "#table-file",
    "a.csv",
    "病案号,性别,主要手术编码\n007,男,74.1\n008,女,74.1\n009,女,51.23\n010,女,47.01\n",
  );
  await page.waitForSelector('[data-rule="sex"]');
  await checked(page);
  // A new worker has no table either.
  await page.evaluate(() =>
    globalThis.guiyiHost.pool.call({ name: "close_stays", request: {}, patienceSeconds: 20 }),
  );
  await press(page, "x");
  await page.waitForSelector("#stay-dismissed li");
});

for (const [name, options] of SCREENS) {
  test(`axe finds nothing in the views of stays when the page is ${name}`, async (t) => {
    const page = await openMonth(t, options);
    await page.click('.st-row:has-text("B0002")');
    await checked(page);
    await assertAccessible(page);
    for (const opener of ["#choose-roles", "#choose-checks"]) {
      await page.click(opener);
      await assertAccessible(page);
      await page.keyboard.press("Escape");
    }
    await page.click("#by-summary");
    await page.click("#queries summary");
    await assertAccessible(page);
  });
}
