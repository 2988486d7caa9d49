/** Turns the user's files into what the package reads. */

import { convert, type Input } from "../lib/index.js";

/** The typed text, which has no name, or a file. A page of notation has its text, so that marks can be shown in it. */
export type Source = Exclude<Input, string> & {
  /** What the user calls it, where a document is read under another name. */
  shownAs?: string;
};

const DOCUMENT = /\.(docx|docm|odt|x?html?|md|markdown|xlsx|xlsm|ods)$/i;
const NO_PAGE = /\.(csv|tsv|jsonl?|ndjson|midi?|rmi|kar|xml|musicxml|mxl)$/i;
/** The most text in which the package gives notes their places. */
const LONGEST_PAGE = 4 << 20;

function decoded(bytes: Uint8Array): string | undefined {
  const encoding = { 65279: "utf-16be", 65534: "utf-16le" }[((bytes[0] ?? 0) << 8) | (bytes[1] ?? 0)] ?? "utf-8";
  try {
    const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
    return text.includes("\0") ? undefined : text;
  } catch {
    return undefined;
  }
}

/** Whatever is not plainly a page goes as bytes, and the reader says what is wrong with it. */
export async function sourceOf(file: File): Promise<Source> {
  const { name } = file;
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (DOCUMENT.test(name)) {
    const [only, ...more] = await convert(name, bytes).catch(() => []);
    const isPage = only?.name.endsWith(".txt") && more.length === 0;
    return isPage && only ? { ...only, shownAs: name } : { name, bytes };
  }
  const text = NO_PAGE.test(name) || bytes.length > LONGEST_PAGE ? undefined : decoded(bytes);
  return text === undefined ? { name, bytes } : { name, text };
}
