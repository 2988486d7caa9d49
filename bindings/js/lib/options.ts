/** What goes in. */

import type { ReadError } from "./errors.js";
import type { Skip } from "./results.js";

/** `raga` is Hindustani. */
export type Tradition = "raga" | "carnatic" | "chant";

/** A way of writing notes. In `sargam`, `M` is tivra Ma; in `sargam-m` it is shuddha. */
export type Dialect =
  | "sargam"
  | "sargam-m"
  | "omenad"
  | "syllables"
  | "indic"
  | "swaras"
  | "swaras-12"
  | "western"
  | "volpiano"
  | "gabc"
  | "midi"
  | "musicxml";

export type Bytes = ArrayBuffer | ArrayBufferView;

/** Bytes, or where to find them: a URL or, in Node, a path. A function is not called until the bytes are needed. */
export type Source = string | URL | Bytes | (() => Bytes | Response | Promise<Bytes | Response>);

/** A file's bytes; or its text, in which notes then have places; or, in Node, a `file:` URL to read as it goes. */
export type Content = Bytes | { text: string } | URL;

/** A text or a file, with any number of pieces. It may have options that are its alone. */
export type Input =
  string | (({ name: string; bytes: Bytes | URL } | { name?: string; text: string }) & { options?: ReadOptions });

export interface TraditionOption {
  tradition?: Tradition | "hindustani" | undefined;
}

/** What to assume of pieces that do not say. The default is to go by the evidence. */
export interface ReadOptions extends TraditionOption {
  dialect?: Dialect | undefined;
  /** The pitch of Sa in MIDI, MusicXML and Western names, such as `C#` or `Db4`; or `unknown`. */
  tonic?: string | undefined;
  /** How long a flat lasts in chant. */
  flatScope?: "customary" | "note" | "word" | "bar" | "natural" | "ignore" | undefined;
  /** The column or JSON field that holds the melody, in place of one with a usual name. */
  column?: string | undefined;
  /** Refuse a piece for any mark that cannot be read, where a few would leave gaps. */
  strict?: boolean | undefined;
}

export type IdentifyOptions = ReadOptions & AnswerOptions;

export interface AnswerOptions {
  /** How many candidates to give. The default is 5. */
  top?: number | undefined;
  /** False leaves `evidence` out of each answer, which is faster. */
  evidence?: boolean | undefined;
  /** True gives each answer its `piece`, as `read` would. */
  piece?: boolean | undefined;
}

export interface LossOptions {
  /** Receives what could not be read, so that the other rows go on. Without it, the first error is thrown. */
  onError?: ((error: ReadError) => void) | undefined;
  /** Receives each row that held nothing to read. */
  onSkip?: ((skip: Skip) => void) | undefined;
}

export interface FileOptions extends LossOptions {
  /** Stop after this many pieces. */
  limit?: number | undefined;
}

export interface BatchOptions<T> extends FileOptions {
  /** Receives each result as it is made. `pieces` then stays empty, so memory does not grow with the file. */
  onPiece?: ((result: T) => void) | undefined;
}

export type GatherOptions = ReadOptions & LossOptions;

/** A raga, a form of one, or more names for one, with the fields of the raga table. */
export interface RagaEntry {
  name: string;
  [field: string]: string | number | readonly string[];
}

export interface CheckOptions {
  /** The raga or mode to check against, in place of each piece's own. */
  raga?: string | undefined;
}

export interface SearchOptions {
  /** Find it at any pitch: by semitones in a raga, and by steps in chant or where the phrase is letters alone. */
  transposed?: boolean | undefined;
  /** Allow so many notes to be added, dropped or changed. */
  edits?: number | undefined;
  /** Find it only where a piece starts or ends. */
  at?: "start" | "end" | undefined;
  ignoreOctaves?: boolean | undefined;
  ignoreRepeats?: boolean | undefined;
  /** Go by letters alone, so that B flat is B, and komal is shuddha. */
  ignoreAccidentals?: boolean | undefined;
  /** The phrase's notation, where its spelling does not show it. */
  phraseDialect?: Dialect | undefined;
  /** Give only so many matches. The count and the summary are still of all. */
  limit?: number | undefined;
  /** True also draws the matches in staff notation. */
  svg?: boolean | undefined;
}

export interface SimilarOptions {
  /** How many melodies to give for each piece. The default is 10. */
  top?: number | undefined;
  /** True sets each one's notes beside the piece's. */
  align?: boolean | undefined;
}

export interface FamilyOptions {
  /** The similarity, from 0 to 1, that joins two melodies in a family. */
  threshold?: number | undefined;
}
