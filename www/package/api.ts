// What a program can ask of the package.

import type {
  CheckedStays,
  DecodingOptions,
  DiseaseReport,
  Entity,
  FrontPage,
  Note,
  ProcedureRecord,
  Trace,
} from "./types.ts";

/** The bytes of a file, or its text. */
export type FileContents = Uint8Array | ArrayBuffer | string;

/** A table of codes and names, in any format that the page opens. */
export type CatalogFile = FileContents;

/** One file, or one for each code system. */
export type Files = FileContents | readonly FileContents[];

/** The answer for a procedure or a diagnosis. */
export interface CodedRecord extends ProcedureRecord {
  /** With a mapping, the insurance entries of each entity. */
  insurance?: Pick<Entity, "code" | "name">[][];
  /** The same where the mapping leads from insurance codes to clinical ones. */
  clinical?: Pick<Entity, "code" | "name">[][];
}

/** A catalog entry, spelled as the catalog spells it. */
export type Entry = Pick<Entity, "code" | "name" | "english">;

export interface SystemOption {
  /** `procedures` or `diagnoses`. The default is the one given to `load`, or else `procedures`. */
  system?: string;
}

export interface CodingOptions extends DecodingOptions, SystemOption {}

export interface CatalogOptions extends SystemOption {
  /** A list of the catalog's grey codes (灰码), which are never an answer. */
  grey?: Files;
  /** A table from the catalog's codes to insurance codes, which records then have as well. */
  mapping?: Files;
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
  /** Replaces the built-in catalog of the system whose codes it has. */
  catalog?: Files;
  rules?: RuleSettings;
  /** A decisions file, as the workbench exports it. */
  decisions?: FileContents;
  /** Whether the decisions also inform similar wordings, as they do by default. */
  learning?: boolean;
  /** A copy of the package's `assets` folder: its URL or, in Node, its path. */
  assets?: string | URL;
}

export interface CheckOptions {
  /** The ids of the checks to switch off. */
  off?: readonly string[];
}

/**
 * A loaded engine. A method that fails rejects with a `GuiyiError`. A setting holds for the calls
 * made after it, and one that fails changes nothing.
 */
export interface Guiyi {
  /** Codes one mention. */
  normalize(text: string, options?: CodingOptions): Promise<CodedRecord>;
  /** Codes many mentions, and keeps their order. */
  normalizeAll(texts: readonly string[], options?: CodingOptions): Promise<CodedRecord[]>;
  /** Codes one mention and records how. */
  trace(text: string, options?: CodingOptions): Promise<Trace>;
  /** Finds and codes the procedures in a Chinese note. */
  notes(text: string): Promise<Note>;
  /** Codes and checks front pages: some stays, or the file of a table of them. */
  check(stays: readonly FrontPage[] | FileContents, options?: CheckOptions): Promise<CheckedStays>;
  /** Finds the diseases in English text and links them to MeSH. */
  diseases(text: string): Promise<DiseaseReport>;
  /**
   * Replaces a system's catalog, grey list and mapping. `null` is the built-in catalog. Unless a
   * `system` is named, each file's codes tell which system it is for.
   */
  useCatalog(file: Files | null, options?: CatalogOptions): Promise<void>;
  /** Replaces the changes to the coding rules. `{}` is the built-in rules alone. */
  useRules(rules: RuleSettings, options?: SystemOption): Promise<void>;
  /** Replaces the decisions of every system, or of the one named. `null` is none. */
  useDecisions(file: FileContents | null, options?: SystemOption): Promise<void>;
  /** Stops the workers. Later calls are refused. */
  close(): void;
}
