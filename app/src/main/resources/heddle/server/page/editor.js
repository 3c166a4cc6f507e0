// An Ace editor in the page's colours, and marks on it that can be wiped together.
import { make, prose } from "./dom.js";

// Ace then takes its styles from ace.css, since the Content-Security-Policy forbids inline ones.
ace.config.set("useStrictCSP", true);
ace.config.set("basePath", "ace/js");

/**
 * @param {string} id
 * @param {string} label
 */
export function createEditor(id, label) {
  const editor = ace.edit(id, {
    showPrintMargin: false,
    showFoldWidgets: false,
    highlightActiveLine: false,
    displayIndentGuides: false,
    textInputAriaLabel: label,
    enableKeyboardAccessibility: true,
  });
  const dress = () =>
    editor.renderer.setTheme(
      /** @type {import("ace-builds").Ace.Theme} */ ({ cssClass: "ace-heddle" }),
    );
  dress();
  editor.renderer.setScrollMargin(0, 8, 0, 0);
  // These would show Ace's own dialogs, which know nothing of Heddle's errors or colours.
  for (const name of [
    "showSettingsMenu",
    "openCommandPalette",
    "gotoline",
    "goToNextError",
    "goToPreviousError",
  ])
    editor.commands.removeCommand(name);
  // The list of loops does for the keyboard what the gutter does for the mouse.
  editor.container.querySelector(".ace_gutter")?.removeAttribute("tabindex");
  // Ace measures the gutter's padding once a theme, and a phone's layout has less.
  matchMedia("(max-width: 760px)").addEventListener("change", dress);
  return editor;
}

/** @param {string} text */
export function createSession(text) {
  const session = ace.createEditSession(text);
  session.setOptions({ mode: "ace/mode/c_cpp", useWorker: false, wrap: true, tabSize: 2 });
  return session;
}

export class Marks {
  /** @type {(() => void)[]} */
  #undo = [];
  #editor;

  /** @param {import("ace-builds").Ace.Editor} editor */
  constructor(editor) {
    this.#editor = editor;
  }

  /**
   * @param {number} row
   * @param {string} className
   */
  gutter(row, className) {
    const { session } = this.#editor;
    session.addGutterDecoration(row, className);
    this.#undo.push(() => session.removeGutterDecoration(row, className));
  }

  /**
   * @param {Span} span
   * @param {string} className
   * @param {"text" | "fullLine"} shape
   */
  span({ start, end }, className, shape = "text") {
    const { session } = this.#editor;
    const marker = session.addMarker(ace.Range.fromPoints(start, end), className, shape);
    this.#undo.push(() => session.removeMarker(marker));
  }

  /**
   * @param {number} row
   * @param {string} className
   */
  line(row, className) {
    this.span({ start: { row, column: 0 }, end: { row, column: Infinity } }, className, "fullLine");
  }

  /**
   * Sentences under a line.
   * @param {number} row
   * @param {string} className
   * @param {string[]} sentences
   */
  remark(row, className, sentences) {
    const widgets = this.#editor.session.widgetManager;
    const el = make(
      "div",
      { className: `remark ${className}` },
      ...sentences.map((each) => make("p", {}, ...prose(each))),
    );
    const widget = widgets.addLineWidget({ row, el, fixedWidth: true });
    // @ts-expect-error Ace leaves this method out of its types.
    const sizes = new ResizeObserver(() => widgets.onWidgetChanged(widget));
    sizes.observe(el);
    this.#undo.push(() => {
      sizes.disconnect();
      widgets.removeLineWidget(widget);
    });
  }

  wipe() {
    for (const undo of this.#undo.splice(0)) undo();
  }
}

/**
 * How many pixels of text lie above a row.
 * @param {import("ace-builds").Ace.Editor} editor
 * @param {number} row
 */
export const topOf = (editor, row) =>
  editor.session.documentToScreenRow(row, 0) * editor.renderer.lineHeight;
