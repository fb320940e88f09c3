// The engine's time for a diagnosis in Chromium, on the page's thread.

import { readFileSync } from "node:fs";
import { diagnoses, diagnosisCatalog, diagnosisSource } from "./inputs.mjs";
import { inArena } from "./peer/arena.mjs";
import { latency } from "./timing.mjs";

export function measureDiagnosis() {
  return inArena([], async (call) => {
    const time = async (/** @type {string | undefined} */ catalog) =>
      latency(await call("timeDiagnoses", { texts: diagnoses, catalog }));
    return {
      source: diagnosisSource,
      built_in: await time(undefined),
      insurance: diagnosisCatalog ? await time(readFileSync(diagnosisCatalog, "utf8")) : undefined,
    };
  });
}
