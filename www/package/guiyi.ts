// The methods of a loaded engine.

import type { Job } from "../engine/messages.ts";
import type { Pool } from "../engine/pool.ts";
import type { CodedRecord, CodingOptions, Guiyi, SystemOption } from "./api.ts";
import * as check from "./arguments.ts";
import { bySystem, type Files } from "./catalogs.ts";
import { failingAs } from "./failures.ts";
import { addUtf16 } from "./offsets.ts";

import type { CheckedStays } from "./types.ts";

const PATIENCE_SECONDS = 60;
/** A table is checked in one job, however many texts it has. */
const TABLE_SECONDS = 3600;

export const job = (name: string, request: unknown): Job => ({
  name,
  request,
  patienceSeconds: PATIENCE_SECONDS,
});

const SYSTEMS = ["procedures", "diagnoses"];

/** Makes a setting in every system. Only `first` is loaded for it. */
export function setEverywhere(pool: Pool, first: string, name: string, setting: object) {
  const jobFor = (system: string): Job => job(name, { ...setting, system });
  return pool.configure(jobFor(first), SYSTEMS.filter((other) => other !== first).map(jobFor));
}

/** Reads a reply of the worker's type `Json`. */
const parse = (reply: unknown): unknown => JSON.parse(String(reply));

/** Each method takes its turn before it first waits, so that jobs run in the order of the calls. */
export function interfaceOf(pool: Pool, defaultSystem: string): Guiyi {
  /** Settles once the catalogs that were given so far are set, each in its system. */
  let routed: Promise<unknown> = Promise.resolve();
  const inTurn = <T>(queue: () => Promise<T>): Promise<T> => routed.then(queue);
  const call = (job: Job): Promise<unknown> => inTurn(() => pool.call(job));
  const coding = (options?: CodingOptions): object => {
    const { system = defaultSystem, ...stages } = check.options(
      "options",
      options ?? {},
      check.CODING,
    );
    return { system, options: stages };
  };
  const ask = async (name: string, text: string, more = {}): Promise<unknown> =>
    call(job(name, { text: check.string("text", text), ...more }));
  const set = async (name: string, setting: object, options?: SystemOption): Promise<void> => {
    const { system = defaultSystem } = check.options("options", options ?? {}, check.SYSTEM);
    await inTurn(() => pool.configure(job(name, { ...setting, system })));
  };
  const setCatalogs = async (files: Files, named?: string): Promise<void> => {
    const systemsOf = async (bytes: Uint8Array) =>
      named ? [named] : ((await pool.call(job("systems_of", { bytes }))) as string[]);
    for (const [system, setting] of await bySystem(files, named ?? defaultSystem, systemsOf)) {
      await pool.configure(job("use_catalog", { ...setting, system }));
    }
  };

  return {
    normalize: method(async (text, options) => {
      const request = { texts: [check.string("text", text)], ...coding(options) };
      const reply = await call(job("normalize_mapped", request));
      return addUtf16<[CodedRecord]>(parse(reply), text)[0];
    }),
    normalizeAll: method(async (given, options) => {
      const [texts, how] = [check.strings("texts", given), coding(options)];
      const distinct = [...new Set(texts)];
      const jobFor = (texts: string[]): Job => job("normalize_mapped", { texts, ...how });
      // No text makes no batch, and a closed engine or a bad option would then go unnoticed.
      if (distinct.length === 0) await call(jobFor([]));
      const replies = await inTurn(() => pool.batchAll(distinct, jobFor));
      const records = addUtf16<CodedRecord[]>(replies.flatMap(parse), "");
      const byText = new Map(distinct.map((text, at) => [text, records[at]]));
      return texts.map((text) => byText.get(text) as CodedRecord);
    }),
    trace: method(async (text, options) =>
      addUtf16(parse(await ask("explain", text, coding(options))), text),
    ),
    notes: method(async (text) => addUtf16(await ask("notes", text), text)),
    diseases: method(async (text) => addUtf16(await ask("diseases", text), text)),
    check: method(async (given, options) => {
      const { off = [] } = check.options("options", options ?? {}, check.CHECKS);
      const input = Array.isArray(given)
        ? { stays: JSON.stringify(given) }
        : { table: check.file("the stays, if not in an array,", given) };
      const checking = { ...job("check", { ...input, off }), patienceSeconds: TABLE_SECONDS };
      return parse(await call(checking)) as CheckedStays;
    }),
    useCatalog: method((file, options) => {
      const bytes = file === null ? undefined : check.files("the catalog", file);
      const { system, ...more } = check.options("options", options ?? {}, check.CATALOG);
      const done = inTurn(() => setCatalogs({ bytes, ...more }, system));
      routed = done.catch(() => {});
      return done;
    }),
    useRules: method((rules, options) =>
      set("use_rules", check.options("rules", rules, check.RULES), options),
    ),
    useDecisions: method(async (file, options) => {
      const bytes = file === null ? undefined : check.file("the decisions", file);
      const { system } = check.options("options", options ?? {}, check.SYSTEM);
      if (system !== undefined) return set("use_decisions", { bytes }, { system });
      await inTurn(() => setEverywhere(pool, defaultSystem, "use_decisions", { bytes }));
    }),
    close: () => pool.close(),
  };
}

/** The pool's own failures are `GuiyiError`s, so any other comes from an argument. */
function method<A extends unknown[], R>(
  body: (...args: A) => Promise<R>,
): (...args: A) => Promise<R> {
  return (...args) => failingAs("refused", "a bad argument", () => body(...args));
}
