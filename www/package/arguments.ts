// Checks what a program passes, since one in JavaScript may pass anything.

import { GuiyiError } from "../engine/failure.ts";
import type {
  CatalogOptions,
  CheckOptions,
  CodingOptions,
  LoadOptions,
  RuleSettings,
  SystemOption,
} from "./api.ts";

/** Far more workers, or a wider beam, than can be of use. */
const MAX_COUNT = 1024;

/** The kind of a value. Unlike `instanceof`, this also knows those of another frame. */
const kindOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);

/** The message quotes only a number, since anything else may be a patient's text. */
function refuse(name: string, wanted: string, value: unknown): never {
  const given = typeof value === "number" ? value : kindOf(value);
  throw new GuiyiError("refused", `${name} must be ${wanted}; got ${given}`);
}

export function string(name: string, value: unknown): string {
  return typeof value === "string" ? value : refuse(name, "a string", value);
}

export function strings(name: string, value: unknown): string[] {
  if (!Array.isArray(value)) refuse(name, "an array of strings", value);
  return Array.from(value, (item, at) => string(`${name}[${at}]`, item));
}

export function boolean(name: string, value: unknown): boolean {
  return typeof value === "boolean" ? value : refuse(name, "true or false", value);
}

export function count(name: string, value: unknown): number {
  const fits =
    typeof value === "number" && Number.isInteger(value) && value >= 0 && value <= MAX_COUNT;
  return fits ? value : refuse(name, `a whole number up to ${MAX_COUNT}`, value);
}

export function address(name: string, value: unknown): string {
  const fits = ["String", "URL"].includes(kindOf(value));
  return fits ? `${value}` : refuse(name, "a URL or a path", value);
}

/** A copy of a file's bytes, so that the program may reuse its buffer. */
export function file(name: string, value: unknown): Uint8Array {
  if (typeof value === "string") return new TextEncoder().encode(value);
  if (kindOf(value) === "ArrayBuffer") return new Uint8Array(value as ArrayBuffer).slice();
  if (!ArrayBuffer.isView(value)) refuse(name, "a string, a Uint8Array or an ArrayBuffer", value);
  return new Uint8Array(value.buffer, value.byteOffset, value.byteLength).slice();
}

export function files(name: string, value: unknown): Uint8Array[] {
  if (!Array.isArray(value)) return [file(name, value)];
  return Array.from(value, (item, at) => file(`${name}[${at}]`, item));
}

type Check = (name: string, value: unknown) => unknown;
export type Checked<Checks extends Record<string, Check>> = {
  [Key in keyof Checks]?: ReturnType<Checks[Key]>;
};

/** The options that are set in an object. A misspelt one is refused, or its setting would be lost. */
export function options<Checks extends Record<string, Check>>(
  name: string,
  value: unknown,
  checks: Checks,
): Checked<Checks> {
  if (kindOf(value) !== "Object") refuse(name, "an object", value);
  const given = Object.entries(value as object).filter(
    ([, set]) => set !== undefined && set !== null,
  );
  const checked = given.map(([key, set]) => {
    if (Object.hasOwn(checks, key)) return [key, checks[key]?.(key, set)];
    const known = Object.keys(checks).join(", ");
    throw new GuiyiError("refused", `there is no option ${key}; choose from ${known}`);
  });
  return Object.fromEntries(checked);
}

export const SYSTEM = { system: string } satisfies Record<keyof SystemOption, Check>;

export const CATALOG = { ...SYSTEM, grey: files, mapping: files } satisfies Record<
  keyof CatalogOptions,
  Check
>;

export const RULES = { off: strings, own: file } satisfies Record<keyof RuleSettings, Check>;

export const CHECKS = { off: strings } satisfies Record<keyof CheckOptions, Check>;

export const CODING = {
  ...SYSTEM,
  candidates: string,
  constrain: boolean,
  refine: boolean,
  fine_tune: boolean,
  rerank: boolean,
  beam: count,
  prefix: strings,
} satisfies Record<keyof CodingOptions, Check>;

export const LOAD = {
  ...CATALOG,
  worker: boolean,
  batchWorkers: count,
  catalog: files,
  rules: (name: string, value: unknown) => options(name, value, RULES),
  decisions: file,
  learning: boolean,
  assets: address,
} satisfies Record<keyof LoadOptions, Check>;
