// The counts of an answer, as --stats gives them.
import { byId, count, make } from "./dom.js";

/** @param {FileReport[]} reports */
export function showStatistics(reports) {
  const loops = reports.flatMap((report) => report.loops);
  /** @param {keyof FileReport["statistics"]} field */
  const sum = (field) => reports.reduce((total, report) => total + report.statistics[field], 0);
  /** @type {(name: string, value: number, className?: string) => HTMLElement} */
  const tile = (name, value, className = "") =>
    make("div", { className }, make("dt", {}, name), make("dd", {}, String(value)));
  byId("statistics").replaceChildren(
    make(
      "dl",
      {},
      tile("loops", loops.length),
      ...["parallel", "guarded", "serial", "unknown"].map((verdict) =>
        tile(verdict, loops.filter((loop) => loop.verdict === verdict).length, verdict),
      ),
      tile("accesses seen", sum("accessesSeen")),
      tile("with bounds", sum("accessesBounded")),
      tile("directives", sum("directivesInserted")),
      tile("guards", sum("guardsInserted")),
    ),
  );
}

/** @param {Finding[]} findings */
export function summary(findings) {
  const loops = findings.filter((each) => each.loop);
  const annotated = loops.filter((each) => each.loop?.action === "annotated");
  const errors = findings.length - loops.length;
  if (errors) return count(errors, "error");
  return loops.length
    ? `Annotated ${annotated.length} of ${count(loops.length, "loop")}`
    : "No loops";
}
