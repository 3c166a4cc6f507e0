// The row of files above the source, and the dialog that names one.
import { button, byId, dialogById, inputById, refill } from "./dom.js";

/**
 * @param {SourceFile[]} files
 * @param {SourceFile} open
 * @param {Finding[]} findings
 * @param {(file: SourceFile) => void} choose
 */
export function showTabs(files, open, findings, choose) {
  const tabs = files.map((file) => {
    const tab = button(() => choose(file), file.name);
    tab.ariaCurrent = String(file === open);
    tab.classList.toggle(
      "error",
      findings.some((each) => each.file === file.name && each.kind === "error"),
    );
    return tab;
  });
  refill(byId("tabs"), tabs);
  byId("remove").toggleAttribute("disabled", files.length === 1);
}

/**
 * @param {string} title
 * @param {string} suggestion
 * @param {SourceFile[]} others whose names are taken
 * @param {(name: string) => void} accept
 */
export function askName(title, suggestion, others, accept) {
  const dialog = dialogById("naming");
  const input = inputById("name");
  const check = () => {
    const name = input.value.trim();
    const plain =
      !/[\\;]/.test(name) && name.split("/").every((part) => !["", ".", ".."].includes(part));
    const taken = others.some((file) => file.name === name);
    input.setCustomValidity(
      taken
        ? "Another file has this name."
        : plain
          ? ""
          : "Give a name such as grid.h or src/main.c.",
    );
  };
  byId("naming-title").textContent = title;
  input.value = suggestion;
  input.oninput = check;
  check();
  byId("naming-cancel").onclick = () => dialog.close();
  byId("naming-form").onsubmit = (event) => {
    event.preventDefault();
    dialog.close();
    accept(input.value.trim());
  };
  dialog.showModal();
  input.select();
}
