/** The notation and the notes as they were read, with the evidence marked in both. */

import type { Evidence, Note, ReadError, Span } from "../lib/index.js";
import { type Child, element } from "./dom.js";

/** A longer piece is identified whole, but only its start is drawn. */
export const MOST_DRAWN = 3000;

type Drawn = (Node | string)[];

/** Gives the text of a note, and of what comes before it. */
interface Pen {
  note(note: Note): string;
  gap(note: Note, at: number): string;
}

/** The user's own text, where every note has a place in it. */
export function markedText(text: string, notes: Note[], evidence: Evidence): Drawn {
  let done = 0;
  // Spans may overlap, as when one sign stands for several notes.
  const upTo = (end = 0) => {
    const start = done;
    done = Math.max(done, end);
    return text.slice(start, done);
  };
  const drawn = draw(notes, evidence, { gap: (note) => upTo(note.span?.start), note: (note) => upTo(note.span?.end) });
  return notes.length > MOST_DRAWN ? drawn : [...drawn, text.slice(done).trimEnd()];
}

export function markedNotes(notes: Note[], evidence: Evidence): Drawn {
  const gap = (note: Note, at: number) => (at === 0 ? "" : note.starts_phrase ? "\n" : " ");
  return draw(notes, evidence, { gap, note: (note) => note.name });
}

function draw(notes: Note[], evidence: Evidence, pen: Pen): Drawn {
  const foreign = new Set(evidence.foreign);
  const phrases = merged(evidence.phrases.map((match) => match.notes));
  const drawn: Drawn = [];
  let mark: HTMLElement | undefined;
  const put = (child: Node | string) => (mark ? mark.append(child) : drawn.push(child));
  notes.slice(0, MOST_DRAWN).forEach((note, at) => {
    const gap = pen.gap(note, at);
    // A phrase may run on past lyrics or a heading, which are no part of it.
    if (gap.includes("\n")) mark = undefined;
    put(gap);
    if (!mark && phrases[0] && at >= phrases[0].start) {
      mark = element("mark.phrase");
      drawn.push(mark);
    }
    put(foreign.has(at) ? element("mark.foreign", pen.note(note)) : pen.note(note));
    if (at + 1 === phrases[0]?.end) {
      phrases.shift();
      mark = undefined;
    }
  });
  return drawn;
}

/** Phrases that share a note get one mark. They come in order of place. */
function merged(spans: Span[]): Span[] {
  const runs: Span[] = [];
  for (const span of spans) {
    const last = runs.at(-1);
    if (last && span.start < last.end) last.end = Math.max(last.end, span.end);
    else runs.push({ ...span });
  }
  return runs;
}

/** The part of its line around an error, with the fault marked. */
export function markedFault(text: string, error: ReadError): Child {
  if (error.line === null || error.column === null) return null;
  const line = Array.from(text.split(/\r\n|\r|\n/)[error.line - 1] ?? "");
  const start = error.column - 1;
  const end = start + Array.from(error.text ?? " ").length;
  const part = (from: number, to: number) => line.slice(Math.max(from, 0), to).join("");
  return element("pre", part(start - 60, start), element("mark.foreign", part(start, end)), part(end, end + 60));
}
