// What the studio's server sends. Positions are those of the Language Server Protocol.

export const LEVELS = ["none", "word", "minor", "major", "sentence"] as const;
export type Level = (typeof LEVELS)[number];

export interface Position {
  line: number;
  character: number;
}

export interface Range {
  start: Position;
  end: Position;
}

export interface Place {
  file: string;
  range: Range;
}

export interface Edit extends Place {
  text: string;
}

/** The text of each file that differs from the disk. */
export type Buffers = Record<string, string>;

export interface Start {
  name: string;
  language: string;
  sample: string;
  corpus: string | null;
  /** The file that takes corrected sentences. */
  keep: string | null;
  speaks: boolean;
  model: boolean;
}

export interface FileEntry {
  file: string;
  name: string;
  writable: boolean;
}

export interface Contents {
  text: string;
  version: string;
}

export interface Finding extends Place {
  severity: "error" | "warning" | "info";
  code: string;
  message: string;
  fixes: { title: string; edits: Edit[] }[];
}

export interface Checked {
  compiles: boolean;
  /** Whether the findings include the lints'. */
  linted: boolean;
  files: FileEntry[];
  findings: Finding[];
}

export interface Example extends Place {
  rule: string;
  text: string;
  /** The text without its marks. */
  sentence: string;
  /** Why it fails, if it does. */
  failure: string | null;
}

export interface Word {
  upos: string;
  tag: string;
  lemma: string;
  feats: string;
  morphemes: string;
  syllables: number;
  chunk: string;
  dep: string;
  /** An index among the words of all the sentences. */
  head: number | null;
}

export interface Juncture {
  /** The text since the last juncture. */
  text: string;
  word: number;
  inside: boolean;
  level: Level;
  label: string;
  /** The chance of each level or more. */
  odds: number[];
  ms: number;
  rule: string | null;
  /** What the corpus has here, if the sentence is the corpus's. */
  gold: Level | null;
}

export interface Phrased {
  words: Word[];
  junctures: Juncture[];
  /** The levels that the pack's labels have. */
  levels: Level[];
}

export interface RuleOutcome {
  name: string;
  action: string;
  /** The levels that it votes for, or allows. */
  levels: Level[];
  doc: string;
  place: Place;
  matches: boolean;
  reason: string;
}

export interface Why {
  summary: string;
  rules: RuleOutcome[];
}

/** A juncture of the corpus, in its context. */
export interface Line {
  utterance: number;
  juncture: number;
  text: string;
  left: string;
  right: string;
  gold: Level | null;
  level: Level;
  before: Level | null;
  rule: string | null;
}

export interface Lines {
  total: number;
  lines: Line[];
}

export interface Scores {
  words: number;
  rows: { level: Level; bare: boolean; precision: number; recall: number; f1: number; change: number }[];
  fixed: Lines;
  broke: Lines;
  moved: Lines;
}

export interface Concordance {
  hits: Lines;
  junctures: number;
  labelled: boolean;
  /** The share of breaks of each level or more, among the hits and among all junctures. */
  shares: { level: Level; hits: number; all: number }[];
}

export interface Snapshot {
  file: string;
  text: string;
  /** The old after `-`, and the new after `+`. */
  lines: string[];
}
