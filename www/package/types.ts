// The shapes of the answers: the command line's JSON, plus `utf16`.
// `make types` writes this file from the Rust types.

/** An entry that was considered and not chosen. */
export interface Alternative {
  /** The code, as the catalog spells it. */
  code: string;
  /** The name, as the catalog spells it. */
  name: string;
  /** The probability that it belongs in the answer. */
  score: number;
  /** The English name, where the catalog has one. */
  english?: string;
}

/** One token of one hypothesis. */
export interface BeamNode {
  /** The position of the node before it in `Trace.beam`. */
  parent: number | null;
  /** The token. */
  token: Token;
  /** The log probability of the hypothesis up to here. */
  score: number;
  /** What became of it. */
  fate: Fate;
  /** Whether it is on the path that `Trace.steps` follows. */
  best: boolean;
  /** The entries of the hypothesis that finished here, if one did. */
  entities?: Entity[];
}

/** The step from the chosen candidate's probability to the record's confidence. */
export interface Calibration {
  /** The logistic model's probability that the chosen candidate is exactly right. */
  confidence: number;
  /** The confidence from which an answer is `confident`. */
  threshold: number;
}

/** One possible answer. */
export interface Candidate {
  /** Its entries. None means that the text is no procedure. */
  entities: Entity[];
  /** Where it came from. */
  source: Source;
  /** Its place before re-ranking, from 0. */
  rank_before: number;
  /** The generator's log probability, where the generator scored it. */
  generator: number | null;
  /** The finished nodes of `Trace.beam` that wrote it, in any order. `generator` is their sum. */
  outputs: number[];
  /** Its probability before re-ranking, and before a decision or an exact name settled the answer. */
  pooled: number;
  /** The cross-encoder's mean score for its entries, where the cascade asked for one. */
  reranker: number | null;
  /** Its final probability among the candidates. */
  probability: number;
}

/** Where candidates come from. */
export type Candidates =
  /** The name at the least edit distance. */
  | "edit_distance"
  /** BM25's ten best names. */
  | "bm25"
  /** The generator's beam. Re-ranking keeps as many entries as greedy decoding gives. */
  | "beam"
  /** The beam pooled with retrieval. The best set is chosen. */
  | "pool";

/** A category's position in its system. */
export type Category = number;

/** Some checked stays, with their summary. */
export interface CheckedStays {
  /** One for each stay, in order. */
  records: StayRecord[];
  /** The counts, and the queries for each doctor. */
  summary: StaySummary;
}

/** One of a catalog's other columns, for one entry. */
export interface Detail {
  /** The column's title. */
  title: string;
  /** The entry's cell. */
  value: string;
}

/** One place where a document names a disease. */
export interface DiseaseMention {
  /** Where it starts, in code points. */
  start: number;
  /** Where it ends, exclusive. */
  end: number;
  /** The words as the document has them. */
  text: string;
  /** The first of `ids`. */
  id: string | null;
  /** Its concepts: several for a composite mention, and none if no concept is likely enough. */
  ids: string[];
  /** Whether the text says that the disease is absent. */
  negated: boolean;
  /** Whether it is a relative's disease. */
  family: boolean;
  /** Whether it is only suspected, looked for, or warned of. */
  uncertain: boolean;
  /** Whether the text puts it in a history: the patient's or, with `family`, the family's. */
  historical: boolean;
  /** The estimated probability that this very span is a mention. */
  confidence: number;
  /** The reason for each of its concepts. */
  links: Link[];
  /** For an abbreviation that the document defines, what it stands for. */
  long_form?: string;
  /** The same range in UTF-16 units, for `String.prototype.slice`. */
  utf16: { start: number; end: number };
}

/** The diseases of one document. */
export interface DiseaseReport {
  /** The document, unchanged. */
  text: string;
  /** In reading order. They do not overlap. */
  mentions: DiseaseMention[];
}

/** A catalog entry in an answer. */
export interface Entity {
  /** The code, as the catalog spells it. Empty for a name that an unconstrained run invented. */
  code: string;
  /** The name, as the catalog spells it. */
  name: string;
  /** The catalog's "code also" hint. */
  code_also?: string;
  /** The catalog's other columns, such as 手术级别. */
  details?: Detail[];
  /** The English name, where the catalog has one. */
  english?: string;
  /** The id of the coding rule that added it or, among the omitted, took it out. */
  rule?: string;
  /** The characters of the text that this entry accounts for. */
  spans?: Span[];
}

/** What became of a hypothesis. */
export type Fate =
  /** It went on. */
  | "extended"
  /** It fell out of the beam. */
  | "pruned"
  /** It wrote `<end>`. */
  | "finished";

/** A front page. A part that is left out has no place on it, and is not missed. The first of a list is the principal one. */
export interface FrontPage {
  /** The external causes of an injury. */
  causes?: StaySlot[];
  /** The department. */
  department?: string;
  /** The discharge diagnoses. */
  diagnoses?: StaySlot[];
  /** The doctor. */
  doctor?: string;
  /** The record number. */
  id?: string;
  /** The morphologies of a neoplasm. */
  morphologies?: StaySlot[];
  /** The sex, the age and the dates. */
  patient?: Patient;
  /** The procedures. */
  procedures?: StaySlot[];
}

/** One character of the model's input. */
export interface InputChar {
  /** The character. */
  char: string;
  /** The part of the original text that it stands for. */
  origin: Span;
}

/** A token with the model's probability for it, before any mask. */
export interface Likelihood {
  /** The token. */
  token: Token;
  /** Its probability. Divide by `1 - Step.masked_probability` for that after the mask. */
  probability: number;
}

/** A concept, and why a mention was linked to it. */
export interface Link {
  /** A MeSH id, or the id that the user gave a term of their own. */
  id: string;
  /** The concept's preferred name. */
  name: string;
  /** How the mention matched `synonym`. */
  rule: LinkRule;
  /** The term of the vocabulary that it matched. */
  synonym: string;
  /** Where that term comes from. */
  source: TermSource;
  /** The estimated probability that the concept is right. */
  confidence: number;
}

/** The rule that matched a mention to a term, strongest first. */
export type LinkRule =
  /** The same words, apart from case, number, punctuation and stop words. */
  | "exact"
  /** The same words in another order, form or spelling. */
  | "variant"
  /** The mention with a word such as "syndrome" added, or in place of its last word. */
  | "expanded"
  /** A part of the mention, usually its head. */
  | "head"
  /** The term that shares the most informative words with the mention. */
  | "similar";

/** A trie that has been built. */
export interface LoadedTrie {
  /** Its category. */
  category: Category;
  /** How many names it holds. */
  names: number;
  /** How many nodes it has. */
  nodes: number;
  /** The memory that it takes. */
  bytes: number;
}

/** A label and the characters after it. */
export interface Name {
  /** Its steps, the label's too. */
  steps: StepRange;
  /** The label's category. */
  category: Category;
  /** Its entry, without a code if the catalog has no such name. */
  entity: Entity;
}

/** The procedures and diagnoses of one note. */
export interface Note {
  /** The note, unchanged. */
  text: string;
  /** Its procedures, in reading order. They do not overlap. */
  mentions: NoteMention[];
  /** The diagnoses that it ends on, in reading order. */
  diagnoses: NoteDiagnosis[];
  /** The codes of this stay, each once. */
  stay: NoteStay;
}

/** One of the diagnoses that a note lists. */
export interface NoteDiagnosis {
  /** Where it starts in the note, in code points. */
  start: number;
  /** Where it ends, exclusive. */
  end: number;
  /** The text as it was given. */
  text: string;
  /** How far to trust the answer. */
  status: Status;
  /** The estimated probability that `entities` is exactly right; 0 where there are none. Only the default stages are calibrated: after any other run it is a raw score. */
  confidence: number;
  /** The entries, in the order of the text. */
  entities: Entity[];
  /** Other entries, likeliest first. */
  alternatives: Alternative[];
  /** The note rules it out. */
  negated: boolean;
  /** The note only suspects it. */
  doubtful: boolean;
  /** Whether its codes go into the stay. A doubtful one's do only if it is the first. */
  of_stay: boolean;
  /** Whether the answer is a person's confirmed decision on the same text. */
  confirmed?: boolean;
  /** The parts of the text that were left out, since it denies them. */
  denied?: Span[];
  /** Whether a person's decision on a similar text spoke for the answer. */
  learned?: boolean;
  /** The entries that a coding rule took out, each with its rule. */
  omitted?: Entity[];
  /** What was coded, where that is not the text itself. */
  phrase?: string;
  /** What the coding rules need to know, and the text does not say. */
  questions?: Question[];
  /** Why the status is not `confident`. */
  reason?: Reason;
  /** The coding rules that the entities, the omitted entries and the questions name. */
  rules?: RuleTitle[];
  /** The same range in UTF-16 units, for `String.prototype.slice`. */
  utf16: { start: number; end: number };
}

/** One place where a note names or tells a procedure, or several joined ones. */
export interface NoteMention {
  /** Where it starts in the note, in code points. */
  start: number;
  /** Where it ends, exclusive. */
  end: number;
  /** The text as it was given. */
  text: string;
  /** How far to trust the answer. */
  status: Status;
  /** The estimated probability that `entities` is exactly right; 0 where there are none. Only the default stages are calibrated: after any other run it is a raw score. */
  confidence: number;
  /** The entries, in the order of the text. */
  entities: Entity[];
  /** Other entries, likeliest first. */
  alternatives: Alternative[];
  /** The note says that it was not done. */
  negated: boolean;
  /** The note says that it is advised or planned. */
  planned: boolean;
  /** The note places it before this stay. */
  past: boolean;
  /** Whether the answer is a person's confirmed decision on the same text. */
  confirmed?: boolean;
  /** The parts of the text that were left out, since it denies them. */
  denied?: Span[];
  /** Whether a person's decision on a similar text spoke for the answer. */
  learned?: boolean;
  /** The entries that a coding rule took out, each with its rule. */
  omitted?: Entity[];
  /** The index of the mention whose operation this one only repeats or describes. */
  part_of?: number;
  /** What was coded, where that is not the text itself: a name for what is only told, or the text with its counts. The record then has no spans. */
  phrase?: string;
  /** What the coding rules need to know, and the text does not say. */
  questions?: Question[];
  /** Why the status is not `confident`. */
  reason?: Reason;
  /** The coding rules that the entities, the omitted entries and the questions name. */
  rules?: RuleTitle[];
  /** The same range in UTF-16 units, for `String.prototype.slice`. */
  utf16: { start: number; end: number };
}

/** What a note gives for its stay. */
export interface NoteStay {
  /** The procedures that were done in it, in the order of the note. */
  procedures: StayEntity[];
  /** Its diagnoses, in the order of the note. */
  diagnoses: StayEntity[];
  /** What the checks find wrong with those. */
  findings: StayFinding[];
  /** What is merely worth a look. */
  hints: StayFinding[];
}

/** Which stages run. */
export interface DecodingOptions {
  /** How many hypotheses the beam keeps, from 1 to 16. */
  beam?: number;
  /** Where candidates come from. */
  candidates?: Candidates;
  /** Whether the tries mask the generator. Without them it may invent names, and its best output is the answer: nothing is pooled or re-ranked. */
  constrain?: boolean;
  /** Whether a generator is fine-tuned for the text's categories, as in the paper's Algorithm 3. */
  fine_tune?: boolean;
  /** Tokens that every hypothesis must start with, spelled as in a trace. */
  prefix?: string[];
  /** Whether each category's adapter refines the generator. */
  refine?: boolean;
  /** Whether the cross-encoder re-ranks the candidates. */
  rerank?: boolean;
}

/** The facts of a stay other than its codes, each as it was written. Any may be empty. */
export interface Patient {
  /** The date of admission. */
  admitted?: string;
  /** In years, or with units as in 1岁3月 and 5天. */
  age?: string;
  /** The date of birth, year first. */
  born?: string;
  /** The length of stay, in days. */
  days?: string;
  /** The date of discharge. */
  discharged?: string;
  /** 男 or 女, 1 or 2, M or F. */
  sex?: string;
}

/** What a coding rule needs to know. The chosen entry joins the answer, in place of any other choice. */
export interface Question {
  /** The rule's id. */
  rule: string;
  /** The question, in Chinese. */
  chinese: string;
  /** The same in English. */
  english: string;
  /** The entries to choose one from. */
  choices: Entity[];
}

export interface StepRange {
  start: number;
  end: number;
}

/** Why an answer is not `Status.Confident`. */
export type Reason =
  /** The text is blank, or a placeholder such as a dash. */
  | "empty"
  /** The text has more than 500 characters, and was not read. */
  | "too_long"
  /** The text is not of the system: no procedure or, for diagnoses, no diagnosis. */
  | "not_procedure"
  /** The text says that a procedure was not done, or denies a diagnosis. */
  | "negated"
  /** The text says that a procedure is only planned. */
  | "planned"
  /** The text speaks of an earlier procedure. */
  | "past"
  /** The text says that a diagnosis is only suspected. */
  | "doubtful"
  /** No entry accounts for one of the clauses. */
  | "uncovered_clause"
  /** An entry is a heading with finer entries below it. */
  | "heading"
  /** A coding rule needs something that the text does not say. The record's questions ask for it, and nothing else is in doubt. */
  | "needs_detail"
  /** An entry says the opposite of a word in the text. */
  | "contradicted"
  /** No entry accounts for a word that may change the code. */
  | "unexplained"
  /** Another answer is nearly as likely, or none fits well. */
  | "unsure";

/** The answer for one text. */
export interface ProcedureRecord {
  /** The text as it was given. */
  text: string;
  /** How far to trust the answer. */
  status: Status;
  /** The estimated probability that `entities` is exactly right; 0 where there are none. Only the default stages are calibrated: after any other run it is a raw score. */
  confidence: number;
  /** The entries, in the order of the text. */
  entities: Entity[];
  /** Other entries, likeliest first. */
  alternatives: Alternative[];
  /** Whether the answer is a person's confirmed decision on the same text. */
  confirmed?: boolean;
  /** The parts of the text that were left out, since it denies them. */
  denied?: Span[];
  /** Whether a person's decision on a similar text spoke for the answer. */
  learned?: boolean;
  /** The entries that a coding rule took out, each with its rule. */
  omitted?: Entity[];
  /** What the coding rules need to know, and the text does not say. */
  questions?: Question[];
  /** Why the status is not `confident`. */
  reason?: Reason;
  /** The coding rules that the entities, the omitted entries and the questions name. */
  rules?: RuleTitle[];
}

/** What a coding rule says. */
export interface RuleTitle {
  /** The rule's id. */
  id: string;
  /** The convention, in Chinese. */
  chinese: string;
  /** The same in English. */
  english: string;
}

/** Where a candidate came from. */
export type Source =
  /** The generator's beam. */
  | "beam"
  /** Retrieval from the catalog. */
  | "retrieval"
  /** The text is this entry's name. */
  | "exact_name"
  /** A confirmed decision on the same or a similar text. */
  | "decision";

/** A range of Unicode code points. `start <= end`, and `end` is exclusive. */
export interface Span {
  /** The first code point. */
  start: number;
  /** One past the last code point. */
  end: number;
  /** The same range in UTF-16 units, for `String.prototype.slice`. */
  utf16: { start: number; end: number };
}

/** How far an answer can be trusted. */
export type Status =
  /** Sure enough to accept without a look. */
  | "confident"
  /** A person should check it. */
  | "review"
  /** The text has no code. Only this status has no entities. */
  | "no_match";

/** One step of a fix. */
export type StayChange =
  /** Gives a line another code. */
  | {
  replace: {
  /** The line. */
  at: StayPlace;
  /** The code. */
  code: string;
  /** Its name. */
  name: string;
  };
  }
  /** Takes a line out. */
  | {
  remove: {
  /** The line. */
  at: StayPlace;
  };
  }
  /** Adds a line. */
  | {
  add: {
  /** Where. */
  part: StayPart;
  /** The code. */
  code: string;
  /** Its name. */
  name: string;
  };
  }
  /** Moves some lines to the top. */
  | {
  order: {
  /** The list. */
  list: StayList;
  /** Their positions, in their new order. */
  first: number[];
  };
  };

/** One code of a stay. */
export interface StayEntity {
  /** The code, as the catalog spells it. Empty for a name that an unconstrained run invented. */
  code: string;
  /** The name, as the catalog spells it. */
  name: string;
  /** `confident` if a mention that gives it is, and else `review`. */
  status: Status;
  /** The catalog's "code also" hint. */
  code_also?: string;
  /** The catalog's other columns, such as 手术级别. */
  details?: Detail[];
  /** The English name, where the catalog has one. */
  english?: string;
  /** The id of the coding rule that added it or, among the omitted, took it out. */
  rule?: string;
  /** The characters of the text that this entry accounts for. */
  spans?: Span[];
}

/** Something on the front page that a finding points at. */
export type StayField =
  /** The sex. */
  | "sex"
  /** The age. */
  | "age"
  /** The date of birth. */
  | "born"
  /** The date of admission. */
  | "admitted"
  /** The date of discharge. */
  | "discharged"
  /** The length of stay. */
  | "days"
  /** A line's code. */
  | {
  code: StayPlace;
  }
  /** A line's text. */
  | {
  text: StayPlace;
  }
  /** A line's date. */
  | {
  date: StayPlace;
  }
  /** The place where something is missing. */
  | {
  vacant: StayPart;
  };

/** Something that is wrong with a stay or, as a hint, worth a look. */
export interface StayFinding {
  /** The id of the check. */
  rule: string;
  /** The titles of the columns that it is about. */
  columns: string[];
  /** What is wrong, in English. */
  message: string;
  /** The same in Chinese. */
  chinese: string;
  /** What it is about, the likeliest culprit first. */
  fields: StayField[];
  /** The one fix, or several to choose from, or none where only the record can tell. */
  fixes?: StayFix[];
}

/** A way to mend a stay. */
export interface StayFix {
  /** What it does, in English. */
  english: string;
  /** The same in Chinese. */
  chinese: string;
  /** Its steps. */
  changes: StayChange[];
}

/** One code, or a text that has none. */
export interface StayLine {
  /** The code in force. Empty where the text has none. */
  code: string;
  /** The catalog's name for it. Empty where the catalog lacks it. */
  name: string;
  /** The text, as it was written. */
  text: string;
  /** The part of the front page. */
  part: StayPart;
  /** Where the code comes from. */
  origin: StayOrigin;
  /** The title of its slot's column. */
  column?: string;
  /** The text with what the diagnoses settle, where that is what was coded. */
  completed?: string;
  /** The day of a procedure, as it was written. */
  date?: string;
  /** The code that the mapping table leads to. */
  mapped?: string;
  /** What the front page has in the place for the code. */
  recorded?: string;
  /** Whether its text is only the name of the code that it had before. */
  renamed?: boolean;
  /** The id of the coding rule that added it. */
  rule?: string;
  /** The position of its slot among the stay's filled ones. A line that a fix added has none. */
  slot?: number;
}

/** One of a stay's two lists. */
export type StayList =
  /** All that is coded in ICD-10. */
  | "diagnoses"
  /** All that is coded in ICD-9-CM-3. */
  | "procedures";

/** How a stay's procedures should be ordered. */
export interface StayOrder {
  /** Their present positions, the principal first. */
  procedures: number[];
  /** Why the first is principal, in English. */
  english: string;
  /** The same in Chinese. */
  chinese: string;
  /** What brings them into this order, unless they are in it. */
  fix?: StayFix;
}

/** Where a line's code comes from. */
export type StayOrigin =
  /** The front page has it. */
  | "recorded"
  /** A person decided it, for the text or for this stay. */
  | "decided"
  /** The engine is sure of it. */
  | "confident"
  /** The engine is not, or has no code. What rests on such a line is only ever a hint. */
  | "review";

/** A part of the front page. */
export type StayPart =
  /** 出院诊断. */
  | "diagnosis"
  /** 损伤、中毒的外部原因. */
  | "cause"
  /** 病理诊断. */
  | "morphology"
  /** 手术及操作. */
  | "procedure";

/** A line's place in a stay. */
export interface StayPlace {
  /** The list. */
  list: StayList;
  /** The position in it, from 0. */
  index: number;
}

/** A finding that only the doctor can settle. */
export interface StayQuery {
  /** The record number. */
  id: string;
  /** The stay's first row. */
  row: number;
  /** The department. */
  department: string;
  /** The id of the check. */
  rule: string;
  /** What is wrong and what is asked, in English. */
  english: string;
  /** The same in Chinese. */
  chinese: string;
}

/** One stay, coded and checked. */
export interface StayRecord {
  /** Its first row or, without a table, its place among the stays. Both count from 1. */
  row: number;
  /** The record number. */
  id: string;
  /** The sex, the age and the dates. */
  patient: Patient;
  /** The principal diagnosis first, and external causes and morphologies last. */
  diagnoses: StayLine[];
  /** The principal procedure first. */
  procedures: StayLine[];
  /** What is wrong. */
  findings: StayFinding[];
  /** What is merely worth a look. */
  hints: StayFinding[];
  /** Whether a person has decided something for this very stay. */
  decided?: boolean;
  /** The department. */
  department?: string;
  /** The findings and hints that a person has looked at, and found to be no fault. */
  dismissed?: StayFinding[];
  /** The doctor. */
  doctor?: string;
  /** The principal procedure and the order of the rest, by the national rules. */
  order?: StayOrder;
  /** The sheet of its first row. */
  sheet?: string;
}

/** One place for a diagnosis or a procedure. */
export interface StaySlot {
  /** The recorded code. Without one, the text is coded. */
  code?: string;
  /** The day of a procedure, year first. */
  date?: string;
  /** What the doctor wrote. */
  text?: string;
}

/** The results of many stays. A department or a doctor that the table does not name is empty. */
export interface StaySummary {
  /** All stays. */
  total: StayTally;
  /** By the id of each check that has said anything. */
  rules: { [key: string]: StayTally };
  /** By department. */
  departments: { [key: string]: StayTally };
  /** By doctor. */
  doctors: { [key: string]: StayTally };
  /** The queries for each doctor, in the table's order. */
  queries: { [key: string]: StayQuery[] };
}

/** The counts of some stays. */
export interface StayTally {
  /** How many stays there are. For a rule, those with one of its findings or hints. */
  stays: number;
  /** How many of them have a finding. */
  faulty: number;
  /** How many findings they have. */
  findings: number;
  /** How many hints. */
  hints: number;
}

/** One token of the best hypothesis. */
export interface Step {
  /** The token taken. */
  token: Token;
  /** Its probability before the mask. */
  probability: number;
  /** The category whose trie applies, or which this label enters. `None` for `<end>`. */
  category: Category | null;
  /** Every token that the constraint allows here. Empty when the constraint is off. */
  allowed: Token[];
  /** The likeliest allowed tokens. */
  likeliest: Likelihood[];
  /** The likeliest tokens that the mask removed. */
  masked: Likelihood[];
  /** All the probability that the mask removed. */
  masked_probability: number;
  /** Whether the trie left only one token. */
  forced: boolean;
  /** Whether the model's favourite token was masked. */
  overruled: boolean;
  /** Whether the token came from `Options.prefix`. */
  given: boolean;
  /** The last layer's attention on each of `Trace.input`, averaged over its heads. The rest of 1 rests on no character. */
  attention: number[];
  /** The share of the token's probability that came from copying the input. */
  copied: number;
}

/** Where a term comes from, most trusted first. */
export type TermSource =
  /** The user's own list of terms. */
  | "user"
  /** Guiyi's lexicon of everyday names and acronyms. */
  | "lexicon"
  /** The concept's preferred name in MeSH or MEDIC. */
  | "name"
  /** A synonym in MeSH or MEDIC. */
  | "synonym"
  /** The label of an equivalent entry of MONDO, DOID, HP or EFO. */
  | "ontology_label"
  /** A synonym of such an entry. */
  | "ontology_synonym"
  /** A WordNet synonym of the concept's name. */
  | "wordnet"
  /** The name of a subtype that MeSH has no concept for. */
  | "narrower"
  /** A wording seen in the training annotations. */
  | "training";

/** One character, a label such as `<51>`, or `<end>`. */
export type Token = string;

/** Everything that led to an answer, recorded by the run that gave it. */
export interface Trace {
  /** The text as it was given. */
  text: string;
  /** How far to trust the answer. */
  status: Status;
  /** The estimated probability that `entities` is exactly right; 0 where there are none. Only the default stages are calibrated: after any other run it is a raw score. */
  confidence: number;
  /** The entries, in the order of the text. */
  entities: Entity[];
  /** Other entries, likeliest first. */
  alternatives: Alternative[];
  /** The characters that the model read, after cleaning and expanding abbreviations. */
  input: InputChar[];
  /** The steps of the beam's best hypothesis. */
  steps: Step[];
  /** The names that those steps spell. */
  names: Name[];
  /** Every hypothesis that the beam held or just missed, as a tree. Parents come first. */
  beam: BeamNode[];
  /** The candidate answers, in their final order. */
  candidates: Candidate[];
  /** The position in `candidates` of the one that became the answer. */
  chosen: number | null;
  /** How the confidence came about. A forced, unconstrained or baseline run has none, nor has an answer that a decision or an exact name settled. */
  calibration: Calibration | null;
  /** The tries that this catalog has built so far. */
  tries: LoadedTrie[];
  /** Whether the answer is a person's confirmed decision on the same text. */
  confirmed?: boolean;
  /** The parts of the text that were left out, since it denies them. */
  denied?: Span[];
  /** Whether a person's decision on a similar text spoke for the answer. */
  learned?: boolean;
  /** The entries that a coding rule took out, each with its rule. */
  omitted?: Entity[];
  /** What the coding rules need to know, and the text does not say. */
  questions?: Question[];
  /** Why the status is not `confident`. */
  reason?: Reason;
  /** The coding rules that the entities, the omitted entries and the questions name. */
  rules?: RuleTitle[];
}
