// The workbench's exports, opened and summed by a real LibreOffice Calc. `make test-office` runs this.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { findProgram, open } from "../browser/support/browser.mjs";
import { bring, exported } from "../browser/support/desk.mjs";

const MARCH = `病案号,手术名称,费用,手术日期
12,阑尾切除术,1234.50,2024-03-09
13,脾切除术,-20.25,2024-03-10
14,脾切除术,123456789.12,2024-03-21
`;

/** Has Calc open the file `name` in `folder`, and save it there in the format `target`. */
function convert(folder, name, target, ...options) {
  const profile = `-env:UserInstallation=${pathToFileURL(join(folder, "profile")).href}`;
  execFileSync(
    findProgram("SOFFICE", "soffice", "libreoffice"),
    ["--headless", profile, ...options, "--convert-to", target, name],
    { cwd: folder, timeout: 180_000, stdio: "ignore" },
  );
  return readFileSync(join(folder, name.replace(/\w+$/, target)));
}

/** Calc's sum of the fees, latest date and first added code in a workbook. */
function calculate(folder, workbook) {
  writeFileSync(join(folder, "export.xlsx"), workbook);
  const formulas = ["SUM([.C2:.C4])", "MAX([.D2:.D4])", "[.E3]"];
  const cells = formulas.map((formula) => `<table:table-cell table:formula="of:=${formula}"/>`);
  const sheet = convert(folder, "export.xlsx", "fods").toString();
  const row = `<table:table-row>${cells.join("")}</table:table-row>`;
  const firstRows = /(?:.*?<\/table:table-row>){4}/s;
  writeFileSync(join(folder, "summed.fods"), sheet.replace(firstRows, `$&${row}`));
  return convert(folder, "summed.fods", "csv").toString().trim().split("\n").at(-1).split(",", 3);
}

test("an export's fees sum to the table's total, and its dates are dates", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "guiyi-calc-"));
  t.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "march.csv"), MARCH);
  // Commas, quotation marks and UTF-8.
  const workbook = convert(folder, "march.csv", "xlsx", "--infilter=CSV:44,34,76");
  const page = await open(t, { tab: "workbench" });
  for (const [name, content] of Object.entries({ "march.xlsx": workbook, "march.csv": MARCH })) {
    await bring(page, content, name);
    const [fees, latest, code] = calculate(folder, (await exported(page)).bytes);
    assert.deepEqual([Number(fees), code], [123458003.37, "41.5"], name);
    assert.match(latest, /^(45372|2024-03-21)$/, name);
    await page.click("#close-table");
  }
});
