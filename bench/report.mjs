// The results as the tables of docs/performance.md, in its order. `?` was not measured.

import { COMMIT } from "./baseline-build.mjs";
import { JOBS, SMALL, WAITS } from "./interfaces/features.mjs";
import { rounded } from "./timing.mjs";

/** @typedef {import("./parts.mjs").Results} Results */
/** @typedef {(string | number | undefined)[]} Cells */

/** What an interface lacks. */
const NONE = "–";
const INTERFACES = ["page", "package", "cli", "http"];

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
    (typeof value === "number" ? shown(value) : value) ?? "?";
  const lines = [header, header.map(() => "---"), ...rows];
  return lines.map((cells) => `| ${cells.map(cell).join(" | ")} |`).join("\n");
}

/** @param {(number | undefined)[]} values */
const pair = (...values) =>
  values.some((value) => value !== undefined) ? values.map(shown).join(" / ") : undefined;

/**
 * A cell for each interface.
 * @param {Results} results
 * @param {(measured: Results["features"][string]) => Cells[number]} cell
 */
const across = ({ features }, cell) =>
  INTERFACES.map((name) => features[name] && (cell(features[name]) ?? NONE));

/** @param {Results} results */
function waits(results) {
  return table(
    ["Median / 99th percentile, ms", ...INTERFACES],
    Object.entries(WAITS).map(([name, [title]]) => [
      title,
      ...across(results, ({ small: { waits } }) =>
        pair(waits[name]?.median_ms, waits[name]?.p99_ms),
      ),
    ]),
  );
}

/** @param {Results} results */
function jobs(results) {
  return table(
    ["Seconds, small / large", "Rows", ...INTERFACES],
    Object.entries(JOBS).map(([name, [title, rows]]) => [
      title,
      pair(SMALL, rows),
      ...across(results, ({ small, large }) => pair(small.seconds[name], large.seconds[name])),
    ]),
  );
}

/** @param {Results} results */
function memory(results) {
  return table(
    ["Peak, MB", ...INTERFACES],
    [
      ["every feature, with the small files", ...across(results, ({ small }) => small.peak_mb)],
      ["the large files, one after another", ...across(results, ({ large }) => large.peak_mb)],
    ],
  );
}

/** @param {Results} results */
function slow({ slow }) {
  const row = (/** @type {"first_visit" | "mention" | "first_trace"} */ name) =>
    [slow?.page, slow?.engine].map((times) => times?.[name].median_ms);
  return table(
    ["Slowed four times", "The page", "The engine alone"],
    [
      ["a first visit, to the first code, ms", ...row("first_visit")],
      ["a mention, median, ms", ...row("mention")],
      ["a mention, 99th percentile, ms", slow?.page.mention.p99_ms, slow?.engine.mention.p99_ms],
      ["the first trace, ms", ...row("first_trace")],
    ],
  );
}

/** @param {Results} results */
function slowdown({ slow }) {
  return table(
    ["A plain loop", "Times as slow"],
    [
      ["on the page's thread", slow?.slowdown.page],
      ["in a worker", slow?.slowdown.worker],
    ],
  );
}

/** @param {Results} results */
function diagnosis({ diagnosis }) {
  const row = (/** @type {"everyday" | "built_in" | "insurance"} */ name) => [
    diagnosis?.[name]?.median_ms,
    diagnosis?.[name]?.p99_ms,
  ];
  return table(
    ["Texts", "Catalog", "Median, ms", "99th percentile, ms"],
    [
      ["900 model-written everyday cells", "built-in", ...row("everyday")],
      ["1,000 untidy lines of CHIP-CDN's test half", "built-in", ...row("built_in")],
      ["the same", "医保版 2.0", ...row("insurance")],
    ],
  );
}

/** @param {Results} results */
function baseline({ baseline }) {
  const rows = Object.entries({
    "the mentions natively, CPU time": baseline?.native,
    "the mentions in Chromium, CPU time": baseline?.chromium,
    "a start of `guiyi diseases`": baseline?.diseases_start?.elapsed,
    "the same, CPU time": baseline?.diseases_start?.cpu,
  });
  return table(
    ["Work", `${COMMIT}, ms`, "Now, ms", "Times as fast"],
    rows.map(([title, race]) => [title, race?.baseline_ms, race?.present_ms, race?.ratio]),
  );
}

/** @param {Results} results */
const races = (results) =>
  Object.entries({ procedures: results.same_model, diagnoses: results.same_model_diagnoses });

/** @param {Results} results */
function peer(results) {
  const cells = (/** @type {NonNullable<Results["same_model"]>["guiyi"] | undefined} */ ms) => [
    ms?.mean_ms,
    ms?.median_ms,
    ms?.p99_ms,
  ];
  return table(
    ["Model", "Side", "Mean, ms", "Median, ms", "99th percentile, ms", "Times as fast"],
    races(results).flatMap(([model, race]) => [
      [model, "Guiyi", ...cells(race?.guiyi), race?.ratio],
      [model, "onnxruntime-web", ...cells(race?.onnxruntime_web), 1],
    ]),
  );
}

/** @param {Results} results */
function forms(results) {
  return table(
    [
      "Model",
      "Form",
      "Encoder, ms",
      "Decoder, ms",
      "Cross-encoder, ms",
      "Probability gap",
      "Score gap",
    ],
    races(results).flatMap(([model, race]) =>
      (race?.trials ?? []).map(({ form, mean_ms, agreement }) => [
        model,
        form,
        ...Object.values(mean_ms),
        ...Object.values(agreement).map((gaps) => gaps.largest?.toPrecision(1)),
      ]),
    ),
  );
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
        ...[run.export_seconds, run.coding_frame_ms, run.review_frame_ms].map((n) => n ?? NONE),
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
      ["of which the diagnosis model and catalog", ...row(bytes?.diagnoses)],
      ["`guiyi.html`", megabytes(bytes?.single_file), NONE],
    ],
  );
}

/** @param {Results} results */
export function report(results) {
  const waiting = [waits, jobs, tables, stays, memory, download, slow, slowdown];
  const parts = [...waiting, diagnosis, growth, peer, forms, baseline, kernel];
  return parts.map((part) => part(results)).join("\n\n");
}
