/** Wires the controls to the views, and keeps what is on show. */

import { loadFrom } from "../lib/index.js";
import { answerCards } from "./answer.js";
import { type Batch, type Entry, entryAt, readBatch } from "./batch.js";
import { checkCards } from "./check.js";
import { button, byId, type Child, element, fill, onChoose, onSubmit } from "./dom.js";
import { replaceText, startEditor, typed } from "./editor.js";
import { EXAMPLES } from "./examples.js";
import { listing, namesOf } from "./listing.js";
import { identifier, isArtifact, useOwn } from "./own.js";
import { hint, Pane } from "./pane.js";
import { ragaCards } from "./ragas.js";
import { searchCards } from "./search.js";
import { clearSettings, readOptions, startSettings } from "./settings.js";
import { type Source, sourceOf } from "./sources.js";
import { goTo, openTab, redraw, startTabs, type Tab } from "./tabs.js";
import { verdict } from "./words.js";

const TYPING_PAUSE_MS = 300;
const FILES = "Files may be text, Word, Excel, OpenDocument, HTML, Markdown, CSV, JSON, gabc, MIDI or MusicXML.";

const output = byId("output");
const batchPane = new Pane("batch");
const panes = {
  answer: new Pane("answer"),
  check: new Pane("check"),
  search: new Pane("search"),
  ragas: new Pane("ragas"),
};

/** The opened files stay open while the user types, to be searched. */
let opened: { files: File[]; sources?: Source[]; batch?: Batch } | undefined;
let showsFiles = false;
let batch: Batch | undefined;
let entry: Entry | undefined;
let isStale = false;
let pause = 0;

async function cards(tab: Tab): Promise<Child[]> {
  const searched = opened?.batch ?? batch;
  if (tab === "ragas") return ragaCards(identifier());
  if (tab === "search" && searched) return searchCards(searched, entry, (at) => showFound(searched, at));
  if (entry) return tab === "check" ? checkCards(entry) : answerCards(entry);
  if (batch || isStale) return [];
  return hint(
    tab === "search" ? "Open a collection to search it." : "Type a melody, pick an example, or open a file.",
    FILES,
  );
}

function dim(): void {
  clearTimeout(pause);
  isStale = true;
  output.ariaBusy = "true";
  output.classList.remove("typing");
  for (const pane of [batchPane, ...Object.values(panes)]) pane.dim();
}

/** Shows a batch, at the piece in this place or else at its first. */
async function show(read: () => Promise<Batch | undefined>, place?: number): Promise<boolean> {
  dim();
  const isShown = await batchPane.show(async (isCurrent) => {
    [batch, entry] = [undefined, undefined];
    const made = await read();
    const first = made?.entries[0];
    const chosen = made && first && place !== undefined ? await entryAt(made, place).catch(() => first) : first;
    if (!isCurrent()) return [];
    [batch, entry, isStale] = [made, chosen, false];
    if (opened && made && showsFiles) opened.batch = made;
    return [made && listing(made, chosen, (at) => select(made, at))];
  });
  if (!isShown) return false;
  drawOpened();
  await redraw();
  if (isStale && byId("batch").ariaBusy) return false;
  output.ariaBusy = null;
  byId("status").textContent = entry ? verdict(entry.answer) : byId("batch").textContent;
  return true;
}

async function select(from: Batch, at: number): Promise<void> {
  entry = await entryAt(from, at);
  byId("status").textContent = verdict(entry.answer);
  await redraw();
}

async function showFound(from: Batch, at: number): Promise<void> {
  showsFiles = from === opened?.batch;
  if (await show(async () => from, at)) await goTo("answer");
}

async function readCurrent(): Promise<Batch | undefined> {
  const [files, text] = [showsFiles ? opened : undefined, typed()];
  if (!files) return text.trim() ? readBatch(identifier(), [{ text }], readOptions()) : undefined;
  files.sources ??= await Promise.all(files.files.map(sourceOf));
  return readBatch(identifier(), files.sources, readOptions());
}

/** Reads again, and stays at the same piece. */
function update(): Promise<boolean> {
  return show(readCurrent, batch?.entries.includes(entry as Entry) || showsFiles ? entry?.at : undefined);
}

/** On a phone the result lies below the form, so the focus goes there. */
async function reveal(updating: Promise<boolean>): Promise<void> {
  if (!byId("ragas-view").hidden) openTab("answer");
  if (!(await updating) || output.offsetTop <= byId("form").offsetTop) return;
  output.focus({ preventScroll: true });
  output.scrollIntoView();
}

function drawOpened(): void {
  const use = (files: boolean) => () => {
    showsFiles = files;
    if (!files) opened = undefined;
    byId("choose").focus();
    show(readCurrent);
  };
  const names =
    opened && element("span", "Open: ", element("b", namesOf(opened.files.map(({ name }) => ({ name, text: "" })))));
  fill(byId("opened"), names && [names, !showsFiles && button("Show", use(true)), button("Close", use(false))]);
  byId("form").classList.toggle("set-aside", showsFiles);
}

function open(chosen: File[]): void {
  const files = chosen.filter((file) => !isArtifact(file));
  if (files.length < chosen.length) {
    byId<HTMLDetailsElement>("own-part").open = true;
    useOwn(chosen.filter(isArtifact), update);
  }
  if (files.length === 0) return;
  // Options that suited one file would misread the next.
  if (showsFiles) clearSettings();
  [opened, showsFiles] = [{ files }, true];
  reveal(show(readCurrent));
}

loadFrom(new URL("../lib/pakad/", import.meta.url));
startTabs((tab) => panes[tab].show(() => cards(tab)));
startSettings(update);
startEditor(() => {
  if (showsFiles) {
    clearSettings();
    [showsFiles, entry] = [false, undefined];
  }
  dim();
  output.classList.add("typing");
  pause = setTimeout(update, TYPING_PAUSE_MS);
});
for (const [name, text] of Object.entries(EXAMPLES)) {
  const pick = () => {
    clearSettings();
    replaceText(text);
    showsFiles = false;
    reveal(show(readCurrent));
  };
  byId("examples").append(element("li", button(name, pick)));
}

onSubmit("form", () => reveal(update()));
for (const id of ["check-form", "search-form", "ragas-form"]) {
  onSubmit(id, redraw);
  byId(id).addEventListener("change", ({ target }) => (target as HTMLInputElement).type === "text" || redraw());
}
onChoose("choose", "file", open);
onChoose("choose-own", "own-files", (files) => useOwn(files, update));
for (const type of ["dragover", "dragleave", "drop"] as const) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    byId("form").classList.toggle("dropping", type === "dragover");
    if (type === "drop") open(Array.from(event.dataTransfer.files));
  });
}

byId("unstarted").remove();
update();
