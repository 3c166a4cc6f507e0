// The controls for the command, the target, the language and the options, made from the server's menu.
import { byId, inputById, make, prose } from "./dom.js";

export class Settings {
  #menu;
  #language = /** @type {HTMLSelectElement} */ (byId("language"));
  #statistics = inputById("show-statistics");
  #commands;
  #targets;
  /** @type {{option: MenuOption, input: HTMLInputElement}[]} */
  #options;

  /**
   * @param {Menu} menu
   * @param {() => void} onChange
   */
  constructor(menu, onChange) {
    this.#menu = menu;
    this.#commands = addSegments("commands", menu.commands);
    this.#targets = addSegments("targets", menu.targets);
    this.#language.append(...menu.languages.map(({ label }) => new Option(label)));
    this.#options = menu.options.map((option) => ({ option, input: addControl(option) }));
    byId("settings").onsubmit = (event) => event.preventDefault();
    byId("settings").oninput = () => {
      this.#refresh();
      onChange();
    };
    this.choices = {};
  }

  get command() {
    const index = this.#commands.findIndex((input) => input.checked);
    return /** @type {Menu["commands"][0]} */ (this.#menu.commands[index]);
  }

  /** None if the command takes none. */
  get target() {
    return this.#menu.targets[this.#targets.findIndex((input) => input.checked && !input.disabled)];
  }

  /**
   * What the controls say, for a link.
   * @returns {Choices}
   */
  get choices() {
    return {
      command: this.command.value,
      target: this.target?.value,
      language: this.#language.value,
      statistics: this.#statistics.checked,
      ...Object.fromEntries(
        this.#options.map(({ option, input }) => [
          option.field,
          option.kind === "switch" ? input.checked : input.value,
        ]),
      ),
    };
  }

  /** Whatever is missing or unknown gets its default. */
  set choices(choices) {
    choose(this.#commands, choices.command);
    choose(this.#targets, choices.target);
    this.#language.selectedIndex = Math.max(
      0,
      this.#menu.languages.findIndex(({ label }) => label === choices.language),
    );
    this.#statistics.checked = choices.statistics === true;
    for (const { option, input } of this.#options) {
      const value = choices[option.field];
      if (option.kind === "switch") input.checked = value === true;
      else input.value = typeof value === "string" ? value : "";
    }
    this.#refresh();
  }

  /** The same as the fields of a request. */
  get fields() {
    const fields = Object.fromEntries(
      this.#inUse().map(({ option, input }) => [option.field, fieldOf(option, input)]),
    );
    const language = this.#menu.languages[this.#language.selectedIndex]?.flags ?? [];
    return { ...fields, target: this.target?.value, flags: [language, fields.flags ?? []].flat() };
  }

  #inUse() {
    return this.#options.filter(
      ({ option, input }) =>
        !input.disabled && (option.kind === "switch" ? input.checked : input.value.trim()),
    );
  }

  #refresh() {
    const { value, targets } = this.command;
    for (const input of this.#targets) input.disabled = !targets.includes(input.value);
    if (targets.length && !this.target) choose(this.#targets, targets[0]);
    for (const { option, input } of this.#options) {
      input.disabled =
        option.commands?.includes(value) === false ||
        (option.target !== undefined && option.target !== this.target?.value);
    }
    const used = this.#inUse().length;
    Object.assign(byId("options-count"), { textContent: String(used), hidden: !used });
    byId("statistics").hidden = !this.#statistics.checked;
  }
}

/**
 * @param {string} id of the group
 * @param {{value: string, label: string}[]} choices
 */
function addSegments(id, choices) {
  return choices.map(({ value, label }) => {
    const input = make("input", { type: "radio", name: id, value });
    byId(id).append(make("label", {}, input, make("span", {}, label)));
    return input;
  });
}

/**
 * Checks the radio button of a value, or else the first.
 * @param {HTMLInputElement[]} inputs
 * @param {unknown} value
 */
function choose(inputs, value) {
  const input = inputs.find((each) => each.value === value) ?? inputs[0];
  if (input) input.checked = true;
}

/** @param {MenuOption} option */
function addControl({ field, kind, label, help, placeholder = "" }) {
  const hint = make("small", { id: `help-${field}` }, ...prose(help));
  const input = make("input", {
    placeholder,
    spellcheck: false,
    autocomplete: "off",
    autocapitalize: "off",
  });
  Object.assign(
    input,
    { switch: { type: "checkbox" }, count: { type: "number", min: "0" }, words: {} }[kind],
  );
  input.setAttribute("aria-describedby", hint.id);
  const control =
    kind === "switch"
      ? make("label", { className: "check" }, input, label)
      : make("label", { className: "field" }, label, input);
  byId("options").append(make("div", {}, control, hint));
  return input;
}

/**
 * Words are split at blanks outside quotes, as a shell splits them.
 * @param {MenuOption} option
 * @param {HTMLInputElement} input
 */
function fieldOf({ kind }, input) {
  if (kind === "switch") return input.checked;
  if (kind === "count") return input.valueAsNumber;
  const words = input.value.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
}
