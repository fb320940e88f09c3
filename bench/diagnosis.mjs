// The engine's time for a diagnosis in Chromium, on the page's thread.

import { diagnoses, diagnosisCatalog, diagnosisSource, everydayDiagnoses } from "./inputs.mjs";
import { catalogAt, inArena } from "./peer/arena.mjs";
import { latency } from "./timing.mjs";

export function measureDiagnosis() {
  return inArena([], async (call) => {
    // Each text is coded once, so the times include building the tries and the index.
    const time = async (/** @type {string | undefined} */ path, texts = diagnoses) => {
      await call("start", { system: "diagnoses", catalog: catalogAt(path) });
      return latency(await call("timeEngine", { texts }));
    };
    return {
      source: diagnosisSource,
      everyday: await time(undefined, everydayDiagnoses),
      built_in: await time(undefined),
      insurance: diagnosisCatalog ? await time(diagnosisCatalog) : undefined,
    };
  });
}
