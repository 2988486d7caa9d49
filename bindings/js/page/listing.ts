/** Shows what a text or the opened files held: the pieces to choose from, and all that could not be read. */

import { type Batch, type Entry, type Loss, MOST_LISTED, titleOf } from "./batch.js";
import { button, type Child, element, scrolling } from "./dom.js";
import { download } from "./download.js";
import { faultText, markedFault, skipText } from "./faults.js";
import { choose } from "./settings.js";
import type { Source } from "./sources.js";
import { counted, listed, sentence, verdict } from "./words.js";

const MOST_LOSSES = 2000;

export function namesOf(sources: Source[]): string {
  return listed(sources.map((source) => source.shownAs ?? source.name ?? ""));
}

export function listing(batch: Batch, shown: Entry | undefined, select: (entry: Entry) => void): Child {
  const { sources, settings, entries, losses, remarks } = batch;
  const names = namesOf(sources);
  const children = [
    names && element("p.file", names),
    settings.length > 0 &&
      element(
        "p.remark.settings",
        `Read with ${settings.join("; ")}. `,
        button("Clear the options", () => choose()),
      ),
    entries.length > 1 && chooser(batch, shown, select),
    entries.length + losses.length === 0 && element("p.error", "No pieces were found."),
    ...remarks.map((remark) => element("p.remark", sentence(remark))),
    ...lossList(batch),
    losses.some((loss) => "error" in loss && loss.error.code === "no_tonic") &&
      element(
        "p",
        button("Search for Sa", () => choose("tonic", "unknown")),
      ),
  ];
  return children.some(Boolean) && element("div.card", children);
}

function chooser(batch: Batch, shown: Entry | undefined, select: (entry: Entry) => void): HTMLElement {
  const entries = !shown || batch.entries.includes(shown) ? batch.entries : [...batch.entries, shown];
  const list = document.createElement("select");
  for (const entry of entries) {
    list.add(
      new Option(`${titleOf(entry.piece)} → ${verdict(entry.answer)}`, String(entry.at), false, entry === shown),
    );
  }
  list.addEventListener("change", () => select(entries[list.selectedIndex] as Entry));
  const count = `${batch.entries.length >= MOST_LISTED ? "The first " : ""}${counted(batch.entries.length, "piece")}`;
  const save = async (pressed: HTMLElement) => {
    pressed.ariaBusy = "true";
    await download(batch).catch((error) => pressed.after(element("p.error", faultText(error))));
    pressed.ariaBusy = null;
  };
  return element("div.row", element("label.wide", count, list), button("Download CSV", save, "button"));
}

function lossList({ losses, sources, entries }: Batch): Child[] {
  const item = (loss: Loss) => {
    const file = sources.length > 1 ? element("b", `${namesOf([loss.source])}: `) : null;
    if ("skip" in loss) return element("li.remark", file, skipText(loss.skip));
    const marked = "text" in loss.source && markedFault(loss.source.text, loss.error);
    return element("li.error", file, faultText(loss.error), marked);
  };
  if (losses.length === 0) return [];
  const errors = losses.filter((loss) => "error" in loss);
  const skips = losses.filter((loss) => "skip" in loss);
  const counts = [errors.length && `${errors.length} could not be read`, skips.length && `${skips.length} skipped`];
  const shown = (losses.length > MOST_LOSSES ? [...errors, ...skips].slice(0, MOST_LOSSES) : losses).map(item);
  const cut = losses.length > MOST_LOSSES ? `; the first ${MOST_LOSSES} are listed` : "";
  return [
    losses.length + entries.length > 1 && element("h2", counts.filter(Boolean).join(", ") + cut),
    scrolling(element("ul.losses", shown), "What could not be read"),
  ];
}
