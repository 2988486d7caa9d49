/** What comes out of reading and identifying. Fields are spelled as in the command line's JSON. */

import type { Dialect, Tradition } from "./options.js";

/** The results for a file, or for a text with several pieces. */
export interface Batch<T> {
  pieces: T[];
  /** How many rows held nothing to read, by reason. */
  skipped: Record<string, number>;
  /** What the command line would say once the reading is over. */
  remarks: string[];
}

/** A row or a sheet that held nothing to read. A private row has no id or title. */
export interface Skip {
  reason: string;
  /** As a spreadsheet shows it. */
  row: number | null;
  id: string | null;
  title: string | null;
}

/** The other columns of a piece's row, by name. */
export type Columns = Record<string, string>;

export interface PlainFile {
  name: string;
  text: string;
}

/** From `start`, counted from 0, up to but not including `end`. */
export interface Span {
  start: number;
  end: number;
}

export interface Note {
  /** `N,` or `S'` in a Hindustani raga, `N3.` in a Carnatic one, `Bb4` in a chant. */
  name: string;
  /** Semitones above madhya Sa, or above middle C in chant. */
  pitch: number;
  /** How long it sounds, holds included. */
  beats: number;
  /** Whether it starts a line of sargam or a section of a chant. */
  starts_phrase: boolean;
  /** Its place in the string, as `slice` counts. Null in bytes, and in a table's rows. */
  span: Span | null;
}

export interface Reading {
  dialect: Dialect;
  /** The main notes, without grace notes and holds. */
  notes: Note[];
}

/** What a line of a page is. */
export type Role = "title" | "field" | "theory" | "section" | "notes" | "lyrics" | "tala" | "strokes" | "other";

/** Something that the reader left out or assumed. */
export interface Notice {
  kind: "passed_over" | "unread" | "cut" | "assumed";
  message: string;
  line: number | null;
  column: number | null;
  text: string | null;
}

export interface Piece extends Reading {
  id: string;
  title: string | null;
  /** Its own raga or mode. */
  label: string | null;
  /** What else a chant's mode field said. */
  caveat: "transposed" | "special" | "doubtful" | "several" | "unrecognised" | null;
  genre: string | null;
  /** The psalm tone's ending that a chant's source names. */
  ending: string | null;
  visibility: "public" | "private";
  licence: string | null;
  source: string | null;
  /** Its row as a spreadsheet shows it. */
  row: number | null;
  tradition: Tradition;
  tonic_known: boolean;
  /** The lines, counted from 1, that were not taken as notes. */
  passed_over: number[];
  /** Each line of a page that is not blank, counted from 1. */
  roles: { line: number; role: Role }[];
  /** A chant's sections. Empty where it is all the chant proper. */
  sections: { kind: "chant" | "verse" | "psalm_tone" | "ending"; notes: Span }[];
  notices: Notice[];
  /** The other reading, where the spelling cannot settle the dialect. */
  alternative: Reading | null;
  columns?: Columns;
}

export interface Candidate {
  /** `"Yaman"` or `"7"`. */
  label: string;
  probability: number;
  /** The written note that is its Sa, where the tonic is unknown. */
  tonic?: string;
  /** The form that fits best, where the table has several and this is not the first. */
  form?: string;
}

/** Why the first candidate comes first. Notes are indices into {@link Reading.notes}. */
export interface Evidence {
  /** `phrase` has the piece's own notes, and `follows` the table's phrase that they follow. */
  phrases: { phrase: string; follows: string; notes: Span }[];
  /** The notes that do not belong to it. */
  foreign: number[];
  /** What separates it from the second candidate, in sentences. */
  contrast: string[];
  /** The notes as they were taken, where that is not as they were read: from another Sa, or in another dialect. */
  notes?: string;
}

/** What `pakad identify --json` prints. */
export interface Answer {
  id: string;
  /** The piece's own label, in canonical spelling. It never affects the ranking. */
  label: string | null;
  tradition: Tradition;
  /** Best first, and given even when abstaining. */
  candidates: [Candidate, ...Candidate[]];
  /** The probability that it is no raga or mode of the table. */
  none_of_these: number;
  /** Why the first candidate should not be taken as the answer. */
  abstained: string | null;
  /** The dialect that the first candidate is read in. */
  dialect: Dialect;
  /** What the other dialect would give, and how likely that reading is. */
  other_reading: { dialect: Dialect; label: string; probability: number } | null;
  /** What else was assumed in order to read it so, such as that its marks were lost. */
  assumed: string | null;
  /** It is left out if the option `evidence` is false. */
  evidence: Evidence;
  notices: Notice[];
  /** The piece as it was read, if the option `piece` is true. */
  piece?: Piece;
  columns?: Columns;
}

/** A raga as the table gives it, in its tradition's spelling. What the table does not give is empty. */
export interface Raga {
  name: string;
  tradition: Tradition;
  form: string;
  aliases: string[];
  thaat: string;
  mela: number | null;
  aroh: string;
  avroh: string;
  /** How many of the seven swaras it has going up and coming down. */
  jati: string;
  /** Its pakad and other characteristic phrases. */
  phrases: string[];
  /** In a Carnatic raga, its jiva swaras. */
  vadi: string;
  samvadi: string;
  resting: string;
  weak: string;
  forbidden: string;
  anya: string;
  time: string;
  allied: string[];
  /** The raga of the other Indian tradition that is most like it. */
  counterpart: string;
  other_forms: Raga[];
}

/** What a corpus holds, and under what terms. */
export interface Manifest {
  format: number;
  bytes: number;
  /** BLAKE3, in hexadecimal. */
  hash: string;
  tradition: Tradition;
  examples: number;
  model_composed: number;
  credits: { source: string | null; licence: string | null; pieces: number }[];
  /** Every label, with its number of examples. */
  labels: Record<string, number>;
}
