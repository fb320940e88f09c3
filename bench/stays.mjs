// `guiyi check` on a year's front pages.

import { saved } from "./files.mjs";
import { frontPages, inventStays } from "./front-pages.mjs";
import { diagnosisCatalog, largeCatalog, scaled } from "./inputs.mjs";
import { timeBatch } from "./interfaces/cli.mjs";

const STAYS = scaled(100_000);

export async function measureStays() {
  /** @type {Record<string, import("./timing.mjs").Throughput>} */
  const results = {};
  if (!diagnosisCatalog || !largeCatalog) return results;
  const path = saved("year.tsv", () => frontPages(inventStays(STAYS)));
  const flags = ["--catalog", diagnosisCatalog, "--catalog", largeCatalog];
  for (const format of ["jsonl", "xlsx"]) {
    results[format] = await timeBatch(STAYS, ["check", path, "--format", format, ...flags]);
  }
  return results;
}
