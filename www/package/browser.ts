import { spawnFromBlob } from "../engine/thread.ts";
import type { Guiyi, LoadOptions } from "./api.ts";
import { download, loadOn, type Platform } from "./load.ts";

export { type FailureKind, GuiyiError } from "../engine/failure.ts";
export type * from "./api.ts";
export type * from "./types.ts";

const BROWSER: Platform = {
  locate: (address) => new URL(address, globalThis.location?.href),
  read: download,
  spawn: () => spawnFromBlob(WORKER_SCRIPT),
};

/** Loads the engine and the model of its `system`. Any other model follows on its first use. */
export function load(options?: LoadOptions): Promise<Guiyi> {
  return loadOn(BROWSER, options);
}
