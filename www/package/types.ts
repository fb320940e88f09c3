// The shapes of the answers. They are those of the command line's JSON, plus `utf16`.

/** A range of text. `start` and `end` count Unicode code points, and `end` is exclusive. */
export interface Span {
  start: number;
  end: number;
  /** The same range in UTF-16 units, for `String.prototype.slice`. */
  utf16: { start: number; end: number };
}

/** Only `no_match` has no entities. */
export type Status = "confident" | "review" | "no_match";

/** Why an answer is not `confident`. */
export type Reason =
  | "empty"
  | "too_long"
  | "not_procedure"
  | "negated"
  | "planned"
  | "past"
  | "uncovered_clause"
  | "heading"
  | "unsure";

/** A catalog entry, spelled as the catalog spells it. */
export interface Entry {
  code: string;
  name: string;
  english?: string;
}

export interface Entity extends Entry {
  /** The catalog's "code also" hint. */
  code_also?: string;
  /** The characters of the record's `text` that this entry accounts for. */
  spans?: Span[];
}

export interface Alternative extends Entry {
  /** The probability that it belongs in the answer. */
  score: number;
}

/** The answer for one mention. */
export interface ProcedureRecord {
  text: string;
  status: Status;
  /** The estimated probability that `entities` is exactly right. */
  confidence: number;
  entities: Entity[];
  alternatives: Alternative[];
  reason?: Reason;
}

/** Which stages run. The defaults are the most accurate. */
export interface DecodingOptions {
  candidates?: "edit_distance" | "bm25" | "beam" | "pool";
  /** Whether the catalog's tries mask the generator. Without them it may invent names. */
  constrain?: boolean;
  refine?: boolean;
  rerank?: boolean;
  /** From 1 to 16. */
  beam?: number;
  /** Tokens that every hypothesis must start with. */
  prefix?: string[];
}

/** A token is one character, a label such as `<51>`, or `<end>`. */
export interface Likelihood {
  token: string;
  /** The model's probability, before the mask. */
  probability: number;
}

/** One token of the best hypothesis. */
export interface Step extends Likelihood {
  category: number | null;
  allowed: string[];
  likeliest: Likelihood[];
  /** The likeliest tokens that the mask removed. */
  masked: Likelihood[];
  masked_probability: number;
  /** Whether the trie left only one token. */
  forced: boolean;
  /** Whether the model's favourite token was masked. */
  overruled: boolean;
  /** Whether the token came from `prefix`. */
  given: boolean;
  /** The pointer's attention over the trace's `input`. */
  attention: number[];
  /** The share of the probability that came from copying the input. */
  copied: number;
}

export interface BeamNode {
  /** The position in `beam` of the node before it. */
  parent: number | null;
  token: string;
  /** The log probability of the hypothesis up to here. */
  score: number;
  fate: "extended" | "pruned" | "finished";
  best: boolean;
}

export interface Candidate {
  entities: Entity[];
  source: "beam" | "retrieval" | "exact_name" | "decision";
  rank_before: number;
  generator: number | null;
  reranker: number | null;
  probability: number;
}

/** An answer, with everything that led to it. */
export interface Trace extends ProcedureRecord {
  input: { char: string; origin: Span }[];
  steps: Step[];
  beam: BeamNode[];
  candidates: Candidate[];
  tries: { category: number; names: number; nodes: number; bytes: number }[];
}

/** A procedure in a note. Its span is in the note, and its entities' spans are in its own `text`. */
export interface NoteMention extends Span, ProcedureRecord {
  /** A mention with one of these three is never `confident`. */
  negated: boolean;
  planned: boolean;
  past: boolean;
}

export interface Note {
  text: string;
  mentions: NoteMention[];
}

/** A concept, and why a mention was linked to it. */
export interface Link {
  /** A MeSH id. */
  id: string;
  name: string;
  /** How the mention matched `synonym`. */
  rule: string;
  /** The term of the vocabulary that it matched. */
  synonym: string;
  /** Where that term comes from. */
  source: string;
  confidence: number;
}

export interface DiseaseMention extends Span {
  text: string;
  /** The first of `ids`. */
  id: string | null;
  /** MeSH ids: several for "renal and hepatic failure", and none if no concept is likely enough. */
  ids: string[];
  negated: boolean;
  family: boolean;
  /** The estimated probability that this very span is a mention. */
  confidence: number;
  /** What an abbreviation stands for, where the document defines it. */
  long_form?: string;
  links: Link[];
}

export interface DiseaseReport {
  text: string;
  mentions: DiseaseMention[];
}
