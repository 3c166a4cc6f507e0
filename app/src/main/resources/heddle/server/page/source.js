// The left pane: the file being edited, with verdicts, witnesses and errors on its lines.
import { decode, encode } from "./bytes.js";
import { createEditor, createSession, Marks, topOf } from "./editor.js";
import { evidenceOf, neighbour } from "./findings.js";

/** @param {Event} event */
const isOnVerdict = ({ target }) =>
  target instanceof Element && target.closest(".verdict") !== null;

export class SourcePane {
  #editor = createEditor("source", "Source");
  #marks = new Marks(this.#editor);
  /** @type {WeakMap<SourceFile, import("ace-builds").Ace.EditSession>} */
  #sessions = new WeakMap();
  /** @type {Finding[]} */
  #findings = [];
  /** @type {Finding | undefined} */
  #chosen;
  #on;

  /** @param {{edit: () => void, choose: (finding: Finding) => void, move: (row: number) => void}} on */
  constructor(on) {
    this.#on = on;
    this.#editor.setOption("placeholder", "Type, paste or drop C or C++ here");
    const { container, renderer } = this.#editor;
    // Ace would select the line, or open a phone's keyboard.
    for (const type of ["mousedown", "touchstart", "touchend"]) {
      container.addEventListener(
        type,
        (event) => isOnVerdict(event) && event.stopPropagation(),
        true,
      );
    }
    container.addEventListener("click", (event) => {
      if (!isOnVerdict(event)) return;
      const { row } = renderer.screenToTextCoordinates(event.clientX, event.clientY);
      // Clicks go round the loops that share a line.
      const next = neighbour(
        this.#findings.filter((each) => each.line === row + 1),
        this.#chosen,
        1,
      );
      if (next) on.choose(next);
    });
    this.#editor.on("changeSelection", () => on.move(this.#editor.getCursorPosition().row));
  }

  /**
   * A file keeps its own bytes until it is edited, and its undo history for as long as it lives.
   * @param {SourceFile} file
   */
  open(file) {
    const session = this.#sessions.get(file) ?? this.#start(file);
    if (session === this.#editor.session) return;
    this.mark([], undefined);
    this.#editor.setSession(session);
  }

  /** @param {SourceFile} file */
  #start(file) {
    const session = createSession(decode(file.bytes));
    let pending = false;
    session.on("change", ({ start, end }) => {
      if (start.row !== end.row) this.mark([], undefined);
      if (pending) return;
      pending = true;
      // Replacing all matches makes a change for each.
      queueMicrotask(() => {
        pending = false;
        file.bytes = encode(session.getValue());
        this.#on.edit();
      });
    });
    session.on("changeScrollTop", (top) => {
      const middle =
        (top + this.#editor.container.clientHeight / 2) / this.#editor.renderer.lineHeight;
      this.#on.move(session.screenToDocumentPosition(Math.floor(middle), 0).row);
    });
    this.#sessions.set(file, session);
    return session;
  }

  /**
   * @param {Finding[]} findings of the open file
   * @param {Finding | undefined} chosen
   */
  mark(findings, chosen) {
    this.#findings = findings;
    this.#chosen = chosen;
    this.#marks.wipe();
    for (const [line, here] of Map.groupBy(findings, (each) => each.line)) {
      const shown = here.find((each) => each === chosen) ?? here[0];
      this.#marks.gutter(line - 1, `verdict ${shown?.kind}${shown === chosen ? " chosen" : ""}`);
      const errors = here.filter((each) => each.kind === "error");
      for (const error of errors) this.#underline(error);
      if (errors.length)
        this.#marks.remark(
          line - 1,
          "error",
          errors.map((error) => error.message),
        );
    }
    if (chosen && chosen.kind !== "error" && findings.includes(chosen)) this.#explain(chosen);
  }

  /** @param {Finding} error */
  #underline({ lines, line, column }) {
    const start = lines.offset(line, column);
    const length = /^\w*/.exec(lines.bytes.slice(start, start + 200))?.[0].length || 1;
    this.#marks.span(lines.span({ line, column, length }), "mistake error");
  }

  /** @param {Finding} finding */
  #explain(finding) {
    const { lines, line, kind } = finding;
    this.#marks.line(line - 1, `chosen-line ${kind}`);
    for (const { places, words } of evidenceOf(finding)) {
      const spans = places.map((place) => lines.span(place));
      for (const span of spans) this.#marks.span(span, `access ${kind}`);
      if (spans.length && words) {
        this.#marks.remark(Math.max(...spans.map((span) => span.end.row)), kind, [words]);
      }
    }
  }

  /** @param {number} row */
  reveal(row) {
    const editor = this.#editor;
    editor.resize(true);
    const below = Math.min(row + 3, editor.session.getLength() - 1);
    if (!editor.isRowFullyVisible(row) || !editor.isRowFullyVisible(below))
      editor.scrollToLine(row, true, false);
  }

  /**
   * How many pixels below the editor's top edge a row is.
   * @param {number} row
   */
  depthOf(row) {
    return topOf(this.#editor, row) - this.#editor.session.getScrollTop();
  }

  /** @param {Span} span */
  select({ start, end }) {
    this.#editor.selection.setRange(ace.Range.fromPoints(start, end));
    this.reveal(start.row);
    this.focus();
  }

  focus() {
    this.#editor.focus();
  }
}
