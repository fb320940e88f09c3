// The npm package in Node. Each measure gets a process of its own, for a true start and peak.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { writeFiles } from "./features.mjs";

const USER = fileURLToPath(new URL("package-user.mjs", import.meta.url));

/** @param {string[]} args */
export const use = (...args) =>
  JSON.parse(execFileSync(process.execPath, [USER, ...args], { encoding: "utf8" }));

/** @type {import("./features.mjs").Interface} */
export const npmPackage = {
  async features(size) {
    // Writing them there would add to that process's memory.
    writeFiles(size);
    return use("features", size);
  },
  table: async (rows) => use("table", String(rows)),
};
