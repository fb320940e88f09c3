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

const exported = async (page, name) =>
  (
    await saved(page, () => page.getByRole("button", { name, exact: true }).click())
  ).bytes.toString();

const cli = (input, format) =>
  execFileSync(join(ROOT, "target/release/guiyi"), ["diseases", "--format", format], {
    input,
  }).toString();

/** Each record's id, and its mentions without their confidences. */
const spans = (lines) =>
  lines
    .trim()
    .split("\n")
    .map((line) => {
      const { id, mentions } = JSON.parse(line);
      return [id, mentions.map(({ start, end, ids, negated }) => [start, end, ids, negated])];
    });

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
  assert.equal(await exported(page, "PubTator"), cli(NOTE, "pubtator"));
  assert.deepEqual(spans(await exported(page, "JSON")), spans(cli(NOTE, "jsonl")));
  assert.match(
    await exported(page, "CSV"),
    /^\d+,\d+,headache,true,false,D006261,Headache,exact,/m,
  );
});

test("a PubTator file gives what the command line gives, record by record", async (t) => {
  const page = await open(t, { tab: "diseases", english: true });
  const record = (id) =>
    `${id}|t|Gout after aspirin.\n${id}|a|Case ${id} had no fever.\n` +
    `${id}\t0\t4\tGout\tDisease\tD006073\n${id}\t11\t18\taspirin\tChemical\tD001241\n` +
    `${id}\tCID\tD001241\tD006073\n\n`;
  const input = Array.from({ length: 60 }, (_, at) => record(100 + at)).join("");
  await page.evaluate(() => {
    new MutationObserver(() => {
      if (document.querySelector(".dx-progress progress")) document.body.dataset.sawProgress = "";
    }).observe(document.body, { childList: true, subtree: true });
  });
  await page.setInputFiles("#disease-file", file("abstracts.txt", Buffer.from(input)));
  await settled(page, "Gout after aspirin.\nCase 100 had no fever.");
  await page.waitForSelector("body[data-saw-progress]");
  const totals = page.locator(".dx-records [role=status]");
  assert.equal(await totals.innerText(), "Documents: 60 · Mentions: 120 · Concepts: 2");
  await page.getByRole("button", { name: "Next" }).click();
  await settled(page, "Gout after aspirin.\nCase 101 had no fever.");
  assert.equal(await exported(page, "PubTator"), cli(input, "pubtator"));
  assert.deepEqual(spans(await exported(page, "JSON")), spans(cli(input, "jsonl")));
  await assertAccessible(page);

  await page.getByRole("button", { name: "Close the file" }).click();
  await page.fill("#disease-text", record(7));
  await settled(page, "Gout after aspirin.\nCase 7 had no fever.");
  assert.equal(await exported(page, "PubTator"), cli(record(7), "pubtator"));
});

test("a fault in a file is told in the page's language, until the text changes", async (t) => {
  const page = await open(t, { tab: "diseases" });
  await page.setInputFiles("#disease-file", file("cut.txt", Buffer.from("1|t|Gout\n2|a|Text")));
  assert.match(await page.locator(".dx [role=alert]").innerText(), /^第 2 行：前面没有/);
  await find(page, "He has gout.");
  assert.equal(await page.locator(".dx [role=alert]").count(), 0);
});

test("opening a file and adding an example can be undone", async (t) => {
  const page = await open(t, { tab: "diseases", english: true });
  await find(page, "He has gout.");
  await page.setInputFiles("#disease-file", file("note.txt", Buffer.from("She has asthma.")));
  await settled(page, "She has asthma.");
  await page.keyboard.press("Control+z");
  await settled(page, "He has gout.");
  await page.getByRole("button", { name: "A clinic note" }).click();
  await page.waitForSelector('.dx-passage .dx-uncertain:has-text("pneumonia")');
  assert.deepEqual(await page.locator(".dx-passage .dx-historical").allTextContents(), ["gout"]);
  await page.keyboard.press("Control+z");
  await settled(page, "He has gout.");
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
    file("terms.csv", Buffer.from("term,id\nwobbly knees,K-1\nshakes,S-1\nshakes,S-2\n")),
  );
  await page.waitForSelector('.dx-concept:has-text("K-1")');
  assert.equal(await page.locator(".dx .notice li").innerText(), "shakes: S-1, S-2");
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
