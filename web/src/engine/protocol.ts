// The messages between the page and a worker. web/wasm/src has their other side.

/** Each character of a file stands for a byte, so the library sees the file's own encoding. */
export type Files = Readonly<Record<string, string>>;

export interface Project {
  source: string;
  files: Files;
}

export interface Genre extends Project {
  name: string;
  family: string | null;
  rules: string;
}

/** A variable or a clue, as something to fill in. */
export interface Field {
  key: string;
  name: string;
  text: string;
  choices: string[];
  /** Whether other texts than the choices make sense. */
  is_open: boolean;
}

/** A part of a board. `x` and `y` are the middle of its box, in the picture's own pixels. */
export interface Place {
  name: string;
  kind: "cell" | "edge" | "point" | "margin";
  x: number;
  y: number;
  width: number;
  height: number;
  fields: Field[];
}

export type Panel = { text: string } | { svg: string; places: Place[] };

export interface Picture {
  panels: Panel[];
  /** All the panels as one document. */
  svg: string;
  csv?: string | null;
}

export interface Position {
  line: number;
  character: number;
}

export interface Range {
  start: Position;
  end: Position;
}

export interface Diagnostic {
  range: Range;
  severity: "error" | "warning" | "note";
  message: string;
  help: string | null;
}

export interface Completion {
  label: string;
  kind: string;
  detail: string;
  docs: string;
}

export interface Hover {
  range: Range;
  signature: string;
  shape: string | null;
  docs: string;
}

export interface Parameter {
  name: string;
  /** Null unless the source gives it as a plain number or truth value. */
  value: string | null;
}

export type Solved = { picture: Picture } & (
  | { status: "solved"; index: number; total: number | null }
  | { status: "optimal" }
  | { status: "none"; advice: string[] }
);

export type Verdict = "unique" | "multiple" | "none" | "unknown" | "invalid";

export interface Batch {
  counts: Partial<Record<Verdict, number>>;
  faulty: { line: number; verdict: Verdict; error: string | null }[];
}

/** A player's answers, as JSON that only the library reads. */
export type Entries = string;

export interface Hint {
  text: string;
  chain: string[];
  picture: Picture;
  /** The fields that it is about. */
  keys: string[];
  /** The player's entries once it is followed. */
  entries: Entries;
}

export interface Order {
  size: [rows: number, columns: number] | null;
  level: string | null;
  symmetry: string;
  seed: number;
}

export interface Algorithm {
  search: string;
  pick: string | null;
  order: string | null;
  all: boolean;
}

export type Value = number | boolean | string | { from: number; to: number };

export interface Domain {
  variable: string;
  values: Value[];
}

export interface Moment {
  step: number;
  steps: number;
  isCut: boolean;
  event: { event: string; text: string; variable?: string } | null;
  board: Picture;
  tree: string;
  /** The values at the start, and now. */
  domains: Domain[];
  remaining: Domain[];
}

export interface Effort {
  solutions: number;
  statistics: { nodes: number; failures: number; checks: number; learned: number };
  isCut: boolean;
}

/** Each report adds to the earlier ones. */
export interface Progress {
  /** From 0 to 1. */
  done?: number;
  picture?: Picture;
  isSolution?: boolean;
  bound?: string | null;
}

type Nothing = Record<string, never>;

/** For each command, what it takes and what it gives. */
export interface Commands {
  genres: [Nothing, Genre[]];
  preview: [{ genre: string }, Picture];
  import: [{ name: string; contents: string }, { source: string; notes: string[] } | null];

  diagnostics: [Nothing, Diagnostic[]];
  completions: [{ position: Position }, { range: Range; items: Completion[] }];
  hover: [{ position: Position }, Hover | null];
  format: [Nothing, string];
  parameters: [Nothing, Parameter[]];
  setParameter: [{ name: string; value: string }, string];
  rules: [Nothing, string[]];
  link: [Nothing, string];

  solve: [{ index: number }, Solved];
  count: [Nothing, string];
  marginals: [Nothing, Picture];
  check: [Nothing, { verdict: Verdict; picture: Picture }];
  verdict: [Nothing, Verdict];
  batch: [{ file: string }, Batch];

  answerSheet: [{ entries: Entries }, { picture: Picture; isSolved: boolean }];
  enter: [{ entries: Entries; key: string; text: string }, Entries];
  hint: [{ entries: Entries }, { status: string; step?: Hint }];
  clueSheet: [Nothing, Picture];
  setClue: [{ key: string; text: string }, string];
  usualSize: [Nothing, Order["size"]];
  generate: [Order, string];

  moment: [{ algorithm: Algorithm; step: number }, Moment];
  effort: [{ algorithm: Algorithm }, Effort];
}

/** After a crash, the worker is of no more use. */
export type Reply = { progress: Progress } | { result: unknown } | { error: string } | { crash: string };
