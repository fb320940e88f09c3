// Changing an answer on the first page, coding rules, and finding a code.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, code, open, PHONE, shownCodes } from "./support/browser.mjs";
import { pickCatalog } from "./support/desk.mjs";
import { CATARACT } from "./support/texts.mjs";

const GALLBLADDER = "腹腔镜下胆囊切除术";
const STENT = "前降支药物洗脱支架植入术";
const CLIPBOARD = { permissions: ["clipboard-read"] };

const clipboard = (page) => page.evaluate(() => navigator.clipboard.readText());

async function copiedRows(page) {
  await page.click("#copy-all");
  return (await clipboard(page)).split("\n").map((row) => row.split("\t"));
}

/** Opens the first row's alternatives, and gives the first of them with its code. */
async function firstAlternative(page) {
  await page.$eval(".alternatives details", (list) => list.setAttribute("open", ""));
  const button = page.locator(".alternative").first();
  return [button, await button.locator(".code").textContent()];
}

const answerHolds = (page, text) => page.locator(".entity .code", { hasText: text }).waitFor();

async function useCatalog(page, name, rows) {
  await page.click("#catalog");
  await pickCatalog(page, name, rows);
  await page.waitForSelector(`#catalog-facts:has-text("${name}")`);
  await page.keyboard.press("Escape");
}

for (const [way, act] of Object.entries({
  mouse: (button) => button.click(),
  "double click": (button) => button.dblclick({ delay: 150 }),
  touch: (button) => button.tap(),
  keyboard: (button) => button.press("Enter"),
})) {
  test(`an alternative becomes the row's answer, and is copied: ${way}`, async (t) => {
    const page = await open(t, { ...CLIPBOARD, hasTouch: true });
    await code(page, GALLBLADDER);
    const [button, other] = await firstAlternative(page);
    await act(button);
    await page.waitForSelector(".restore");
    const [[codes, , status]] = await copiedRows(page);
    assert.deepEqual([codes, status], [other, "人工选定"]);
    assert.deepEqual(await shownCodes(page), [[other]]);
    assert.equal(await page.locator(".confidence").count(), 0);
    assert.equal((await firstAlternative(page))[1], "51.23");
  });
}

test("a pick changes one of several codes, outlives other edits, and can be undone", async (t) => {
  const page = await open(t);
  await code(page, CATARACT);
  const [button, other] = await firstAlternative(page);
  const replaced = (await button.locator(".replaces").textContent()).split(" ")[1];
  await button.press("Enter");
  await answerHolds(page, other);
  assert(await page.evaluate(() => document.activeElement.matches(".answer")));
  const picked = ["13.41", "13.71"].map((one) => (one === replaced ? other : one));
  await page.locator("#mentions").press("ControlOrMeta+Home");
  await page.keyboard.insertText(`${GALLBLADDER}\n`);
  await page.waitForSelector('.result-list[aria-busy="false"] .result:nth-child(2):not(.stale)');
  assert.deepEqual(await shownCodes(page), [["51.23"], picked]);
  await page.getByRole("button", { name: `添加 ${replaced}` }).click();
  await answerHolds(page, replaced);
  await page.getByRole("button", { name: `去掉 ${other}` }).click();
  await page.locator(".alternative", { hasText: other }).waitFor();
  await page.click(".restore");
  await page.waitForSelector(".restore", { state: "detached" });
  assert.deepEqual((await shownCodes(page))[1], ["13.41", "13.71"]);
});

test("a pick that another catalog lacks gives way, and that catalog's columns show", async (t) => {
  const page = await open(t, CLIPBOARD);
  await code(page, GALLBLADDER);
  await (await firstAlternative(page))[0].click();
  await page.waitForSelector(".restore");
  const rows = `手术编码,手术名称,手术级别\n51.2300,${GALLBLADDER},三级\n47.0100,腹腔镜下阑尾切除术,二级\n`;
  await useCatalog(page, "levels.csv", rows);
  await answerHolds(page, "51.2300");
  assert.equal(await page.textContent(".entry-details"), "手术级别 三级");
  assert.deepEqual(await copiedRows(page), [["51.2300", GALLBLADDER, "可信", "三级"]]);
});

test("a code that a rule adds or leaves out shows the rule, here and in the trace", async (t) => {
  const page = await open(t, { english: true });
  await code(page, `${STENT}（2枚）`);
  const added = page.locator(".entity", { hasText: "00.46" });
  assert.match(await added.locator(".rule-note").innerText(), /^Added by a rule: [A-Z]\w* \w+/);
  await page.click(".open-trace");
  await page.locator("#trace-answers li", { hasText: "00.46" }).locator(".rule-note").waitFor();
  await page.goBack();
  await code(page, "剖腹探查+脾切除术");
  assert.deepEqual(await shownCodes(page), [["41.5"]]);
  assert.match(await page.innerText(".omitted"), /54\.1.*Left out by a rule: \w+/s);
});

test("a rule's question is one key from its reply, which can be changed", async (t) => {
  const page = await open(t, CLIPBOARD);
  await code(page, STENT);
  assert.match(await page.innerText(".result .badge"), /待复核/);
  const choices = await page.locator(".question.open .code").allTextContents();
  assert.deepEqual(choices, ["00.45", "00.46", "00.47", "00.48"]);
  await assertAccessible(page);
  await page.keyboard.press("Alt+2");
  await answerHolds(page, "00.46");
  assert.equal(await page.inputValue("#mentions"), STENT);
  await page.locator(".choice", { hasText: "00.47" }).click();
  await answerHolds(page, "00.47");
  const [[codes]] = await copiedRows(page);
  assert.deepEqual(codes.match(/00\.4[5-8]/g), ["00.47"]);
  await page.click(".restore");
  await page.waitForSelector(".question.open");
  await page.keyboard.press("1");
  await answerHolds(page, "00.45");
});

test("a reply settles its question, and leaves any other doubt standing", async (t) => {
  const page = await open(t, { english: true });
  await code(page, `拟行${STENT}`);
  await page.keyboard.press("Alt+1");
  await answerHolds(page, "00.45");
  assert.match(await page.innerText(".result"), /Review.*only planned/s);
});

test("a reply is for one line: not its twin, nor the next list's, but Ctrl+Z brings it back", async (t) => {
  const page = await open(t);
  const counts = async () => (await shownCodes(page)).map((codes) => codes.includes("00.47"));
  await code(page, `${STENT}\n${STENT}`);
  await page.locator(".result:nth-child(2) .choice", { hasText: "00.47" }).click();
  await answerHolds(page, "00.47");
  assert.deepEqual(await counts(), [false, true]);
  await code(page, `${GALLBLADDER}\n${STENT}`);
  assert.deepEqual(await counts(), [false, false]);
  await page.keyboard.press("ControlOrMeta+z");
  await answerHolds(page, "00.47");
  assert.deepEqual(await counts(), [false, true]);
});

test("a reply takes no words, outlives a change of entry, and lapses with its question", async (t) => {
  const page = await open(t);
  const marks = () => page.locator(".result-text mark").allTextContents();
  await code(page, STENT);
  const marked = await marks();
  await page.keyboard.press("Alt+3");
  await answerHolds(page, "00.47");
  assert.deepEqual(await marks(), marked);
  await firstAlternative(page);
  await page.locator(".alternative", { hasText: /^36\.06/ }).click();
  await answerHolds(page, "36.06");
  assert((await shownCodes(page))[0].includes("00.47"));
  await page.getByRole("button", { name: "去掉 36.06" }).click();
  await page.locator(".entity .code", { hasText: "00.47" }).waitFor({ state: "detached" });
  await page.keyboard.press("ControlOrMeta+z");
  await answerHolds(page, "36.06");
  assert.equal(await page.inputValue("#mentions"), STENT);
});

test("several codes on a line are looked up, and one that lost its zero is offered", async (t) => {
  const page = await open(t);
  assert.deepEqual(await code(page, "51.23; 47.01\n3.31\n04.999"), [["51.23", "47.01"], [], []]);
  assert.match(await page.innerText(".result:nth-child(2) .alternative"), /^03\.31/);
  assert.doesNotMatch(await page.innerText(".result-list"), /没有填写/);
});

test("the part of a text that was not done is named, and struck out", async (t) => {
  const page = await open(t, { english: true });
  assert.equal((await code(page, "剖宫产术，未行输卵管结扎"))[0].length, 1);
  assert.match(await page.innerText(".result-text s"), /^，?未行输卵管结扎$/);
  assert.match(
    await page.innerText(".result-reason"),
    /“未行输卵管结扎”, so that part was left out/,
  );
  await page.click(".open-trace");
  await page.locator("#trace-answers", { hasText: "“未行输卵管结扎”, so that part" }).waitFor();
  assert.doesNotMatch(await page.innerText("#trace-answers"), /this was not done/);
});

test("a line that is a code is looked up, and initials offer their entries", async (t) => {
  const page = await open(t, CLIPBOARD);
  assert.deepEqual(await code(page, "５１.２３\nfqjdnqc\n51.2"), [["51.23"], [], []]);
  assert.equal(await page.locator(".confidence").count(), 0);
  assert.match(await page.innerText(".result:nth-child(3)"), /51\.22/);
  await page.locator(".result:nth-child(2) .alternative").first().click();
  await page.waitForSelector(".restore");
  const rows = (await copiedRows(page)).map((row) => row.slice(0, 2).join(" "));
  assert.deepEqual(rows, [`51.23 ${GALLBLADDER}`, `51.23 ${GALLBLADDER}`, " "]);
});

test("the catalog is searched and browsed with no table open", async (t) => {
  const page = await open(t, { ...CLIPBOARD, viewport: PHONE });
  await page.fill("#lookup", "LC");
  await page.keyboard.press("Enter");
  await page.getByText("已复制").waitFor();
  assert.equal(await clipboard(page), `51.23\t${GALLBLADDER}`);
  await assertAccessible(page);
  await page.keyboard.press("Escape");
  await page.getByText("按章节浏览").click();
  await page.getByText("消化系统").click();
  await page.getByRole("button", { name: /^47 / }).click();
  await page.locator(".found", { hasText: "47.01" }).waitFor();
});
