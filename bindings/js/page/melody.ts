/** A piece's notes as the answer took them, which may be from another Sa or in another dialect. */

import { type Note, type Reading, read, type Tradition } from "../lib/index.js";
import type { Entry } from "./batch.js";
import { MOST_DRAWN } from "./notes.js";
import type { Tone } from "./sound.js";

/** Reads names that Pakad wrote itself. */
export async function notesNamed(names: string, tradition: Tradition): Promise<Note[]> {
  return (await read(names, { dialect: tradition === "carnatic" ? "swaras" : "sargam" })).notes;
}

export function takenReading({ piece, answer }: Entry): Reading {
  const { dialect, notes } = piece.alternative?.dialect === answer.dialect ? piece.alternative : piece;
  // A chant keeps its written pitch, even where the mode is found at another.
  const names = piece.tradition === "chant" ? undefined : answer.evidence.notes?.split(" ");
  return { dialect, notes: notes.map((note, at) => ({ ...note, name: names?.[at] ?? note.name })) };
}

/** Pitches from the Sa that was taken. A swara with no number sounds as the first candidate has it. */
export async function tonesOf(entry: Entry): Promise<Tone[]> {
  const { answer, piece, batch } = entry;
  const { tradition } = piece;
  const notes = takenReading(entry).notes.slice(0, MOST_DRAWN);
  if (tradition === "chant") return notes;
  const renamed = answer.evidence.notes ? await notesNamed(notes.map(({ name }) => name).join(" "), tradition) : notes;
  const facts = tradition === "carnatic" && (await batch.identifier.raga(answer.candidates[0].label, { tradition }));
  const scale = facts ? await notesNamed(`${facts.aroh} ${facts.avroh}`, tradition) : [];
  const octave = (pitch: number) => 12 * Math.floor(pitch / 12);
  return notes.map(({ name, beats, pitch: written }, at) => {
    const pitch = renamed[at]?.pitch ?? written;
    const variant = /\d/.test(name) ? undefined : scale.find((note) => note.name[0] === name[0]);
    return { beats, pitch: variant ? octave(pitch) + variant.pitch - octave(variant.pitch) : pitch };
  });
}
