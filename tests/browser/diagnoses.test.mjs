// The second code system, in every view that procedures have.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import {
  assertAccessible,
  code,
  codeDiagnoses,
  DIST,
  newPage,
  open,
  ready,
  SCREENS,
  saved,
  serve,
  shownCodes,
  showTab,
} from "./support/browser.mjs";
import {
  bring,
  CATALOG,
  coded,
  codesOf,
  confirmed,
  correct,
  decisionsFile,
  exportCsv,
  idle,
  newTab,
  numbered,
  pick,
  pickCatalog,
  reload,
  stored,
} from "./support/desk.mjs";

// Exact names of the catalog, whose codes do not hang on a close call.
const [ANGINA, STONE, OPERATION] = ["不稳定性心绞痛", "输尿管结石", "腹腔镜下胆囊切除术"];
const PAIR = "E11.201+N08.3*";
const OWN_CATALOG = `编码\t名称\nI20.000\t${ANGINA}\nI20.001\t增强型心绞痛\nN20.100\t${STONE}\nN20.000\t肾结石\n${PAIR}\t2型糖尿病性肾病\n`;
const TABLE = `病案号,主要诊断,手术名称\n01,${ANGINA},${OPERATION}\n02,${STONE},\n`;

const asset = (name) => {
  const files = readdirSync(join(DIST, "assets")).filter((file) => file.startsWith(name));
  return files.map((file) => readFileSync(join(DIST, "assets", file)));
};

/** Opens the site, and notes the name of each asset that is handed to a worker. */
async function openWatched(t) {
  const page = await newPage(t);
  await page.addInitScript(() => {
    globalThis.supplied = [];
    const { postMessage } = Worker.prototype;
    Worker.prototype.postMessage = function (message) {
      if (message.asset) globalThis.supplied.push(message.asset.name);
      return postMessage.call(this, message);
    };
  });
  await page.goto((await serve(t)).url);
  await ready(page);
  return page;
}

test("the pack is at most 6 MB, and no module of the first load holds a part of it", () => {
  const pack = asset("diagnoses-");
  assert.equal(pack.length, 2);
  assert(pack.reduce((sum, file) => sum + gzipSync(file).length, 0) <= 6e6);
  const [[starter], [page]] = [asset("starter-"), asset("page-")];
  assert(!starter.includes("ICD-10"));
  for (const rows of asset("diagnoses-catalog")) {
    const part = rows.subarray(rows.length >> 1, (rows.length >> 1) + 200);
    assert(!starter.includes(part) && !page.includes(part));
  }
});

test("each system has its tab, its field and its words", async (t) => {
  const page = await open(t, { english: true });
  assert.deepEqual(await codeDiagnoses(page, `${ANGINA}\nn20.1\n排除${STONE}\n${STONE}？`), [
    ["I20.0"],
    ["N20.1"],
    [],
    ["N20.1"],
  ]);
  const rows = await page.locator("#results-diagnoses .result").allInnerTexts();
  assert.match(rows[0], /Unstable angina/);
  assert.match(rows[2], /rules it out/);
  assert.match(rows[3], /Review.*only suspected/s);
  assert.match(await page.innerText("#catalog"), /ICD-10/);
  await showTab(page, "procedures");
  assert.deepEqual(await code(page, OPERATION), [["51.23"]]);
  assert.match(await page.innerText("#catalog"), /ICD-9-CM-3/);
  await page.goto(page.url().replace("procedures", "diseases"));
  await page.waitForSelector('header a[aria-current]:text("MeSH")');
});

test("lines of the other system are offered its tab, and load no model until they go", async (t) => {
  const page = await openWatched(t);
  await code(page, `${OPERATION}\n2型糖尿病\nI20.0\n今天天气不错`);
  assert.equal(await page.locator(".elsewhere").count(), 2);
  assert.deepEqual(new Set(await page.evaluate("supplied")), new Set(["procedures"]));
  for (const _ of ["once", "and again"]) {
    await showTab(page, "procedures");
    await page.locator("#results .elsewhere button").first().click();
    await page.waitForSelector('#results-diagnoses .entity:has-text("I20.0")');
    assert.equal(await page.inputValue("#mentions-diagnoses"), "2型糖尿病\nI20.0");
  }
  await codeDiagnoses(page, "51.23");
  await page.click("#results-diagnoses .elsewhere button");
  await page.waitForSelector("#results .result:nth-child(5) .entity");
  assert.deepEqual((await shownCodes(page))[4], ["51.23"]);
});

test("a worker gets the diagnosis model only when it codes a diagnosis", async (t) => {
  const page = await openWatched(t);
  const loads = async () =>
    (await page.evaluate("supplied")).filter((name) => name === "diagnoses").length;
  await page.click("#catalog");
  await pickCatalog(page, "诊断.txt", OWN_CATALOG);
  await page.keyboard.press("Escape");
  await showTab(page, "workbench");
  await bring(page, numbered(800));
  assert.equal(await loads(), 1);
  await reload(page);
  assert.equal(await loads(), 0);
  assert.deepEqual(await codeDiagnoses(page, ANGINA), [["I20.000"]]);
  assert.equal(await loads(), 1);
});

test("a pack that cannot be fetched says so, spares procedures, and can be tried again", async (t) => {
  let isDown = true;
  const intercept = (request, response) =>
    isDown && request.url.includes("/diagnoses-") && Boolean(response.writeHead(503).end());
  const page = await open(t, { url: (await serve(t, { intercept })).url, tab: "diagnoses" });
  await page.fill("#mentions-diagnoses", ANGINA);
  await page.waitForSelector(".startup [role=alert]");
  await showTab(page, "procedures");
  assert.deepEqual(await code(page, OPERATION), [["51.23"]]);
  await showTab(page, "diagnoses");
  isDown = false;
  await page.click(".startup button");
  await page.waitForSelector('.entity:has-text("I20.0")');
});

test("the catalog is searched by name, code and initials, and browsed by chapter", async (t) => {
  const page = await open(t, { tab: "diagnoses" });
  const panel = page.locator("#panel-diagnoses");
  for (const query of [ANGINA, "i200", "bwdxxjt"]) {
    await page.fill("#lookup-diagnoses", query);
    await panel.locator('.finder[aria-busy="false"] .found').first().waitFor();
    assert.equal(await panel.locator(".found .code").first().textContent(), "I20.0", query);
  }
  await page.fill("#lookup-diagnoses", "");
  await panel.getByText("按章节浏览").click();
  await panel.locator("summary", { hasText: "消化" }).click();
  await panel.locator(".entry-button", { hasText: "K8" }).click();
  await panel.locator('.found .code:text-is("K80.1")').waitFor();
});

test("the trace walks ICD-10's tries, and its switch keeps the user's text", async (t) => {
  const page = await open(t);
  await codeDiagnoses(page, ANGINA);
  await page.click("#results-diagnoses .open-trace");
  await page.waitForSelector('#trace-answers :text-is("I20.0")');
  assert.equal(await page.getAttribute("#trace-system-diagnoses", "aria-pressed"), "true");
  const { bytes } = await saved(page, () => page.click("#trace-json"));
  const [, label] = JSON.parse(bytes).steps[0].token.match(/^<([A-Z][\d/])>$/);
  assert.match(await page.textContent("#trace-tries"), new RegExp(`${label} \\p{Script=Han}`, "u"));
  await page.click("#trace-system-procedures");
  await page.waitForSelector('#trace-answers :text-is("I20.0")', { state: "detached" });
  assert.equal(await page.inputValue("#trace-text"), ANGINA);
});

test("a file's codes tell its system, whichever the dialog shows", async (t) => {
  const page = await open(t);
  await page.click("#catalog");
  await pickCatalog(page, "诊断.txt", OWN_CATALOG);
  assert.equal(await page.getAttribute("#catalog-of-diagnoses", "aria-pressed"), "true");
  await pickCatalog(page, "手术.txt", CATALOG);
  assert.match(await page.textContent("#catalog-facts"), /^手术.txt/);
  for (const [input, content, facts, expected] of [
    ["#grey-file", "I20.001\n", "#grey-facts", /1 条灰码/],
    ["#mapping-file", "I20.000\tI20.000x005\nN20.100\tN20.100\n", "#mapping-facts", /2 \/ 5/],
    ["#rules-file", "id,codes,text,action\nboth,N20.1,,add N20.0\n", "#rule-facts", /own.txt/],
  ]) {
    await page.click("#catalog-of-procedures");
    await pick(page, input, "own.txt", content);
    assert.equal(await page.getAttribute("#catalog-of-diagnoses", "aria-pressed"), "true", input);
    assert.match(await page.textContent(facts), expected);
  }
  await reload(page);
  assert.deepEqual(await code(page, OPERATION), [["51.2300"]]);
  assert.deepEqual(await codeDiagnoses(page, `${STONE}\n${PAIR}`), [
    ["N20.100", "N20.000"],
    [PAIR],
  ]);
});

test("a table's diagnoses and procedures are reviewed in turn, and leave in one export", async (t) => {
  const page = await open(t, { tab: "workbench" });
  await bring(page, TABLE);
  assert.deepEqual(await codesOf(page, OPERATION), ["51.23"]);
  await page.keyboard.press("Enter");
  await page.click("#desk-diagnoses");
  await correct(page, STONE, "N20.0");
  await confirmed(page, 1);
  await stored(page, 2);
  const [, first, second] = await exportCsv(page);
  assert.match(first, /,I20.0,不稳定性心绞痛,.*,51.23,腹腔镜下胆囊切除术,可信,1.000,是/);
  assert.match(second, /,N20.0,肾结石,可信,1.000,是/);

  await page.focus("#queue");
  await page.keyboard.press("o");
  await page.waitForSelector('#desk-procedures[aria-pressed="true"]');
  await page.keyboard.press("ControlOrMeta+z");
  await page.waitForSelector('#desk-diagnoses[aria-pressed="true"]');
  assert.deepEqual(await codesOf(page, STONE), ["N20.1"]);
  await stored(page, 1);
});

test("the system that is chosen for a column is kept with the table", async (t) => {
  const page = await open(t, { tab: "workbench" });
  await bring(page, `甲,手术名称\n1,${ANGINA}\n`);
  await page.check("#keep-table");
  await page.click("#choose-columns");
  await page.selectOption(".wb-coded-as select", "diagnoses");
  await page.click("#use-columns");
  await page.waitForSelector('.wb-row :text-is("I20.0")');
  await reload(page);
  await page.waitForSelector('.wb-row :text-is("I20.0")');
  assert.equal(await page.textContent("#no-procedure"), "不是诊断0");
});

test("columns that the last release stored without a system are procedures", async (t) => {
  const page = await open(t, { tab: "workbench" });
  await page.evaluate(async (table) => {
    const { storage } = globalThis.guiyiHost;
    const about = { name: "旧.csv", columns: { texts: [[0, 1]], codes: [[0, 1, null]] } };
    await storage.write("procedures/table/1", [
      JSON.stringify(about),
      new TextEncoder().encode(table),
    ]);
    await storage.write("procedures/last-table", ['{"name":"1"}', new Uint8Array()]);
  }, `甲,乙\n1,${OPERATION}\n`);
  await reload(page);
  await coded(page);
  assert.deepEqual(await codesOf(page, OPERATION), ["51.23"]);
});

test("one file carries both systems' decisions, each of which answers in its own system", async (t) => {
  const page = await open(t, { tab: "workbench" });
  const other = await newTab(page);
  const file = decisionsFile(
    ["老毛病甲", "51.23", OPERATION],
    ["老毛病甲", "I20.0", ANGINA, { system: "diagnoses" }],
  );
  await pick(page, "#table-file", "decisions.json", file);
  await page.click("#decisions-diagnoses");
  await page.waitForSelector('#decision-list :text("I20.0")');
  // The other tab has loaded no diagnosis model, and still has them all.
  await stored(other, 2);
  await other.click("#open-decisions");
  const { bytes } = await saved(other, () => other.click("#export-decisions"));
  const systems = JSON.parse(bytes).decisions.map((decision) => decision.system);
  assert.deepEqual(systems.sort(), ["diagnoses", "procedures"]);

  await reload(page);
  await showTab(page, "procedures");
  assert.deepEqual(await code(page, "老毛病甲"), [["51.23"]]);
  assert.deepEqual(await codeDiagnoses(page, "老毛病甲"), [["I20.0"]]);
});

test("a correction informs similar diagnoses, until learning is switched off for all", async (t) => {
  const page = await open(t, { tab: "workbench" });
  const [taught, similar] = ["左侧输尿管上段结石", "右侧输尿管上段结石"];
  await bring(page, `主要诊断\n${taught}\n${similar}\n`);
  await correct(page, taught, "N20.2");
  await page.waitForSelector(".wb-row .wb-learned");
  assert.deepEqual(await codesOf(page, similar), ["N20.2"]);
  await page.click("#open-decisions");
  await page.uncheck("#learning");
  await idle(page);
  await page.waitForSelector(".wb-row .wb-learned", { state: "detached" });
  await reload(page);
  assert.notDeepEqual(await codeDiagnoses(page, similar), [["N20.2"]]);
});

for (const [name, options] of SCREENS) {
  test(`axe finds nothing in the views of diagnoses when the page is ${name}`, async (t) => {
    const page = await open(t, options);
    await page.click("#catalog");
    await pickCatalog(page, "诊断.txt", OWN_CATALOG);
    await assertAccessible(page);
    await page.keyboard.press("Escape");
    await codeDiagnoses(page, `2型糖尿病性肾病\n51.23\n${STONE}？`);
    await assertAccessible(page);
    await showTab(page, "workbench");
    await bring(page, TABLE);
    await page.click("#desk-diagnoses");
    await assertAccessible(page);
    await page.click("#choose-columns");
    await assertAccessible(page);
  });
}
