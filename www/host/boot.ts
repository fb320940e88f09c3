// Starts the page, and gives it what `www/page/src/host.rs` declares.

import mountPage from "guiyi:page";
import { free } from "../engine/buffers.ts";
import { GuiyiError } from "../engine/failure.ts";
import type { Runner } from "../engine/messages.ts";
import { Pool } from "../engine/pool.ts";
import { compileWorker } from "../engine/relaxed-simd.js";
import { runOnThread, type Spawn, spawnFromBlob } from "../engine/thread.ts";
import { hurryAsset, isLoaded, readAsset, release, stockAsset } from "./assets.ts";
import { hasOfflineCopy, keepOffline, type Offline, removeOfflineCopy } from "./offline.ts";
import { storage } from "./storage.ts";

/** The whole engine if it is already on this machine, or else the smaller download. */
const FIRST_ENGINE = release.embedded || hasOfflineCopy() ? "engine" : "starter";
/** What the first code needs. Every other asset is fetched afterwards, whatever the user does. */
const FIRST_LOAD = ["page", FIRST_ENGINE, "procedures"];
/** Each worker holds its own engine, so more would cost memory for little speed. */
const MAX_BATCH_WORKERS = 5;
/** The same on a machine with so many gigabytes or fewer. */
const SMALL_MACHINE = { gigabytes: 4, batchWorkers: 1 };
const BATCH_IDLE_SECONDS = 5;
const RETRY_MS = 15_000;
/** The other assets wait this long, so as not to compete with the first code. */
const FIRST_CODE_MS = 500;

/** The script of a worker, for each module. */
declare const WORKER_SCRIPTS: Record<"starter" | "engine", string>;

const root = document.documentElement;
const status = { progress: 0, offline: "preparing" as Offline };
let watcher: (current: typeof status) => void = () => {};

function update(change: Partial<typeof status>): void {
  Object.assign(status, change);
  root.dataset.offline = status.offline === "updated" ? "ready" : status.offline;
  document.querySelector("#boot progress")?.setAttribute("value", String(status.progress));
  watcher(status);
}

function startFirstLoad(): void {
  const total = FIRST_LOAD.reduce((sum, name) => sum + (release.assets[name]?.bytes ?? 0), 0);
  const onBytes = (count: number): void => update({ progress: status.progress + count / total });
  for (const name of FIRST_LOAD) hurryAsset(name, onBytes);
}

/** On a timer and not on demand, so that the requests tell nothing of what the user does. */
async function loadTheRest(): Promise<void> {
  try {
    const names = Object.keys(release.assets).filter((name) => name !== "starter");
    const loads = names.map(stockAsset);
    noteRestRequested();
    await Promise.all(loads);
    await keepOffline((offline) => update({ offline }));
  } catch {
    update({ offline: "unavailable" });
    setTimeout(loadTheRest, RETRY_MS);
  }
}

let noteRestRequested = (): void => {};
const restRequested = new Promise<void>((resolve) => {
  noteRestRequested = resolve;
});

/** Waits for what a code system needs. No download starts sooner because the user wants it. */
async function loadSystem(system: string): Promise<void> {
  if (FIRST_ENGINE === "starter") await restRequested;
  const own = Object.keys(release.assets).filter((name) => name.startsWith(system));
  await Promise.all(["engine", ...own].map(stockAsset));
}

async function compile(name: string): Promise<WebAssembly.Module> {
  const bytes = await readAsset(name);
  const compiling = name === "page" ? WebAssembly.compile(bytes) : compileWorker(bytes);
  return compiling.finally(() => free(bytes));
}

/** Starts workers on one module, which is compiled once. */
function launcher(name: keyof typeof WORKER_SCRIPTS): () => Promise<Runner> {
  let spawn: Spawn | undefined;
  let module: WebAssembly.Module | undefined;
  const compiled = async (): Promise<WebAssembly.Module> => {
    module ??= await compile(name);
    return module;
  };
  return async () => {
    spawn ??= spawnFromBlob(WORKER_SCRIPTS[name]);
    return runOnThread(spawn, compiled());
  };
}

/** One for each core but the main worker's. Large files need one even where there is no other core. */
function batchWorkers(): number {
  // Only Chromium tells the memory, and only to a secure origin.
  const { deviceMemory = Infinity } = navigator as { deviceMemory?: number };
  const isSmall = deviceMemory <= SMALL_MACHINE.gigabytes;
  const most = isSmall ? SMALL_MACHINE.batchWorkers : MAX_BATCH_WORKERS;
  return Math.min(Math.max(navigator.hardwareConcurrency - 1, 1), most);
}

function startPool(): Pool {
  const engine = launcher("engine");
  let first = FIRST_ENGINE === "starter" ? launcher("starter") : engine;
  const start = (whole: boolean): Promise<Runner> => {
    // Letting go of the starter frees its compiled code.
    if (isLoaded("engine")) first = engine;
    return whole ? engine() : first();
  };
  const pool = new Pool({ start, asset: readAsset }, batchWorkers(), BATCH_IDLE_SECONDS);
  // The worker loads its model while the page mounts. The page repeats this and shows any failure.
  pool.call({ name: "normalize", request: { texts: [] }, patienceSeconds: 20 }).catch(() => {});
  return pool;
}

function fail(state: string, detail: string): void {
  root.dataset.boot = state;
  document.getElementById("boot-detail")?.replaceChildren(detail);
}

async function boot(): Promise<void> {
  document.getElementById("boot-reload")?.addEventListener("click", () => location.reload());
  update({});
  startFirstLoad();
  const guiyiHost = {
    pool: startPool(),
    watch(callback: typeof watcher): void {
      watcher = callback;
      update({});
    },
    loadTheRest: () => setTimeout(loadTheRest, FIRST_CODE_MS),
    loadSystem,
    removeOfflineCopy: () => removeOfflineCopy().then(() => update({ offline: "unavailable" })),
    storage,
    free,
    panicked: (message: string) => fail("crashed", message),
  };
  Object.assign(globalThis, { guiyiHost });
  const module = await compile("page");
  root.dataset.boot = "done";
  await mountPage({ module_or_path: module });
}

if (root.dataset.boot === "loading") {
  boot().catch((error: Error) => {
    if (root.dataset.boot === "crashed") return;
    if (error instanceof GuiyiError) {
      fail(location.protocol === "file:" && !release.embedded ? "file" : error.kind, error.message);
    } else {
      fail(error instanceof WebAssembly.CompileError ? "unsupported" : "crashed", error.message);
    }
  });
}
