import { readdirSync, readFileSync } from "node:fs";

export const CATARACT = "左眼白内障超声乳化+人工晶体植入术";

/** Distinct procedure phrases from across the catalog. */
export function phrases(count) {
  const folder = new URL("../../../kb/procedures/phrases/", import.meta.url);
  const cells = readdirSync(folder).flatMap((file) =>
    readFileSync(new URL(file, folder), "utf8").split(/[\t\n|]/),
  );
  const all = [...new Set(cells.filter((cell) => /^\p{Script=Han}{5,}$/u.test(cell)))];
  return Array.from({ length: count }, (_, at) => all[Math.floor((at * all.length) / count)]);
}

/** Replaces a field's text as a paste does. Playwright's `fill` is slow on thousands of lines. */
export function pasteInto(page, selector, text) {
  return page.$eval(
    selector,
    (field, value) => {
      field.focus();
      field.value = value;
      field.dispatchEvent(new InputEvent("input", { inputType: "insertFromPaste", bubbles: true }));
    },
    text,
  );
}
