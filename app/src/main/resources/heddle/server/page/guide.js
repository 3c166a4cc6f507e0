// The gallery of examples, and the tutorial that walks through some of them.
import { encode } from "./bytes.js";
import { button, byId, code, dialogById, make, prose } from "./dom.js";

/**
 * @param {Example | undefined} example
 * @returns {Workspace}
 */
export function workspaceOf(example) {
  const files = example?.files.map(({ name, text }) => ({ name, bytes: encode(text) })) ?? [];
  return { files, choices: { command: example?.command, target: example?.target } };
}

/**
 * @param {Menu} menu
 * @param {(workspace: Workspace) => void} load
 */
export function offerGallery(menu, load) {
  const dialog = dialogById("gallery");
  /** @type {(title: string, about: string, workspace: () => Workspace) => HTMLElement} */
  const card = (title, about, workspace) =>
    button(
      () => {
        dialog.close();
        load(workspace());
      },
      make("strong", {}, title),
      make("span", { className: "quiet" }, about),
      code(
        workspace()
          .files.map((file) => file.name)
          .join(" "),
      ),
    );
  byId("cards").append(
    ...menu.examples.map((example) =>
      card(example.title, example.about, () => workspaceOf(example)),
    ),
    card("Empty file", "Start from nothing.", () => ({
      files: [{ name: "main.c", bytes: "" }],
      choices: {},
    })),
  );
  byId("open-gallery").onclick = () => dialog.showModal();
}

/**
 * @param {Menu} menu
 * @param {(workspace: Workspace, loop: number) => void} load
 */
export function offerTutorial(menu, load) {
  const panel = byId("tutorial");
  const close = () => {
    panel.hidden = true;
    byId("open-tutorial").focus();
  };
  /** @param {number} index */
  function show(index) {
    const step = menu.tutorial[index];
    if (!step) return close();
    panel.hidden = false;
    byId("step-title").textContent = step.title;
    byId("step-text").replaceChildren(...prose(step.text));
    byId("step-count").textContent = `${index + 1} of ${menu.tutorial.length}`;
    byId("step-back").toggleAttribute("disabled", index === 0);
    byId("step-back").onclick = () => show(index - 1);
    byId("step-next").textContent = index + 1 < menu.tutorial.length ? "Next" : "Done";
    byId("step-next").onclick = () => show(index + 1);
    if (index === 0) byId("step-next").focus();
    load(workspaceOf(menu.examples[step.example]), step.loop);
  }
  byId("open-tutorial").onclick = () => show(0);
  byId("step-close").onclick = close;
}
