/** The view that looks a raga up, or sets two side by side. */

import type { Identifier, Raga, Side, Tradition } from "../lib/index.js";
import { button, byId, type Child, element, fill } from "./dom.js";
import { fact, parentFacts, phraseFacts, phrases, scaleFacts, swaras, weightFacts } from "./facts.js";
import { hint } from "./pane.js";
import { goTo } from "./tabs.js";
import { TRADITIONS } from "./words.js";

const table = byId<HTMLSelectElement>("table");
const fields = [byId<HTMLInputElement>("first-raga"), byId<HTMLInputElement>("second-raga")] as const;

export function lookUp(tradition: Tradition | "", first: string, second = ""): void {
  [table.value, fields[0].value, fields[1].value] = [tradition, first, second];
  goTo("ragas");
}

/** Offers a tradition's labels as a field is typed in. */
export async function offerLabels(id: string, identifier: Identifier, tradition?: Tradition): Promise<void> {
  const { labels } = await identifier.manifest({ tradition });
  fill(
    byId(id),
    Object.keys(labels).map((label) => new Option(label)),
  );
}

export async function ragaCards(identifier: Identifier): Promise<Child[]> {
  const tradition = (table.value || undefined) as Tradition | undefined;
  const [first, second] = fields.map(({ value }) => value.trim()).filter(Boolean);
  await offerLabels("raga-names", identifier, tradition);
  if (!first)
    return hint("Name a raga, or two to compare.", "Any spelling will do, in Latin letters or an Indian script.");
  if (!second) {
    const found = await identifier.ragas(first, { tradition });
    return found.flatMap((raga) => [raga, ...raga.other_forms]).map(entryCard);
  }
  const { shared_notes, ragas } = await identifier.compare(first, second, { tradition });
  const shared = element("p.key", element("span.quiet", "Notes that both have"), swaras(shared_notes) || "none");
  return [element("div.card", shared), element("div.sides", ragas.map(sideCard))];
}

function title(raga: Raga): HTMLElement {
  const form = raga.form && element("span", `${raga.form} form`);
  return element(
    "p.verdict.minor",
    element("strong", raga.name),
    form,
    element("small.tag", TRADITIONS[raga.tradition]),
  );
}

function entryCard(raga: Raga): HTMLElement {
  const beside = (tradition: Tradition | "") => (other: string) =>
    other && button(other, () => lookUp(tradition, raga.name, other));
  const facts = [
    ...[scaleFacts, phraseFacts, parentFacts, weightFacts].map((part) => part(raga)),
    fact("Jati", raga.jati),
    fact("Allied", ...raga.allied.map(beside(raga.tradition))),
    fact(raga.tradition === "raga" ? "Carnatic" : "Hindustani", beside("")(raga.counterpart)),
    fact("Also called", raga.aliases.join(", ")),
  ];
  return element("div.card", title(raga), element("dl", facts.flat()));
}

function sideCard(side: Side): HTMLElement {
  const own = [
    fact("Notes", swaras(side.own_notes)),
    fact("Phrases", ...phrases(side.tradition, ...side.own_phrases)),
    fact("Moves", ...phrases(side.tradition, ...side.own_moves)),
  ].flat();
  const facts = [scaleFacts, parentFacts, weightFacts].flatMap((part) => part(side));
  return element(
    "div.card",
    title(side),
    element("dl", facts),
    own.length > 0 && [element("h2", `What marks ${side.name} out`), element("dl", own)],
  );
}
