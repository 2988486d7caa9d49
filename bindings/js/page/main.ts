/** Wires the form to the package. */

import { identify, identifyFile, LoadError, ReadError, type ReadOptions, read, readFile } from "../lib/index.js";
import { answerCards, sentence, verdict } from "./answer.js";
import { button, byId, type Child, element } from "./dom.js";
import { EXAMPLES } from "./examples.js";
import { markedFault } from "./notes.js";

const MOST_PIECES = 500;
const MOST_ERRORS = 5;
const TYPING_PAUSE_MS = 300;
const PITCHES = ["C", "C#", "D", "Eb", "E", "F", "F#", "G", "Ab", "A", "Bb", "B"];

const form = byId<HTMLFormElement>("form");
const notation = byId<HTMLTextAreaElement>("notation");
const chooser = byId<HTMLInputElement>("file");
const selects = ["dialect", "tradition", "tonic"].map((id) => byId<HTMLSelectElement>(id));

/** What to show: cards, what a screen reader hears of them, and a file's list of pieces. */
interface View {
  cards: HTMLElement[];
  status: string;
  batch?: HTMLElement;
}

/** The file on show, which takes the place of the text. */
let file: File | undefined;
let latest = 0;
let pause = 0;

/** `reveal` brings the result into sight, as on a phone it lies below the form. */
async function update(reveal: boolean): Promise<void> {
  clearTimeout(pause);
  const turn = ++latest;
  const text = notation.value;
  const options = Object.fromEntries(selects.map((select) => [select.id, select.value || undefined])) as ReadOptions;
  byId("output").setAttribute("aria-busy", "true");
  const view = await (file ? fileView(file, options) : textView(text, options)).catch((error) =>
    errorView(error, text),
  );
  // A slow fetch must not let an older answer replace a newer one.
  if (turn !== latest) return;
  byId("batch").replaceChildren(view.batch ?? "");
  show(view);
  byId("output").removeAttribute("aria-busy");
  if (reveal && byId("output").offsetTop > form.offsetTop) byId("output").scrollIntoView();
}

function show({ cards, status }: View): void {
  byId("result").replaceChildren(...cards);
  byId("status").textContent = status;
}

async function textView(text: string, options: ReadOptions): Promise<View> {
  if (!text.trim()) {
    const files = "Files may be text, gabc, CSV, JSON Lines, MIDI, MusicXML or SANGEET XML.";
    return {
      cards: [element("div.empty", element("p", "Type a melody or pick an example."), element("p.quiet", files))],
      status: "",
    };
  }
  const [piece, answer] = await Promise.all([read(text, options), identify(text, options)]);
  return { cards: await answerCards(piece, answer, text), status: verdict(answer) };
}

async function fileView(source: File, hints: ReadOptions): Promise<View> {
  const bytes = await source.arrayBuffer();
  const errors: ReadError[] = [];
  const options = { ...hints, limit: MOST_PIECES };
  // The shipped corpus answers every piece that can be read, so the two lists run in step.
  const { pieces, skipped } = await readFile(source.name, bytes, {
    ...options,
    onError: (error) => errors.push(error),
  });
  const answers = (await identifyFile(source.name, bytes, { ...options, onError() {} })).pieces;
  const view = async (at: number): Promise<View> => {
    const [piece, answer] = [pieces[at], answers[at]];
    if (!piece || !answer) return { cards: [], status: "No piece could be read." };
    return { cards: await answerCards(piece, answer), status: verdict(answer) };
  };

  const list = document.createElement("select");
  list.append(...answers.map((answer, at) => new Option(`${pieces[at]?.title ?? answer.id} → ${verdict(answer)}`)));
  list.addEventListener("change", async () => show(await view(list.selectedIndex)));
  const count = pieces.length === MOST_PIECES ? `The first ${MOST_PIECES} pieces` : `${pieces.length} pieces`;
  const batch = element(
    "div.card",
    element("p.file", source.name),
    pieces.length > 1 && element("label", count, list),
    pieces.length + errors.length === 0 && element("p.error", "No pieces were found."),
    Object.entries(skipped).map(([reason, rows]) => element("p.quiet", `Skipped ${rows}: ${reason}.`)),
    errors.slice(0, MOST_ERRORS).map((error) => element("p.error", error.message)),
    errors.length > MOST_ERRORS && element("p.error", `${errors.length - MOST_ERRORS} more could not be read.`),
  );
  return { ...(await view(0)), batch };
}

function errorView(error: unknown, text: string): View {
  const message = (error instanceof Error ? error.message : String(error)).replace(
    /^(\d+):(\d+)/,
    "line $1, column $2",
  );
  const help: Child[] = [
    error instanceof ReadError && markedFault(text, error),
    error instanceof LoadError && button("Try again", () => update(false)),
  ];
  return { cards: [element("div.card", element("p.error", sentence(message)), help)], status: message };
}

function open(chosen: File | undefined): void {
  if (!chosen) return;
  file = chosen;
  update(true);
}

byId("tonic").append(...PITCHES.map((pitch) => new Option(pitch)));
for (const [name, text] of Object.entries(EXAMPLES)) {
  const pick = () => {
    form.reset();
    notation.value = text;
    form.requestSubmit();
  };
  byId("examples").append(element("li", button(name, pick)));
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  if (notation.value.trim()) file = undefined;
  update(true);
});
notation.addEventListener("input", () => {
  file = undefined;
  clearTimeout(pause);
  pause = setTimeout(() => update(false), TYPING_PAUSE_MS);
});
notation.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
});
for (const select of selects) select.addEventListener("change", () => update(false));

byId("choose").addEventListener("click", () => chooser.click());
chooser.addEventListener("change", () => {
  open(chooser.files?.[0]);
  // Otherwise the same file, once edited, could not be chosen again.
  chooser.value = "";
});
for (const type of ["dragover", "dragleave", "drop"] as const) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    form.classList.toggle("dropping", type === "dragover");
    if (type === "drop") open(event.dataTransfer.files[0]);
  });
}

update(false);
