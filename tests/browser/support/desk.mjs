// Working the workbench as a coder does.

import { ready, saved } from "./browser.mjs";

export const CATALOG =
  "编码\t名称\t另编码\n51.2300\t腹腔镜下胆囊切除术\t87.53\n47.0100\t腹腔镜下阑尾切除术\n";

export async function pick(page, input, name, content) {
  await page.setInputFiles(input, { name, mimeType: "text/plain", buffer: Buffer.from(content) });
  await idle(page);
}

export const idle = (page) => page.waitForFunction(() => !document.querySelector(".wb-task p"));

export async function coded(page) {
  await page.waitForSelector(".wb-row");
  await idle(page);
  await page.waitForSelector('#coding[data-running="false"]', { state: "attached" });
}

export async function bring(page, content, name = "三月.csv") {
  await pick(page, "#table-file", name, content);
  await coded(page);
}

export const row = (page, text) => page.locator(".wb-row", { hasText: text });
export const codesOf = (page, text) => row(page, text).locator(".code").allTextContents();
export const confirmed = (page, count) =>
  page.waitForSelector(`#filter-reviewed :text-is("${count}")`);
export const stored = (page, count) => page.waitForSelector(`#open-decisions :text-is("${count}")`);

export async function search(page, query, key = "Enter") {
  await page.keyboard.press("/");
  await page.keyboard.type(query);
  await page.waitForSelector('.wb .finder:not([aria-busy="true"]) .found');
  await page.keyboard.press(key);
}

/** Exports the table, whatever the page cautions against. */
export const exported = (page) =>
  saved(page, async () => {
    await page.click("#export-table");
    await page.evaluate(() => new Promise(requestAnimationFrame));
    if (await page.isVisible("dialog[open] #export-anyway")) await page.click("#export-anyway");
  });

export async function exportCsv(page, format = "csv") {
  await page.selectOption("#export-format", format);
  const { bytes } = await exported(page);
  return bytes.toString().trimEnd().split("\n");
}

export const numbered = (count) =>
  Array.from({ length: count }, (_, at) => `阑尾切除术${at}号`).join("\n");

/** Decides the row of `text` for the entry that `query` finds first. */
export async function correct(page, text, query) {
  await exactRow(page, text).click();
  await search(page, query);
  await coded(page);
}

export const exactRow = (page, text) =>
  page.locator(".wb-row", { has: page.locator(`.wb-row-text > :text-is("${text}")`) });

/** Reloads, whatever the page warns of, once all that it is storing is stored. */
export async function reload(page) {
  await idle(page);
  await page.evaluate(() => globalThis.guiyiHost.storage.journal().catch(() => {}));
  const accept = (dialog) => dialog.accept();
  page.on("dialog", accept);
  await page.reload();
  page.off("dialog", accept);
  await ready(page);
  await idle(page);
}

/** Another tab of the same browser, on the same address. */
export async function newTab(page) {
  const tab = await page.context().newPage();
  await tab.goto(page.url());
  await ready(tab);
  await idle(tab);
  return tab;
}

/** A decisions file of this version. Each decision is a text, a code, its name and any more fields. */
export function decisionsFile(...decisions) {
  const all = decisions.map(([text, code, name, more]) => ({
    system: "procedures",
    text,
    entries: [{ code, name }],
    catalog: "another",
    how: "corrected",
    ...more,
  }));
  return JSON.stringify({ format: "guiyi-decisions", version: 2, decisions: all });
}

export async function pickCatalog(page, name, content) {
  await pick(page, "#catalog-file", name, content);
  await page.click("#use-catalog");
  await idle(page);
}
