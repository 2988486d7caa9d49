/** What goes in and what comes out. Results spell their fields as the command line's JSON does. */

import type { ReadError } from "./errors.js";

export type Tradition = "raga" | "chant";

/** A way of writing notes. In `sargam`, `M` is tivra Ma; in `sargam-m` it is shuddha. */
export type Dialect =
  "sargam" | "sargam-m" | "omenad" | "syllables" | "indic" | "western" | "volpiano" | "gabc" | "midi" | "musicxml";

export type Bytes = ArrayBuffer | ArrayBufferView;

/** Bytes, or where to find them: a URL or, in Node, a path. A function is not called until the bytes are needed. */
export type Source = string | URL | Bytes | (() => Bytes | Response | Promise<Bytes | Response>);

/** What to assume of pieces that do not say. The default is to go by the evidence. */
export interface ReadOptions {
  tradition?: Tradition | undefined;
  dialect?: Dialect | undefined;
  /** The pitch of Sa in MIDI, MusicXML and Western names, such as `C#` or `Db4`; or `unknown`. */
  tonic?: string | undefined;
  /** How long a flat lasts in chant. */
  flatScope?: "customary" | "note" | "word" | "bar" | "natural" | "ignore" | undefined;
}

export interface IdentifyOptions extends ReadOptions {
  /** How many candidates to give. The default is 5. */
  top?: number | undefined;
}

export interface FileOptions {
  /** Stop after this many pieces. */
  limit?: number | undefined;
  /** Receives what could not be read, so that the other rows go on. Without it, the first error is thrown. */
  onError?: ((error: ReadError) => void) | undefined;
}

/** The results for a file. */
export interface Batch<T> {
  pieces: T[];
  /** How many rows held nothing to read, by reason. */
  skipped: Record<string, number>;
}

/** From `start`, counted from 0, up to but not including `end`. */
export interface Span {
  start: number;
  end: number;
}

export interface Note {
  /** `N,` or `S'` in a raga, `Bb4` in a chant. */
  name: string;
  /** Semitones above madhya Sa, or above middle C in chant. */
  pitch: number;
  /** Whether it starts a line of sargam or a section of a chant. */
  starts_phrase: boolean;
  /** Its place in the string, as `slice` counts. Null in a file. */
  span: Span | null;
}

export interface Reading {
  dialect: Dialect;
  /** The main notes, without grace notes and holds. */
  notes: Note[];
}

export interface Piece extends Reading {
  id: string;
  title: string | null;
  /** Its own raga or mode. */
  label: string | null;
  tradition: Tradition;
  tonic_known: boolean;
  /** The lines, counted from 1, that were not taken as notes. */
  passed_over: number[];
  /** The other reading, where the spelling cannot settle the dialect. */
  alternative: Reading | null;
}

export interface Candidate {
  /** `"Yaman"` or `"7"`. */
  label: string;
  probability: number;
  /** The written note that is its Sa, where the tonic is unknown. */
  tonic?: string;
}

/** Why the first candidate comes first. Notes are indices into {@link Reading.notes}. */
export interface Evidence {
  phrases: { phrase: string; notes: Span }[];
  /** The notes that do not belong to it. */
  foreign: number[];
  /** What separates it from the second candidate, in sentences. */
  contrast: string[];
}

/** What `pakad identify --json` prints. */
export interface Answer {
  id: string;
  /** The piece's own label, in canonical spelling. It never affects the ranking. */
  label: string | null;
  tradition: Tradition;
  /** Best first, and given even when abstaining. */
  candidates: [Candidate, ...Candidate[]];
  /** Why the first candidate should not be taken as the answer. */
  abstained: string | null;
  /** The dialect that the first candidate is read in. */
  dialect: Dialect;
  /** What the other dialect would give, and how likely that reading is. */
  other_reading: { dialect: Dialect; label: string; probability: number } | null;
  evidence: Evidence;
}

/** A raga as the table gives it, in twelve-letter sargam. */
export interface Raga {
  name: string;
  aliases: string[];
  thaat: string;
  aroh: string;
  avroh: string;
  /** Its pakad and other characteristic phrases. */
  phrases: string[];
  vadi: string;
  samvadi: string;
  resting: string;
  weak: string;
  forbidden: string;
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
