// A coder's day: import, review, reload, export, and what may go wrong on the way.

import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  assertAccessible,
  code,
  DIST,
  newPage,
  open,
  PHONE,
  ready,
  saved,
  serve,
  showTab,
} from "./support/browser.mjs";

const MARCH = `三月手术登记
病案号,手术名称,手术编码
0012,腹腔镜下胆囊切除术,51.22
0013,甲式手术,

0014,腹腔镜下胆囊切除术,
=1+1,<img src=x>乙式手术,
0016,-,
`;
const CATALOG =
  "编码\t名称\t另编码\n51.2300\t腹腔镜下胆囊切除术\t87.53\n47.0100\t腹腔镜下阑尾切除术\n";

/** Node decodes GBK but does not encode it, so the table is read backwards. */
function gbk(text) {
  const bytesOf = new Map();
  const decoder = new TextDecoder("gbk");
  for (let code = 0xb0a1; code <= 0xf7fe; code++) {
    const pair = [code >> 8, code & 0xff];
    if (pair[1] > 0xa0) bytesOf.set(decoder.decode(Uint8Array.from(pair)), pair);
  }
  return Buffer.from([...text].flatMap((char) => bytesOf.get(char) ?? char.charCodeAt(0)));
}

async function pick(page, input, name, content) {
  await page.setInputFiles(input, { name, mimeType: "text/plain", buffer: Buffer.from(content) });
  await idle(page);
}

const idle = (page) => page.waitForFunction(() => !document.querySelector(".wb-task p"));

async function coded(page) {
  await page.waitForSelector(".wb-row");
  await idle(page);
  await page.waitForSelector('#coding[data-running="false"]', { state: "attached" });
}

async function bring(page, content, name = "三月.csv") {
  await pick(page, "#table-file", name, content);
  await coded(page);
}

const row = (page, text) => page.locator(".wb-row", { hasText: text });
const codesOf = (page, text) => row(page, text).locator(".code").allTextContents();
const confirmed = (page, count) => page.waitForSelector(`#filter-reviewed :text-is("${count}")`);
const stored = (page, count) => page.waitForSelector(`#open-decisions :text-is("${count}")`);

async function search(page, query, key = "Enter") {
  await page.keyboard.press("/");
  await page.keyboard.type(query);
  await page.waitForSelector(".wb-found");
  await page.keyboard.press(key);
}

async function exportCsv(page, format = "csv") {
  await page.selectOption("#export-format", format);
  const { bytes } = await saved(page, () => page.click("#export-table"));
  return bytes.toString().trimEnd().split("\n");
}

const numbered = (count) =>
  Array.from({ length: count }, (_, at) => `阑尾切除术${at}号`).join("\n");

test("a GBK table is reviewed by keyboard, survives a reload, and is exported", async (t) => {
  const page = await open(t, { tab: "workbench" });
  await bring(page, gbk(MARCH));
  assert.equal(await page.textContent("#table-facts"), "4 条，3 种写法");
  assert.match(await row(page, "腹腔镜下胆囊").first().textContent(), /×2.*原编码存疑/);
  await page.check("#keep-table");
  await idle(page);

  await row(page, "甲式手术").click();
  await search(page, "47.01");
  await row(page, "甲式手术").click();
  await search(page, "fqjxdnqc", "Shift+Enter");
  await row(page, "<img src=x>").click();
  await page.keyboard.press("0");
  await row(page, "×2").click();
  await page.keyboard.press("Enter");
  await stored(page, 3);

  await page.reload();
  await ready(page);
  await coded(page);
  await confirmed(page, 3);
  assert.deepEqual(await exportCsv(page), [
    "\ufeff三月手术登记,,,,,,,,",
    "病案号,手术名称,手术编码,归一编码,归一名称,归一状态,归一置信度,归一人工确认,归一原编码核查",
    "0012,腹腔镜下胆囊切除术,51.22,51.23,腹腔镜下胆囊切除术,可信,1.000,是,与文本不符",
    "0013,甲式手术,,47.01|51.23,腹腔镜下阑尾切除术|腹腔镜下胆囊切除术,可信,1.000,是,",
    ",,,,,,,,",
    "0014,腹腔镜下胆囊切除术,,51.23,腹腔镜下胆囊切除术,可信,1.000,是,",
    "'=1+1,<img src=x>乙式手术,,,,无编码,0.000,是,",
    "0016,-,,,,无编码,0.000,否,",
  ]);
  assert.equal((await exportCsv(page, "csv-entry")).length, 9);

  await page.selectOption("#export-format", "xlsx");
  const workbook = await saved(page, () => page.click("#export-table"));
  assert.equal(workbook.name, "三月-已编码.xlsx");
  await page.click("#close-table");
  await bring(page, workbook.bytes, workbook.name);
  await confirmed(page, 3);
  await showTab(page, "procedures");
  assert.deepEqual(await code(page, "甲式手术"), [["47.01", "51.23"]]);
});

test("a decision moves no row, undo keeps the candidates, and bulk spares reviewed rows", async (t) => {
  const page = await open(t, { tab: "workbench" });
  await bring(page, numbered(60));
  for (let pages = 0; pages < 3; pages++) await page.keyboard.press("PageDown");
  await page.waitForSelector('#queue-row-30[aria-selected="true"]');
  const text = await page.textContent("#current-text");
  const candidates = () => page.locator(".wb-candidate .code").allTextContents();
  const [before, top] = [await candidates(), await page.$eval("#queue", (list) => list.scrollTop)];
  await page.keyboard.press("2");
  await page.waitForSelector('#queue-row-31[aria-selected="true"]');
  assert((await page.textContent("#queue-row-30")).startsWith(text));
  assert((await page.$eval("#queue", (list) => list.scrollTop)) >= top);
  await page.keyboard.press("Control+z");
  await confirmed(page, 0);
  assert.deepEqual(await candidates(), before);
  await page.keyboard.press("Control+y");

  await page.click("#bulk");
  await page.locator("#bulk-confident, #bulk-all").last().click();
  await confirmed(page, 60);
  await idle(page);
  assert.deepEqual(await codesOf(page, text), [before[1]]);
  await page.click("#undo");
  await confirmed(page, 1);
});

test("two tabs lose no decision, and an unkept table is not stored", async (t) => {
  const first = await open(t, { tab: "workbench" });
  const second = await first.context().newPage();
  await second.goto(first.url());
  await ready(second);
  for (const page of [first, second]) await bring(page, numbered(4));
  await first.keyboard.press("0");
  await second.keyboard.press("End");
  await second.keyboard.press("0");
  for (const page of [first, second]) await stored(page, 2);
  await second.close();
  first.on("dialog", (dialog) => dialog.accept());
  await first.reload();
  await stored(first, 2);
  assert(await first.isVisible(".wb-drop"));
});

test("a catalog is kept, shows insurance codes, and lists the decisions that no longer fit", async (t) => {
  const page = await open(t, { tab: "workbench" });
  await bring(page, "腹腔镜下胆囊切除术");
  await page.keyboard.press("Enter");
  await page.click("#catalog");
  await pick(page, "#catalog-file", "坏.txt", `${CATALOG}K80.1\t胆囊结石`);
  assert.match(await page.textContent("dialog[open] .error"), /第 4 行：“K80.1”不是/);
  await pick(page, "#catalog-file", "本院.txt", CATALOG);
  await pick(page, "#mapping-file", "对照.txt", "51.2300 51.2300x001");
  await assertAccessible(page);
  await page.keyboard.press("Escape");
  await coded(page);
  await confirmed(page, 0);
  assert.match(await page.textContent(".wb-candidate.chosen"), /51.2300.*87.53.*51.2300x001/s);
  assert.match((await exportCsv(page))[1], /,51.2300,腹腔镜下胆囊切除术,51.2300x001,/);

  await page.reload();
  await page.click("#misfit-notice button");
  assert.match(await page.textContent("#decision-list"), /当前目录没有 51.23/);
  await assertAccessible(page);
  await page.keyboard.press("Escape");
  await showTab(page, "procedures");
  assert.deepEqual(await code(page, "腹腔镜下胆囊切除术"), [["51.2300"]]);
});

test("a table may be dropped anywhere on the page, or pasted", async (t) => {
  const page = await open(t, { tab: "workbench" });
  const send = (type) =>
    page.evaluate((type) => {
      const data = new DataTransfer();
      data.items.add(new File(["甲式手术"], "a.txt"));
      data.setData("text/plain", "0012\t乙式切除术\r\n");
      const Kind = type === "drop" ? DragEvent : ClipboardEvent;
      const options = { dataTransfer: data, clipboardData: data, bubbles: true, cancelable: true };
      document.body.dispatchEvent(new Kind(type, options));
    }, type);
  await send("paste");
  await page.waitForSelector("#current-text:has-text('乙式切除术')");
  await send("drop");
  await page.waitForSelector("#current-text:has-text('甲式手术')");
});

test("idle batch workers are stopped, and an export starts one again", async (t) => {
  const page = await open(t, { tab: "workbench" });
  let started = 0;
  page.on("worker", () => started++);
  await page.click("#example-table");
  await coded(page);
  for (let waits = 0; page.workers().length > 1 && waits < 300; waits++) {
    await page.waitForTimeout(100);
  }
  assert(started > 0);
  assert.equal(page.workers().length, 1);
  await page.selectOption("#export-format", "csv");
  const { bytes } = await saved(page, () => page.click("#export-table"));
  assert.match(bytes.toString(), /13\.41/);
});

test("coding can be stopped and resumed", async (t) => {
  const page = await open(t, { tab: "workbench" });
  await pick(page, "#table-file", "长.txt", numbered(5_000));
  await page.click("#toggle-coding");
  await page.waitForSelector("#coding :text('已停止')");
  assert.match((await exportCsv(page)).at(-1), /未编码/);
  await page.click("#toggle-coding");
  await page.waitForSelector("#coding :text('正在编码')");
  assert((await page.locator(".wb-row").count()) < 50);
});

test("an ambiguous table asks for its column, and a bad file names its cause", async (t) => {
  const page = await open(t, { tab: "workbench", english: true });
  await pick(page, "#table-file", "a.xlsx", "PK\x03\x04");
  assert.match(await page.textContent(".wb > .error"), /workbook is damaged/);
  await page.fill("#pasted-table", "甲\t乙\n阑尾切除术\t胆囊切除术\n");
  await page.click("#open-pasted");
  await page.waitForSelector("dialog[open] :text('Several columns')");
  await assertAccessible(page);
  await page.locator(".wb-column input").first().uncheck();
  await page.click("#use-columns");
  await coded(page);
  assert.equal(await page.textContent("#current-text"), "胆囊切除术");
});

for (const [fault, message, breakStorage] of [
  ["denied", /不允许存储/, () => Object.defineProperty(window, "indexedDB", { value: null })],
  [
    "full",
    /存储空间已满/,
    () => {
      IDBObjectStore.prototype.put = () => {
        throw new DOMException("", "QuotaExceededError");
      };
    },
  ],
]) {
  test(`storage that is ${fault} gives a message and a way to export`, async (t) => {
    const page = await newPage(t);
    await page.addInitScript(breakStorage);
    await page.goto(`${(await serve(t)).url}#/workbench`);
    await ready(page);
    await bring(page, "甲式手术");
    await page.keyboard.press("0");
    assert.match(await page.textContent(".wb-storage"), message);
    const { bytes } = await saved(page, () => page.click(".wb-storage button"));
    assert.equal(JSON.parse(bytes).decisions[0].text, "甲式手术");
  });
}

test("a damaged record spoils no other", async (t) => {
  const page = await open(t, { tab: "workbench" });
  await bring(page, "甲式手术");
  await page.keyboard.press("0");
  await stored(page, 1);
  await page.evaluate(async () => {
    const opening = indexedDB.open("guiyi");
    await new Promise((resolve) => opening.addEventListener("success", resolve));
    const writing = opening.result.transaction("decisions", "readwrite");
    writing.objectStore("decisions").put("noise", "key");
    await new Promise((resolve) => writing.addEventListener("complete", resolve));
  });
  page.on("dialog", (dialog) => dialog.accept());
  await page.reload();
  assert.match(await page.textContent(".wb-storage"), /1 条已保存的确认记录损坏/);
  await stored(page, 1);
});

test("under file://, decisions go to a file and come back from it", async (t) => {
  const page = await open(t, { tab: "workbench", url: pathToFileURL(`${DIST}/guiyi.html`).href });
  await bring(page, "甲式手术");
  await search(page, "47.01");
  const { bytes } = await saved(page, () => page.click("text=存为文件"));
  assert.deepEqual(await page.evaluate(() => indexedDB.databases()), []);
  page.on("dialog", (dialog) => dialog.accept());
  await page.reload();
  await ready(page);
  await page.click("#open-decisions");
  await pick(page, "#decisions-file", "decisions.json", bytes);
  await page.keyboard.press("Escape");
  await bring(page, "甲式手术");
  assert.deepEqual(await codesOf(page, "甲式手术"), ["47.01"]);
});

test("learning is kept over a reload, and can be reverted", async (t) => {
  const page = await open(t, { tab: "workbench" });
  await bring(page, "甲式手术");
  await search(page, "47.01");
  await page.click("#open-decisions");
  await page.click("#learn");
  await idle(page);
  page.on("dialog", (dialog) => dialog.accept());
  await page.reload();
  await page.click("#open-decisions");
  await page.waitForSelector("#learned:has-text('已从 1 条更正中学习')");
  await page.click("#unlearn");
  await page.waitForSelector("#learned:has-text('在本机微调')");
});

for (const [screen, options] of [
  ["wide", {}],
  ["narrow, dark and English", { viewport: PHONE, colorScheme: "dark", english: true }],
]) {
  test(`the workbench is accessible: ${screen}`, async (t) => {
    const page = await open(t, { tab: "workbench", ...options });
    await assertAccessible(page);
    await page.click("#example-table");
    await coded(page);
    await page.keyboard.press("Enter");
    await page.click(".wb-chapters > summary");
    await page.click(".wb-chapters summary:has-text('42–54')");
    await assertAccessible(page);
    await page.click(".wb-chapters button:has-text('47')");
    assert.equal(await page.textContent(".wb-found .code"), "47.01");
    await assertAccessible(page);
  });
}
