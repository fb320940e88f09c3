// The results as Markdown tables.

import { FEATURES } from "./interfaces/features.mjs";
import { rounded } from "./timing.mjs";

/** @typedef {import("./parts.mjs").Results} Results */
/** @typedef {(string | number | undefined)[]} Cells */

/** @param {number | undefined} value */
const shown = (value) => value?.toLocaleString("en", { maximumSignificantDigits: 3 });

/** @param {number | undefined} bytes */
const megabytes = (bytes) => bytes && rounded(bytes / 1e6);

/**
 * @param {Cells} header
 * @param {Cells[]} rows
 */
function table(header, rows) {
  const cell = (/** @type {Cells[number]} */ value) =>
    (typeof value === "number" ? shown(value) : value) ?? "–";
  const lines = [header, header.map(() => "---"), ...rows];
  return lines.map((cells) => `| ${cells.map(cell).join(" | ")} |`).join("\n");
}

/** @param {Results} results */
function targets({ ratios, features: { page, cli }, tables, download_bytes, diagnosis }) {
  return table(
    ["Measure", "Result", "Target"],
    [
      ["`ort_same_model`", ratios.ort_same_model, "at least 2"],
      ["`ort_paper_model`", ratios.ort_paper_model, "at least 100"],
      ["a mention in the page, median, ms", page?.mention?.median_ms, "at most 5"],
      ["the same, 99th percentile, ms", page?.mention?.p99_ms, "at most 40"],
      ["a diagnosis in Chromium's engine, median, ms", diagnosis?.everyday.median_ms, "at most 3"],
      ["the same for CHIP-CDN's untidy texts", diagnosis?.built_in.median_ms, "at most 3"],
      ["those with 医保版 2.0", diagnosis?.insurance?.median_ms, "at most 3"],
      ["the slowest trace in the page, ms", page?.trace?.slowest_ms, "under 100"],
      ["CLI, distinct mentions a second", tables.stream?.[10_000]?.per_second, "at least 1,000"],
      ["cached start of the page, ms", page?.start?.median_ms, "at most 500"],
      ["start of the CLI, ms", cli?.start?.median_ms, "at most 100"],
      ["first load with gzip, MB", megabytes(download_bytes?.first_load.gzip), "at most 6"],
      ["the diagnosis pack with gzip, MB", megabytes(download_bytes?.diagnoses.gzip), "at most 6"],
    ],
  );
}

/** @param {Results} results */
function peer({ same_model, paper_model }) {
  const rows = Object.entries({ "our networks": same_model, "the paper's": paper_model });
  return table(
    ["The peer runs", "Side", "Mentions", "Mean, ms", "Median, ms", "99th percentile, ms"],
    rows.flatMap(([networks, sides]) =>
      Object.entries({ Guiyi: sides?.guiyi, "onnxruntime-web": sides?.onnxruntime_web }).map(
        ([side, ms]) => [networks, side, ms?.samples, ms?.mean_ms, ms?.median_ms, ms?.p99_ms],
      ),
    ),
  );
}

/** @param {Results} results */
function forms({ same_model }) {
  return table(
    ["Form", "Encoder, ms", "Decoder, ms", "Cross-encoder, ms", "Probability gap", "Score gap"],
    (same_model?.trials ?? []).map(({ form, mean_ms, agreement }) => [
      form,
      ...Object.values(mean_ms),
      ...Object.values(agreement).map((gaps) => gaps.largest?.toPrecision(1)),
    ]),
  );
}

/** @param {Results} results */
function features({ features }) {
  const columns = Object.values(features);
  const rows = Object.entries(FEATURES).map(([name, title]) => [
    title,
    ...columns.map((column) => {
      const times = column[/** @type {keyof typeof FEATURES} */ (name)];
      return times && `${shown(times.median_ms)} / ${shown(times.p99_ms)}`;
    }),
  ]);
  const peaks = ["peak memory, MB", ...columns.map((column) => column.peak_mb)];
  return table(["Median / 99th percentile, ms", ...Object.keys(features)], [...rows, peaks]);
}

/** @param {Results} results */
function tables({ tables }) {
  return table(
    [
      "Interface",
      "Rows",
      "Seconds",
      "Rows a second",
      "Peak, MB",
      "Export, s",
      "Frame while coding, ms",
      "Frame in review, ms",
    ],
    Object.entries(tables).flatMap(([name, bySize]) =>
      Object.entries(bySize).map(([rows, run]) => [
        name,
        Number(rows),
        run.seconds,
        run.per_second,
        run.peak_mb,
        run.export_seconds,
        run.coding_frame_ms,
        run.review_frame_ms,
      ]),
    ),
  );
}

/** @param {Results} results */
function growth({ growth = {} }) {
  return table(
    ["Input", "Seconds", "Ten times as large", "Peak, MB", "Ten times as large"],
    Object.entries(growth).map(([name, runs]) => [
      name,
      ...runs.map((run) => run.seconds),
      ...runs.map((run) => run.peak_mb),
    ]),
  );
}

/** @param {Results} results */
function stays({ stays = {} }) {
  return table(
    ["100,000 stays, checked to", "Seconds", "Peak, MB"],
    Object.entries(stays).map(([format, run]) => [format, run.seconds, run.peak_mb]),
  );
}

/** @param {Results} results */
function kernel({ kernel }) {
  const percent = (/** @type {number | undefined} */ share) =>
    share && `${Math.round(100 * share)}%`;
  return table(
    ["Measure", "Result"],
    [
      ["dense multiply-adds for a mention, millions", kernel?.megamacs_per_mention],
      ["the kernel, billions a second", kernel?.gmacs_per_second],
      ["the limit, billions a second", kernel?.limit_gmacs_per_second],
      ["the kernel's share of the limit", percent(kernel?.share_of_limit)],
      ["the engine's time outside the kernel", percent(kernel?.share_of_time_outside)],
    ],
  );
}

/** @param {Results} results */
function download({ download_bytes: bytes }) {
  const row = (/** @type {{plain: number, gzip: number} | undefined} */ sizes) =>
    [sizes?.plain, sizes?.gzip].map(megabytes);
  return table(
    ["Download", "MB", "With gzip"],
    [
      ["until the first code", ...row(bytes?.first_load)],
      ["afterwards, in the background", ...row(bytes?.afterwards)],
      ["`guiyi.html`", megabytes(bytes?.single_file), undefined],
    ],
  );
}

/** @param {Results} results */
export function report(results) {
  const parts = [targets, peer, forms, features, tables, stays, growth, kernel, download];
  return parts.map((part) => part(results)).join("\n\n");
}
