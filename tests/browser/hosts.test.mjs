// Every feature, wherever the page comes from.

import assert from "node:assert/strict";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { code, DIST, INTRANET, newPage, open, ready, serve } from "./support/browser.mjs";
import { confirmRow, DAYS, storedText, workThrough } from "./support/day.mjs";

const stick = mkdtempSync(join(tmpdir(), "guiyi-stick-"));
after(() => rmSync(stick, { recursive: true }));

test("after one visit every feature works with the server gone, and the page says so", async (t) => {
  const server = await serve(t, { compress: true });
  const first = await open(t, { url: server.url });
  await first.waitForSelector('html[data-offline="ready"]');
  assert.equal(await first.innerText("#offline-state"), "可离线使用");
  await server.close();
  const page = await first.context().newPage();
  await first.close();
  await page.goto(`${server.url}index.html?from=bookmark`);
  await page.waitForSelector('html[data-offline="ready"]');
  await workThrough(page, DAYS[0]);
});

test("a first visit downloads nothing large twice, and can be installed as an app", async (t) => {
  const requests = [];
  const { url } = await serve(t, { intercept: (request) => void requests.push(request.url) });
  const page = await open(t, { url });
  await page.waitForSelector('html[data-offline="ready"]');
  const large = requests.filter((path) => /\.(wasm|bin)$/.test(path));
  assert.deepEqual(large, [...new Set(large)]);
  const devtools = await page.context().newCDPSession(page);
  const { installabilityErrors } = await devtools.send("Page.getInstallabilityErrors");
  assert.deepEqual(
    installabilityErrors.filter(({ errorId }) => errorId !== "in-incognito"),
    [],
  );
  assert.equal((await devtools.send("Page.getAppManifest")).manifest.startUrl, url);
});

test("every feature works on plain HTTP, uncompressed, with the wrong media types", async (t) => {
  const types = { ".html": "text/html; charset=gbk", ".wasm": "text/plain", ".bin": "text/plain" };
  const { url } = await serve(t, { types, base: "/his/tools/编码 助手/" });
  const page = await open(t, { url: url.replace("127.0.0.1", INTRANET) });
  assert.equal(await page.evaluate(() => isSecureContext), false);
  await workThrough(page, DAYS[0]);
  await confirmRow(page);
  assert.equal(await page.innerText("#offline-state"), "没有离线副本");
});

test("the one file works alone from a disk, in workers, and stores nothing", async (t) => {
  const file = join(stick, "归一 副本.html");
  copyFileSync(join(DIST, "guiyi.html"), file);
  const page = await open(t, { url: pathToFileURL(file).href, offline: true });
  assert(page.workers().length > 0);
  await workThrough(page, DAYS[1]);
  await confirmRow(page);
  assert(!(await storedText(page)).includes(DAYS[1].procedure));
});

test("a damaged copy of the one file says so", async (t) => {
  const html = readFileSync(join(DIST, "guiyi.html"));
  const at = html.indexOf('id="asset-procedures"') + 1_000_000;
  html.write("damaged+", at);
  writeFileSync(join(stick, "damaged.html"), html);
  const page = await newPage(t);
  await page.goto(pathToFileURL(join(stick, "damaged.html")).href);
  assert.match(await page.innerText(".startup [role=alert]"), /已损坏/);
});

test("index.html opened from a disk leads to the one file", async (t) => {
  const page = await newPage(t);
  await page.goto(pathToFileURL(join(DIST, "index.html")).href);
  await page.getByRole("link", { name: "guiyi.html" }).first().click();
  await ready(page);
  assert.deepEqual(await code(page, DAYS[0].procedure), [[DAYS[0].icd]]);
});
