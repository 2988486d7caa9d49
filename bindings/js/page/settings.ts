/** The reading options. */

import type { ReadOptions } from "../lib/index.js";
import { byId } from "./dom.js";

const PITCHES = ["C", "C#", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B"];

const controls = ["dialect", "tradition", "tonic", "column"].map((id) =>
  byId<HTMLSelectElement | HTMLInputElement>(id),
);

export interface Settings {
  options: ReadOptions;
  /** Those that are set, as their controls word them. */
  inWords: string[];
}

export function settings(): Settings {
  const set = controls.filter(({ value }) => value.trim());
  const worded = (control: (typeof set)[number]) => {
    const value = control instanceof HTMLSelectElement ? control.selectedOptions[0]?.text : control.value;
    return `${control.labels?.[0]?.firstChild?.textContent?.trim()}: ${value}`;
  };
  return { options: Object.fromEntries(set.map(({ id, value }) => [id, value.trim()])), inWords: set.map(worded) };
}

export function clearSettings(): void {
  for (const control of controls) control.value = "";
}

/** Sets one option as the user would, or with no arguments clears them all. */
export function choose(id?: keyof ReadOptions, value = ""): void {
  if (id) byId<HTMLSelectElement>(id).value = value;
  else clearSettings();
  controls[0]?.dispatchEvent(new Event("change"));
}

export function startSettings(onChange: () => void): void {
  byId("tonic").append(...PITCHES.map((pitch) => new Option(pitch)));
  for (const control of controls) control.addEventListener("change", onChange);
}
