// What a program can ask of the package.

import type {
  DecodingOptions,
  DiseaseReport,
  Entity,
  Note,
  ProcedureRecord,
  Trace,
} from "./types.ts";

/** The bytes of a file, or its text. */
export type FileContents = Uint8Array | ArrayBuffer | string;

/** A table of codes and names, in any format that the page opens. */
export type CatalogFile = FileContents;

/** A catalog entry, spelled as the catalog spells it. */
export type Entry = Pick<Entity, "code" | "name" | "english">;

export interface SystemOption {
  /** The code system. The default is the one given to `load`, or else `procedures`. */
  system?: string;
}

export interface CodingOptions extends DecodingOptions, SystemOption {}

export interface CatalogOptions extends SystemOption {
  /** A list of the catalog's grey codes (灰码), which are never an answer. */
  grey?: FileContents;
}

/** Changes to the built-in coding rules. */
export interface RuleSettings {
  /** The ids of the rules to switch off. */
  off?: readonly string[];
  /** A table of your own rules. One with a known id replaces that rule. */
  own?: FileContents;
}

export interface LoadOptions extends CatalogOptions {
  /** Whether the engine runs in a worker, as it does by default, or on the caller's thread. */
  worker?: boolean;
  /** How many more workers share the texts of `normalizeAll`. The default is none. */
  batchWorkers?: number;
  /** Replaces the built-in catalog. */
  catalog?: CatalogFile;
  rules?: RuleSettings;
  /** A decisions file, as the workbench exports it. */
  decisions?: FileContents;
  /** Whether the decisions also inform similar wordings, as they do by default. */
  learning?: boolean;
  /** A copy of the package's `assets` folder: its URL or, in Node, its path. */
  assets?: string | URL;
}

/**
 * A loaded engine. A method that fails rejects with a `GuiyiError`. A setting holds for the calls
 * made after it, and one that fails changes nothing.
 */
export interface Guiyi {
  /** Codes one mention. */
  normalize(text: string, options?: CodingOptions): Promise<ProcedureRecord>;
  /** Codes many mentions, and keeps their order. */
  normalizeAll(texts: readonly string[], options?: CodingOptions): Promise<ProcedureRecord[]>;
  /** Codes one mention and records how. */
  trace(text: string, options?: CodingOptions): Promise<Trace>;
  /** Finds and codes the procedures in a Chinese note. */
  notes(text: string): Promise<Note>;
  /** Finds the diseases in English text and links them to MeSH. */
  diseases(text: string): Promise<DiseaseReport>;
  /** Replaces the catalog and its grey list. `null` is the built-in catalog. */
  useCatalog(file: CatalogFile | null, options?: CatalogOptions): Promise<void>;
  /** Replaces the changes to the coding rules. `{}` is the built-in rules alone. */
  useRules(rules: RuleSettings, options?: SystemOption): Promise<void>;
  /** Replaces the decisions with those of a file. `null` is none. */
  useDecisions(file: FileContents | null, options?: SystemOption): Promise<void>;
  /** Stops the workers. Later calls are refused. */
  close(): void;
}
