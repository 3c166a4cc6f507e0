// The ways to take a result away: as files, and through the clipboard.
import { decode, toArray } from "./bytes.js";
import { button, byId, make } from "./dom.js";
import { messageOf, toast } from "./toast.js";

const KEPT_MILLISECONDS = 60_000;

/** Each is asked of the server under its `render` name. */
const RENDERED = [
  { render: "zip", label: "All results", name: "heddle.zip" },
  { render: "patch", label: "Patch", name: "heddle.patch" },
  { render: "html", label: "Report as a page", name: "report.html" },
  { render: "json", label: "Report as JSON", name: "report.json" },
  { render: "sarif", label: "Report as SARIF", name: "report.sarif" },
  { render: "csv", label: "Report as CSV", name: "report.csv" },
];

/**
 * Everything is made anew from the files as they stand, so that no download is stale.
 * @param {(render: string[]) => Promise<Answer>} ask
 * @param {() => string} openName
 */
export function offerDownloads(ask, openName) {
  /** The open file's output, and then the files that it needs. */
  async function result() {
    const name = openName();
    const answer = await ask([]);
    const file = answer.files.find((each) => each.name === name);
    if (!file) throw new Error("this file has errors, so it has no output");
    const report = answer.report.files.find((each) => each.path === name);
    return [
      { path: report?.outputPath ?? name, text: atob(file.base64) },
      ...(report?.beside ?? []),
    ].map(({ path, text }) => ({ name: path.slice(path.lastIndexOf("/") + 1), bytes: text }));
  }
  /** @type {(label: string, hint: string, get: () => Promise<SourceFile[]>) => HTMLElement} */
  const item = (label, hint, get) =>
    button(
      () => {
        byId("download-menu").removeAttribute("open");
        get().then(
          (files) => files.forEach(save),
          (error) => toast(messageOf(error)),
        );
      },
      label,
      make("small", {}, hint),
    );
  byId("downloads").append(
    item("Result", "this file", result),
    ...RENDERED.map(({ render, label, name }) =>
      item(label, name, async () => [
        { name, bytes: atob((await ask([render])).rendered?.[render] ?? "") },
      ]),
    ),
  );
  byId("copy").onclick = () =>
    result()
      .then(([file]) => copy(decode(file?.bytes ?? "")))
      .then(
        () => toast("copied the output"),
        (error) => toast(messageOf(error)),
      );
}

/** @param {SourceFile} file */
function save({ name, bytes }) {
  const href = URL.createObjectURL(
    new Blob([toArray(bytes)], { type: "application/octet-stream" }),
  );
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MILLISECONDS);
}

/**
 * Browsers give the clipboard only to pages on HTTPS or on this machine.
 * @param {string} text
 */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    throw new Error("the browser withholds the clipboard; select the text and copy it");
  }
}
