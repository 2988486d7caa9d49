/** Draws a chant in square notes on four lines. */

import type { Note } from "../lib/index.js";
import { type Marks, MOST_DRAWN, phraseCover } from "./notes.js";

/** In pixels: from one step to the next, from one note to the next, and the room for the clef. */
const [STEP, ADVANCE, MARGIN] = [5, 15, 28];
const [C4, F4] = [28, 31];

function shape(tag: string, attributes: Record<string, string | number>, ...children: (Node | string)[]): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

/** A name such as `Bb4`, as steps above C0 and a sign. */
function placed({ name }: Note): { step: number; sign: string } {
  const [, letter = "C", sign = "", octave = "4"] = /^([A-G])([b#]?)(-?\d+)/.exec(name) ?? [];
  return { step: "CDEFGAB".indexOf(letter) + 7 * Number(octave), sign: { b: "♭", "#": "♯" }[sign] ?? "" };
}

/** The C or F clef, and its line from 0, that put the staff nearest to the middle of these steps. */
function clefFor(low: number, high: number): { step: number; bottom: number } {
  const onLines = (step: number, lines: number[]) => lines.map((line) => ({ step, bottom: step - 2 * line }));
  const clefs = [-7, 0, 7, 14].flatMap((shift) => [...onLines(C4 + shift, [3, 2, 1]), ...onLines(F4 + shift, [2])]);
  const distance = ({ bottom }: { bottom: number }) => Math.abs(bottom + 3 - (low + high) / 2);
  return clefs.reduce((best, clef) => (distance(clef) < distance(best) ? clef : best));
}

/** One picture for each line of music, in about this many pixels' width. */
export function staff(notes: Note[], marks: Marks, width: number): SVGElement[] {
  const places = notes.slice(0, MOST_DRAWN).map(placed);
  const [low, high] = [Math.min, Math.max].map((pick) => pick(...places.map(({ step }) => step))) as [number, number];
  const clef = clefFor(low, high);
  const top = Math.max(high, clef.bottom + 6) + 3;
  const y = (step: number) => (top - step) * STEP;
  const height = y(Math.min(low, clef.bottom) - 3);
  const [[holds], foreign] = [phraseCover(places.length, marks), new Set(marks.foreign)];
  const rule = (x1: number, x2: number, step: number) => shape("line", { x1, x2, y1: y(step), y2: y(step) });
  const square = (x: number, step: number, more = {}) =>
    shape("rect", { x, y: y(step) - 4, width: 8, height: 8, ...more });

  const systems: SVGElement[] = [];
  let x = Infinity;
  places.forEach(({ step, sign }, at) => {
    if (x + 3 * ADVANCE > width) {
      const isF = clef.step % 7 !== 0;
      const lines = [0, 2, 4, 6].map((line) => rule(0, width, clef.bottom + line));
      const stem = shape("rect", { x: 10, y: y(clef.step + 1), width: 1.5, height: 2 * STEP });
      const signs = [
        square(10, clef.step + 1),
        square(10, clef.step - 1),
        stem,
        ...(isF ? [square(1, clef.step)] : []),
      ];
      systems.push(shape("svg", { viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true" }, ...lines, ...signs));
      x = MARGIN;
    }
    const system = systems.at(-1) as SVGElement;
    if (at > 0 && notes[at]?.starts_phrase) {
      system.append(shape("line", { x1: x + 3, x2: x + 3, y1: y(clef.bottom), y2: y(clef.bottom + 6) }));
      x += ADVANCE - 4;
    }
    const advance = ADVANCE + (sign ? 9 : 0);
    if (holds[at])
      system.prepend(shape("rect", { class: "phrase", x: x - 3.5, y: 4, width: advance + 0.5, height: height - 8 }));
    if (sign) system.append(shape("text", { x: x - 2, y: y(step) + 4 }, sign));
    x += advance;
    const left = x - ADVANCE;
    for (let line = clef.bottom + 8; line <= step; line += 2) system.append(rule(left - 3, left + 11, line));
    for (let line = clef.bottom - 2; line >= step; line -= 2) system.append(rule(left - 3, left + 11, line));
    system.append(square(left, step, { "data-note": at, class: foreign.has(at) ? "foreign" : "" }));
  });
  return systems;
}
