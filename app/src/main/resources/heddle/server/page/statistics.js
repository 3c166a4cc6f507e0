// The counts of an answer, as --stats gives them.
import { byId, count, make } from "./dom.js";

/** @type {(name: string, value: number, className?: string) => HTMLElement} */
const tile = (name, value, className = "") =>
  make("div", { className }, make("dt", {}, name), make("dd", {}, String(value)));

/** @type {(name: string, all: {verdict: string}[], verdicts: string[]) => HTMLElement[]} */
const tally = (name, all, verdicts) => [
  tile(name, all.length),
  ...verdicts.map((verdict) =>
    tile(verdict, all.filter((each) => each.verdict === verdict).length, verdict),
  ),
];

/**
 * @param {FileReport[]} reports
 * @param {string} command
 */
export function showStatistics(reports, command) {
  /** @param {keyof FileReport["statistics"]} field */
  const sum = (field) => reports.reduce((total, report) => total + report.statistics[field], 0);
  const constructs = reports.flatMap((report) => report.constructs ?? []);
  const loops = reports.flatMap((report) => report.loops);
  const tiles =
    command === "check"
      ? tally("directives", constructs, ["safe", "faulty", "undecided"])
      : [
          ...tally("loops", loops, ["parallel", "guarded", "serial", "unknown"]),
          tile("accesses seen", sum("accessesSeen")),
          tile("with bounds", sum("accessesBounded")),
          tile("directives", sum("directivesInserted")),
          tile("guards", sum("guardsInserted")),
        ];
  byId("statistics").replaceChildren(make("dl", {}, ...tiles));
}

/**
 * @param {Finding[]} findings
 * @param {string} command
 */
export function summary(findings, command) {
  /** @param {string} kind */
  const number = (kind) => findings.filter((each) => each.kind === kind).length;
  if (number("error")) return count(number("error"), "error");
  if (command === "check") {
    return findings.length
      ? `${number("safe")} safe, ${number("faulty")} faulty, ${number("undecided")} undecided`
      : "No directives";
  }
  const annotated = findings.filter((each) => each.loop?.action === "annotated");
  return findings.length
    ? `Annotated ${annotated.length} of ${count(findings.length, "loop")}`
    : "No loops";
}
