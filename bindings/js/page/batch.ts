/** Identifies the pieces of the typed text or of the opened files. */

import type {
  Answer,
  BatchOptions,
  Collection,
  Identifier,
  IdentifyOptions,
  Piece,
  ReadError,
  ReadOptions,
  Skip,
} from "../lib/index.js";
import { Lazy } from "../lib/lazy.js";
import type { Settings } from "./settings.js";
import type { Source } from "./sources.js";

/** More are searched and downloaded, but not listed. */
export const MOST_LISTED = 500;

export interface Entry {
  answer: Answer;
  piece: Piece;
  /** The text that its notes have places in. */
  text: string | undefined;
  batch: Batch;
  /** Its place in the batch's collection. */
  at: number;
}

export type Loss = { source: Source } & ({ error: ReadError } | { skip: Skip });

export interface Batch {
  identifier: Identifier;
  /** Each with the options that it was read by. */
  sources: Source[];
  /** The options that the user had set, in words. */
  settings: string[];
  entries: Entry[];
  losses: Loss[];
  remarks: string[];
  collection: Lazy<Collection>;
}

export function identifySource(identifier: Identifier, source: Source, more: IdentifyOptions & BatchOptions<Answer>) {
  const options = { ...source.options, ...more, piece: true };
  if ("bytes" in source) return identifier.identifyFile(source.name, source.bytes, options);
  const { name, text } = source;
  return name === undefined ? identifier.identifyAll(text, options) : identifier.identifyFile(name, { text }, options);
}

/** A score that does not say where Sa lies has it searched for. */
async function settled(identifier: Identifier, source: Source, options: ReadOptions): Promise<Source> {
  const errors: ReadError[] = [];
  const given = { ...source, options };
  const { pieces } = await identifySource(identifier, given, {
    limit: 1,
    evidence: false,
    onError: (it) => errors.push(it),
  });
  const lacksSa = pieces.length === 0 && errors.some(({ code }) => code === "no_tonic");
  return lacksSa ? { ...source, options: { ...options, tonic: "unknown" } } : given;
}

export async function readBatch(
  identifier: Identifier,
  given: Source[],
  { options, inWords }: Settings,
): Promise<Batch> {
  const sources = await Promise.all(given.map((source) => settled(identifier, source, options)));
  const collection = new Lazy(() => identifier.collect(sources, { onError() {} }));
  const batch: Batch = { identifier, sources, settings: inWords, entries: [], losses: [], remarks: [], collection };
  let at = 0;
  for (const source of sources) {
    if (at >= MOST_LISTED) break;
    const { remarks } = await identifySource(identifier, source, {
      limit: MOST_LISTED - at,
      onPiece(answer) {
        const piece = answer.piece as Piece;
        const text = "text" in source && piece.notes[0]?.span ? source.text : undefined;
        batch.entries.push({ answer, piece, text, batch, at: at++ });
      },
      onError(error) {
        // Such a piece was read, so the collection has it.
        if (error.code === "no_corpus") at++;
        batch.losses.push({ source, error });
      },
      onSkip: (skip) => batch.losses.push({ source, skip }),
    });
    batch.remarks.push(...remarks.filter((remark) => !remark.startsWith("skipped")));
  }
  return batch;
}

/** Any piece of the collection, listed or not. */
export async function entryAt(batch: Batch, at: number): Promise<Entry> {
  const listed = batch.entries.find((entry) => entry.at === at);
  if (listed) return listed;
  const answer = await (await batch.collection.get()).identify(at, { piece: true });
  return { answer, piece: answer.piece as Piece, text: undefined, batch, at };
}

export function titleOf({ title, id }: { title: string | null; id: string }): string {
  return title ?? id;
}
