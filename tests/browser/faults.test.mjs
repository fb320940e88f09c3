// A start that goes wrong, and workers that die.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import {
  BASE,
  code,
  DIST,
  INTRANET,
  newPage,
  open,
  ready,
  serve,
  showTab,
} from "./support/browser.mjs";
import { pasteInto, phrases } from "./support/texts.mjs";

const GALLBLADDER = "腹腔镜下胆囊切除术";

/** Opens the site on a server that answers for one asset with `respond`, until `mend` is called. */
async function openBroken(t, asset, respond, host = "127.0.0.1") {
  let broken = true;
  const intercept = (request, response) => {
    if (!broken || !request.url.includes(`/assets/${asset}-`)) return false;
    respond(response, readFileSync(join(DIST, request.url.slice(BASE.length))));
    return true;
  };
  const page = await newPage(t);
  await page.goto((await serve(t, { intercept })).url.replace("127.0.0.1", host));
  const mend = () => {
    broken = false;
  };
  return { page, mend };
}

const refuse = (response) => response.writeHead(503).end();
const cutOff = (response, bytes) =>
  response
    .writeHead(200, { "Content-Length": bytes.length })
    .write(bytes.subarray(0, 5), () => response.destroy());
const flipBit = (response, bytes) => {
  bytes[bytes.length >> 1] ^= 1;
  response.end(bytes);
};

test("the first load shows its progress, and text typed meanwhile is coded", async (t) => {
  let finish;
  const { page } = await openBroken(t, "procedures", (response, bytes) => {
    response.write(bytes.subarray(0, bytes.length >> 1));
    finish = () => response.end(bytes.subarray(bytes.length >> 1));
  });
  await page.fill("#mentions", GALLBLADDER);
  const progress = await page.locator(".startup progress").evaluate((bar) => bar.value);
  assert(progress > 0 && progress < 1, `progress is ${progress}`);
  finish();
  await page.locator('.entity:has-text("51.23")').waitFor();
  assert.equal(await page.locator(".startup").count(), 0);
});

for (const [name, asset, respond, message, host] of [
  ["a refused model", "procedures", refuse, /下载失败/],
  ["a model that is cut off", "procedures", cutOff, /下载失败/],
  ["a refused engine", "starter", refuse, /下载失败/],
  ["a damaged model", "procedures", flipBit, /已损坏.*procedures-\w+\.bin/s],
  ["a damaged engine on plain HTTP", "starter", flipBit, /已损坏.*starter-\w+\.wasm/s, INTRANET],
]) {
  test(`${name} gets a message, and another try works`, async (t) => {
    const { page, mend } = await openBroken(t, asset, respond, host);
    await page.fill("#mentions", GALLBLADDER);
    assert.match(await page.textContent(".startup [role=alert]"), message);
    mend();
    await page.getByRole("button", { name: "重试" }).click();
    await page.locator('.entity:has-text("51.23")').waitFor();
  });
}

for (const [respond, message] of [
  [refuse, "The download failed"],
  [flipBit, "A program file is damaged"],
]) {
  test(`when the page's own module is lost it says "${message}"`, async (t) => {
    const { page, mend } = await openBroken(t, "page", respond);
    await page.getByText(message).waitFor();
    mend();
    await page.click("#boot-reload");
    await ready(page);
  });
}

for (const [name, disable] of Object.entries({
  SIMD: "WebAssembly.validate = () => false",
  WebAssembly: "delete globalThis.WebAssembly",
})) {
  test(`a browser without ${name} is told which browsers work`, async (t) => {
    const page = await newPage(t);
    await page.addInitScript(disable);
    await page.goto((await serve(t)).url);
    await page.getByText("This browser is too old").waitFor();
  });
}

test("procedures are coded while the rest is still to come, and the rest is waited for", async (t) => {
  let finish;
  const finished = new Promise((resolve) => {
    finish = resolve;
  });
  const { page } = await openBroken(t, "engine", (response, bytes) =>
    finished.then(() => response.end(bytes)),
  );
  assert.deepEqual(await code(page, GALLBLADDER), [["51.23"]]);
  await showTab(page, "diseases");
  await page.fill("#disease-text", "He has asthma.");
  finish();
  await page.locator('.dx-concept:has-text("D001249")').waitFor();
});

test("a browser without JavaScript is told so", async (t) => {
  const page = await newPage(t, { javaScriptEnabled: false });
  await page.goto((await serve(t)).url);
  assert(await page.locator("noscript p").first().isVisible());
});

test("the page works where storage is denied", async (t) => {
  const page = await newPage(t);
  await page.addInitScript(() => {
    for (const name of ["localStorage", "indexedDB", "caches"]) {
      Object.defineProperty(globalThis, name, {
        get() {
          throw new DOMException("denied", "SecurityError");
        },
      });
    }
  });
  await page.goto((await serve(t)).url);
  await page.click("#language");
  assert.deepEqual(await code(page, GALLBLADDER), [["51.23"]]);
});

test("a worker that is killed in silence is replaced", async (t) => {
  const page = await open(t);
  await page.workers()[0].evaluate(() => void setTimeout(close));
  assert.deepEqual(await code(page, GALLBLADDER), [["51.23"]]);
});

/** Makes each worker throw on the orders that `isFatal`, a function's source, picks. */
async function openWithFatalOrders(t, isFatal) {
  const page = await newPage(t);
  await page.addInitScript(`
    const isFatal = ${isFatal};
    const post = Worker.prototype.postMessage;
    globalThis.deaths = 0;
    Worker.prototype.postMessage = function (order) {
      if (!order.request?.texts?.length || !isFatal(order.request.texts)) return post.call(this, order);
      deaths += 1;
      this.terminate();
      setTimeout(() => this.dispatchEvent(new ErrorEvent("error", { message: "out of memory" })));
    };`);
  await page.goto((await serve(t)).url);
  await ready(page);
  return page;
}

test("workers that die in a long list are restarted, and their rows are redone", async (t) => {
  const copyAll = async (page) => {
    await page.context().grantPermissions(["clipboard-read"]);
    await pasteInto(page, "#mentions", phrases(240).join("\n"));
    await page.click("#copy-all");
    return page.evaluate(() => navigator.clipboard.readText());
  };
  // An order kills a worker only once, so that no text is blamed however the workers take turns.
  const page = await openWithFatalOrders(
    t,
    "((seen) => (texts) => !seen.has(texts[0]) && seen.add(texts[0]).size % 2 === 0)(new Set())",
  );
  const rows = await copyAll(page);
  assert((await page.evaluate("deaths")) >= 3);
  assert.equal(rows, await copyAll(await open(t)));
});

test("a line that kills every worker fails alone", async (t) => {
  const page = await openWithFatalOrders(t, "(texts) => texts.includes('毒')");
  assert.deepEqual(await code(page, `毒\n${GALLBLADDER}`), [[], ["51.23"]]);
  assert.match(await page.textContent(".result [role=alert]"), /多次中止.*out of memory/s);
});
