import assert from "node:assert/strict";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { chromium } from "playwright-core";
import {
  assertAccessible,
  BASE,
  CHROMIUM,
  code,
  DIST,
  newPage,
  open,
  ready,
  serve,
  showTab,
} from "./support/browser.mjs";
import { confirmRow, DAYS, pick, storedText, workThrough } from "./support/day.mjs";
import { bring, CATALOG, idle, newTab, pickCatalog } from "./support/desk.mjs";

/** Works through a day, and returns what the server, the address bar and the console saw. */
async function watchDay(t, day) {
  const served = [];
  const intercept = ({ method, url, headers }) => {
    served.push(
      `${method} ${url} ${headers.cookie ?? ""}${headers.referer?.split(BASE)[1] ?? ""}`.trim(),
    );
  };
  const { url } = await serve(t, { intercept });
  const page = await newPage(t);
  const [urls, logged] = [[], []];
  page.context().on("request", (request) => urls.push(request.url()));
  page.context().on("console", (message) => logged.push(message.text()));
  page.on("framenavigated", (frame) => urls.push(frame.url()));
  await page.goto(url);
  await page.waitForSelector('html[data-offline="ready"]');
  const beforeWork = new Set(served);
  if (day) await workThrough(page, day);
  assert.deepEqual(new Set(served), beforeWork);
  assert.deepEqual(
    urls.filter((other) => new URL(other).origin !== new URL(url).origin),
    [],
  );
  return { page, served: [...beforeWork].sort(), urls, logged };
}

test("different days make the same requests, and no text reaches a URL, the console or storage", async (t) => {
  const quiet = await watchDay(t);
  const files = ["", "sw.js", ...readdirSync(join(DIST, "assets")).map((file) => `assets/${file}`)];
  const paths = new Set(quiet.served.map((request) => request.split(" ", 2).join(" ")));
  assert.deepEqual(paths, new Set(files.map((file) => `GET ${BASE}${file}`)));
  for (const day of DAYS) {
    const { page, served, urls, logged } = await watchDay(t, day);
    assert.deepEqual(served, quiet.served);
    assert.deepEqual(logged, []);
    const traces = [decodeURI(urls.join()), await page.title(), await storedText(page)].join();
    for (const text of Object.values(day))
      assert(!traces.includes(text), `${text} was left behind`);

    const exposed = await page.$$eval(
      "textarea, input:is([type=text], [type=search], :not([type]))",
      (fields) =>
        fields
          .filter((field) => field.spellcheck || field.translate || field.autocomplete !== "off")
          .map((field) => field.outerHTML),
    );
    assert.deepEqual(exposed, []);
  }
});

test("a visit that starts with diagnoses asks for their files no sooner than any other", async (t) => {
  const phases = async (tab) => {
    const { url } = await serve(t);
    const page = await newPage(t);
    await page.addInitScript(() => {
      const { fetch } = globalThis;
      // A new phase begins shortly before the time for the other files.
      let phase;
      globalThis.phases = [];
      globalThis.fetch = (path, options) => {
        if (String(path).startsWith("assets/")) {
          phase ??= globalThis.phases[globalThis.phases.push([]) - 1];
          phase.push(path);
        }
        return fetch(path, options);
      };
      new MutationObserver(() =>
        setTimeout(() => {
          phase = undefined;
        }, 400),
      ).observe(document, { subtree: true, attributeFilter: ["data-engine"] });
    });
    await page.goto(`${url}#/${tab}`);
    await page.waitForSelector('html[data-offline="ready"]');
    return (await page.evaluate("phases")).map((paths) => paths.sort());
  };
  const usual = await phases("procedures");
  assert.deepEqual(
    usual.map((paths) => paths.some((path) => path.includes("diagnoses"))),
    [false, true],
  );
  assert.deepEqual(await phases("diagnoses"), usual);
});

test("the policy stops the page and its workers from reaching another origin", async (t) => {
  const arrived = [];
  const other = await serve(t, { intercept: (request) => void arrived.push(request.url) });
  const tryToSend = (url) =>
    fetch(url, { mode: "no-cors" }).then(
      () => "sent",
      () => "blocked",
    );
  for (const url of [undefined, `file://${DIST}/guiyi.html`]) {
    const page = await open(t, { url });
    assert(page.workers().length > 0);
    for (const scope of [page, ...page.workers()]) {
      assert.equal(await scope.evaluate(tryToSend, other.url), "blocked");
    }
    await page.evaluate(
      (src) => new Promise((onerror) => Object.assign(new Image(), { onerror, src })),
      other.url,
    );
  }
  assert.deepEqual(arrived, []);

  // Without the policy the same request does arrive, so it is the policy that stopped it.
  const unguarded = await open(t, { bypassCSP: true });
  assert.equal(await unguarded.evaluate(tryToSend, other.url), "sent");
  assert.equal(arrived.length, 1);
});

test("what is stored is shown, and one button erases it in every tab", async (t) => {
  const [day] = DAYS;
  const page = await open(t, { tab: "workbench", english: true });
  await pick(page, "#table-file", "a.csv", `姓名,手术名称\n${day.patient},${day.procedure}\n`);
  await page.locator(".wb-row", { hasText: day.icd }).waitFor();
  await confirmRow(page);
  await showTab(page, "privacy");
  await page.locator("#stored-data", { hasText: /\b1\b/ }).waitFor();
  const stored = await storedText(page);
  assert(stored.includes(day.procedure) && stored.includes("guiyi.language"));
  assert(!stored.includes(day.patient), "a table that was not kept is stored");

  const second = await page.context().newPage();
  await second.goto(page.url().split("#")[0]);
  await second.fill("#mentions", day.patient);
  await page.click("#erase");
  await Promise.all([
    page.waitForEvent("load"),
    second.waitForEvent("load"),
    page.click("#erase-confirm"),
  ]);
  await Promise.all([ready(page), ready(second)]);
  assert.equal(await second.inputValue("#mentions"), "");
  assert.doesNotMatch(await storedText(page), new RegExp(`${day.procedure}|guiyi\\.language`));

  assert.equal(await page.innerText("#erased"), "你的全部数据已清除。");
});

test("after erasing and a restart, no file of the browser's profile holds the user's text", async (t) => {
  const profile = mkdtempSync(join(tmpdir(), "guiyi-profile-"));
  t.after(() => rmSync(profile, { recursive: true }));
  const { url } = await serve(t);
  const visit = async (tab, work) => {
    const context = await chromium.launchPersistentContext(profile, CHROMIUM);
    try {
      const [page] = context.pages();
      context.setDefaultTimeout(60_000);
      await page.goto(`${url}#/${tab}`);
      await ready(page);
      await work(page);
    } finally {
      await context.close();
    }
  };
  const secrets = ["Qx7Patient", "Qx7Wording", "Qx7FileName", "Qx7Coder", "Qx7Entry"];
  const onDisk = () => {
    const files = readdirSync(profile, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => readFileSync(join(entry.parentPath, entry.name)));
    const forms = (text) => [Buffer.from(text), Buffer.from(text, "utf16le")];
    return secrets.filter((text) =>
      forms(text).some((form) => files.some((file) => file.includes(form))),
    );
  };
  await visit("workbench", async (page) => {
    await page.click("#catalog");
    await pickCatalog(page, "目录.txt", `${CATALOG}47.0900\tQx7Entry切除术\t\n`);
    await page.keyboard.press("Escape");
    await page.click("#open-decisions");
    await page.fill("#coder-name", "Qx7Coder");
    await page.keyboard.press("Tab");
    await page.keyboard.press("Escape");
    await bring(page, "姓名,手术名称\nQx7Patient,Qx7Wording切除术\n", "Qx7FileName.csv");
    await page.check("#keep-table");
    await idle(page);
    await confirmRow(page);
  });
  assert.deepEqual(onDisk(), secrets);
  await visit("privacy", async (page) => {
    await page.click("#erase");
    await page.click("#erase-confirm");
    await page.waitForSelector("#erased");
  });
  await visit("privacy", idle);
  assert.deepEqual(onDisk(), []);
});

test("an open privacy tab lists what another tab stores", async (t) => {
  const page = await open(t, { tab: "privacy" });
  const other = await newTab(page);
  await other.click("#catalog");
  await pickCatalog(other, "本院.txt", CATALOG);
  await other.keyboard.press("Escape");
  await showTab(other, "workbench");
  await bring(other, "腹腔镜下胆囊切除术");
  await other.check("#keep-table");
  await idle(other);
  await confirmRow(other);
  await other.click("#language");
  await page
    .locator(".stored", { hasText: /确认记录：1 条.*本院.txt.*三月.csv.*English/s })
    .waitFor();
});

test("the offline copy is removed only after a question, and the footer then says so", async (t) => {
  const page = await open(t, { tab: "privacy" });
  const copies = () =>
    page.evaluate(async () => (await navigator.serviceWorker.getRegistrations()).length);
  await page.click("#remove-offline-copy");
  await page.getByText("连不上服务器就打不开").waitFor();
  await assertAccessible(page);
  assert.equal(await copies(), 1);
  await page.click("#remove-offline-copy-confirm");
  await page.getByText("副本已删除").waitFor();
  assert.equal(await copies(), 0);
  assert.equal(await page.innerText("#offline-state"), "没有离线副本");
});

test("markup in a catalog, a table, a note and an abstract stays text", async (t) => {
  const markup = "<img src=x class=injected>";
  const page = await open(t, { permissions: ["clipboard-read"] });
  await page.click("#catalog");
  await pickCatalog(
    page,
    `${markup}.txt`,
    `编码\t名称\t另编码\n51.2300\t腹腔镜下胆囊切除术\t${markup}\n47.0100\t=阑尾切除术${markup}\t\n`,
  );
  await page.locator("#catalog-facts", { hasText: markup }).waitFor();
  await page.keyboard.press("Escape");
  assert.deepEqual(await code(page, `=阑尾切除术${markup}`), [["47.0100"]]);
  await page.click("#copy-all");
  const [plain, html] = await page.evaluate(async () => {
    const [item] = await navigator.clipboard.read();
    return Promise.all(
      ["text/plain", "text/html"].map(async (type) => (await item.getType(type)).text()),
    );
  });
  assert(plain.startsWith(`47.0100\t'=阑尾切除术${markup}\t`));
  assert.doesNotMatch(html, /<img/);
  assert.equal(await page.locator(".injected").count(), 0);
  await workThrough(page, { ...DAYS[0], patient: markup, icd: "51.2300" });
  assert.equal(await page.locator(".injected").count(), 0);
});
