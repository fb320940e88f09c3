// Nothing that a coder has done is lost: to another tab, a failure, or an update.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  assertAccessible,
  code,
  DIST,
  newPage,
  open,
  ready,
  saved,
  serve,
  showTab,
} from "./support/browser.mjs";
import { storedText } from "./support/day.mjs";
import {
  bring,
  CATALOG,
  coded,
  codesOf,
  confirmed,
  exportCsv,
  idle,
  newTab,
  numbered,
  pick,
  pickCatalog,
  reload,
  search,
  stored,
} from "./support/desk.mjs";

const asksBeforeLeaving = (page) =>
  page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));

test("two tabs lose no decision, and an unkept table is not stored", async (t) => {
  const first = await open(t, { tab: "workbench" });
  const second = await newTab(first);
  for (const page of [first, second]) await bring(page, numbered(4));
  await first.keyboard.press("0");
  await second.keyboard.press("End");
  await second.keyboard.press("0");
  for (const page of [first, second]) await stored(page, 2);
  await second.close();
  await reload(first);
  await stored(first, 2);
  assert(await first.isVisible(".wb-drop"));
});

test("each tab gets its own kept table back, and a closed one waits to be opened or deleted", async (t) => {
  const keep = async (page, name) => {
    await page.setInputFiles("#table-file", {
      name,
      mimeType: "text/plain",
      buffer: Buffer.from("甲式手术"),
    });
    await coded(page);
    await page.check("#keep-table");
    await idle(page);
  };
  const first = await open(t, { tab: "workbench" });
  await keep(first, "三月.csv");
  const second = await newTab(first);
  assert.equal(await second.textContent(".wb-file-name"), "三月.csv");
  await second.click("#close-table");
  await keep(second, "四月.csv");
  for (const [page, name] of [
    [first, "三月.csv"],
    [second, "四月.csv"],
  ]) {
    await reload(page);
    assert.equal(await page.textContent(".wb-file-name"), name);
  }
  await first.click("#close-table");
  await first.waitForSelector("#kept-tables");
  await assertAccessible(first);
  await first.click("#kept-tables li:has-text('四月') button:has-text('删除')");
  await second.waitForSelector("#keep-table:not(:checked)");
  await first.click("#kept-tables li:has-text('三月') button:has-text('打开')");
  await first.waitForSelector("#keep-table:checked");
});

test("a tab follows another's catalog and mapping", async (t) => {
  const first = await open(t, { tab: "workbench" });
  const second = await newTab(first);
  await bring(second, "腹腔镜下胆囊切除术");
  await first.click("#catalog");
  await pickCatalog(first, "本院.txt", CATALOG);
  await second.waitForSelector(".wb-row :text-is('51.2300')");
  await pick(first, "#mapping-file", "对照.txt", "51.2300 51.2300x001");
  await second.waitForSelector(".wb-insurance:has-text('51.2300x001')");
  assert.match((await exportCsv(second))[1], /,51.2300,腹腔镜下胆囊切除术,51.2300x001,/);
  await first.click("#builtin-catalog");
  await second.waitForSelector(".wb-row :text-is('51.23')");
});

for (const isGranted of [true, false]) {
  test(`decisions are written durably, and the browser ${isGranted ? "agrees" : "refuses"} to keep them`, async (t) => {
    const page = await newPage(t);
    await page.addInitScript((isGranted) => {
      globalThis.asked = [];
      StorageManager.prototype.persist = async () => globalThis.asked.push("persist") && isGranted;
      const { put } = IDBObjectStore.prototype;
      IDBObjectStore.prototype.put = function (...given) {
        globalThis.asked.push(this.transaction.durability);
        return put.apply(this, given);
      };
    }, isGranted);
    await page.goto(`${(await serve(t)).url}#/workbench`);
    await ready(page);
    await bring(page, "甲式手术");
    await page.keyboard.press("0");
    await stored(page, 1);
    assert.deepEqual((await page.evaluate("asked")).sort(), ["persist", "strict"]);
    assert.equal(await page.isVisible("#back-up"), !isGranted);
    if (isGranted) return;
    const { bytes } = await saved(page, () => page.click("#back-up"));
    assert.equal(JSON.parse(bytes).decisions.length, 1);
  });
}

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
  await reload(page);
  assert.match(await page.textContent(".wb-storage"), /1 条已保存的确认记录损坏/);
  await stored(page, 1);
});

test("a decision that could not be stored is stored with the next", async (t) => {
  const page = await open(t, { tab: "workbench" });
  await bring(page, "甲式手术\n白内障摘除");
  await page.evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = () => {
      IDBObjectStore.prototype.put = put;
      throw new DOMException("", "QuotaExceededError");
    };
  });
  await page.keyboard.press("0");
  await page.waitForSelector(".wb-storage");
  await page.keyboard.press("0");
  await page.waitForSelector(".wb-storage", { state: "detached" });
  await reload(page);
  await stored(page, 2);
});

test("the journal is rewritten without what was forgotten, and loses nothing else", async (t) => {
  const page = await open(t, { tab: "workbench" });
  await bring(page, "甲式手术\n白内障摘除\n脾切除");
  const forgotten = await page.textContent("#current-text");
  for (const key of ["0", "0", "0", "Home", "u"]) await page.keyboard.press(key);
  await stored(page, 2);
  await reload(page);
  while ((await storedText(page)).includes(forgotten)) await page.waitForTimeout(50);
  await reload(page);
  await stored(page, 2);
});

test("under file://, decisions are unsaved until the user has seen their file, and come back from it", async (t) => {
  const page = await open(t, { tab: "workbench", url: pathToFileURL(`${DIST}/guiyi.html`).href });
  await bring(page, "甲式手术");
  await search(page, "47.01");
  await page.click("#close-table");
  await idle(page);
  const [cancelled] = await Promise.all([
    page.waitForEvent("download"),
    page.click("#save-decisions"),
  ]);
  await cancelled.cancel();
  await page.waitForSelector("#save-question");
  assert(await asksBeforeLeaving(page));
  const { bytes } = await saved(page, () => page.click("#save-decisions"));
  await page.click("#saved");
  assert(!(await asksBeforeLeaving(page)));
  assert.deepEqual(await page.evaluate(() => indexedDB.databases()), []);
  await reload(page);
  await pick(page, "#table-file", "decisions.json", bytes);
  await page.keyboard.press("Escape");
  await bring(page, "甲式手术");
  assert.deepEqual(await codesOf(page, "甲式手术"), ["47.01"]);
});

test("all that release 0.1.0 stored opens", async (t) => {
  // Every record of the database that it wrote, with bytes as base64.
  const fixture = readFileSync(new URL("fixtures/database-1.json", import.meta.url), "utf8");
  const [page, { url }] = [await newPage(t), await serve(t)];
  await page.goto(`${url}sw.js`);
  await page.evaluate(async (fixture) => {
    const bytes = (base64) => Uint8Array.from(atob(base64), (char) => char.charCodeAt(0));
    const stores = JSON.parse(fixture, (_, value) => (value?.base64 ? bytes(value.base64) : value));
    const opening = indexedDB.open("guiyi", 1);
    opening.onupgradeneeded = () => {
      for (const [name, records] of Object.entries(stores)) {
        const store = opening.result.createObjectStore(name);
        for (const [key, value] of Object.entries(records)) store.put(value, key);
      }
    };
    await new Promise((resolve) => opening.addEventListener("success", resolve));
    opening.result.close();
  }, fixture);
  await page.goto(`${url}#/workbench`);
  for (const visit of ["the first", "the second"]) {
    await coded(page);
    await stored(page, 3);
    await confirmed(page, 3);
    assert.equal(await page.textContent(".wb-picker-name"), "本院.txt", visit);
    assert(await page.isChecked("#keep-table"));
    const [, corrected, none, bulk] = await exportCsv(page);
    assert.match(
      corrected,
      /^0012,胆囊切除手术,.*,51.2300,腹腔镜下胆囊切除术,51.2300x001,可信,1.000,是/,
    );
    assert.match(none, /^0013,甲式手术,.*,无编码,0.000,是/);
    assert.match(bulk, /^0014,腹腔镜下阑尾切除术,.*,47.0100,.*,是/);
    await reload(page);
  }
  await showTab(page, "procedures");
  assert.deepEqual(await code(page, "急诊胆囊切除手术"), [["51.2300"]]);
});
