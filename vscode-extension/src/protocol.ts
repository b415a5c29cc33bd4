// The requests that mirls adds to the Language Server Protocol.

import type { Location, Position, Range, TextEdit } from "vscode-languageclient";

export interface Status {
  llvm: string;
  llcError?: string;
  isLog?: boolean;
  triple?: string;
  cpu?: string;
  features?: string;
  problem?: string;
  run: number | null;
  runs: { number: number; range: Range; text: string; flags: string; prefixes: string[] }[];
}

export type CodeLanguage = "ll" | "mir" | "asm";

export interface OutputLine {
  text: string;
  sourceLines: number[];
  instruction?: number;
}

export interface ViewOptions {
  stage?: string;
  selector?: string;
}

/** Selects a function by its name or else by a position, and the passes to run on it. */
export interface FunctionParams extends ViewOptions {
  position?: Position;
  function?: string;
  isIR?: boolean;
}

export interface FunctionResponse {
  function: string;
  isIR: boolean;
  range: Range;
  error?: string;
  canReduce?: boolean;
  /** The reason why the output is not linked to the lines of `range`. */
  unlinked?: string;
}

export interface Expansion extends FunctionResponse {
  title: string;
  language: CodeLanguage;
  stages: string[];
  selectors: string[];
  lines: OutputLine[];
}

export interface PipelineStep {
  id: string;
  pass: string;
  name: string;
  added: number;
  removed: number;
  changedLines: number[];
}

export interface StepText {
  id: string;
  language: CodeLanguage;
  lines: OutputLine[];
}

export interface ControlFlow extends FunctionResponse {
  blocks: { id: string; range: Range }[];
  dot: string;
}

export interface WhyStep {
  pass: string;
  text: string;
  step: string;
  instruction: number;
  action?: string;
  stack?: { function: string; file: string | null; line: number | null; location?: Location }[];
  patterns?: { file: string; line: number; text: string; location?: Location }[];
}

export interface WhyEntry {
  result: string;
  line: number | null;
  part?: string;
  inferred?: boolean;
  source?: { text: string; location?: Location };
  spill?: { text: string };
  history: WhyStep[];
}

export interface WhyResponse extends FunctionResponse {
  entries: WhyEntry[];
  removal?: string;
  note?: string;
  tableGenError?: string;
}

export interface CompareParams {
  before?: string;
  afterFlags?: string;
}

export interface FunctionChange {
  function: string;
  run: number;
  pass: string;
  summary: string;
  failed: boolean;
  language: CodeLanguage;
  before: string;
  after: string;
}

export interface Comparison {
  before: string;
  after: string;
  functionCount: number;
  changes: FunctionChange[];
  notes: string[];
}

export interface CrossReferenceRow {
  range: Range;
  text: string;
  function: string;
}

export interface TestFailure {
  range: Range;
  message: string;
  checks?: string;
  functionOutput?: string;
  context?: string;
  canReduce?: boolean;
}

export interface TestResult {
  verdict: "pass" | "fail" | "xfail" | "xpass" | "unsupported" | "timeout";
  reason?: string;
  failures: TestFailure[];
  output: string;
}

export interface RewriteResult {
  edits: TextEdit[];
  notes: string[];
}

export interface GeneratedTest {
  text: string;
  fileName: string;
  notes: string[];
}

/** Each method's parameters, besides `textDocument`, and its result. */
interface Requests {
  status: [object, Status];
  selectRun: [{ run: number | null }, null];
  toggleLiveness: [FunctionParams, FunctionResponse & { enabled: boolean }];
  xref: [
    { position?: Position; name?: string; function?: string },
    { name: string; function: string; rows: CrossReferenceRow[] },
  ];
  expansion: [FunctionParams, Expansion];
  pipeline: [FunctionParams & { text: false }, FunctionResponse & { steps: PipelineStep[] }];
  pipelineStep: [
    FunctionParams & { step: string },
    FunctionResponse & { before?: StepText; after?: StepText },
  ];
  controlFlow: [FunctionParams, ControlFlow];
  why: [FunctionParams & { step?: string; instruction?: number; links: true }, WhyResponse];
  compare: [CompareParams, Comparison];
  runTest: [object, TestResult];
  updateChecks: [object, RewriteResult];
  simplify: [object, RewriteResult];
  passes: [
    FunctionParams & { outcomes: true },
    { name: string; outcome: "unchanged" | "changed" | "failed" }[],
  ];
  makeTest: [FunctionParams & { pass: string }, GeneratedTest];
  reduce: [FunctionParams & { workDoneToken: string }, GeneratedTest];
}

export type Method = keyof Requests;
export type Params<M extends Method> = Requests[M][0];
export type Result<M extends Method> = Requests[M][1];
