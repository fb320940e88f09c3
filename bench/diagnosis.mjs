// The engine's time for a diagnosis in Chromium, on the page's thread.

import { readFileSync } from "node:fs";
import { diagnoses, diagnosisCatalog, diagnosisSource, everydayDiagnoses } from "./inputs.mjs";
import { inArena } from "./peer/arena.mjs";
import { latency } from "./timing.mjs";

export function measureDiagnosis() {
  return inArena([], async (call) => {
    const time = async (/** @type {string | undefined} */ catalog, texts = diagnoses) =>
      latency(await call("timeDiagnoses", { texts, catalog }));
    return {
      source: diagnosisSource,
      everyday: await time(undefined, everydayDiagnoses),
      built_in: await time(undefined),
      insurance: diagnosisCatalog ? await time(readFileSync(diagnosisCatalog, "utf8")) : undefined,
    };
  });
}
