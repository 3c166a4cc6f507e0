// The shapes that the page's scripts share. The report's are those of report.schema.json.

declare const ace: typeof import("ace-builds");

/** `bytes` has one character for each byte. */
interface SourceFile {
  name: string;
  bytes: string;
}

type Choices = Record<string, unknown>;

interface Workspace {
  files: SourceFile[];
  choices: Choices;
}

interface Span {
  start: import("ace-builds").Ace.Point;
  end: import("ace-builds").Ace.Point;
}

/** A loop, a checked directive or an error. */
interface Finding {
  file: string;
  lines: import("../main/resources/heddle/server/page/bytes.js").Lines;
  line: number;
  column: number;
  /** A verdict, or "error". */
  kind: string;
  /** An error's text, or the name of a directive or of a loop's function. */
  message: string;
  loop?: Loop;
  construct?: Construct;
}

interface MenuOption {
  field: string;
  kind: "switch" | "count" | "words";
  label: string;
  help: string;
  placeholder?: string;
  commands?: string[];
  target?: string;
}

interface Example {
  title: string;
  about: string;
  command?: string;
  target?: string;
  files: { name: string; text: string }[];
}

interface Menu {
  commands: { value: string; label: string; output: string; targets: string[] }[];
  targets: { value: string; label: string; build: string }[];
  languages: { label: string; flags: string[] }[];
  options: MenuOption[];
  examples: Example[];
  tutorial: { title: string; text: string; example: number; loop: number }[];
  bodyBytes: number;
  suffixes: string[];
}

interface Answer {
  files: { name: string; base64: string }[];
  report: { files: FileReport[] };
  rendered?: Record<string, string>;
}

/** What came of sending some files: an answer or a refusal. */
interface Result {
  sent: SourceFile[];
  answer?: Answer;
  refusal?: string;
}

interface FileReport {
  path: string;
  failure?: { kind: string; message: string };
  notes: string[];
  statistics: Record<
    "accessesSeen" | "accessesBounded" | "directivesInserted" | "guardsInserted",
    number
  >;
  loops: Loop[];
  constructs?: Construct[];
  source: string;
  edits: Edit[];
  outputPath?: string;
  beside?: { path: string; text: string }[];
}

interface Edit {
  offset: number;
  length: number;
  text: string;
}

interface Place {
  line: number;
  column: number;
  length: number;
}

interface Loop {
  line: number;
  column: number;
  function: string;
  verdict: string;
  action: "annotated" | "enclosed" | "left";
  reason?: { code: string; message: string; advice?: string };
  places: Place[];
  notes: string[];
  conditions: string[];
  clauses: string[];
  bounds: { name: string; range?: string; read: boolean; written: boolean }[];
  assumed: string[];
  restructured: string[];
  transfers: { data: string; direction: string; bytes: string }[];
}

interface Construct {
  line: number;
  column: number;
  directive: string;
  verdict: "safe" | "faulty" | "undecided";
  reason?: string;
  findings: Fault[];
}

interface Fault {
  message: string;
  places: Place[];
  witness?: string;
  fix?: string;
}
