// A coder's day: import, review, reload, export, and what may go wrong on the way.

import assert from "node:assert/strict";
import { test } from "node:test";
import { assertAccessible, code, open, SCREENS, showTab } from "./support/browser.mjs";
import {
  bring,
  CATALOG,
  coded,
  codesOf,
  confirmed,
  exportCsv,
  exported,
  idle,
  numbered,
  pick,
  pickCatalog,
  reload,
  row,
  search,
  stored,
} from "./support/desk.mjs";

const MARCH = `三月手术登记
病案号,手术名称,手术编码
0012,腹腔镜下胆囊切除术,51.22
0013,甲式手术,

0014,腹腔镜下胆囊切除术,
=1+1,<img src=x>乙式手术,
0016,-,
`;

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

  await reload(page);
  await coded(page);
  await confirmed(page, 3);
  assert.deepEqual(await exportCsv(page), [
    "\ufeff三月手术登记,,,,,,,,,,",
    "病案号,手术名称,手术编码,归一编码,归一名称,归一状态,归一置信度,归一人工确认,归一原编码核查,归一原因,归一规则",
    "0012,腹腔镜下胆囊切除术,51.22,51.23,腹腔镜下胆囊切除术,可信,1.000,是,与文本不符,,",
    "0013,甲式手术,,47.01|51.23,腹腔镜下阑尾切除术|腹腔镜下胆囊切除术,可信,1.000,是,,,",
    ",,,,,,,,,,",
    "0014,腹腔镜下胆囊切除术,,51.23,腹腔镜下胆囊切除术,可信,1.000,是,,,",
    "'=1+1,<img src=x>乙式手术,,,,无编码,0.000,是,,不像手术操作,",
    "0016,-,,,,无编码,0.000,否,,空白,",
  ]);
  assert.equal((await exportCsv(page, "csv-entry")).length, 9);

  await page.selectOption("#export-format", "xlsx");
  const workbook = await exported(page);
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
  assert((await codesOf(page, text)).includes(before[1]));
  await page.click("#undo");
  await confirmed(page, 1);
});

test("typed text follows a bulk acceptance, and its undoing", async (t) => {
  const page = await open(t, { tab: "workbench", english: true });
  const text = "全麻下胆囊切除";
  await bring(page, `手术名称\n${text}\n`);
  await page.click("#bulk");
  await page.locator("#bulk-confident, #bulk-all").last().click();
  await confirmed(page, 1);
  await showTab(page, "procedures");
  await code(page, text);
  await page.waitForSelector('.result-status:has-text("Confirmed by you")');
  await showTab(page, "workbench");
  await page.click("#undo");
  await confirmed(page, 0);
  await showTab(page, "procedures");
  await page.waitForSelector(".result-status .confidence");
});

test("a catalog is kept, shows insurance codes, and lists the decisions that no longer fit", async (t) => {
  const page = await open(t, { tab: "workbench" });
  await bring(page, "腹腔镜下胆囊切除术");
  await page.keyboard.press("Enter");
  await page.click("#catalog");
  await pick(page, "#catalog-file", "坏.txt", `${CATALOG}K80.1\t胆囊结石`);
  assert.match(await page.textContent("dialog[open] .error"), /第 4 行：“K80.1”不是/);
  await pick(page, "#catalog-file", "本院.txt", CATALOG);
  assert.match(await page.textContent("#catalog-preview"), /共 2 条.*51.2300/s);
  assert.match(await page.textContent("#catalog-facts"), /^内置/);
  await page.click("#use-catalog");
  await idle(page);
  await pick(page, "#mapping-file", "对照.txt", "51.2300 51.2300x001");
  await assertAccessible(page);
  await page.keyboard.press("Escape");
  await coded(page);
  await confirmed(page, 0);
  assert.match(await page.textContent(".wb-candidate.chosen"), /51.2300.*87.53.*51.2300x001/s);
  assert.match((await exportCsv(page))[1], /,51.2300,腹腔镜下胆囊切除术,51.2300x001,/);

  await reload(page);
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
  await bring(page, numbered(4_000));
  for (let waits = 0; page.workers().length > 1 && waits < 300; waits++) {
    await page.waitForTimeout(100);
  }
  assert(started > 0);
  assert.equal(page.workers().length, 1);
  await page.selectOption("#export-format", "csv");
  const before = started;
  const { bytes } = await exported(page);
  assert.match(bytes.toString(), /47\.0/);
  assert.equal(started, before + 1);
});

for (const [hardwareConcurrency, deviceMemory, workers] of [
  [2, 8, 2],
  [4, 8, 4],
  [4, 4, 2],
]) {
  test(`${hardwareConcurrency} cores and ${deviceMemory} GB code on ${workers} workers`, async (t) => {
    const page = await open(t, { tab: "workbench" });
    await page.addInitScript(
      (facts) => {
        for (const [name, value] of Object.entries(facts)) {
          Object.defineProperty(navigator, name, { value });
        }
      },
      { hardwareConcurrency, deviceMemory },
    );
    await reload(page);
    await bring(page, numbered(1_000));
    assert.equal(page.workers().length, workers);
  });
}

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
  assert.match(await page.textContent(".wb > .error"), /file is damaged/);
  await page.fill("#pasted-table", "甲\t乙\n阑尾切除术\t胆囊切除术\n");
  await page.click("#open-pasted");
  await page.waitForSelector("dialog[open] :text('Several columns')");
  await assertAccessible(page);
  await page.locator(".wb-column input").first().uncheck();
  await page.click("#use-columns");
  await coded(page);
  assert.equal(await page.textContent("#current-text"), "胆囊切除术");
});

test("a double click makes one decision", async (t) => {
  const page = await open(t, { tab: "workbench" });
  await bring(page, "阑尾切除\n胆囊切除\n脾切除\n肾切除\n肝切除\n胃切除\n甲状腺切除\n肺叶切除");
  const controls = [".wb-candidate .entry-button", "#accept", "#no-procedure"];
  for (const [done, control] of controls.entries()) {
    await page.locator(control).first().dblclick({ delay: 30 });
    await coded(page);
    assert.equal(await page.textContent("#filter-reviewed .number"), String(done + 1), control);
  }
});

test("the file's codes are adopted together", async (t) => {
  const page = await open(t, { tab: "workbench" });
  await bring(page, "手术名称,手术编码\n腹腔镜下胆囊切除术,51.23+47.01");
  await page.click(".wb-adopt");
  await confirmed(page, 1);
  assert.deepEqual(await codesOf(page, "胆囊"), ["51.23", "47.01"]);
});

test("the keys work again after every other control", async (t) => {
  const page = await open(t, { tab: "workbench" });
  await bring(page, numbered(12));
  const dialog = (opener, close) => async () => {
    await page.click(opener);
    await page.waitForSelector("dialog[open]");
    await close();
  };
  const detours = {
    "the decisions": dialog("#open-decisions", () => page.keyboard.press("Escape")),
    "the catalog": dialog("#catalog", () => page.click("dialog[open] .wb-dialog-head button")),
    "accepting many": dialog("#bulk", () => page.keyboard.press("Escape")),
    "the tick box": () => page.click("#keep-table"),
    "the language": () => page.click("#language"),
    "an export": () => exportCsv(page),
    "the filter": () => page.press("#queue-query", "Enter"),
    "the trace": async () => {
      await page.click(".wb-trace");
      await page.waitForSelector("#panel-trace h1");
      await page.goBack();
    },
    "another tab": async () => {
      await showTab(page, "privacy");
      await showTab(page, "workbench");
    },
  };
  for (const [done, [name, detour]] of Object.entries(detours).entries()) {
    await detour();
    await page.waitForSelector("#queue:focus", { timeout: 10_000 }).catch(() => assert.fail(name));
    await coded(page);
    await page.keyboard.press("Enter");
    await confirmed(page, done + 1);
  }
});

test("a small laptop shows the file's code and the search box", async (t) => {
  for (const english of [false, true]) {
    const page = await open(t, {
      tab: "workbench",
      english,
      viewport: { width: 1366, height: 620 },
    });
    await bring(page, "手术名称,手术编码\n肝部分切除+胆囊切除+脾切除+肠粘连松解,51.23");
    for (const selector of [".wb-recorded .code", "#catalog-query", ".wb-candidate", "#accept"]) {
      const isInView = await page.$eval(selector, (element) => {
        const { x, y, width, height } = element.getBoundingClientRect();
        const holds = (top) => element.contains(document.elementFromPoint(x + width / 2, top));
        return holds(y + 2) && holds(y + height - 2);
      });
      assert(isInView, selector);
    }
  }
});

test("an error is in the interface's language, and goes with its cause", async (t) => {
  const page = await open(t, { tab: "workbench" });
  await page.click("#open-decisions");
  await pick(page, "#decisions-file", "a.json", "{");
  assert.doesNotMatch(await page.textContent("dialog[open] .error"), /[a-z]{3}/i);
  await page.keyboard.press("Escape");
  await page.waitForSelector(".wb > .error", { state: "detached" });
  await pick(page, "#table-file", "a.xlsx", "PK\x03\x04");
  assert.match(await page.textContent(".wb > .error"), /已损坏/);
  await page.click("#language");
  await page.waitForSelector(".wb > .error:has-text('damaged')");
  await bring(page, "甲式手术");
  assert.equal(await page.locator(".wb > .error").count(), 0);
});

for (const [screen, options] of SCREENS) {
  test(`the workbench is accessible: ${screen}`, async (t) => {
    const page = await open(t, { tab: "workbench", ...options });
    await assertAccessible(page);
    await page.click("#example-table");
    await coded(page);
    await page.keyboard.press("Enter");
    await page.click(".wb .finder-chapters > details > summary");
    await page.click(".wb .finder-chapters summary:has-text('42-54')");
    await assertAccessible(page);
    await page.click(".wb .finder-chapters button:has-text('47')");
    assert.equal(await page.textContent(".wb .found .code"), "47.01");
    await assertAccessible(page);
  });
}

test("rules show beside what they added or omitted, and their questions are a key away", async (t) => {
  const [asking, omitting] = ["冠状动脉药物洗脱支架植入术", "剖腹探查+脾切除术"];
  const page = await open(t, { tab: "workbench", viewport: { width: 1366, height: 620 } });
  await bring(page, `${asking}\n${omitting}`);
  await row(page, omitting).click();
  assert.match(await page.textContent(".wb .omitted"), /54.1.*按规则不编：\S+/);
  await row(page, asking).click();
  assert.match(
    await page.textContent(".wb-candidate:has-text('00.66') .rule-note"),
    /按规则加编：\S+/,
  );
  await assertAccessible(page);
  const [vessels, stents] = await page.locator(".wb-question").all();
  const choice = (question, key) =>
    question.locator(`.chip:has(kbd:text-is("${key}")) .code`).textContent();
  const expected = [
    ...(await codesOf(page, asking)),
    await choice(vessels, "W"),
    await choice(stents, "D"),
  ];
  for (const key of ["q", "w"]) await page.keyboard.press(key);
  await page.waitForSelector('.wb-question [aria-pressed="true"]:has(kbd:text-is("W"))');
  assert.equal(await page.textContent("#filter-reviewed .number"), "0");
  await page.keyboard.press("d");
  await stored(page, 1);
  assert.deepEqual(await codesOf(page, asking), expected);

  // Another stent keeps its companion and both replies, and is one step to undo.
  const sorted = async () => (await codesOf(page, asking)).sort();
  await search(page, "36.06");
  await row(page, asking).filter({ hasText: "36.06" }).filter({ hasText: "00.66" }).waitFor();
  assert.deepEqual(await sorted(), expected.map((code) => code.replace("36.07", "36.06")).sort());
  await page.click("#undo");
  await row(page, asking).filter({ hasText: "36.07" }).waitFor();
  assert.deepEqual(await codesOf(page, asking), expected);
});

test("a grey list and the hospital's rules are kept, and reach every worker", async (t) => {
  const page = await open(t, { tab: "workbench" });
  await page.click("#catalog");
  const more =
    "51.2300x001\t腹腔镜下胆囊全切术\t\n17.4200\t腹腔镜机器人辅助操作\t\n54.5100\t腹腔镜下腹膜粘连松解术\t\n";
  await pickCatalog(page, "本院.txt", CATALOG + more);
  await pick(page, "#grey-file", "灰码.txt", "51.2300\n");
  await pick(page, "#rules-file", "坏规则.csv", "id,codes,text,action\nlysis,54.5,,explode\n");
  assert.match(await page.textContent("dialog[open] .error"), /第 2 行/);
  await pick(page, "#rules-file", "规则.csv", "id,codes,text,action\nlysis,47.01,,add 54.51\n");
  await page.click("dialog[open] summary");
  await page.waitForSelector('#rule-list [value="lysis"]:checked');
  await assertAccessible(page);
  const answers = async () => {
    const texts = ["腹腔镜下胆囊切除术", "机器人辅助腹腔镜下阑尾切除术"];
    const job = { name: "normalize", request: { texts }, patienceSeconds: 60 };
    const ask = (way) =>
      page.evaluate(([way, job]) => globalThis.guiyiHost.pool[way](job), [way, job]);
    assert.equal(await ask("batch"), await ask("call"));
    return JSON.parse(await ask("call")).map(({ entities }) =>
      entities.map(({ code }) => code).sort(),
    );
  };
  assert.deepEqual(await answers(), [["51.2300x001"], ["17.4200", "47.0100", "54.5100"]]);
  await page.uncheck('#rule-list [value="robot"]');
  await reload(page);
  assert.deepEqual(await answers(), [["51.2300x001"], ["47.0100", "54.5100"]]);
});
