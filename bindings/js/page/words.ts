/** How the page words things. */

import type { Answer, Dialect, Tradition } from "../lib/index.js";

const DIALECTS: Partial<Record<Dialect, string>> = {
  "sargam-m": "sargam (M is shuddha)",
  omenad: "Omenad keys",
  indic: "Indic script",
  swaras: "Carnatic swaras",
  "swaras-12": "Carnatic swaras (twelve names)",
  western: "Western pitches",
  volpiano: "Volpiano",
  midi: "MIDI",
  musicxml: "MusicXML",
};

export const TRADITIONS: Record<Tradition, string> = { raga: "Hindustani", carnatic: "Carnatic", chant: "Chant" };

export function dialectName(dialect: Dialect): string {
  return DIALECTS[dialect] ?? dialect;
}

/** A percentage that never rounds to certainty either way. */
export function percent(probability: number): string {
  if (probability < 0.0005) return "<0.1%";
  return probability >= 0.9995 ? ">99.9%" : `${(100 * probability).toFixed(1)}%`;
}

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

export function listed(names: readonly string[]): string {
  return names.length > 4 ? `${names.slice(0, 3).join(", ")} and ${names.length - 3} more` : names.join(", ");
}

export function named(tradition: Tradition, label: string): string {
  return tradition === "chant" ? `Mode ${label}` : label;
}

/** Any first word of one letter but "a" is a note, whose case must stay. */
export function sentence(text: string): string {
  return text.replace(/^(a|[a-z](?=[a-z]))/, (first) => first.toUpperCase()).replace(/(?<![.?])$/, ".");
}

export function verdict(answer: Answer): string {
  return answer.abstained ? "No clear answer" : named(answer.tradition, answer.candidates[0].label);
}
