/** What comes out of checking, comparing and searching. Fields are spelled as in the command line's JSON. */

import type { Tradition } from "./options.js";
import type { Columns, Notice, Raga, Span } from "./results.js";

interface Named {
  id: string;
  title: string | null;
  columns?: Columns;
}

/** A piece of a collection. */
interface Collected extends Named {
  /** Its place in the collection, counted from 0. */
  piece: number;
  /** In canonical spelling. */
  label: string | null;
}

/** Some notes of a piece, and where the first is written. */
interface Stretch extends Span {
  line: number | null;
  column: number | null;
  notes: string;
}

/** One way in which a piece departs from its raga or mode. */
export interface Finding extends Stretch {
  kind: "foreign" | "ascent" | "descent" | "move" | "missing_pakad" | "final" | "range" | "stretch";
  /** What is wrong, and what to do about it. */
  text: string;
}

/** What `pakad check --json` prints. */
export interface Checked extends Named {
  /** The raga or mode that it was checked against. */
  label: string;
  form: string | null;
  tradition: Tradition;
  findings: Finding[];
  /** What was assumed in order to read it in that raga or mode. */
  assumed: string[];
  notices: Notice[];
}

/** One raga of a comparison, with what the other lacks. */
export interface Side extends Raga {
  own_notes: string;
  own_phrases: string[];
  /** Moves among the shared notes that it makes often, and the other seldom or never. */
  own_moves: string[];
}

export interface Comparison {
  shared_notes: string;
  ragas: [Side, Side];
}

export interface Match extends Collected, Stretch {
  tradition: Tradition;
  edits: number;
  /** How far above the phrase it lies, in semitones or in steps. */
  shift: number;
  before: string;
  after: string;
  /** The syllables that are sung to it. */
  lyrics: string | null;
  volpiano: string | null;
}

/** Of the `of` pieces with a label, `pieces` have the phrase. */
export interface LabelCount {
  tradition: Tradition;
  label: string | null;
  matches: number;
  pieces: number;
  of: number;
}

export interface Found {
  count: number;
  /** In order of piece and place. */
  matches: Match[];
  summary: LabelCount[];
  /** How the phrase was read, and what a looser search would find. */
  remarks: string[];
  svg?: string;
}

/** Two melodies, note against note. */
export interface Alignment {
  /** How far above the first the second lies. */
  shift: number;
  edits: number;
  /** Whether a melody was too long, so that only its start is here. */
  cut: boolean;
  pairs: { a: string | null; b: string | null; change: "same" | "changed" | "dropped" | "added" }[];
}

export interface Relative extends Collected {
  /** From 0 to 1: about the share of the two melodies that they have in common. */
  similarity: number;
  shift: number;
  alignment?: Alignment;
}

export interface Relatives extends Named {
  /** Best first, and never the piece's own id. */
  similar: Relative[];
}

export interface Member extends Collected {
  /** The family's number, from 1 for the largest. */
  family: number;
  size: number;
}
