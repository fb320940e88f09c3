// Checks what a program passes, since one in JavaScript may pass anything.

import { GuiyiError } from "../engine/failure.ts";

/** The kind of a value. Unlike `instanceof`, this also knows those of another frame. */
const kindOf = (value: unknown): string => Object.prototype.toString.call(value).slice(8, -1);

/** The message gives the value's kind and never the value, which may be a patient's text. */
function refuse(name: string, wanted: string, value: unknown): never {
  throw new GuiyiError("refused", `${name} must be ${wanted}; got ${kindOf(value)}`);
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

export function count(name: string, value: unknown, most: number): number {
  const fits = typeof value === "number" && Number.isInteger(value) && value >= 0 && value <= most;
  return fits ? value : refuse(name, `a whole number from 0 to ${most}`, value);
}

export function address(name: string, value: unknown): string {
  return ["String", "URL"].includes(kindOf(value)) ? `${value}` : refuse(name, "a URL", value);
}

/** An object of options, which may be left out. */
export function options<T extends object>(name: string, value: T | undefined): Partial<T> {
  const given = value ?? {};
  return kindOf(given) === "Object" ? given : refuse(name, "an object", value);
}

/** A copy of a file's bytes, so that the program may reuse its buffer. */
export function file(name: string, value: unknown): Uint8Array {
  if (typeof value === "string") return new TextEncoder().encode(value);
  if (kindOf(value) === "ArrayBuffer") return new Uint8Array(value as ArrayBuffer).slice();
  if (!ArrayBuffer.isView(value)) refuse(name, "a string, a Uint8Array or an ArrayBuffer", value);
  return new Uint8Array(value.buffer, value.byteOffset, value.byteLength).slice();
}

export function optionalFile(name: string, value: unknown): Uint8Array | undefined {
  return value === undefined || value === null ? undefined : file(name, value);
}
