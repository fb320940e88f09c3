import { spawnFromBlob } from "../engine/thread.ts";
import { type Guiyi, type LoadOptions, loadOn } from "./guiyi.ts";

export { type FailureKind, GuiyiError } from "../engine/failure.ts";
export type { CatalogFile, Guiyi, LoadOptions } from "./guiyi.ts";
export type * from "./types.ts";

async function read(url: URL): Promise<Uint8Array<ArrayBuffer>> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

/** Loads the engine and the procedure model. The disease model follows on its first use. */
export function load(options: LoadOptions = {}): Promise<Guiyi> {
  return loadOn({ read, spawn: () => spawnFromBlob(WORKER_SCRIPT) }, options);
}
