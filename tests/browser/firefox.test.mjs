// Playwright drives only its own build of Firefox, so these tests use Puppeteer.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { DIST, findProgram, INTRANET, serve } from "./support/browser.mjs";
import { CATARACT } from "./support/texts.mjs";

const firefox = await puppeteer.launch({
  browser: "firefox",
  executablePath: findProgram("FIREFOX", "firefox-esr", "firefox"),
  extraPrefsFirefox: { "network.dns.localDomains": INTRANET, "network.proxy.type": 0 },
  timeout: 120_000,
});
after(() => firefox.close());

async function visit(t, url) {
  const page = await firefox.newPage();
  t.after(() => page.close());
  page.setDefaultTimeout(60_000);
  await page.goto(url);
  return page;
}

async function assertCodes(page) {
  await page.locator("#mentions").click();
  await page.evaluate((text) => document.execCommand("insertText", false, text), CATARACT);
  await page.waitForSelector(".entity");
  const codes = await page.$$eval(".entity .code", (all) => all.map((code) => code.textContent));
  assert.deepEqual(codes, ["13.41", "13.71"]);
}

test("Firefox codes, copies, opens every tab, and works with the server gone", async (t) => {
  const server = await serve(t);
  const page = await visit(t, server.url);
  await page.waitForSelector('html[data-offline="ready"]');
  await server.close();
  await page.reload();
  await assertCodes(page);
  await page.click("#copy-all");
  await page.waitForSelector(".toast ::-p-text(已复制)");
  await page.click(".examples .chip:nth-of-type(2)");
  assert.equal(await page.$eval("#mentions", (field) => field.value), `${CATARACT}\nLC`);
  await page.evaluate(() => document.execCommand("undo"));
  assert.equal(await page.$eval("#mentions", (field) => field.value), CATARACT);
  await page.click(".open-trace");
  for (const tab of ["trace", "workbench", "notes", "diseases", "privacy"]) {
    await page.click(`header a[href="#/${tab}"]`);
    await page.waitForSelector(`#panel-${tab} h1`, { visible: true });
  }
  assert.equal(await page.$eval("html", (root) => root.dataset.boot), "done");
});

test("Firefox opens the one-file page", async (t) => {
  await assertCodes(await visit(t, pathToFileURL(join(DIST, "guiyi.html")).href));
});

test("Firefox checks hashes on plain HTTP", async (t) => {
  const intercept = (request, response) =>
    request.url.includes("/procedures-") && Boolean(response.end("altered"));
  const page = await visit(t, (await serve(t, { intercept })).url.replace("127.0.0.1", INTRANET));
  await page.waitForSelector(".startup [role=alert] ::-p-text(assets/procedures-)");
  assert.match(await page.$eval(".startup", (notice) => notice.textContent), /已损坏/);
});
