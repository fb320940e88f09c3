// The twin of `browser.ts`, whose types it shares.

import { readFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import type { Spawn } from "../engine/thread.ts";
import type { Guiyi, LoadOptions } from "./api.ts";
import { download, loadOn, type Platform } from "./load.ts";

export { GuiyiError } from "../engine/failure.ts";

const spawn: Spawn = (onMessage, onError) => {
  // Flags such as --input-type are meant for the main script, and would stop a worker.
  const worker = new Worker(new URL("./node-worker.js", import.meta.url), { execArgv: [] });
  worker.on("message", onMessage).on("error", (error) => onError(error.message));
  // An idle engine does not keep the process alive. A job does, through its timer.
  worker.unref();
  return worker;
};

const NODE: Platform = {
  // C:\guiyi is a path, though it parses as a URL.
  locate: (address) =>
    /^(file|https?):/i.test(address) ? new URL(address) : pathToFileURL(address),
  read: (url) => (url.protocol === "file:" ? readFile(url) : download(url)),
  spawn: () => spawn,
};

export function load(options?: LoadOptions): Promise<Guiyi> {
  return loadOn(NODE, options);
}
