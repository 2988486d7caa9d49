/** The view that holds a piece against a chosen raga or mode. */

import type { Finding } from "../lib/index.js";
import type { Entry } from "./batch.js";
import { button, byId, type Child, element } from "./dom.js";
import type { Marks } from "./notes.js";
import { offerLabels } from "./ragas.js";
import { score } from "./score.js";
import { counted, named, sentence } from "./words.js";

const MOST_FINDINGS = 200;

const field = byId<HTMLInputElement>("against");

function marksOf(findings: Finding[]): Marks {
  const placed = findings.filter(({ kind }) => kind !== "missing_pakad");
  const notes = ({ start, end }: Finding) => Array.from({ length: end - start }, (_, at) => start + at);
  return {
    foreign: placed.filter(({ kind }) => kind === "foreign").flatMap(notes),
    phrases: placed.filter(({ kind }) => kind !== "foreign"),
  };
}

export async function checkCards(entry: Entry): Promise<Child[]> {
  const { answer, batch, at } = entry;
  const { tradition } = answer;
  field.placeholder = answer.label ?? answer.candidates[0].label;
  await offerLabels("label-names", batch.identifier, tradition);
  const raga = field.value.trim() || field.placeholder;
  const { label, form, findings, assumed } = await (await batch.collection.get()).check(at, { raga });
  const drawn = score(entry, marksOf(findings));
  const toggles: HTMLElement[] = [];
  const item = (finding: Finding) => {
    if (finding.kind === "missing_pakad") return element("li", element("p", sentence(finding.text)));
    const { start, end } = finding;
    const pick = (pressed: HTMLElement) => {
      const isOn = pressed.ariaPressed !== "true";
      for (const toggle of toggles) toggle.ariaPressed = String(isOn && toggle === pressed);
      drawn.mark(marksOf(isOn ? [finding] : findings));
    };
    const toggle = button(end - start > 1 ? `Notes ${start + 1} to ${end}` : `Note ${end}`, pick);
    toggles.push(Object.assign(toggle, { ariaPressed: "false" }));
    // A wrong note is heard as wrong only beside its neighbours.
    const hear = drawn.player("Hear", { start: Math.max(0, start - 2), end: end + 2 });
    return element(`li.is-${finding.kind}`, element("p", sentence(finding.text)), element("p.row", toggle, hear));
  };
  const name = named(tradition, label) + (form ? ` (${form} form)` : "");
  const heading =
    findings.length > 0 ? `${counted(findings.length, "finding")} against ${name}` : `It keeps to ${name}`;
  return [
    element(
      "div.card",
      element("p.verdict.minor", element("strong", heading)),
      assumed.map((remark) => element("p.remark", sentence(remark))),
      drawn.element,
      findings.length > 0 && element("ol.findings", findings.slice(0, MOST_FINDINGS).map(item)),
      findings.length > MOST_FINDINGS && element("p.quiet", `The first ${MOST_FINDINGS} are listed.`),
    ),
  ];
}
