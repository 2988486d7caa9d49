/** Shows one piece's answer. */

import { type Answer, type Candidate, type Dialect, type Piece, raga } from "../lib/index.js";
import { button, type Child, element } from "./dom.js";
import { MOST_DRAWN, markedNotes, markedText } from "./notes.js";

const DIALECTS: Partial<Record<Dialect, string>> = {
  "sargam-m": "sargam (M is shuddha)",
  omenad: "Omenad keys",
  indic: "Indic script",
  western: "Western pitches",
  volpiano: "Volpiano",
  midi: "MIDI",
  musicxml: "MusicXML",
};

const ON_A_STAFF: Dialect[] = ["western", "midi", "musicxml"];

/** Each mode's name, final and reciting note. */
const MODES = [
  ["Dorian", "D", "A"],
  ["Hypodorian", "D", "F"],
  ["Phrygian", "E", "C"],
  ["Hypophrygian", "E", "A"],
  ["Lydian", "F", "C"],
  ["Hypolydian", "F", "A"],
  ["Mixolydian", "G", "D"],
  ["Hypomixolydian", "G", "C"],
] as const;

/** A percentage that never rounds to certainty either way. */
function percent(probability: number): string {
  if (probability < 0.0005) return "<0.1%";
  return probability >= 0.9995 ? ">99.9%" : `${(100 * probability).toFixed(1)}%`;
}

function named(answer: Answer, label: string): string {
  return answer.tradition === "chant" ? `Mode ${label}` : label;
}

export function sentence(text: string): string {
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}

export function verdict(answer: Answer): string {
  return answer.abstained ? "No clear answer" : named(answer, answer.candidates[0].label);
}

/** `text` is what was typed, if the piece did not come from a file. */
export async function answerCards(piece: Piece, answer: Answer, text?: string): Promise<HTMLElement[]> {
  const candidates = await Promise.all(answer.candidates.map((candidate) => candidateRow(answer, candidate)));
  candidates[0]?.querySelector("details")?.setAttribute("open", "");
  return [
    element("div.card", headline(piece, answer), reading(piece, answer, text)),
    element("div.card", element("h2", "Candidates"), element("ol.candidates", candidates), contrast(answer)),
  ];
}

function headline(piece: Piece, answer: Answer): Child[] {
  const [first] = answer.candidates;
  const other = answer.other_reading;
  const ma = (dialect: Dialect) => (dialect === "sargam" ? "tivra" : "shuddha");
  const remarks = [
    answer.abstained && sentence(answer.abstained),
    first.tonic && `The tonic was not given. ${first.label} fits with Sa on ${first.tonic}.`,
    other &&
      `M was read as ${ma(answer.dialect)} Ma. If it is ${ma(other.dialect)} (${percent(other.probability)} likely), this is ${other.label}.`,
    answer.label && `The piece labels itself “${named(answer, answer.label)}”, which has no say in the ranking.`,
  ];
  return [
    piece.title && element("p.title.quiet", piece.title),
    element(
      answer.abstained ? "p.verdict.doubtful" : "p.verdict",
      element("strong", verdict(answer)),
      !answer.abstained && element("span", percent(first.probability)),
    ),
    ...remarks.map((remark) => (remark ? element("p.remark", remark) : null)),
  ];
}

function reading(piece: Piece, answer: Answer, text?: string): Child[] {
  const { notes, dialect } = piece.alternative?.dialect === answer.dialect ? piece.alternative : piece;
  const { evidence } = answer;
  const [written, asRead] = [element("pre.notation"), element("pre.notes")];
  // Phrases overlap, so each has a button that marks it alone.
  const mark = (only?: string) => {
    const shown = { ...evidence, phrases: evidence.phrases.filter(({ phrase }) => !only || phrase === only) };
    written.replaceChildren(...markedText(text ?? "", notes, shown));
    asRead.replaceChildren(...markedNotes(notes, shown));
    for (const toggle of toggles) toggle.ariaPressed = String(toggle.textContent === only);
  };
  const toggles = [...new Set(evidence.phrases.map(({ phrase }) => phrase))].map((phrase) =>
    button(phrase, (toggle) => mark(toggle.ariaPressed === "true" ? undefined : phrase)),
  );
  mark();

  const first = named(answer, answer.candidates[0].label);
  const tonic = answer.candidates[0].tonic ?? null;
  const foreign = [...new Set(evidence.foreign.map((at) => notes[at]?.name ?? ""))];
  const key = (title: string, items: HTMLElement[]) =>
    items.length > 0 && element("p.key", element("span", title), items);
  const passed = piece.passed_over;
  return [
    text !== undefined && element("h2", "Your notation"),
    text !== undefined && written,
    element("h2", `${notes.length} ${notes.length === 1 ? "note" : "notes"}, read as ${DIALECTS[dialect] ?? dialect}`),
    asRead,
    tonic &&
      element(
        "p.quiet",
        `These names keep ${ON_A_STAFF.includes(dialect) ? "C" : "the written S"} as Sa. The phrases take ${tonic} as Sa.`,
      ),
    notes.length > MOST_DRAWN && element("p.quiet", `The first ${MOST_DRAWN} are shown.`),
    passed.length > 0 &&
      element("p.quiet", `Not taken as notes: ${passed.length > 1 ? "lines" : "line"} ${passed.join(", ")}.`),
    key(`Phrases of ${first}`, toggles),
    key(
      `Foreign to ${first}`,
      foreign.map((name) => element("mark.foreign", name)),
    ),
  ];
}

async function candidateRow(answer: Answer, { label, probability, tonic }: Candidate): Promise<HTMLElement> {
  const bar = element("span");
  bar.style.width = `${100 * probability}%`;
  const summary = element(
    "summary",
    element("span.name", element("b", named(answer, label)), tonic ? element("small", ` Sa on ${tonic}`) : null),
    element("span.bar", bar),
    element("span.probability", percent(probability)),
  );
  const rows = answer.tradition === "chant" ? modeFacts(label) : await ragaFacts(label);
  return element("li", element("details", summary, element("dl", rows.flat())));
}

function fact(term: string, name: string, ...values: string[]): Child[] {
  const given = values.filter(Boolean);
  return given.length > 0
    ? [
        element("dt", term),
        element(
          "dd",
          given.map((value) => element(name, value)),
        ),
      ]
    : [];
}

function modeFacts(label: string): Child[][] {
  const [name = "", final = "", tenor = ""] = MODES[Number(label) - 1] ?? [];
  return [fact("Name", "span", name), fact("Final", "code", final), fact("Tenor", "code", tenor)];
}

async function ragaFacts(label: string): Promise<Child[][]> {
  const facts = await raga(label);
  if (!facts) return [];
  return [
    fact("Aroh", "code", facts.aroh),
    fact("Avroh", "code", facts.avroh),
    fact("Pakad", "code", ...facts.phrases),
    fact("Thaat", "span", facts.thaat),
  ];
}

function contrast(answer: Answer): Child[] {
  const [first, second] = answer.candidates.map((candidate) => named(answer, candidate.label));
  if (!second) return [];
  const reasons = answer.evidence.contrast.map((reason) => element("li", reason));
  return [element("h2", `${first} or ${second}?`), element("ul.reasons", reasons)];
}
