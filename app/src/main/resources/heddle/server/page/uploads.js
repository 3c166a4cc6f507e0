// Files that come from the chooser, or are dropped on the page alone or in folders.
import { capacity, tooLarge } from "./api.js";
import { fromArray } from "./bytes.js";
import { byId, inputById } from "./dom.js";
import { messageOf, toast } from "./toast.js";

/** @typedef {{name: string, file: File}} Named */

/** Of a folder, only these are taken beside sources and headers. */
const INCLUDED = [".inc", ".def"];

/**
 * @param {Menu} menu
 * @param {(files: SourceFile[]) => void} receive
 */
export function acceptUploads(menu, receive) {
  /** @param {Promise<Named[]> | Named[]} found */
  async function take(found) {
    try {
      const all = await found;
      if (!all.length) throw new Error("found no C or C++ file there");
      if (all.reduce((sum, { file }) => sum + file.size, 0) > capacity(menu)) throw tooLarge(menu);
      receive(await Promise.all(all.map(read)));
    } catch (error) {
      toast(messageOf(error));
    }
  }

  const chooser = inputById("chooser");
  byId("upload").onclick = () => chooser.click();
  chooser.onchange = () => {
    take(plain(chooser.files));
    chooser.value = "";
  };

  const drop = byId("drop");
  drop.ondragleave = () => {
    drop.hidden = true;
  };
  for (const type of /** @type {const} */ (["dragenter", "dragover", "drop"])) {
    // In the capturing phase, or the editor would take the event.
    addEventListener(
      type,
      (event) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        event.stopPropagation();
        drop.hidden = type === "drop";
        if (type === "drop") take(dropped(event.dataTransfer, [...menu.suffixes, ...INCLUDED]));
      },
      true,
    );
  }
}

/** @param {FileList | null} files */
const plain = (files) => Array.from(files ?? [], (file) => ({ name: file.name, file }));

/** @param {Named} named */
const read = async ({ name, file }) => ({
  name,
  bytes: fromArray(new Uint8Array(await file.arrayBuffer())),
});

/**
 * A lone folder stands for its contents.
 * @param {DataTransfer} transfer
 * @param {string[]} suffixes
 */
async function dropped(transfer, suffixes) {
  const entries = Array.from(transfer.items).flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory)) return plain(transfer.files);
  const root = entries.length === 1 ? `${entries[0]?.fullPath}/` : "/";
  const found = await below(entries, suffixes);
  return found
    .map(({ name, file }) => ({ name: name.slice(root.length), file }))
    .sort((a, b) => a.name.localeCompare(b.name));
}

/**
 * @param {FileSystemEntry[]} entries
 * @param {string[]} suffixes
 * @returns {Promise<Named[]>}
 */
async function below(entries, suffixes) {
  const found = [];
  for (const entry of entries.filter(({ name }) => !name.startsWith("."))) {
    if (entry.isDirectory) {
      const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
      /** @type {() => Promise<FileSystemEntry[]>} */
      const next = () => new Promise((resolve, reject) => reader.readEntries(resolve, reject));
      for (let some = await next(); some.length; some = await next())
        found.push(...(await below(some, suffixes)));
    } else if (suffixes.some((suffix) => entry.name.endsWith(suffix))) {
      /** @type {File} */
      const file = await new Promise((resolve, reject) =>
        /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
      );
      found.push({ name: entry.fullPath, file });
    }
  }
  return found;
}
