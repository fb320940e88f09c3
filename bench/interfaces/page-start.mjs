// From the start of navigation to the first code on the page.

import { serveFolder } from "../../scripts/static-server.mjs";
import { SITE, withChromium } from "../product.mjs";
import { slowDown } from "./page-open.mjs";

/** The browser is busy for a while after it opens a tab, which is none of the page's doing. */
const NEW_TAB_MS = 700;

/**
 * In the page: enters `text` as soon as there is a field, and notes when its code shows.
 * @param {{system: string, text: string}} input
 */
function enterAtOnce({ system, text }) {
  const observer = new MutationObserver(() => {
    /** @type {HTMLTextAreaElement | null} */
    const field = document.querySelector(`#panel-${system} textarea`);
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

/**
 * A cold start is a new profile's first visit, over loopback. Later visits are cached.
 * @param {{system: string, text: string}} input
 * @param {{profiles: number, revisits: number, slowdown?: number}} how
 */
export async function timeStarts(input, { profiles, revisits, slowdown = 1 }) {
  const server = await serveFolder(SITE);
  /** @type {Record<"cold" | "cached", number[]>} */
  const times = { cold: [], cached: [] };
  await withChromium(async (browser) => {
    for (let profile = 0; profile < profiles; profile++) {
      const context = await browser.newContext();
      await context.addInitScript(enterAtOnce, input);
      for (let visit = 0; visit <= revisits; visit++) {
        const page = await context.newPage();
        await page.waitForTimeout(NEW_TAB_MS);
        await slowDown(page, slowdown);
        await page.goto(`${server.url}#/${input.system}`);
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
  return times;
}
