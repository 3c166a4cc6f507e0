// The parts of the page that know nothing of Heddle: the theme, the menus and a phone's pane switch.
import { byId } from "./dom.js";

const THEME = "heddle-theme";

export function setUpChrome() {
  setUpTheme();
  for (const menu of document.querySelectorAll("details")) {
    for (const type of ["pointerdown", "focusin"]) {
      addEventListener(
        type,
        ({ target }) => {
          if (target instanceof Node && !menu.contains(target)) menu.open = false;
        },
        true,
      );
    }
    menu.addEventListener("keydown", ({ key }) => {
      if (key !== "Escape") return;
      menu.open = false;
      menu.querySelector("summary")?.focus();
    });
  }
  byId("views").onchange = ({ target }) => {
    if (target instanceof HTMLInputElement) document.body.dataset.view = target.value;
  };
}

export function showSource() {
  if (document.body.dataset.view !== "source") byId("views").querySelector("input")?.click();
}

/** The system decides, until the button is pressed. */
function setUpTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement.dataset;
  const isDark = () => (root.theme ? root.theme === "dark" : system.matches);
  const press = () => {
    byId("theme").ariaPressed = String(isDark());
  };
  byId("theme").onclick = () => {
    root.theme = isDark() ? "light" : "dark";
    press();
    storage()?.setItem(THEME, root.theme);
  };
  root.theme = storage()?.getItem(THEME) ?? "";
  system.onchange = press;
  press();
}

function storage() {
  try {
    return localStorage;
  } catch {
    // The user has blocked it.
    return undefined;
  }
}
