// The npm package in Node. Each measure gets a process of its own, for a true start and peak.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { latency } from "../timing.mjs";

const STARTS = 5;
const USER = fileURLToPath(new URL("package-user.mjs", import.meta.url));

/** @param {string[]} args */
const use = (...args) =>
  JSON.parse(execFileSync(process.execPath, [USER, ...args], { encoding: "utf8" }));

/** @type {import("./features.mjs").Interface} */
export const npmPackage = {
  features: async () => ({
    start: latency(Array.from({ length: STARTS }, () => use("start"))),
    diagnosis_start: latency(Array.from({ length: STARTS }, () => use("diagnosisStart"))),
    ...use("features"),
  }),
  table: async (rows) => use("table", String(rows)),
};
