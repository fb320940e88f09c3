// A working day: every feature, once, through the page.

import assert from "node:assert/strict";
import { code, codeDiagnoses, showTab } from "./browser.mjs";
import { coded, exported } from "./desk.mjs";

/** Two users' days. They share no organ, disease or patient, and each text holds `patient`. */
export const DAYS = [
  {
    patient: "ZhangQx7",
    procedure: "腹腔镜下胆囊切除术",
    icd: "51.23",
    diagnosis: "不稳定性心绞痛",
    icd10: "I20.0",
    disease: "asthma",
    mesh: "D001249",
  },
  {
    patient: "WangZk9",
    procedure: "腹腔镜下阑尾切除术",
    icd: "47.01",
    diagnosis: "输尿管结石",
    icd10: "N20.1",
    disease: "gout",
    mesh: "D006073",
  },
];

export function pick(page, input, name, text) {
  return page.setInputFiles(input, { name, mimeType: "text/plain", buffer: Buffer.from(text) });
}

/** Pastes, traces, imports, exports, and reads a note and an abstract. It confirms nothing. */
export async function workThrough(page, day) {
  const { patient, procedure, icd, diagnosis, icd10, disease, mesh } = day;
  assert.deepEqual((await code(page, `${procedure}\n${procedure} ${patient}`))[0], [icd]);
  await page.click("#copy-all");
  await page.getByText("已复制").waitFor();
  await page.locator(".open-trace").last().click();
  await page.locator("#panel-trace").getByText(icd).first().waitFor();

  assert.deepEqual((await codeDiagnoses(page, `${diagnosis}\n${diagnosis} ${patient}`))[0], [
    icd10,
  ]);
  await page.fill("#lookup-diagnoses", diagnosis);
  await page.locator(".found .code", { hasText: icd10 }).first().waitFor();
  await page.locator("#results-diagnoses .open-trace").first().click();
  await page.locator("#trace-answers").getByText(icd10).waitFor();

  await showTab(page, "workbench");
  const row = `${patient},${procedure},${diagnosis}`;
  await pick(page, "#table-file", `${patient}.csv`, `姓名,手术名称,主要诊断\n${row}\n`);
  await page.locator(".wb-row", { hasText: icd }).waitFor();
  await coded(page);
  await page.selectOption("#export-format", "csv");
  const { bytes } = await exported(page);
  for (const part of [`${row},${icd},`, `,${icd10},`]) assert(bytes.includes(part), part);

  await page.click("#by-stay");
  await page.click("#stays-all");
  await page.locator("#front-page .code", { hasText: icd10 }).waitFor();
  await page.click("#by-text");

  await showTab(page, "notes");
  await page.fill("#note-text", `患者${patient}，今日在全麻下行${procedure}，术后恢复良好。`);
  await page.locator("#note-done .code", { hasText: icd }).waitFor();

  await showTab(page, "diseases");
  await page.fill("#disease-text", `Patient ${patient} developed ${disease}.`);
  await page.locator(".dx-concept .code", { hasText: mesh }).waitFor();
}

/** Confirms the row of the day's table. */
export async function confirmRow(page) {
  await showTab(page, "workbench");
  await page.click("#accept");
  await page.waitForSelector('#open-decisions :text-is("1")');
}

/** All that the page's origin stores, as one string. The program's own files appear by name. */
export function storedText(page) {
  return page.evaluate(async () => {
    const done = (request) =>
      new Promise((resolve, reject) => {
        request.onsuccess = () => resolve(request.result);
        request.onerror = () => reject(request.error);
      });
    const found = [
      { ...localStorage },
      { ...sessionStorage },
      document.cookie,
      history.state,
      name,
    ];
    for (const { name } of await indexedDB.databases()) {
      const database = await done(indexedDB.open(name));
      for (const store of database.objectStoreNames) {
        const records = database.transaction(store).objectStore(store);
        const [keys, values] = await Promise.all([
          done(records.getAllKeys()),
          done(records.getAll()),
        ]);
        const parts = values.flatMap((value) =>
          value instanceof Blob ? value : Object.values(value),
        );
        found.push(keys, await Promise.all(parts.map((part) => part.text?.() ?? part)));
      }
      database.close();
    }
    for (const cache of (await globalThis.caches?.keys()) ?? []) {
      found.push(
        (await (await caches.open(cache)).keys()).map((request) => decodeURI(request.url)),
      );
    }
    return JSON.stringify(found, (_, value) =>
      ArrayBuffer.isView(value) ? new TextDecoder().decode(value) : value,
    );
  });
}
