// From the start of navigation to the first code on the page.

import { serveFolder } from "../../scripts/static-server.mjs";
import { mentions } from "../inputs.mjs";
import { SITE, withChromium } from "../product.mjs";
import { latency } from "../timing.mjs";

const PROFILES = 3;
const CACHED_VISITS = 5;
/** The browser is busy for a while after it opens a tab, which is none of the page's doing. */
const NEW_TAB_MS = 700;

/**
 * In the page: enters `text` as soon as there is a field, and notes when its code shows.
 * @param {string} text
 */
function enterAtOnce(text) {
  const observer = new MutationObserver(() => {
    const field = document.querySelector("textarea");
    if (field && !field.value) {
      field.value = text;
      field.dispatchEvent(new InputEvent("input", { bubbles: true }));
    }
    if (document.querySelector(".result .entity .code")) {
      observer.disconnect();
      performance.mark("first code");
    }
  });
  observer.observe(document, { childList: true, subtree: true });
}

/** A cold start is a new profile's first visit, over loopback. Later visits are cached. */
export async function timeStarts() {
  const server = await serveFolder(SITE);
  /** @type {Record<"cold" | "cached", number[]>} */
  const times = { cold: [], cached: [] };
  await withChromium(async (browser) => {
    for (let profile = 0; profile < PROFILES; profile++) {
      const context = await browser.newContext();
      await context.addInitScript(enterAtOnce, mentions[0] ?? "");
      for (let visit = 0; visit <= CACHED_VISITS; visit++) {
        const page = await context.newPage();
        await page.waitForTimeout(NEW_TAB_MS);
        await page.goto(server.url);
        const mark = await page.waitForFunction(
          () => performance.getEntriesByName("first code")[0]?.startTime,
          null,
          { polling: 100 },
        );
        times[visit === 0 ? "cold" : "cached"].push(Number(await mark.jsonValue()));
        await page.waitForSelector('html[data-offline="ready"]');
        await page.close();
      }
      await context.close();
    }
  }).finally(server.close);
  return { cold_start: latency(times.cold), start: latency(times.cached) };
}
