import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { test } from "node:test";
import {
  assertAccessible,
  code,
  open,
  ROOT,
  SCREENS,
  serve,
  shownCodes,
  showTab,
} from "./support/browser.mjs";
import { CATARACT, pasteInto, phrases } from "./support/texts.mjs";

const MIXED = `${CATARACT}\n\n腹腔镜下胆囊切除术\n未行胆囊切除术\n今天天气不错`;

test("pasted text gets its codes and names, with the characters that each accounts for", async (t) => {
  const page = await open(t);
  assert.deepEqual(await code(page, CATARACT), [["13.41", "13.71"]]);
  const names = await page.locator(".entity .entry-name").allTextContents();
  assert.match(names[0], /乳化/);
  assert.match(names[1], /人工晶状体/);
  assert.match((await page.locator("mark.mark-0").allTextContents()).join(""), /乳化/);
  assert.match((await page.locator("mark.mark-1").allTextContents()).join(""), /人工/);
  await page.evaluate(() =>
    document.querySelector(".alternatives details").setAttribute("open", ""),
  );
  assert.match(await page.locator(".alternative").first().innerText(), /^\d\d\.\d.*\d%$/s);
});

test("each line has its number and its status, and a review has its reason", async (t) => {
  const page = await open(t, { english: true });
  await code(page, MIXED);
  assert.deepEqual(await page.locator(".result-number").allTextContents(), ["1", "3", "4", "5"]);
  const rows = await page.locator(".result").allInnerTexts();
  assert.match(rows[1], /Confident.*51\.23.*Laparoscopic cholecystectomy/s);
  assert.match(rows[2], /not done/);
  assert.doesNotMatch(rows[2], /Confident/);
  assert.match(rows[3], /No match/);
  await page.getByRole("button", { name: /^Confident/ }).click();
  assert.doesNotMatch(await page.innerText(".result-list"), /未行|天气/);
});

test("the page and the command line give the same codes", async (t) => {
  const texts = phrases(24).map((name, at) => (at % 2 ? `全麻下行${name}` : name.slice(1)));
  const input = [CATARACT, ...texts].join("\n");
  const output = execFileSync(join(ROOT, "target/release/guiyi"), ["normalize", "--format=jsonl"], {
    input,
  });
  const records = output
    .toString()
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const expected = records.map((record) => record.entities.map((entity) => entity.code));
  assert.deepEqual(await code(await open(t), input), expected);
});

test("results follow the keys, but not half-typed pinyin", async (t) => {
  const page = await open(t);
  await page.locator("#mentions").pressSequentially("腹腔镜下胆囊切除术");
  await page
    .locator(
      '.result:not(.stale):has(.result-text:text-is("腹腔镜下胆囊切除术"), mark) .entity:has-text("51.23")',
    )
    .waitFor();
  await page.keyboard.press("Enter");
  const input = await page.context().newCDPSession(page);
  await input.send("Input.imeSetComposition", {
    text: "lan'wei",
    selectionStart: 7,
    selectionEnd: 7,
  });
  assert.equal(await page.locator(".result").count(), 1);
  await input.send("Input.insertText", { text: "阑尾切除术" });
  await page.locator('.result:nth-child(2) .entity:has-text("47.0")').waitFor();
});

test("an example adds a line, and Ctrl+Z takes back that or Clear", async (t) => {
  const page = await open(t);
  const undo = async () => {
    await page.keyboard.press("ControlOrMeta+z");
    return page.inputValue("#mentions");
  };
  await page.locator("#mentions").pressSequentially("胃镜检查 <&\n");
  await page.getByRole("button", { name: CATARACT }).click();
  assert.equal(await page.inputValue("#mentions"), `胃镜检查 <&\n${CATARACT}`);
  await page.getByRole("button", { name: "清空" }).first().click();
  await page.waitForSelector(".legend");
  assert.equal(await undo(), `胃镜检查 <&\n${CATARACT}`);
  await page.locator('.entity:has-text("13.41")').waitFor();
  assert.equal(await undo(), "胃镜检查 <&\n");
});

/** Replaces the field's text through the clipboard. */
async function paste(page, text) {
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.locator("#mentions").press("ControlOrMeta+a");
  await page.keyboard.press("ControlOrMeta+v");
}

test("a pasted cell with a line break stays one row", async (t) => {
  const page = await open(t, { permissions: ["clipboard-read", "clipboard-write"] });
  for (const [pasted, lines] of [
    ['"胃镜\n检查"\r\n\r\n"置""J""管\r\n术"\r\n肠镜\r\n', '胃镜 检查\n\n置"J"管 术\n肠镜\n'],
    ['1\t"胃镜\n检查"\n2\t肠镜', "1\t胃镜 检查\n2\t肠镜"],
    ['"达芬奇"手术\n"J管置入\n肠镜', '"达芬奇"手术\n"J管置入\n肠镜'],
  ]) {
    await paste(page, pasted);
    assert.equal(await page.inputValue("#mentions"), lines);
  }
  await paste(page, '"腹腔镜下\n阑尾切除术"\r\n腹腔镜下胆囊切除术\r\n');
  await page.waitForSelector('.result:nth-child(2) .entity:has-text("51.23")');
  await page.click("#copy-all");
  assert.match(await page.evaluate(() => navigator.clipboard.readText()), /^47\.01.*\n51\.23/);
});

test("a status filter does not hide a new paste", async (t) => {
  const page = await open(t, { permissions: ["clipboard-write"] });
  await code(page, MIXED);
  await page.getByRole("button", { name: /^无编码/ }).click();
  await paste(page, "腹腔镜下阑尾切除术\n腹腔镜下胆囊切除术");
  await page.waitForSelector('.result:nth-child(2) .entity:has-text("51.23")');
});

test("a failure is told in the interface's language, and goes with its cause", async (t) => {
  let isDown = true;
  const intercept = (request, response) =>
    isDown && request.url.includes("/engine-") && Boolean(response.writeHead(503).end());
  const page = await open(t, { url: (await serve(t, { intercept })).url });
  await code(page, "51.23");
  assert.doesNotMatch(await page.innerText(".result [role=alert]"), /[a-z]/i);
  isDown = false;
  await page.click(".retry");
  await page.locator('.entity:has-text("51.23")').waitFor();
  assert.equal(await page.locator(".result [role=alert]").count(), 0);
});

test("copied rows line up with the pasted ones", async (t) => {
  const page = await open(t, { permissions: ["clipboard-read"] });
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());
  await code(page, "\n腹腔镜下胆囊切除术\n\n腹腔镜下胆囊切除术");
  await page.click("#copy-all");
  const row = "51.23\t腹腔镜下胆囊切除术";
  assert.equal(await clipboard(), `\n${row}\t可信\n\n${row}\t可信`);
  const html = await page.evaluate(async () =>
    (await (await navigator.clipboard.read())[0].getType("text/html")).text(),
  );
  assert.match(html, /mso-number-format:[^>]*@[^>]*sdnum="1033;0;@"[^>]*>51\.23</);
  await page.locator(".result").first().getByRole("button", { name: "复制", exact: true }).click();
  assert.equal(await clipboard(), row);
});

test("a long list is coded whole, one page is drawn, and the page follows the caret", async (t) => {
  const page = await open(t);
  const names = phrases(300);
  await pasteInto(page, "#mentions", [...Array(10).fill(names).flat(), CATARACT].join("\n"));
  await page.waitForSelector('.result-list[aria-busy="false"] .result');
  assert.equal(await page.innerText(".pager .number"), "1 / 61");
  assert.equal((await shownCodes(page)).length, 50);
  const [all, ...byStatus] = (
    await page.locator("#results .segmented .number").allTextContents()
  ).map(Number);
  assert.deepEqual([all, byStatus.reduce((sum, count) => sum + count)], [3001, 3001]);
  await page.getByRole("button", { name: "下一页" }).press("Enter");
  assert.equal(await page.innerText(".result:focus .result-number"), "51");
  await page.locator("#mentions").press("ArrowLeft");
  await page.locator('.at-caret .entity:has-text("13.41")').waitFor();
});

test("input past the limits gets a message", async (t) => {
  const page = await open(t, { english: true });
  await code(page, "切".repeat(100_000));
  assert.match(await page.innerText(".result"), /over 500 characters/);
  await pasteInto(page, "#mentions", "术\n".repeat(20_001));
  await page.getByText("up to 20000 lines").waitFor();
  await pasteInto(page, "#mentions", " \n\t\n");
  await page.getByText("Nothing here yet").waitFor();
});

test("markup stays text, and marks count whole characters", async (t) => {
  const page = await open(t);
  const text = "𠀀😀<img src=x><b>腹腔镜下胆囊切除术</b>";
  await code(page, text);
  assert.equal(await page.textContent(".result-text"), text);
  assert.equal(await page.locator(".result img, .result b").count(), 0);
  await code(page, "未行😀😀探查；腹腔镜下胆囊切除术");
  assert.deepEqual(await page.locator(".result mark").allTextContents(), ["腹腔镜下胆囊切除术"]);
});

test("a row opens its trace by keyboard, and Back returns to it", async (t) => {
  const page = await open(t);
  await code(page, MIXED);
  await page.locator(".open-trace").nth(1).press("Enter");
  await page.waitForSelector("#panel-trace h1");
  assert.match(page.url(), /\/#\/trace$/);
  await page.goBack();
  await page.waitForSelector(".result:nth-child(2) .open-trace:focus");
});

test("the page asks before a list is lost, unless its results were copied", async (t) => {
  const page = await open(t);
  const asked = [];
  page.on("dialog", (dialog) => {
    asked.push(dialog.type());
    dialog.accept();
  });
  for (const button of ["#copy-all", "#results-title"]) {
    assert.deepEqual(asked, []);
    await code(page, "胃镜检查\n肠镜检查");
    await page.click(button);
    await page.reload();
  }
  assert.deepEqual(asked, ["beforeunload"]);
});

test("the language is Chinese at first, and a choice is remembered", async (t) => {
  const page = await open(t, { locale: "en-US" });
  assert.equal(await page.getAttribute("html", "lang"), "zh-CN");
  await page.click("#language");
  await page.reload();
  await page.waitForSelector('html[lang="en"] h1:has-text("Procedure text")');
});

for (const [name, options] of SCREENS) {
  test(`axe finds nothing when the page is ${name}`, async (t) => {
    const page = await open(t, options);
    await assertAccessible(page);
    await code(page, MIXED);
    await page.evaluate(() =>
      document.querySelector(".alternatives details").setAttribute("open", ""),
    );
    await assertAccessible(page);
    await showTab(page, "privacy");
    await page.click("#erase");
    await assertAccessible(page);
  });
}
