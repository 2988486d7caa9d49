/** Checks what callers pass, since a misspelt option would otherwise change an answer in silence. */

/** The type of each option. A count is a whole number from 1, and a `whole` may be 0 too. */
export type Types = Record<string, "string" | "boolean" | "number" | "function" | "count" | "whole">;

export const TRADITION: Types = { tradition: "string" };
export const READ: Types = {
  ...TRADITION,
  dialect: "string",
  tonic: "string",
  flatScope: "string",
  column: "string",
  strict: "boolean",
};
export const ANSWER: Types = { top: "count", evidence: "boolean", piece: "boolean" };
export const IDENTIFY: Types = { ...READ, ...ANSWER };
export const CHECK: Types = { raga: "string" };
export const SIMILAR: Types = { top: "count", align: "boolean" };
export const SEARCH: Types = {
  transposed: "boolean",
  edits: "whole",
  at: "string",
  ignoreOctaves: "boolean",
  ignoreRepeats: "boolean",
  ignoreAccidentals: "boolean",
  phraseDialect: "string",
  limit: "count",
  svg: "boolean",
};
export const LOSSES: Types = { onError: "function", onSkip: "function" };
export const BATCH: Types = { ...LOSSES, limit: "count", onPiece: "function" };

export function checked<T extends object>(options: T, ...groups: Types[]): T {
  if (typeof options !== "object" || options === null) throw new TypeError("options must be an object");
  for (const [key, value] of Object.entries(options)) {
    const type = groups.find((group) => Object.hasOwn(group, key))?.[key];
    if (!type) throw new TypeError(`unknown option ${key}: use ${groups.flatMap(Object.keys).join(", ")}`);
    if (value === undefined) continue;
    const least = type === "count" ? 1 : type === "whole" ? 0 : undefined;
    const wanted = least === undefined ? type : "number";
    if (typeof value !== wanted) throw new TypeError(`${key} must be a ${wanted}`);
    if (least !== undefined && !(Number.isInteger(value) && value >= least && value < 2 ** 32)) {
      throw new RangeError(`${key} must be a whole number from ${least}`);
    }
  }
  return options;
}

export function string(text: string): string {
  if (typeof text !== "string") throw new TypeError(`a string was expected, not this ${typeof text}`);
  return text;
}

export function list<T>(items: T | readonly T[]): T[] {
  return Array.isArray(items) ? [...items] : [items as T];
}
