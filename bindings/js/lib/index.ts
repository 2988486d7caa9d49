/** Names the raga or church mode of a notated melody. The functions here use the shipped corpus. */

import { Identifier } from "./identifier.js";

export { LoadError, ReadError } from "./errors.js";
export type * from "./types.js";
export { Identifier };

const shipped = new Identifier();

/** Ranks the ragas or modes for a text: notation, with any `key: value` headers. */
export const identify = shipped.identify.bind(shipped);
/** Identifies every piece in a file, given its name and its bytes. */
export const identifyFile = shipped.identifyFile.bind(shipped);
/** The notes of a text, as Pakad takes them. It needs no corpus. */
export const read = shipped.read.bind(shipped);
/** Reads every piece in a file, given its name and its bytes. It needs no corpus. */
export const readFile = shipped.readFile.bind(shipped);
/** Looks a raga up by any of its names. */
export const raga = shipped.raga.bind(shipped);
/** The labels that an unknown name may have meant. */
export const suggest = shipped.suggest.bind(shipped);
/** What the corpus holds, and under what terms. Call it to load the corpus ahead of need. */
export const manifest = shipped.manifest.bind(shipped);
