// What the page can point at in an answer: its loops, its checked directives and its errors.
import { Lines } from "./bytes.js";

const DIAGNOSTIC = /^(?:\.\/)*(.+?):(\d+):(?:(\d+):)? (?:fatal )?error: (.*)$/;
const MISTAKE = /^line (\d+), column (\d+): (.*)$/;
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
  const verdicts = reports.flatMap(({ path, loops, constructs = [] }) => {
    /** @param {Loop | Construct} subject */
    const at = ({ line, column, verdict }) => ({
      file: path,
      lines: texts.get(path) ?? new Lines(""),
      line,
      column,
      kind: verdict,
    });
    return [
      ...loops.map((loop) => ({ ...at(loop), message: loop.function, loop })),
      ...constructs.map((construct) => ({
        ...at(construct),
        message: construct.directive,
        construct,
      })),
    ];
  });
  return [...distinct.values(), ...verdicts];
}

/** @param {Finding} finding */
export const isWrong = ({ kind }) => kind === "error" || kind === "faulty";

/**
 * The places that a verdict rests on, in groups, each with what it shows.
 * @param {Finding} finding
 * @returns {{places: Place[], words: string | undefined}[]}
 */
export function evidenceOf({ loop, construct }) {
  if (!loop) {
    return (construct?.findings ?? []).map(({ places, witness, message }) => ({
      places,
      words: witness ?? message,
    }));
  }
  const witness =
    loop.verdict === "serial" && loop.notes.find((note) => note !== loop.reason?.advice);
  return [{ places: loop.places, words: witness || loop.reason?.message }];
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
    const [, row, place, mistake] = MISTAKE.exec(text) ?? [];
    if (mistake) errors.push(error(path, Number(row), Number(place), mistake));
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
