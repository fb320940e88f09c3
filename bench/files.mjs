// Input files. Each is written once in a run, and all interfaces read the same.

import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./product.mjs";

const FOLDER = join(ROOT, "target/bench-files");

export const removeFiles = () => rmSync(FOLDER, { recursive: true, force: true });

/**
 * The path of a file.
 * @param {string} name
 * @param {() => string | Uint8Array} contents
 */
export function saved(name, contents) {
  const path = join(FOLDER, name);
  mkdirSync(FOLDER, { recursive: true });
  if (!existsSync(path)) writeFileSync(path, contents());
  return path;
}
