// The page's state: the files, the last answer and the chosen loop. Every change redraws from it.
import { run } from "./api.js";
import { showSource } from "./chrome.js";
import { button, byId } from "./dom.js";
import { findingsOf, isWrong, neighbour } from "./findings.js";
import { showDetails, showList } from "./inspector.js";
import { OutputPane } from "./output.js";
import { Settings } from "./settings.js";
import { SourcePane } from "./source.js";
import { showStatistics, summary } from "./statistics.js";
import { showTabs } from "./tabs.js";
import { messageOf } from "./toast.js";

const PAUSE_MILLISECONDS = 300;

export class Studio {
  /** @type {SourceFile[]} */
  files = [];
  /** @type {SourceFile} */
  open = { name: "", bytes: "" };
  #menu;
  #onChange;
  #settings;
  #output = new OutputPane();
  #source = new SourcePane({
    edit: () => {
      this.#typed = true;
      this.changed();
    },
    choose: (finding) => this.#choose(finding),
    move: (row) => this.#align(row),
  });
  /** @type {Result | undefined} */
  #result;
  /** @type {Finding[]} */
  #findings = [];
  /** @type {Finding | undefined} */
  #chosen;
  /** The choice as an index among the open file's findings, which outlasts an edit. */
  #place = 0;
  /** What the result belongs to, as JSON. */
  #answered = "";
  /** While the user types, an answer must not scroll the source. */
  #typed = false;
  #asking = false;
  #timer = 0;

  /**
   * @param {Menu} menu
   * @param {() => void} onChange hears of each pause after a change
   */
  constructor(menu, onChange) {
    this.#menu = menu;
    this.#onChange = onChange;
    this.#settings = new Settings(menu, () => this.changed());
  }

  /** @returns {Workspace} */
  get workspace() {
    return { files: [...this.files], choices: this.#settings.choices };
  }

  /**
   * @param {Workspace} workspace
   * @param {number} place the loop to choose
   */
  load({ files, choices }, place = 0) {
    this.files = files;
    this.#settings.choices = choices;
    if (this.#question() !== this.#answered) this.#accept(undefined, "");
    this.switchTo(files[0] ?? this.open, place);
    this.changed(0);
  }

  /**
   * @param {SourceFile} file
   * @param {number} place
   */
  switchTo(file, place = 0) {
    this.open = file;
    this.#place = place;
    this.#source.open(file);
    this.#draw();
    if (this.#chosen) this.#align(this.#chosen.line - 1);
  }

  focus() {
    showSource();
    this.#source.focus();
  }

  /** Asks again, once the user pauses. */
  changed(pause = PAUSE_MILLISECONDS) {
    document.body.ariaBusy = "true";
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#timer = 0;
      this.#onChange();
      this.#refresh();
    }, pause);
  }

  /** @param {string[]} render */
  ask(render) {
    const { command, fields } = this.#settings;
    return run(this.#menu, command.value, this.files, { ...fields, render });
  }

  #question() {
    return JSON.stringify([this.files, this.#settings.command, this.#settings.fields]);
  }

  /** One request is under way at a time, and an answer to text that has changed since is dropped. */
  async #refresh() {
    if (this.#asking) return;
    this.#asking = true;
    for (
      let question = this.#question();
      question !== this.#answered && !this.#timer;
      question = this.#question()
    ) {
      const sent = structuredClone(this.files);
      const result = await this.ask([]).then(
        (answer) => ({ sent, answer }),
        (error) => ({ sent, refusal: messageOf(error) }),
      );
      if (question === this.#question()) this.#accept(result, question);
    }
    this.#asking = false;
    if (this.#timer) return;
    document.body.ariaBusy = "false";
    this.#draw();
    if (!this.#typed && this.#chosen) this.#reveal(this.#chosen);
    this.#typed = false;
  }

  /**
   * @param {Result | undefined} result
   * @param {string} question
   */
  #accept(result, question) {
    this.#result = result;
    this.#answered = question;
    this.#findings = result?.answer ? findingsOf(result.answer.report.files, result.sent) : [];
  }

  /** @param {Finding} finding */
  #choose(finding) {
    const file = this.files.find(({ name }) => name === finding.file);
    if (!file) return;
    this.switchTo(
      file,
      this.#findings.filter((each) => each.file === finding.file).indexOf(finding),
    );
    this.#reveal(finding);
  }

  /** @param {Finding} finding */
  #reveal(finding) {
    this.#source.reveal(finding.line - 1);
    this.#align(finding.line - 1);
    if (finding.loop?.action === "annotated") this.#output.revealDirective(finding);
  }

  /** @param {number} row */
  #align(row) {
    this.#output.align(row, this.#source.depthOf(row));
  }

  /**
   * Chooses the next finding, or the one before.
   * @param {1 | -1} direction
   */
  step(direction) {
    const next = neighbour(this.#findings, this.#chosen, direction);
    if (next) this.#choose(next);
  }

  #draw() {
    const here = this.#findings.filter((each) => each.file === this.open.name);
    const reports = this.#result?.answer?.report.files ?? [];
    const report = reports.find(({ path }) => path === this.open.name);
    const current =
      this.#result?.sent.find(({ name }) => name === this.open.name)?.bytes === this.open.bytes;
    this.#chosen = here[Math.min(this.#place, here.length - 1)];
    showTabs(this.files, this.open, this.#findings, (file) => this.switchTo(file));
    this.#source.mark(current ? here : [], this.#chosen);
    this.#drawOutput(report);
    showList(this.#findings, this.#chosen, this.files.length > 1, (finding) =>
      this.#choose(finding),
    );
    showDetails(this.#chosen, report?.notes ?? [], {
      select: (span) => {
        showSource();
        this.#source.select(span);
      },
      ignoreCost: () => {
        this.#settings.choices = { ...this.#settings.choices, minWork: "0" };
        this.changed(0);
      },
    });
    showStatistics(reports, this.#settings.command.value);
    const refused = this.#result?.refusal !== undefined;
    Object.assign(byId("status"), {
      textContent: !this.#result
        ? "Working…"
        : refused
          ? "No result"
          : summary(this.#findings, this.#settings.command.value),
      className: refused || this.#findings.some(isWrong) ? "error" : "",
    });
  }

  /** @param {FileReport | undefined} report */
  #drawOutput(report) {
    const output = this.#result?.answer?.files.find(({ name }) => name === this.open.name);
    if (this.#result?.refusal !== undefined) {
      const retry = button(() => {
        this.#answered = "";
        this.changed(0);
      }, "Try again");
      retry.className = "primary";
      this.#output.showTrouble("No result", this.#result.refusal, retry);
    } else if (report?.failure) {
      this.#output.showTrouble("This file has errors", report.failure.message);
    } else {
      const beside = (report?.beside ?? []).map(
        ({ path, text }) => `\n/* ======== ${path.replace(/[^ -~]/g, "?")} ======== */\n${text}`,
      );
      const shown = atob(output?.base64 ?? "") + beside.join("");
      this.#output.show(report?.source ?? "", shown, report?.edits ?? []);
      this.#output.mark(this.#chosen);
    }
    byId("output-title").textContent = this.#settings.command.output;
    byId("build").textContent = this.#settings.target?.build ?? "";
  }
}
