// `guiyi serve`, on loopback.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { availableParallelism } from "node:os";
import { createInterface } from "node:readline";
import * as inputs from "../inputs.mjs";
import { CLI, peakMegabytes } from "../product.mjs";
import { milliseconds, throughput, timeEach } from "../timing.mjs";
import { timeFeatures } from "./features.mjs";

const STARTS = 5;
const BATCH = 50;

/** @typedef {(path: string, body: object) => Promise<unknown>} Post */

/**
 * @template T
 * @param {string[]} args
 * @param {(post: Post, pid?: number) => Promise<T>} work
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

/**
 * @param {string[]} args
 * @param {string} system
 * @param {string[]} texts
 */
const timeStarts = (args, system, texts) =>
  timeEach(inputs.spread(texts, STARTS), (text) =>
    withServer(args, (post) => post(`/${system}`, { text })),
  );

/**
 * Sends the items in batches, from a client for each core.
 * @template T
 * @param {T[]} items
 * @param {(batch: T[]) => Promise<unknown>} send
 */
function timeBatches([...items], send) {
  const client = async () => {
    while (items.length > 0) await send(items.splice(0, BATCH));
  };
  return milliseconds(() => Promise.all(Array.from({ length: availableParallelism() }, client)));
}

/**
 * @param {Post} post
 * @returns {import("./features.mjs").Driver}
 */
const driverOf = (post) => ({
  start: (system, texts) => timeStarts([], system, texts),
  answer: (kind, texts) => timeEach(texts, (text) => post(`/${kind}`, { text })),
  stay: (stays) => timeEach(stays, (stay) => post("/check", { stays: [stay] })),
  code: ({ system, texts }) => timeBatches(texts, (texts) => post(`/${system}`, { texts })),
  check: ({ stays }) => timeBatches(stays, (stays) => post("/check", { stays })),
  import: (kind, system, path) =>
    timeStarts([`--${kind}`, path], system, inputs.LABELLED[system].texts),
});

/** @type {import("./features.mjs").Interface} */
export const http = {
  features: (size) =>
    withServer([], async (post, pid) => {
      // Node loads its HTTP client on first use, and the service its diagnosis model.
      await post("/diagnoses", { text: "" });
      return { ...(await timeFeatures(driverOf(post), size)), peak_mb: peakMegabytes(pid) };
    }),
  table: (rows) =>
    withServer([], async (post, pid) => {
      const send = (/** @type {string[]} */ texts) => post("/procedures", { texts });
      const elapsed = await timeBatches(inputs.distinctRows(rows), send);
      return throughput(rows, elapsed, peakMegabytes(pid));
    }),
};
