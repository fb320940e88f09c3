// An update is all or nothing.

import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { assemble, publishedAssets } from "../../scripts/site/assemble.mjs";
import { code, codeDiagnoses, DIST, open, ready, serve } from "./support/browser.mjs";

const scratch = mkdtempSync(join(tmpdir(), "guiyi-updates-"));
after(() => rmSync(scratch, { recursive: true }));

/** The next version: the built site with one more asset. */
const NEXT = join(scratch, "next");
const data = { ...publishedAssets(DIST), extra: Buffer.from("new in this version") };
assemble({ data, site: NEXT, gzipLevel: 0 });

const isNext = async (page) => (await page.content()).includes("assets/extra-");

/** Visits the built site, and then puts the next version on its server. */
async function visitThenDeploy(t, intercept) {
  const folder = mkdtempSync(join(scratch, "site-"));
  cpSync(DIST, folder, { recursive: true });
  const server = await serve(t, { intercept }, folder);
  const page = await open(t, { url: server.url });
  await page.waitForSelector('html[data-offline="ready"]');
  rmSync(folder, { recursive: true });
  cpSync(NEXT, folder, { recursive: true });
  return { page, server };
}

/** Has the browser look for an update, and returns the state in which the new worker ends. */
function update(page) {
  return page.evaluate(async () => {
    const registration = await navigator.serviceWorker.ready;
    await registration.update();
    const worker = registration.installing ?? registration.waiting ?? registration.active;
    while (!["activated", "redundant"].includes(worker.state)) {
      await new Promise((resolve) => worker.addEventListener("statechange", resolve));
    }
    return worker.state;
  });
}

async function reloadOffline(page, server) {
  await server.close();
  await page.reload();
  await ready(page);
  assert.deepEqual(await code(page, "腹腔镜下胆囊切除术"), [["51.23"]]);
}

test("an update leaves open work alone, fetches only what changed, and starts next time", async (t) => {
  const requests = [];
  const { page, server } = await visitThenDeploy(t, (request) => void requests.push(request.url));
  await code(page, "胃镜检查");
  requests.length = 0;
  assert.equal(await update(page), "activated");
  await page.getByText("新版本已就绪").waitFor();
  assert.deepEqual(
    requests.filter((url) => /procedures|engine/.test(url)),
    [],
  );
  assert.equal(await page.inputValue("#mentions"), "胃镜检查");
  assert.equal(await isNext(page), false);
  await reloadOffline(page, server);
  assert.equal(await isNext(page), true);
  const stored = await page.evaluate(async () => {
    const cache = await caches.open((await caches.keys())[0]);
    return (await cache.keys()).map((request) => request.url.split("/").pop());
  });
  assert.deepEqual(stored.sort(), readdirSync(join(NEXT, "assets")).sort());
});

for (const [name, respond] of Object.entries({
  interrupted: (response) => response.destroy(),
  altered: (response) => response.end("not what the build wrote"),
})) {
  test(`an ${name} update leaves the old version working`, async (t) => {
    const intercept = (request, response) =>
      request.url.includes("/extra-") && Boolean(respond(response));
    const { page, server } = await visitThenDeploy(t, intercept);
    assert.equal(await update(page), "redundant");
    await reloadOffline(page, server);
    assert.equal(await isNext(page), false);
  });
}

test("an open page keeps its models when the offline copy and the server are gone", async (t) => {
  const server = await serve(t);
  const page = await open(t, { url: server.url });
  await page.waitForSelector('html[data-offline="ready"]');
  await server.close();
  await page.evaluate(() => globalThis.guiyiHost.removeOfflineCopy());
  assert.deepEqual(await codeDiagnoses(page, "不稳定性心绞痛"), [["I20.0"]]);
});

test("a damaged offline copy is downloaded again", async (t) => {
  const page = await open(t);
  await page.waitForSelector('html[data-offline="ready"]');
  await page.evaluate(async () => {
    const cache = await caches.open((await caches.keys())[0]);
    const model = (await cache.keys()).find((request) => request.url.includes("procedures"));
    await cache.put(model, new Response("rot"));
  });
  await page.reload();
  assert.deepEqual(await code(page, "腹腔镜下胆囊切除术"), [["51.23"]]);
});
