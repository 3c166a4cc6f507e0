// The right pane: the resulting file with its new lines highlighted, or why there is none.
import { decode, Lines } from "./bytes.js";
import { byId, count, make } from "./dom.js";
import { createEditor, createSession, Marks, topOf } from "./editor.js";

/**
 * @param {number} offset
 * @param {Edit[]} edits those before it
 */
const shifted = (offset, edits) =>
  edits.reduce((sum, edit) => sum + edit.text.length - edit.length, offset);

export class OutputPane {
  #editor = createEditor("output", "Output");
  #marks = new Marks(this.#editor);
  #choice = new Marks(this.#editor);
  #input = new Lines("");
  #output = new Lines("");
  /** @type {Edit[]} */
  #edits = [];

  constructor() {
    this.#editor.setSession(createSession(""));
    this.#editor.setOptions({ readOnly: true, highlightGutterLine: false, scrollPastEnd: 0.5 });
  }

  /**
   * @param {string} input
   * @param {string} output
   * @param {Edit[]} edits what turns one into the other
   */
  show(input, output, edits) {
    byId("trouble").hidden = true;
    this.#marks.wipe();
    this.#choice.wipe();
    if (output !== this.#output.bytes) {
      const { session } = this.#editor;
      const top = session.getScrollTop();
      session.setValue(decode(output));
      session.setScrollTop(top);
    }
    this.#input = new Lines(input);
    this.#output = new Lines(output);
    this.#edits = edits;
    const rows = new Set();
    let shift = 0;
    for (const { offset, length, text } of edits) {
      for (const row of this.#highlight(offset + shift, text)) rows.add(row);
      shift += text.length - length;
    }
    for (const row of rows) this.#marks.gutter(row, "inserted-line");
    byId("inserted").textContent = rows.size ? `+${count(rows.size, "line")}` : "";
  }

  /**
   * Colours a whole line if nothing of the user's is on it, and gives the rows that it touched.
   * @param {number} offset
   * @param {string} text
   */
  #highlight(offset, text) {
    return Array.from(text.matchAll(/\S(?:[^\r\n]*\S)?/g), (piece) => {
      const start = this.#output.point(offset + piece.index);
      const end = this.#output.point(offset + piece.index + piece[0].length);
      if (this.#editor.session.getLine(start.row).trim().length === end.column - start.column) {
        this.#marks.line(start.row, "inserted");
      } else {
        this.#marks.span({ start, end }, "inserted-text");
      }
      return start.row;
    });
  }

  /**
   * @param {string} title
   * @param {string} message
   * @param {HTMLElement[]} actions
   */
  showTrouble(title, message, ...actions) {
    this.show("", "", []);
    const trouble = byId("trouble");
    trouble.replaceChildren(make("h3", {}, title), make("pre", {}, message), ...actions);
    Object.assign(trouble, { hidden: false, tabIndex: 0 });
  }

  /**
   * The row to which a place of the input has moved.
   * @param {number} line
   * @param {number} column
   */
  #rowOf(line, column) {
    const offset = this.#input.offset(line, column);
    const before = this.#edits.filter((edit) => edit.offset + edit.length <= offset);
    return this.#output.point(shifted(offset, before)).row;
  }

  /** @param {Finding | undefined} finding */
  mark(finding) {
    this.#choice.wipe();
    if (finding && finding.kind !== "error")
      this.#choice.line(this.#rowOf(finding.line, finding.column), `chosen-line ${finding.kind}`);
  }

  /**
   * Puts a row of the input as far down the pane as it is in the source's.
   * @param {number} row
   * @param {number} depth in pixels
   */
  align(row, depth) {
    this.#editor.session.setScrollTop(topOf(this.#editor, this.#rowOf(row + 1, 1)) - depth);
  }

  /**
   * Brings into sight the start of what was inserted last before a loop, which may be a long copy.
   * @param {Finding} finding
   */
  revealDirective({ line, column }) {
    const loop = this.#input.offset(line, column);
    const index = this.#edits.findLastIndex((edit) => edit.offset <= loop);
    const edit = this.#edits[index];
    if (!edit) return;
    const { session } = this.#editor;
    const { row } = this.#output.point(shifted(edit.offset, this.#edits.slice(0, index)));
    session.setScrollTop(
      Math.min(session.getScrollTop(), topOf(this.#editor, Math.max(0, row - 1))),
    );
  }
}
