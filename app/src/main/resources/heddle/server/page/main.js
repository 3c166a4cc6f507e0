// Starts the page, and ties its buttons and its address to the studio.
import { fetchMenu } from "./api.js";
import { setUpChrome } from "./chrome.js";
import { byId, count, dialogById, inputById } from "./dom.js";
import { copy, offerDownloads } from "./downloads.js";
import { offerGallery, offerTutorial, workspaceOf } from "./guide.js";
import { fromFragment, toFragment } from "./link.js";
import { Studio } from "./studio.js";
import { askName } from "./tabs.js";
import { messageOf, toast } from "./toast.js";
import { acceptUploads } from "./uploads.js";

/** The last of the steps that read or write the address. */
let queued = Promise.resolve();
/** The fragment of the entry in the browser's history to which the studio's files belong. */
let entry = location.hash;

setUpChrome();
const menu = await fetchMenu();
const studio = new Studio(menu, () => inTurn(remember));
const first = () => workspaceOf(menu.examples[0]);
const start = JSON.stringify({ ...studio.workspace, files: first().files });
const examples = new Set(
  menu.examples.map((example) => JSON.stringify(workspaceOf(example).files)),
);

/** Whether the files are an example's or empty, so that nothing of the user's is in them. */
const untouched = () =>
  examples.has(JSON.stringify(studio.files)) || studio.files.every((file) => !file.bytes);

/**
 * Packing a fragment takes time, and steps that overlap would write it into each other's entries.
 * @param {() => Promise<void>} step
 */
function inTurn(step) {
  queued = queued.then(step).catch((error) => toast(messageOf(error)));
  return queued;
}

/** Keeps the work in the address, where it outlasts a reload. */
async function remember() {
  const { workspace } = studio;
  const fragment = JSON.stringify(workspace) === start ? "" : await toFragment(workspace);
  if (location.hash !== entry) return;
  history.replaceState(null, "", location.pathname + fragment);
  entry = fragment;
}

/**
 * Loads other files. The user's own stay one step back in the browser's history.
 * @param {Workspace} workspace
 * @param {string} message
 */
function replace(workspace, message, place = 0) {
  return inTurn(async () => {
    if (!untouched()) {
      await remember();
      entry = await toFragment(workspace);
      history.pushState(null, "", entry);
      toast(message, () => history.back());
    }
    studio.load(workspace, place);
  });
}

function followAddress() {
  return inTurn(async () => {
    entry = location.hash;
    try {
      studio.load(entry ? await fromFragment(entry, menu) : first());
    } finally {
      if (!studio.files.length) studio.load(first());
    }
  });
}

/** @param {SourceFile[]} added */
async function receive(added) {
  const { files, choices } = studio.workspace;
  const kept = untouched()
    ? []
    : files.filter((file) => added.every(({ name }) => name !== file.name));
  await replace({ files: [...kept, ...added], choices }, `added ${count(added.length, "file")}`);
  if (added[0]) studio.switchTo(added[0]);
}

function addFile() {
  askName("New file", "header.h", studio.files, (name) => {
    const file = { name, bytes: "" };
    studio.files.push(file);
    studio.switchTo(file);
    studio.changed(0);
    studio.focus();
  });
}

const otherFiles = () => studio.files.filter((file) => file !== studio.open);

function renameFile() {
  askName("Rename", studio.open.name, otherFiles(), (name) => {
    studio.open.name = name;
    studio.switchTo(studio.open);
    studio.changed(0);
  });
}

async function share() {
  const address = new URL(await toFragment(studio.workspace), location.href);
  const link = inputById("link");
  const button = byId("copy-link");
  link.value = address.href;
  button.textContent = "Copy";
  button.onclick = () =>
    copy(link.value).then(
      () => button.replaceChildren("Copied"),
      () => link.select(),
    );
  dialogById("sharing").showModal();
  link.setSelectionRange(0, link.value.length, "backward");
  link.scrollLeft = 0;
}

offerGallery(menu, (workspace) => replace(workspace, "opened the example in place of your files"));
offerTutorial(menu, (workspace, loop) =>
  replace(workspace, "the tutorial took the place of your files", loop),
);
acceptUploads(menu, receive);
offerDownloads(
  (render) => studio.ask(render),
  () => studio.open.name,
);
byId("add").onclick = addFile;
byId("rename").onclick = renameFile;
byId("remove").onclick = () =>
  replace({ ...studio.workspace, files: otherFiles() }, `removed ${studio.open.name}`);
byId("share").onclick = share;
addEventListener("hashchange", followAddress);
addEventListener("keydown", (event) => {
  if (event.key !== "F8") return;
  event.preventDefault();
  studio.step(event.shiftKey ? -1 : 1);
});
await followAddress();
