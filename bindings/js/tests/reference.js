/** Puts the reference cases to the command line, and to the package in Node or in a browser. */

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { CASES, COLLECTION, jsonLines, pakadJson, ROOT } from "./support.js";

/** @type {{ command: string, words: string[], options: Record<string, any> }[]} */
const commands = jsonLines(readFileSync(join(ROOT, "bindings/reference/commands.jsonl"), "utf8"));

export const INPUT = { cases: readFileSync(CASES, "utf8"), collection: readFileSync(COLLECTION, "utf8"), commands };

export function expected() {
  const replies = commands.map(({ command, words, options }) => {
    const flags = Object.entries(options).flatMap(([name, value]) => {
      return [`--${name.replaceAll("_", "-")}`, ...(value === true ? [] : [String(value)])];
    });
    if (command === "compare" || command === "ragas") return pakadJson("ragas", ...words, ...flags);
    return pakadJson(
      ...(command === "families" ? ["similar", "--families"] : [command]),
      ...words,
      COLLECTION,
      ...flags,
    );
  });
  const answers = pakadJson("identify", CASES, "--top", "1000");
  return { answers, withExamples: pakadJson("identify", CASES, "--with", COLLECTION), replies };
}

/** Runs in both, so it uses nothing from outside itself. @param {typeof INPUT & { url: string }} input */
export async function actual({ url, cases, collection, commands }) {
  /** @type {typeof import("pakad")} */
  const pakad = await import(url);
  const [casesFile, bytes] = [new TextEncoder().encode(cases), new TextEncoder().encode(collection)];
  const name = "collection.jsonl";
  const [pieces, learned] = [await pakad.collect({ name, bytes }), await pakad.withExamples({ name, bytes })];
  /** @type {Record<string, (words: string[], options: any) => Promise<unknown[]>>} */
  const jobs = {
    search: async ([phrase = ""], options) => (await pieces.search(phrase, options)).matches,
    similar: (_, options) => Promise.all(pieces.ids.map((id) => pieces.similar(id, options))),
    families: (_, options) => pieces.families(options),
    check: async (_, options) => (await pakad.checkFile(name, bytes, options)).pieces,
    compare: async ([first = "", second = ""], options) => [await pakad.compare(first, second, options)],
    ragas: ([raga], options) => pakad.ragas(raga, options),
  };
  const replies = [];
  for (const { command, words, options } of commands) {
    const renamed = Object.entries(options).map(([key, value]) => [
      key.replace(/_(.)/g, (_, c) => c.toUpperCase()),
      value,
    ]);
    replies.push(await jobs[command]?.(words, Object.fromEntries(renamed)));
  }
  return {
    answers: (await pakad.identifyFile("cases.jsonl", casesFile, { top: 1000 })).pieces,
    withExamples: (await learned.identifyFile("cases.jsonl", casesFile)).pieces,
    // Only the package numbers a collection's pieces.
    replies: JSON.parse(JSON.stringify(replies, (key, value) => (key === "piece" ? undefined : value))),
  };
}
