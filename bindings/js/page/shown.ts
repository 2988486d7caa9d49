/** Keeps what is on show, and draws the views of it. */

import { answerCards } from "./answer.js";
import { type Batch, type Entry, entryAt, MOST_LISTED, readBatch } from "./batch.js";
import { checkCards } from "./check.js";
import { button, byId, type Child, element, fill } from "./dom.js";
import { typed } from "./editor.js";
import { listing } from "./listing.js";
import { identifier } from "./own.js";
import { hint, Pane } from "./pane.js";
import { ragaCards } from "./ragas.js";
import { searchCards } from "./search.js";
import { clearSettings, settings } from "./settings.js";
import { type Source, sourceOf } from "./sources.js";
import { goTo, redraw, type Tab } from "./tabs.js";
import { listed, verdict } from "./words.js";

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

export async function draw(tab: Tab): Promise<void> {
  if (!isStale || tab === "ragas") await panes[tab].show(() => cards(tab));
}

async function cards(tab: Tab): Promise<Child[]> {
  const searched = opened?.batch ?? batch;
  if (tab === "ragas") return ragaCards(identifier());
  if (tab === "search" && searched) return searchCards(searched, entry, (at) => showFound(searched, at));
  if (entry) return tab === "check" ? checkCards(entry) : answerCards(entry);
  if (showsFiles || typed().trim()) return [];
  return hint(
    tab === "search" ? "Open a collection to search it." : "Type a melody, pick an example, or open a file.",
    FILES,
  );
}

function dim(isTyping: boolean): void {
  clearTimeout(pause);
  isStale = true;
  output.ariaBusy = "true";
  output.classList.toggle("typing", isTyping);
  for (const pane of [batchPane, panes.answer, panes.check, panes.search]) pane.dim();
}

async function readCurrent(): Promise<Batch | undefined> {
  const [files, text] = [showsFiles ? opened : undefined, typed()];
  if (!files) return text.trim() ? readBatch(identifier(), [{ text }], settings()) : undefined;
  files.sources ??= await Promise.all(files.files.map(sourceOf));
  return readBatch(identifier(), files.sources, settings());
}

async function entryNear(made: Batch, place = 0): Promise<Entry | undefined> {
  const first = made.entries[0];
  return place >= MOST_LISTED
    ? entryAt(made, place).catch(() => first)
    : (made.entries.find(({ at }) => at === place) ?? first);
}

/** Shows a batch, at the piece in this place or else at its first. Says whether that is still what is wanted. */
async function show(place?: number, read = readCurrent): Promise<boolean> {
  dim(false);
  let made: Batch | undefined;
  let chosen: Entry | undefined;
  const list = async () => {
    made = await read();
    chosen = made && (await entryNear(made, place));
    return [made && listing(made, chosen, select)];
  };
  if (!(await batchPane.show(list, () => show(place, read)))) return false;
  [batch, entry, isStale] = [made, chosen, false];
  if (opened && made && showsFiles) opened.batch = made;
  drawOpened();
  await redraw();
  if (isStale) return false;
  output.ariaBusy = null;
  byId("status").textContent = entry ? verdict(entry.answer) : byId("batch").textContent;
  return true;
}

function select(chosen: Entry): void {
  entry = chosen;
  byId("status").textContent = verdict(chosen.answer);
  redraw();
}

async function showFound(from: Batch, at: number): Promise<void> {
  showsFiles = from === opened?.batch;
  if (await show(at, from.identifier === identifier() ? async () => from : readCurrent)) await goTo("answer");
}

function drawOpened(): void {
  const use = (keeps: boolean) => () => {
    if (showsFiles || keeps) clearSettings();
    [opened, showsFiles] = [keeps ? opened : undefined, keeps];
    byId("choose").focus();
    show();
  };
  const names = opened && element("span", "Open: ", element("b", listed(opened.files.map(({ name }) => name))));
  fill(byId("opened"), names && [names, !showsFiles && button("Show", use(true)), button("Close", use(false))]);
  byId("form").classList.toggle("set-aside", showsFiles);
}

/** Reads again, and stays at the same piece. */
export function update(): Promise<boolean> {
  return show(entry?.at);
}

export function showText(): Promise<boolean> {
  showsFiles = false;
  return show();
}

export function showFiles(files: File[]): Promise<boolean> {
  // Options that suited one file would misread the next.
  if (showsFiles) clearSettings();
  [opened, showsFiles, entry] = [{ files }, true, undefined];
  return show();
}

/** Dims the answer at once, and reads the text when the typing pauses. */
export function followTyping(): void {
  if (showsFiles) {
    clearSettings();
    [showsFiles, entry] = [false, undefined];
  }
  dim(true);
  pause = setTimeout(update, TYPING_PAUSE_MS);
}
