// The codes of a whole note.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, open, PHONE } from "./support/browser.mjs";

const NOTE =
  "𧿹<b>既往曾行阑尾切除术。今日在全麻下行腹腔镜下胆囊切除术，未行胆总管探查术。建议择期行腹股沟疝修补术。";

test("a note's procedures are marked, coded and told apart", async (t) => {
  const page = await open(t, { tab: "notes" });
  await page.fill("#note-text", NOTE);
  await page.waitForSelector("#note-done .entity .code");
  const texts = (selector) => page.locator(selector).allTextContents();
  assert.deepEqual(await texts("#note-done .entity .code"), ["51.23"]);
  assert.deepEqual(await texts(".note-marked mark"), [
    "阑尾切除术",
    "腹腔镜下胆囊切除术",
    "胆总管探查术",
    "腹股沟疝修补术",
  ]);
  assert.deepEqual(await texts("#note-others .note-standing"), ["既往", "未做", "计划"]);
  assert.match(await page.textContent(".note-marked"), /^𧿹<b>既往/u);
  await assertAccessible(page);
});

test("an overlong note is refused, and the next one is read", async (t) => {
  const page = await open(t, { tab: "notes", english: true, viewport: PHONE, colorScheme: "dark" });
  await page.fill("#note-text", "abcd ".repeat(20_001));
  assert.match(await page.textContent("#note-findings [role=alert]"), /limit of 100000/);
  await page.click("#panel-notes .chip");
  await page.waitForSelector("#note-done .entity .code");
  await assertAccessible(page);
});

test("Ctrl+Z brings a note back after an example or Clear", async (t) => {
  const page = await open(t, { tab: "notes" });
  await page.locator("#note-text").pressSequentially("今日行阑尾切除术。\n术后好。");
  for (const name of ["出院小结", "清空"]) {
    await page.getByRole("button", { name, exact: true }).click();
    assert.doesNotMatch(await page.inputValue("#note-text"), /^今日/);
    await page.keyboard.press("ControlOrMeta+z");
    assert.equal(await page.inputValue("#note-text"), "今日行阑尾切除术。\n术后好。");
  }
  await page.locator(".note-marked", { hasText: "术后好" }).waitFor();
});

test("a rule's codes and question show in a note, and the reply is copied", async (t) => {
  const page = await open(t, { tab: "notes", permissions: ["clipboard-read"] });
  await page.fill("#note-text", "今日在局麻下行右冠状动脉药物洗脱支架置入术，术后安返病房。");
  await page.locator("#note-done .choice", { hasText: "00.46" }).click();
  await page.waitForSelector("#note-done .restore");
  assert.match(await page.textContent("#note-done .rule-note"), /^按规则加编：./);
  await page.getByRole("button", { name: "复制编码" }).click();
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /^00\.46\t/m);
});

const STAY = "既往史：\n2009年行阑尾切除术。\n诊疗经过：行腹腔镜下胆囊切除术。\n出院诊断：高血压病";

test("a mention moves into and out of the stay, takes another code, and its doubt is copied", async (t) => {
  const page = await open(t, { tab: "notes", permissions: ["clipboard-read"] });
  const code = (text) => page.locator("#note-stay .code", { hasText: text });
  await page.fill("#note-text", STAY);
  await code("I10").waitFor();
  await page.getByRole("button", { name: "计入本次：阑尾切除术" }).click();
  await code("47.0").waitFor();

  const row = page.locator("#note-done .note-mention", { hasText: "腹腔镜下胆囊切除术" });
  await row.getByText("查找其他编码").click();
  await row.getByRole("searchbox").fill("51.22");
  await row.locator(".note-recode .alternative", { hasText: "51.22" }).click();
  await code("51.22").waitFor();
  assert.equal(await code("51.23").count(), 0);
  await assertAccessible(page);

  await page.getByRole("button", { name: "移出本次：高血压病" }).click();
  await code("I10").waitFor({ state: "detached" });
  await page.getByRole("button", { name: "复制编码" }).click();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  assert.match(copied, /^47\.0.*\t待复核\t/m);
  assert.doesNotMatch(copied, /I10/);
});

test("the codes of a long note are in view on a phone", async (t) => {
  const page = await open(t, { tab: "notes", viewport: PHONE });
  await page.fill("#note-text", `${"患者一般情况良好。\n".repeat(200)}${STAY}`);
  const { y } = await page.locator("#note-stay .code").first().boundingBox();
  assert(y < PHONE.height, `${y}`);
});
