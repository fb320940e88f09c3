// What each interface reports.

export const FEATURES = {
  cold_start: "cold start to the first code",
  start: "cached start to the first code",
  mention: "a mention",
  long_mention: "a 120-character mention",
  diagnosis: "a diagnosis",
  diagnosis_start: "start to the first diagnosis",
  trace: "a trace",
  whole_trace: "a trace with the figures below the first screen",
  note: "a note",
  abstract: "an abstract",
  catalog_import: "importing 13,686 entries",
  catalog_search: "searching them",
  diagnosis_catalog_import: "importing 33,307 diagnoses",
};

/**
 * @typedef {Partial<Record<keyof typeof FEATURES, import("../timing.mjs").Latency>> & {peak_mb?: number}} Features
 *   A feature is absent if the interface lacks it, or if GUIYI_DATA lacks its inputs.
 */
/**
 * @typedef {object} Interface
 * @property {() => Promise<Features>} [features]
 * @property {(rows: number) => Promise<import("../timing.mjs").Throughput>} table codes so many distinct rows
 */
