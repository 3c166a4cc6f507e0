// The panel below the editors: every finding, and all that is known of the chosen one.
import { button, byId, code, count, make, prose, refill } from "./dom.js";

/** @typedef {[string, HTMLElement[]]} Row */

/** @type {Record<string, string>} */
const DIRECTIONS = {
  in: "to the device",
  out: "from the device",
  both: "to the device and back",
  neither: "allocated on the device",
};

/** @param {string} kind */
const badge = (kind) => make("span", { className: `badge ${kind}` }, kind);

/** @param {string} text */
const sentence = (text) => make("span", { className: "sentence" }, ...prose(text));

/**
 * @param {Finding[]} findings
 * @param {Finding | undefined} chosen
 * @param {boolean} named whether places need their file's name
 * @param {(finding: Finding) => void} choose
 */
export function showList(findings, chosen, named, choose) {
  const items = findings.map((finding) => {
    const item = button(
      () => choose(finding),
      badge(finding.kind),
      make("span", { className: "what" }, finding.message),
      make(
        "span",
        { className: "quiet" },
        named ? `${finding.file}:${finding.line}` : `line ${finding.line}`,
      ),
    );
    item.ariaCurrent = String(finding === chosen);
    return make("li", {}, item);
  });
  refill(byId("loops"), items);
}

/**
 * @param {Finding | undefined} finding
 * @param {string[]} notes about the open file
 * @param {{select: (span: Span) => void, ignoreCost: () => void}} actions
 */
export function showDetails(finding, notes, { select, ignoreCost }) {
  const details = byId("details");
  details.className = finding?.kind ?? "";
  details.replaceChildren(
    ...notes.map((note) => make("p", { className: "quiet" }, "Note: ", ...prose(note))),
  );
  if (!finding) {
    details.append(make("p", { className: "quiet" }, "Each verdict shows here, with its reasons."));
    return;
  }
  const { loop, construct, kind, message, line, column, lines } = finding;
  /** @param {Place} place */
  const pointer = (place) =>
    button(
      () => select(lines.span(place)),
      ...(place.length ? [code(lines.text(place))] : []),
      make("span", { className: "quiet" }, `line ${place.line}`),
    );
  /** @type {[string, Row[]]} */
  const [title, rows] = loop
    ? [headline(loop), rowsOf(loop, pointer, ignoreCost)]
    : construct
      ? [judgement(construct), construct.findings.flatMap((fault) => rowsOfFault(fault, pointer))]
      : [message, [["Go to", [pointer({ line, column, length: 0 })]]]];
  details.append(
    make("h2", {}, badge(kind), make("span", {}, ...prose(title))),
    make(
      "dl",
      {},
      ...rows.flatMap(([name, values]) =>
        values.length ? [make("dt", {}, name), make("dd", {}, ...values)] : [],
      ),
    ),
  );
}

/** @param {Construct} construct */
const judgement = ({ directive, verdict, reason, findings }) =>
  ({
    safe: `\`${directive}\` is right for every input and schedule`,
    faulty: `\`${directive}\` has ${count(findings.length, "fault")}`,
    undecided: `\`${directive}\` is undecided: ${reason}`,
  })[verdict];

/**
 * @param {Fault} fault
 * @param {(place: Place) => HTMLElement} pointer
 * @returns {Row[]}
 */
const rowsOfFault = ({ message, places, witness, fix }, pointer) => [
  ["Fault", [sentence(message)]],
  ["At", places.map(pointer)],
  ["Witness", witness ? [sentence(witness)] : []],
  ["Fix", fix ? [sentence(fix)] : []],
];

/** @param {Loop} loop */
function headline({ verdict, action, reason, restructured }) {
  if (restructured.length > 0) return `Part of a restructured nest: ${restructured.join(", ")}`;
  const guard = verdict === "guarded" ? " under a run-time guard" : "";
  const outcome =
    { serial: "Stays serial", unknown: "Left alone" }[verdict] ??
    {
      annotated: `Runs in parallel${guard}`,
      enclosed: `Parallel${guard}, and part of an annotated loop`,
      left: `Parallel${guard}, but left alone`,
    }[action];
  return reason ? `${outcome}: ${reason.message}` : `${outcome}`;
}

/**
 * @param {Loop} loop
 * @param {(place: Place) => HTMLElement} pointer
 * @param {() => void} ignoreCost
 * @returns {Row[]}
 */
function rowsOf(loop, pointer, ignoreCost) {
  const advice = loop.reason?.advice;
  const anyway = button(ignoreCost, "Annotate it anyway, with Least work set to 0");
  anyway.className = "action";
  const serial = loop.verdict === "serial";
  return [
    [serial ? "Conflict" : "Obstacle", loop.places.map(pointer)],
    [serial ? "Witness" : "Notes", loop.notes.filter((note) => note !== advice).map(sentence)],
    ["To unblock", advice?.includes("--min-work") ? [anyway] : advice ? [sentence(advice)] : []],
    ["Assumed", loop.assumed.map(sentence)],
    ["Guard", loop.conditions.map((each, i) => make("span", {}, i ? "and " : "", code(each)))],
    ["Clauses", loop.clauses.map(code)],
    [
      "Bounds",
      loop.bounds.map(({ name, range, read, written }) =>
        make(
          "span",
          {},
          written ? (read ? "reads and writes " : "writes ") : "reads ",
          code(range ?? name),
          range ? "" : ", with no known bounds",
        ),
      ),
    ],
    [
      "Transfers",
      loop.transfers.map(({ data, direction, bytes }) =>
        make(
          "span",
          { className: "sentence" },
          code(data),
          ` ${DIRECTIONS[direction]}, `,
          code(bytes),
          " bytes",
        ),
      ),
    ],
  ];
}
