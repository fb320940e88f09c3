// Takes catalogs, grey lists and mappings to the systems of their codes.

import { GuiyiError } from "../engine/failure.ts";

const KINDS = ["bytes", "grey", "mapping"] as const;
const NOUNS = { bytes: "catalog", grey: "grey list", mapping: "mapping" };

type Kind = (typeof KINDS)[number];
/** The files of each kind. `bytes` are the catalogs, as the worker calls them. */
export type Files = Partial<Record<Kind, Uint8Array[]>>;
type Setting = Partial<Record<Kind, Uint8Array>>;

/**
 * One setting for each system that a file has codes of. A file with no codes is left to `fallback`,
 * which then says what it lacks, and so is a call with no files.
 */
export async function bySystem(
  files: Files,
  fallback: string,
  systemsOf: (bytes: Uint8Array) => Promise<string[]>,
): Promise<Map<string, Setting>> {
  const settings = new Map<string, Setting>();
  for (const kind of KINDS) {
    for (const bytes of files[kind] ?? []) {
      const found = await systemsOf(bytes);
      for (const system of found.length > 0 ? found : [fallback]) {
        if (settings.get(system)?.[kind]) {
          throw new GuiyiError("refused", `there is more than one ${NOUNS[kind]} for ${system}`);
        }
        settings.set(system, { ...settings.get(system), [kind]: bytes });
      }
    }
  }
  return settings.size > 0 ? settings : settings.set(fallback, {});
}
