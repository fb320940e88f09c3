// What the page copies, pasted into a real LibreOffice Calc. `make test-office` runs this.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { code, findProgram, open } from "../browser/support/browser.mjs";

/** `html` as a browser puts it on Windows' clipboard: after a header of offsets in bytes. */
function asOnWindows(html) {
  const body = `<html><body><!--StartFragment-->${html}<!--EndFragment--></body></html>`;
  const header = (...offsets) => {
    const [start, end] = offsets.map((offset) => String(offset).padStart(10, "0"));
    return `Version:0.9\r\nStartHTML:${start}\r\nEndHTML:${end}\r\n`;
  };
  const start = header(0, 0).length;
  return header(start, start + Buffer.byteLength(body)) + body;
}

/** The sheet that results from pasting `html`, as flat OpenDocument XML. */
function pasteIntoCalc(t, html) {
  const folder = mkdtempSync(join(tmpdir(), "guiyi-calc-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const url = pathToFileURL(folder).href;
  const office = (argument) =>
    execFileSync(
      findProgram("SOFFICE", "soffice", "libreoffice"),
      ["--headless", `-env:UserInstallation=${url}`, argument],
      { timeout: 180_000, stdio: "ignore" },
    );
  // The first start writes a profile, whose empty module the macro then replaces.
  office("--terminate_after_init");
  const macro = new URL("paste.xba", import.meta.url);
  copyFileSync(macro, join(folder, "user/basic/Standard/Module1.xba"));
  writeFileSync(join(folder, "clipboard.html"), asOnWindows(html));
  office(`macro:///Standard.Module1.Paste("${url}")`);
  return readFileSync(join(folder, "pasted.fods"), "utf8");
}

/** In the page: the filled cells of each row of a sheet, with their types. */
function cellsOf(sheet) {
  const rows = new DOMParser().parseFromString(sheet, "text/xml").querySelectorAll("table-row");
  const typed = (cell) => `${cell.getAttribute("office:value-type")} ${cell.textContent.trim()}`;
  return [...rows].map((row) =>
    [...row.children].filter((cell) => cell.children.length).map(typed),
  );
}

test("Copy all keeps each code's zeros, and each row's place", async (t) => {
  const page = await open(t, { permissions: ["clipboard-read"] });
  await code(page, "03.31\n64.0\n\n00.66\n腹腔镜下胆囊切除术");
  await page.click("#copy-all");
  const html = await page.evaluate(async () => {
    const [item] = await navigator.clipboard.read({ unsanitized: ["text/html"] });
    return (await item.getType("text/html")).text();
  });
  const rows = await page.evaluate(cellsOf, pasteIntoCalc(t, html));
  assert.deepEqual(
    rows.map((cells) => cells[0]),
    ["string 03.31", "string 64.0", undefined, "string 00.66", "string 51.23"],
  );
  assert.deepEqual(rows[4].slice(1), ["string 腹腔镜下胆囊切除术", "string 可信"]);
});
