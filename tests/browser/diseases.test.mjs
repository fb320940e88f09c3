import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import { assertAccessible, open, PHONE, ROOT, ready, saved, showTab } from "./support/browser.mjs";

const NOTE =
  "😷 <b>Atrial fibrillation</b> was seen. He has heart failure (HF), and renal and hepatic failure.\n" +
  "HF worsened. He denies headache. Her father had gout.";

async function settled(page, text) {
  await page.waitForFunction(
    (expected) =>
      document.querySelector('.dx-results[aria-busy="false"] .dx-passage')?.textContent ===
      expected,
    text,
  );
  return page.locator(".dx-concept .code").allTextContents();
}

async function find(page, text) {
  await page.fill("#disease-text", text);
  return settled(page, text);
}

const file = (name, buffer) => ({ name, mimeType: "text/plain", buffer });

test("mentions are marked in the text, and each concept is listed with its reason", async (t) => {
  const page = await open(t, { tab: "diseases", english: true });
  const ids = await find(page, NOTE);
  assert.deepEqual(ids, ["D001281", "D006333", "D051437", "D017093", "D006261", "D006073"]);
  assert.deepEqual(await page.locator(".dx-passage .mark-1").allTextContents(), ["headache"]);
  assert.deepEqual(await page.locator(".dx-passage .mark-2").allTextContents(), ["gout"]);
  const row = page.locator(".dx-table tr", { hasText: "D006333" });
  assert.match(
    await row.innerText(),
    /HF ×2\s+defined here as heart failure; exact match of “Heart Failure”/,
  );

  await row.getByRole("button").press("Enter");
  await page.waitForSelector(".dx-chosen");
  assert.deepEqual(await page.locator(".dx-chosen").allTextContents(), [
    "heart failure",
    "HF",
    "HF",
  ]);
  await assertAccessible(page);
});

test("the exports agree with the command line", async (t) => {
  const page = await open(t, { tab: "diseases" });
  await find(page, NOTE);
  const exported = async (name) =>
    (await saved(page, () => page.getByRole("button", { name }).click())).bytes.toString();
  const cli = (...options) =>
    execFileSync(join(ROOT, "target/release/guiyi"), ["diseases", ...options], {
      input: NOTE,
    }).toString();
  assert.equal(await exported("PubTator"), cli("--format", "pubtator"));
  const spans = (json) => JSON.parse(json).mentions.map(({ start, end, ids }) => [start, end, ids]);
  assert.deepEqual(spans(await exported("JSON")), spans(cli()));
  assert.match(await exported("CSV"), /^\d+,\d+,headache,true,false,D006261,Headache,exact,/m);
});

test("a Windows text file opens, and own terms can be added and removed", async (t) => {
  const page = await open(t, {
    tab: "diseases",
    english: true,
    viewport: PHONE,
    colorScheme: "dark",
  });
  const windows = Buffer.from("He has Crohn\x92s disease\r\nand wobbly knees.", "latin1");
  await page.setInputFiles("#disease-file", file("note.txt", windows));
  assert.deepEqual(await settled(page, "He has Crohn’s disease\nand wobbly knees."), ["D003424"]);

  await page.setInputFiles(
    "#disease-terms",
    file("terms.csv", Buffer.from("term,id\nwobbly knees,K-1\n")),
  );
  await page.waitForSelector('.dx-concept:has-text("K-1")');
  await page.setInputFiles("#disease-terms", file("bad.csv", Buffer.from("term,id\nasthma,\n")));
  assert.match(await page.locator(".dx [role=alert]").innerText(), /line 2: the id is missing/);
  assert.deepEqual(await find(page, "Wobbly knees."), ["K-1"]);
  await assertAccessible(page);

  await page.getByRole("button", { name: "Remove terms" }).click();
  await page.waitForSelector('.dx-concept:has-text("K-1")', { state: "detached" });
});

test("the view works offline, though it was never opened online", async (t) => {
  const page = await open(t);
  await page.waitForSelector('html[data-offline="ready"]');
  await page.context().setOffline(true);
  await page.reload();
  await ready(page);
  await showTab(page, "diseases");
  assert.deepEqual(await find(page, "He has gout."), ["D006073"]);
});
