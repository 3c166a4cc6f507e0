// A workspace as a URL's fragment, which browsers never send: "#1." and its deflated JSON.
import { capacity, tooLarge } from "./api.js";
import { fromArray, toArray } from "./bytes.js";

const VERSION = "1";

/** JSON may take six characters for a byte. */
const MOST_SWELLING = 6;

/** @param {Workspace} workspace */
export async function toFragment({ files, choices }) {
  const json = new Blob([JSON.stringify({ files, choices })]);
  const packed = await new Response(
    json.stream().pipeThrough(new CompressionStream("deflate")),
  ).arrayBuffer();
  const base64 = btoa(fromArray(new Uint8Array(packed)));
  return `#${VERSION}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/**
 * Anybody may have written a link, so its size and shape are checked.
 * @param {string} fragment
 * @param {Menu} menu
 * @returns {Promise<Workspace>}
 */
export async function fromFragment(fragment, menu) {
  const [, version, base64 = ""] = /^#(\d+)\.(.*)$/.exec(fragment) ?? [];
  if (version && version !== VERSION)
    throw new Error("this link is from a later release of Heddle");
  const damaged = new Error("this link is damaged, perhaps cut short");
  const large = tooLarge(menu);
  try {
    const packed = new Blob([toArray(atob(base64.replaceAll("-", "+").replaceAll("_", "/")))]);
    const unpacked = packed
      .stream()
      .pipeThrough(new DecompressionStream("deflate"))
      .pipeThrough(limited(MOST_SWELLING * capacity(menu), large));
    const { files, choices } = JSON.parse(await readAll(unpacked));
    if (!isFileList(files)) throw damaged;
    return { files: files.map(({ name, bytes }) => ({ name, bytes })), choices: { ...choices } };
  } catch (error) {
    throw error === large ? large : damaged;
  }
}

/**
 * @param {unknown} files
 * @returns {files is SourceFile[]}
 */
function isFileList(files) {
  return (
    Array.isArray(files) &&
    files.length > 0 &&
    files.every((file) => typeof file.name === "string" && file.bytes === atob(btoa(file.bytes)))
  );
}

/**
 * @param {number} most
 * @param {Error} refusal
 */
function limited(most, refusal) {
  let seen = 0;
  return new TransformStream({
    transform(chunk, stream) {
      seen += chunk.length;
      if (seen > most) throw refusal;
      stream.enqueue(chunk);
    },
  });
}

/** @param {ReadableStream} stream */
async function readAll(stream) {
  const reader = stream.pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) text += part.value;
  return text;
}
