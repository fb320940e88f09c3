import { GuiyiError } from "../engine/failure.ts";
import type { Job } from "../engine/messages.ts";
import { Pool } from "../engine/pool.ts";
import { runInPlace } from "../engine/session.ts";
import { runOnThread, type Spawn } from "../engine/thread.ts";
import { ASSETS } from "./assets.js";
import { addUtf16 } from "./offsets.ts";
import type { DecodingOptions, DiseaseReport, Note, ProcedureRecord, Trace } from "./types.ts";

/** A table of codes and names: the bytes of an xlsx, xls, csv or tsv file, or its text. */
export type CatalogFile = Uint8Array | ArrayBuffer | string;

export interface LoadOptions {
  /** Whether the engine runs in a worker, as it does by default, or on the caller's thread. */
  worker?: boolean;
  /** How many more workers share the texts of `normalizeAll`. The default is none. */
  batchWorkers?: number;
  /** Replaces the built-in catalog. */
  catalog?: CatalogFile;
  /** The address of a copy of the package's `assets` folder, where no bundler provides it. */
  assets?: string | URL;
}

/** A loaded engine. A method that fails rejects with a `GuiyiError`. */
export interface Guiyi {
  /** Codes one mention. */
  normalize(text: string, options?: DecodingOptions): Promise<ProcedureRecord>;
  /** Codes many mentions, and keeps their order. */
  normalizeAll(texts: readonly string[], options?: DecodingOptions): Promise<ProcedureRecord[]>;
  /** Codes one mention and records how. */
  trace(text: string, options?: DecodingOptions): Promise<Trace>;
  /** Finds and codes the procedures in a Chinese note. */
  notes(text: string): Promise<Note>;
  /** Finds the diseases in English text and links them to MeSH. */
  diseases(text: string): Promise<DiseaseReport>;
  /** Codes against this catalog from now on. After a bad file, the last catalog stays. */
  useCatalog(file: CatalogFile): Promise<void>;
  /** Stops the workers. Later calls are refused. */
  close(): void;
}

/** @internal What differs between a browser and Node. */
export interface Platform {
  read(url: URL): Promise<Uint8Array<ArrayBuffer>>;
  spawn(): Spawn;
}

const PATIENCE_SECONDS = 60;
const TEXTS_PER_JOB = 64;

const job = (name: string, request: unknown): Job => ({
  name,
  request,
  patienceSeconds: PATIENCE_SECONDS,
});

/** Reads a reply of the worker's type `Json`. */
const parse = (reply: unknown): unknown => JSON.parse(String(reply));

function bytesOf(file: CatalogFile): Uint8Array {
  return typeof file === "string" ? new TextEncoder().encode(file) : new Uint8Array(file);
}

/** @internal */
export async function loadOn(platform: Platform, options: LoadOptions): Promise<Guiyi> {
  const { worker = true, batchWorkers = 0, catalog } = options;
  const read = async (name: string): Promise<Uint8Array<ArrayBuffer>> => {
    const source = ASSETS[name];
    if (!source) throw new GuiyiError("download", `this build has no asset ${name}`);
    const url = options.assets
      ? new URL(`${options.assets}`.replace(/\/?$/, `/${source.file}`), globalThis.location?.href)
      : source.url();
    return platform.read(url).catch((error: Error) => {
      throw new GuiyiError("download", `${url}: ${error.message}`);
    });
  };
  const [engine, model] = await Promise.all([read("engine"), read("procedures")]);
  const module = await WebAssembly.compile(engine).catch((error: Error) => {
    throw new GuiyiError(
      "damaged",
      `the engine is damaged, or WebAssembly SIMD is missing: ${error.message}`,
    );
  });
  const spawn = worker ? platform.spawn() : undefined;
  const pool = new Pool(
    {
      start: async () => (spawn ? runOnThread(spawn, module) : runInPlace(module)),
      asset: async (name) => (name === "procedures" ? model : read(name)),
    },
    worker ? batchWorkers : 0,
  );
  const guiyi = interfaceOf(pool);
  try {
    await pool.call(job("normalize", { texts: [] }));
    if (catalog !== undefined) await guiyi.useCatalog(catalog);
  } catch (error) {
    pool.close();
    throw error;
  }
  return guiyi;
}

function interfaceOf(pool: Pool): Guiyi {
  const ask = async <T>(name: string, text: string): Promise<T> =>
    addUtf16<T>(await pool.call(job(name, { text })), text);
  return {
    async normalize(text, options = {}) {
      const reply = await pool.call(job("normalize", { texts: [text], options })).then(parse);
      return addUtf16<[ProcedureRecord]>(reply, text)[0];
    },
    async normalizeAll(texts, options = {}) {
      const distinct = [...new Set(texts)];
      const jobs = [];
      for (let at = 0; at < distinct.length; at += TEXTS_PER_JOB) {
        const request = { texts: distinct.slice(at, at + TEXTS_PER_JOB), options };
        jobs.push(pool.batch(job("normalize", request)).then(parse));
      }
      const records = addUtf16<ProcedureRecord[]>((await Promise.all(jobs)).flat(), "");
      const byText = new Map(distinct.map((text, at) => [text, records[at]]));
      return texts.map((text) => byText.get(text) as ProcedureRecord);
    },
    async trace(text, options = {}) {
      return addUtf16<Trace>(await pool.call(job("explain", { text, options })).then(parse), text);
    },
    notes: (text) => ask("notes", text),
    diseases: (text) => ask("diseases", text),
    async useCatalog(file) {
      await pool.configure(job("use_catalog", { bytes: bytesOf(file) }));
    },
    close: () => pool.close(),
  };
}
