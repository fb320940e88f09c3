// Reads the assets, starts the engine and applies the first settings.

import { GuiyiError } from "../engine/failure.ts";
import { Pool } from "../engine/pool.ts";
import { compileWorker } from "../engine/relaxed-simd.js";
import { runInPlace } from "../engine/session.ts";
import { runOnThread, type Spawn } from "../engine/thread.ts";
import type { Guiyi, LoadOptions } from "./api.ts";
import * as check from "./arguments.ts";
import { ASSETS } from "./assets.js";
import { failingAs } from "./failures.ts";
import { interfaceOf, job, setEverywhere } from "./guiyi.ts";

/** What differs between a browser and Node. */
export interface Platform {
  /** The URL that a program means by `address`. */
  locate(address: string): URL;
  read(url: URL): Promise<Uint8Array<ArrayBuffer>>;
  spawn(): Spawn;
}

export async function download(url: URL): Promise<Uint8Array<ArrayBuffer>> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

export function loadOn(platform: Platform, given?: LoadOptions): Promise<Guiyi> {
  return failingAs("refused", "a bad option", async () => {
    const options = check.options("options", given ?? {}, check.LOAD);
    const { system = "procedures", catalog, grey, mapping, rules, decisions, learning } = options;
    const pool = await startPool(platform, system, options);
    const guiyi = interfaceOf(pool, system);
    try {
      await pool.call(job("normalize", { texts: [], system }));
      const counts = [catalog, grey, mapping].map((files) => files?.length ?? 0);
      if (counts.some(Boolean)) {
        // Beside a named system, a lone file of another one is a slip.
        const only = counts.every((count) => count < 2) ? options.system : undefined;
        await guiyi.useCatalog(catalog ?? null, { grey, mapping, system: only });
      }
      if (rules !== undefined) await guiyi.useRules(rules);
      if (learning !== undefined) {
        await setEverywhere(pool, system, "use_learning", { is_on: learning });
      }
      if (decisions !== undefined) await guiyi.useDecisions(decisions);
    } catch (error) {
      pool.close();
      throw error;
    }
    return guiyi;
  });
}

async function startPool(
  platform: Platform,
  system: string,
  options: check.Checked<typeof check.LOAD>,
): Promise<Pool> {
  const { worker = true, batchWorkers = 0, assets } = options;
  const read = assetReader(platform, assets);
  // A system's weights are the asset of its name. The worker refuses a name that is no system's.
  const first = Object.hasOwn(ASSETS, system) ? system : "procedures";
  const [engine, model] = await Promise.all([read("engine"), read(first)]);
  const module = await failingAs(
    "damaged",
    "the engine is damaged, or WebAssembly SIMD is missing",
    () => compileWorker(engine),
  );
  let spawn: Spawn | undefined;
  const start = () => {
    if (!worker) return runInPlace(module);
    spawn ??= platform.spawn();
    return runOnThread(spawn, module);
  };
  return new Pool(
    {
      start: () => failingAs("crashed", "a worker could not start", start),
      asset: async (name) => (name === first ? new Uint8Array(model) : read(name)),
    },
    worker ? batchWorkers : 0,
  );
}

function assetReader(platform: Platform, folder?: string) {
  return (name: string): Promise<Uint8Array<ArrayBuffer>> =>
    failingAs("download", `the asset ${name}`, () => {
      const source = ASSETS[name];
      if (!source) throw new GuiyiError("download", `this build has no asset ${name}`);
      const url = folder
        ? platform.locate(folder.replace(/\/?$/, `/${source.file}`))
        : source.url();
      return failingAs("download", url.href, () => platform.read(url));
    });
}
