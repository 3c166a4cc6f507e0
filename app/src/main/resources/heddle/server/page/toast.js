// One short message at a time, at the foot of the page.
import { button, byId } from "./dom.js";

const SHOWN_MILLISECONDS = 7000;
let timer = 0;

/**
 * @param {string} message
 * @param {() => void} [undo]
 */
export function toast(message, undo) {
  const element = byId("toast");
  const hide = () => element.replaceChildren();
  element.replaceChildren(capitalized(message));
  if (undo) {
    element.append(
      button(() => {
        hide();
        undo();
      }, "Undo"),
    );
  }
  clearTimeout(timer);
  timer = setTimeout(hide, SHOWN_MILLISECONDS);
}

/** @param {string} text */
const capitalized = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));
