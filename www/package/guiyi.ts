// The methods of a loaded engine.

import type { Job } from "../engine/messages.ts";
import type { Pool } from "../engine/pool.ts";
import type { CodingOptions, Guiyi, SystemOption } from "./api.ts";
import * as check from "./arguments.ts";
import { failingAs } from "./failures.ts";
import { addUtf16 } from "./offsets.ts";
import type { ProcedureRecord } from "./types.ts";

const PATIENCE_SECONDS = 60;

export const job = (name: string, request: unknown): Job => ({
  name,
  request,
  patienceSeconds: PATIENCE_SECONDS,
});

/** Reads a reply of the worker's type `Json`. */
const parse = (reply: unknown): unknown => JSON.parse(String(reply));

/** Each method queues its jobs before it first waits, so that they run in the order of the calls. */
export function interfaceOf(pool: Pool, defaultSystem: string): Guiyi {
  const coding = (options?: CodingOptions): object => {
    const { system = defaultSystem, ...stages } = check.options(
      "options",
      options ?? {},
      check.CODING,
    );
    return { system, options: stages };
  };
  const ask = async (name: string, text: string, more = {}): Promise<unknown> =>
    pool.call(job(name, { text: check.string("text", text), ...more }));
  const set = async (name: string, setting: object, options?: SystemOption): Promise<void> => {
    const { system = defaultSystem } = check.options("options", options ?? {}, check.SYSTEM);
    await pool.configure(job(name, { ...setting, system }));
  };

  return {
    normalize: method(async (text, options) => {
      const request = { texts: [check.string("text", text)], ...coding(options) };
      const reply = await pool.call(job("normalize", request));
      return addUtf16<[ProcedureRecord]>(parse(reply), text)[0];
    }),
    normalizeAll: method(async (given, options) => {
      const [texts, how] = [check.strings("texts", given), coding(options)];
      const distinct = [...new Set(texts)];
      const jobFor = (texts: string[]): Job => job("normalize", { texts, ...how });
      // No text makes no batch, and a closed engine or a bad option would then go unnoticed.
      if (distinct.length === 0) await pool.call(jobFor([]));
      const replies = await pool.batchAll(distinct, jobFor);
      const records = addUtf16<ProcedureRecord[]>(replies.flatMap(parse), "");
      const byText = new Map(distinct.map((text, at) => [text, records[at]]));
      return texts.map((text) => byText.get(text) as ProcedureRecord);
    }),
    trace: method(async (text, options) =>
      addUtf16(parse(await ask("explain", text, coding(options))), text),
    ),
    notes: method(async (text) => addUtf16(await ask("notes", text), text)),
    diseases: method(async (text) => addUtf16(await ask("diseases", text), text)),
    useCatalog: method((file, options) => {
      const bytes = file === null ? undefined : check.file("the catalog", file);
      const { grey, system } = check.options("options", options ?? {}, check.CATALOG);
      return set("use_catalog", { bytes, grey }, { system });
    }),
    useRules: method((rules, options) =>
      set("use_rules", check.options("rules", rules, check.RULES), options),
    ),
    useDecisions: method((file, options) => {
      const bytes = file === null ? undefined : check.file("the decisions", file);
      return set("use_decisions", { bytes }, options);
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
