// What the page can point at in an answer: its loops, and the errors in Clang's messages.
import { Lines } from "./bytes.js";

const DIAGNOSTIC = /^(?:\.\/)*(.+?):(\d+):(?:(\d+):)? (?:fatal )?error: (.*)$/;
const INCLUDER = /^In file included from (?:\.\/)*(.+):(\d+):$/;

/**
 * @param {FileReport[]} reports
 * @param {SourceFile[]} files as they were sent
 * @returns {Finding[]}
 */
export function findingsOf(reports, files) {
  const texts = new Map(files.map((file) => [file.name, new Lines(file.bytes)]));
  const errors = reports.flatMap((report) => errorsOf(report, texts));
  // Each file that includes a header reports the header's errors.
  const distinct = new Map(
    errors.map((error) => [JSON.stringify([error.file, error.line, error.message]), error]),
  );
  const loops = reports.flatMap(({ path, loops }) =>
    loops.map((loop) => ({
      file: path,
      lines: texts.get(path) ?? new Lines(""),
      line: loop.line,
      column: loop.column,
      kind: loop.verdict,
      message: loop.function,
      loop,
    })),
  );
  return [...distinct.values(), ...loops];
}

/**
 * The one after or before another, going round.
 * @param {Finding[]} findings
 * @param {Finding | undefined} from
 * @param {1 | -1} direction
 */
export const neighbour = (findings, from, direction) =>
  findings.at(((from ? findings.indexOf(from) : -1) + direction) % findings.length);

/**
 * An error in a system header goes on the line that includes it, and one with no place on line 1.
 * @param {FileReport} report
 * @param {Map<string, Lines>} texts
 */
function errorsOf({ path, failure }, texts) {
  if (!failure) return [];
  /** @type {(file: string, line: number, column: number, message: string) => Finding} */
  const error = (file, line, column, message) => {
    const lines = texts.get(file) ?? new Lines("");
    return {
      file,
      lines,
      line: Math.max(1, Math.min(line, lines.starts.length)),
      column,
      kind: "error",
      message,
    };
  };
  const errors = [];
  let includer = { file: path, line: 1 };
  for (const text of failure.message.split("\n")) {
    const [, from = "", fromLine] = INCLUDER.exec(text) ?? [];
    if (texts.has(from)) includer = { file: from, line: Number(fromLine) };
    const [, file = "", line, column = "1", message] = DIAGNOSTIC.exec(text) ?? [];
    if (message === undefined) continue;
    errors.push(
      texts.has(file)
        ? error(file, Number(line), Number(column), message)
        : error(includer.file, includer.line, 1, `${file}:${line}: ${message}`),
    );
  }
  return errors.length ? errors : [error(path, 1, 1, failure.message.split("\n")[0] ?? "")];
}
