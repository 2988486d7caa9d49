/** Draws the user's text line by line, and the notes as they were taken, with marks in both. */

import type { Note, Piece, Span } from "../lib/index.js";
import { type Child, element } from "./dom.js";

/** A longer piece is identified whole, but only its start is drawn. */
export const MOST_DRAWN = 3000;
const MOST_LINES = 2000;

/** Both count notes. */
export interface Marks {
  phrases: Span[];
  foreign: number[];
}

/** A note, or what lies between two. */
interface Token {
  text: string;
  note?: number;
  inPhrase: boolean;
}

/** Whether a phrase holds each note, and whether one also holds the note before it. */
export function phraseCover(count: number, { phrases }: Marks): [holds: boolean[], joins: boolean[]] {
  const cover = (skip: number) => {
    const covered = Array<boolean>(count).fill(false);
    for (const { start, end } of phrases) covered.fill(true, start + skip, end);
    return covered;
  };
  return [cover(0), cover(1)];
}

function tokens(notes: Note[], marks: Marks, write: (note: Note, at: number) => [gap: string, own: string]): Token[] {
  const drawn = notes.slice(0, MOST_DRAWN);
  const [holds, joins] = phraseCover(drawn.length, marks);
  return drawn.flatMap((note, at) => {
    const [gap, own] = write(note, at);
    return [
      // A phrase may run on past lyrics or a heading, which are no part of it.
      { text: gap, inPhrase: joins[at] === true && !/[\r\n]/.test(gap) },
      { text: own, note: at, inPhrase: holds[at] === true },
    ];
  });
}

function lines(all: Token[], marks: Marks): Child[][] {
  const foreign = new Set(marks.foreign);
  const drawn: Child[][] = [[]];
  let mark: HTMLElement | undefined;
  for (const { text, note, inPhrase } of all) {
    text.split(/\r\n|\r|\n/).forEach((part, at) => {
      if (at > 0) drawn.push([]);
      if (at > 0 || !inPhrase) mark = undefined;
      if (!part) return;
      const child = note === undefined ? part : element(foreign.has(note) ? "mark.foreign" : "span", part);
      if (typeof child !== "string") child.dataset.note = String(note);
      if (inPhrase && !mark) {
        mark = element("mark.phrase");
        drawn.at(-1)?.push(mark);
      }
      mark ? mark.append(child) : drawn.at(-1)?.push(child);
    });
  }
  return drawn;
}

/** The piece's own lines of the text, each with its number and its role. */
export function markedText(text: string, piece: Piece, notes: Note[], marks: Marks): Child[] {
  let done = 0;
  // Spans may overlap, as when one sign stands for several notes.
  const upTo = (end = 0) => {
    const start = done;
    done = Math.max(done, end);
    return text.slice(start, done);
  };
  const written = tokens(notes, marks, ({ span }) => [upTo(span?.start), upTo(span?.end)]);
  const lineOf = (offset = 0) => text.slice(0, offset).split(/\r\n|\r|\n/).length;
  const first = Math.min(lineOf(notes[0]?.span?.start), piece.roles[0]?.line ?? Infinity);
  const isCut = notes.length > MOST_DRAWN;
  const last = Math.max(lineOf(done), isCut ? 0 : (piece.roles.at(-1)?.line ?? 0));
  const roles = new Map(piece.roles.map(({ line, role }) => [line, role]));
  return lines(isCut ? written : [...written, { text: text.slice(done), inPhrase: false }], marks)
    .slice(first - 1, Math.min(last, first + MOST_LINES))
    .map((line, at) => {
      const role = roles.get(first + at);
      const margin = [element("span.number", String(first + at)), element("span.role", role)];
      return element(`div.line.is-${role ?? "plain"}`, margin, element("span.text", line));
    });
}

export function markedNotes(notes: Note[], marks: Marks): Child[] {
  const written = tokens(notes, marks, (note, at) => [at === 0 ? "" : note.starts_phrase ? "\n" : " ", note.name]);
  return lines(written, marks).flatMap((line, at) => (at > 0 ? ["\n", ...line] : line));
}
