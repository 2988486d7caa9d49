/** What the tables say of a raga or a mode. Every line of notes can be played. */

import type { Raga, Tradition } from "../lib/index.js";
import { button, type Child, element } from "./dom.js";
import { notesNamed } from "./melody.js";
import { toggle } from "./sound.js";

/** Each mode's name, final and reciting note. */
const MODES = [
  ["Dorian", "D", "A"],
  ["Hypodorian", "D", "F"],
  ["Phrygian", "E", "C"],
  ["Hypophrygian", "E", "A"],
  ["Lydian", "F", "C"],
  ["Hypolydian", "F", "A"],
  ["Mixolydian", "G", "D"],
  ["Hypomixolydian", "G", "C"],
] as const;

const TERMS = {
  hindustani: { aroh: "Aroh", avroh: "Avroh", phrases: "Pakad", vadi: "Vadi", resting: "Rests on" },
  carnatic: { aroh: "Arohanam", avroh: "Avarohanam", phrases: "Prayogas", vadi: "Jiva", resting: "Nyasa" },
};

export function fact(term: string, ...values: Child[]): Child[] {
  const given = values.filter(Boolean);
  return given.length > 0 ? [element("dt", term), element("dd", given)] : [];
}

export function swaras(names: string): Child {
  return names && element("code", names);
}

export function phrases(tradition: Tradition, ...lines: string[]): Child[] {
  const playable = (line: string) =>
    button(line, (pressed) => toggle(pressed, () => notesNamed(line, tradition), true), "button.line-of-notes.play");
  return lines.map(playable);
}

export function modeFacts(label: string): Child[] {
  const [name, final = "", tenor = ""] = MODES[Number(label) - 1] ?? [];
  return [...fact("Name", name), ...fact("Final", swaras(final)), ...fact("Tenor", swaras(tenor))];
}

function termsOf(raga: Raga) {
  return raga.tradition === "carnatic" ? TERMS.carnatic : TERMS.hindustani;
}

export function scaleFacts(raga: Raga): Child[] {
  const terms = termsOf(raga);
  return [
    ...fact(terms.aroh, ...phrases(raga.tradition, raga.aroh)),
    ...fact(terms.avroh, ...phrases(raga.tradition, raga.avroh)),
  ];
}

export function phraseFacts(raga: Raga): Child[] {
  return fact(termsOf(raga).phrases, ...phrases(raga.tradition, ...raga.phrases));
}

export function parentFacts(raga: Raga): Child[] {
  return [...fact("Thaat", raga.thaat), ...fact("Mela", raga.mela !== null && String(raga.mela))];
}

export function weightFacts(raga: Raga): Child[] {
  const terms = termsOf(raga);
  return [
    ...fact(terms.vadi, swaras(raga.vadi)),
    ...fact("Samvadi", swaras(raga.samvadi)),
    ...fact(terms.resting, swaras(raga.resting)),
    ...fact("Weak", swaras(raga.weak)),
    ...fact("Anya", swaras(raga.anya)),
    ...fact("Time", raga.time),
  ];
}
