/** A piece as it was written and as it was read, which can be marked and played. */

import type { Notice, Span } from "../lib/index.js";
import type { Entry } from "./batch.js";
import { button, byId, type Child, element, fill, scrolling } from "./dom.js";
import { takenReading, tonesOf } from "./melody.js";
import { type Marks, MOST_DRAWN, markedNotes, markedText } from "./notes.js";
import { toggle } from "./sound.js";
import { staff } from "./staff.js";
import { counted, dialectName, sentence } from "./words.js";

export interface Score {
  element: HTMLElement;
  /** Redraws it with other marks. */
  mark(marks: Marks): void;
  /** A button that plays these notes, or all. */
  player(label: string, notes?: Span): HTMLElement;
}

export function score(entry: Entry, marks: Marks): Score {
  const { piece, text, answer } = entry;
  const { notes, dialect } = takenReading(entry);
  const isChant = piece.tradition === "chant";
  const written = scrolling(
    element(piece.roles.length > 0 ? "div.notation" : "div.notation.no-roles"),
    "Your notation",
  );
  const asRead = scrolling(element("pre.notes"), "The notes as they were read");
  const staves = scrolling(element("div.staff"), "The notes on a staff");
  const mark = (shown: Marks) => {
    if (text !== undefined) fill(written, markedText(text, piece, notes, shown));
    if (isChant) fill(staves, staff(notes, shown, Math.max(240, byId("output").clientWidth - 70)));
    fill(asRead, markedNotes(notes, shown));
  };
  const follow = (at?: number) => {
    for (const note of whole.querySelectorAll(".sounding")) note.classList.remove("sounding");
    for (const view of [written, staves, asRead]) {
      const note = view.querySelector(`[data-note="${at}"]`);
      note?.classList.add("sounding");
      const below = (note?.getBoundingClientRect().top ?? 0) - view.getBoundingClientRect().top;
      if (note && (below < 0 || below > view.clientHeight - 30)) view.scrollBy(0, below - 40);
    }
  };
  const player = (label: string, { start, end }: Span = { start: 0, end: notes.length }) => {
    const tones = async () => (await tonesOf(entry)).slice(start, end);
    const marker = (at?: number) => follow(at === undefined ? at : start + at);
    return button(label, (pressed) => toggle(pressed, tones, !isChant, marker), "button.small.play");
  };
  const { tonic } = answer.candidates[0];
  const heading = `${counted(notes.length, "note")}, read as ${dialectName(dialect)}${tonic ? `, named from Sa on ${tonic}` : ""}`;
  const whole = element(
    "div.score",
    text !== undefined && [element("h2", "Your notation"), written],
    element("div.heading", element("h2", heading), player("Hear it")),
    isChant && staves,
    asRead,
    notes.length > MOST_DRAWN && element("p.quiet", `The first ${MOST_DRAWN} are shown.`),
    sections(entry),
    piece.notices.map(noticeLine),
  );
  mark(marks);
  return { element: whole, mark, player };
}

function sections({ piece }: Entry): Child {
  const parts = piece.sections.map(({ kind, notes: { start, end } }) => {
    return `${kind.replace("_", " ")} (${start === end ? "left out" : `notes ${start + 1} to ${end}`})`;
  });
  return parts.length > 0 && element("p.quiet.sections", `Sections: ${parts.join(", ")}.`);
}

function noticeLine({ line, message, text }: Notice): HTMLElement {
  return element("p.remark.notice", sentence(`${line ? `line ${line}: ` : ""}${message}${text ? `: "${text}"` : ""}`));
}
