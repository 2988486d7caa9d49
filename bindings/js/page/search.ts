/** The view that finds a phrase in a collection, and a piece's relatives. */

import type { Alignment, LabelCount, Match, Relative, SearchOptions } from "../lib/index.js";
import { type Batch, type Entry, titleOf } from "./batch.js";
import { bar, button, byId, type Child, element, scrolling } from "./dom.js";
import { faultText } from "./faults.js";
import { namesOf } from "./listing.js";
import { counted, named, percent, sentence } from "./words.js";

const [MOST_MATCHES, MOST_LABELS] = [200, 8];

/** Shows a piece of the collection. */
type Open = (at: number) => void;

const field = (id: string) => byId<HTMLInputElement>(id);

function searchOptions(): SearchOptions {
  return {
    transposed: field("transposed").checked,
    ignoreOctaves: field("ignore-octaves").checked,
    ignoreRepeats: field("ignore-repeats").checked,
    ignoreAccidentals: field("ignore-accidentals").checked,
    edits: Number(field("edits").value),
    at: (field("anchor").value || undefined) as SearchOptions["at"],
  };
}

export async function searchCards(batch: Batch, entry: Entry | undefined, open: Open): Promise<Child[]> {
  const phrase = field("phrase").value.trim();
  const failed = (error: unknown) => [element("p.error", faultText(error))];
  const found = phrase && element("div.card", await matchList(batch, phrase, open).catch(failed));
  return [found, entry && element("div.card", await relativeList(batch, entry, open))];
}

async function matchList(batch: Batch, phrase: string, open: Open): Promise<Child[]> {
  const collection = await batch.collection.get();
  const { matches, count, summary, remarks } = await collection.search(phrase, {
    ...searchOptions(),
    limit: MOST_MATCHES,
  });
  const pieces = summary.reduce((sum, row) => sum + row.pieces, 0);
  const heading = `${counted(count, "match", "matches")} in ${pieces} of ${counted(collection.ids.length, "piece")}`;
  return [
    element("p.verdict.minor", element("strong", heading)),
    ...remarks.map((remark) => element("p.quiet", sentence(byControl(remark)))),
    summary.some(({ label }) => label) && element("ol.ranking.labels", summary.slice(0, MOST_LABELS).map(labelRow)),
    count > 0 &&
      scrolling(
        element(
          "ol.matches",
          matches.map((match) => matchRow(match, open)),
        ),
        "Matches",
      ),
    count > MOST_MATCHES && element("p.quiet", `The first ${MOST_MATCHES} are listed.`),
  ];
}

/** A remark names the command line's options, which the page has other names for or lacks. */
function byControl(remark: string): string {
  return remark.replace(/\bignore-(\w+)/, "“Ignore $1”").replace(", which phrase-dialect chooses", "");
}

function labelRow({ tradition, label, pieces, of }: LabelCount): HTMLElement {
  const name = element("span", label ? named(tradition, label) : "No label");
  return element("li", element("p.none", name, bar(pieces / of), element("span.probability", `${pieces} of ${of}`)));
}

function matchRow(match: Match, open: Open): HTMLElement {
  const { label, tradition, start, end, edits, shift, lyrics } = match;
  const about = [
    label && named(tradition, label),
    `notes ${start + 1} to ${end}`,
    edits > 0 && counted(edits, "difference"),
    shift !== 0 && `shifted by ${shift}`,
    lyrics && `“${lyrics}”`,
  ];
  return element(
    "li",
    element(
      "p",
      button(titleOf(match), () => open(match.piece), "button.link"),
      element("small", ` ${about.filter(Boolean).join(", ")}`),
    ),
    element("code", `${match.before} `, element("mark.phrase", match.notes), ` ${match.after}`),
  );
}

async function relativeList(batch: Batch, entry: Entry, open: Open): Promise<Child[]> {
  const collection = await batch.collection.get();
  const [source] = entry.batch.sources;
  const options = { top: 5, align: true };
  const isInside = entry.batch === batch || !source;
  const all = isInside
    ? [await collection.similar(entry.at, options)]
    : await collection.similarTo(source, { ...options, onError() {} });
  const similar = all[isInside ? 0 : entry.at]?.similar ?? [];
  const name = entry.piece.title ?? (entry.batch.sources[0]?.name ? entry.piece.id : "the typed piece");
  const place = namesOf(batch.sources);
  const row = (relative: Relative) => {
    const label = relative.label && element("small", ` ${named(entry.piece.tradition, relative.label)}`);
    const summary = element(
      "summary",
      element("span.name", element("b", titleOf(relative)), label),
      bar(relative.similarity),
      element("span.probability", relative.similarity === 1 ? "100%" : percent(relative.similarity)),
    );
    const more = element(
      "div.more",
      relative.alignment && aligned(relative.alignment),
      element(
        "p",
        button("Show this piece", () => open(relative.piece)),
      ),
    );
    return element("li", element("details", summary, more));
  };
  return [
    element("h2", `Relatives of ${name}${place && ` in ${place}`}`),
    similar.length > 0
      ? element("ol.ranking.relatives", similar.map(row))
      : element(
          "p",
          "There is no other piece of its tradition to compare it with. Open a file that has several, or several files.",
        ),
  ];
}

function aligned({ pairs, edits, shift }: Alignment): Child[] {
  const columns = pairs.map(({ a, b, change }) =>
    element(`span.is-${change}`, element("span", a ?? "·"), element("span", b ?? "·")),
  );
  const moved = shift === 0 ? "" : `, once it is shifted by ${-shift}`;
  return [
    element("p.quiet", `Its notes are the lower row. It has ${counted(edits, "difference")}${moved}.`),
    scrolling(element("div.alignment", columns), "The two melodies, note against note"),
  ];
}
