// `guiyi serve`, on loopback.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { availableParallelism } from "node:os";
import { createInterface } from "node:readline";
import * as inputs from "../inputs.mjs";
import { CLI, peakMegabytes } from "../product.mjs";
import { milliseconds, throughput, timeEach } from "../timing.mjs";

const STARTS = 5;
const TEXTS_PER_REQUEST = 50;

/**
 * @template T
 * @param {string[]} args
 * @param {(post: (path: string, body: object) => Promise<unknown>, pid?: number) => Promise<T>} work
 */
async function withServer(args, work) {
  const child = spawn(CLI, ["serve", "--port", "0", ...args], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  try {
    const { value: greeting } = await createInterface(child.stdout)[Symbol.asyncIterator]().next();
    const address = greeting?.match(/http:\S+/)?.[0];
    assert(address, "guiyi serve did not start");
    return await work(async (path, body) => {
      const response = await fetch(address + path, { method: "POST", body: JSON.stringify(body) });
      assert(response.ok, `${path} answered ${response.status}`);
      return response.json();
    }, child.pid);
  } finally {
    child.kill();
  }
}

/** @param {string[]} args */
const timeStarts = (args, path = "/procedures", texts = inputs.mentions) =>
  timeEach(inputs.spread(texts, STARTS), (text) =>
    withServer(args, (post) => post(path, { text })),
  );

/** @type {import("./features.mjs").Interface} */
export const http = {
  features: () =>
    withServer([], async (post, pid) => {
      const time = (/** @type {string} */ path, /** @type {string[]} */ texts) =>
        timeEach(texts, (text) => post(path, { text }));
      const catalog = inputs.largeCatalog;
      // Node loads its HTTP client on first use.
      await post("/procedures", { text: "" });
      // The service loads the diagnosis model on first use.
      await post("/diagnoses", { text: "" });
      const diagnosisStarts = (/** @type {string[]} */ args) =>
        timeStarts(args, "/diagnoses", inputs.diagnoses);
      return {
        mention: await time("/procedures", inputs.mentions),
        long_mention: await time("/procedures", inputs.longMentions),
        diagnosis: await time("/diagnoses", inputs.diagnoses),
        note: await time("/notes", inputs.notes),
        abstract: await time("/diseases", inputs.abstracts),
        peak_mb: peakMegabytes(pid),
        start: await timeStarts([]),
        catalog_import: catalog ? await timeStarts(["--catalog", catalog]) : undefined,
        diagnosis_start: await diagnosisStarts([]),
        diagnosis_catalog_import: inputs.diagnosisCatalog
          ? await diagnosisStarts(["--catalog", inputs.diagnosisCatalog])
          : undefined,
      };
    }),
  table: (rows) =>
    withServer([], async (post, pid) => {
      const waiting = inputs.distinctRows(rows);
      const client = async () => {
        while (waiting.length > 0) {
          await post("/procedures", { texts: waiting.splice(0, TEXTS_PER_REQUEST) });
        }
      };
      const elapsed = await milliseconds(() =>
        Promise.all(Array.from({ length: availableParallelism() }, client)),
      );
      return throughput(rows, elapsed, peakMegabytes(pid));
    }),
};
