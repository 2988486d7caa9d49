/** Names the raga or church mode of a notated melody. The functions here use the shipped corpora. */

import { Identifier } from "./identifier.js";

export type { Collection } from "./collection.js";
export { BuildError, LoadError, ReadError, type ReadErrorCode } from "./errors.js";
export type * from "./findings.js";
export type * from "./options.js";
export type * from "./results.js";
export { loadFrom, type ShippedFile } from "./shipped.js";
export { Identifier };

const shipped = new Identifier();

/** Ranks the ragas or modes for a text: notation, with any `key: value` headers. */
export const identify = shipped.identify.bind(shipped);
/** Identifies every piece of a text that may hold several. */
export const identifyAll = shipped.identifyAll.bind(shipped);
/** Identifies every piece in a file, given its name and its content. */
export const identifyFile = shipped.identifyFile.bind(shipped);
/** The notes of a text, as Pakad takes them. It needs no corpus. */
export const read = shipped.read.bind(shipped);
/** Reads every piece of a text that may hold several. It needs no corpus. */
export const readAll = shipped.readAll.bind(shipped);
/** Reads every piece in a file, given its name and its content. It needs no corpus. */
export const readFile = shipped.readFile.bind(shipped);
/** The plain text that is read of a document, of each of its sheets, or of HTML from the clipboard. */
export const convert = shipped.convert.bind(shipped);
/** Looks a raga up by any of its names, in one tradition's table. */
export const raga = shipped.raga.bind(shipped);
/** The ragas of this name in every table, or with no name all those of one table. An unknown name is an error. */
export const ragas = shipped.ragas.bind(shipped);
/** The labels that an unknown name may have meant. */
export const suggest = shipped.suggest.bind(shipped);
/** What a tradition's corpus holds, and under what terms. Call it to load the corpus ahead of need. */
export const manifest = shipped.manifest.bind(shipped);
/** Holds a text against a raga or mode: the one that is given, or else its own. */
export const check = shipped.check.bind(shipped);
/** Checks every piece in a file, given its name and its content. */
export const checkFile = shipped.checkFile.bind(shipped);
/** Sets two ragas side by side, with the notes, phrases and moves that tell them apart. */
export const compare = shipped.compare.bind(shipped);
/** Sets two texts note against note. It needs no corpus. */
export const align = shipped.align.bind(shipped);
/** Reads texts and files into a collection, to search for phrases and relatives. */
export const collect = shipped.collect.bind(shipped);
/** An identifier that also learns from your own labelled pieces, in memory. */
export const withExamples = shipped.withExamples.bind(shipped);
/** An identifier with your own ragas, forms and aliases on top of the tables. */
export const withEntries = shipped.withEntries.bind(shipped);
