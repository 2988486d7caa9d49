/** The view of one piece's answer. */

import type { Candidate } from "../lib/index.js";
import type { Entry } from "./batch.js";
import { bar, button, type Child, element, fill } from "./dom.js";
import { modeFacts, parentFacts, phraseFacts, scaleFacts } from "./facts.js";
import { takenReading } from "./melody.js";
import { lookUp } from "./ragas.js";
import { score } from "./score.js";
import { choose } from "./settings.js";
import { dialectName, named, percent, sentence, TRADITIONS, verdict } from "./words.js";

/** What a reading less likely than this would give is not worth saying. */
const WORTH_SAYING = 0.01;

export async function answerCards(entry: Entry): Promise<Child[]> {
  const { answer } = entry;
  const rows = await Promise.all(answer.candidates.map((candidate) => candidateRow(entry, candidate)));
  rows[0]?.querySelector("details")?.setAttribute("open", "");
  const none = element("p.none", element("span", "None of these"), share(answer.none_of_these));
  return [
    element("div.card", headline(entry), evidence(entry)),
    element(
      "div.card",
      element("h2", "Candidates"),
      element("div", element("ol.ranking.candidates", rows), none),
      contrast(entry),
    ),
  ];
}

function headline(entry: Entry): Child[] {
  const { piece, answer } = entry;
  const [first] = answer.candidates;
  const onStaff = ["western", "midi", "musicxml"].includes(answer.dialect);
  const remarks: Child[][] = [
    [answer.abstained && sentence(answer.abstained)],
    [answer.assumed && sentence(answer.assumed)],
    first.tonic
      ? [
          `Sa was not given, so it was searched for. ${first.label} fits with Sa on ${first.tonic}. `,
          onStaff && button("It is a chant", () => choose("tradition", "chant")),
        ]
      : [],
    [otherReading(entry)],
    [
      answer.label &&
        `The piece labels itself “${named(answer.tradition, answer.label)}”, which has no say in the ranking.`,
    ],
  ];
  return [
    piece.title && element("p.title.quiet", piece.title),
    element(
      answer.abstained ? "p.verdict.doubtful" : "p.verdict",
      element("strong", verdict(answer)),
      !answer.abstained && element("span", percent(first.probability)),
      element("small.tag", TRADITIONS[answer.tradition]),
    ),
    ...remarks.map((remark) => remark.some(Boolean) && element("p.remark", remark)),
  ];
}

/** Where the dialects differ on Ma, it names the first such note as it is written. */
function otherReading({ piece, answer, text }: Entry): Child {
  const other = answer.other_reading;
  if (!other || !piece.alternative) return null;
  const [taken, left] = piece.dialect === answer.dialect ? [piece, piece.alternative] : [piece.alternative, piece];
  const { name = "", span } = taken.notes.find((note, at) => note.pitch !== left.notes[at]?.pitch) ?? {};
  const written = span && text ? `“${text.slice(span.start, span.end)}”` : "The first Ma";
  const ma = name.startsWith("M") ? ["tivra Ma", "an unmarked Ma"] : ["shuddha Ma", "tivra"];
  const isMa = answer.tradition === "raga" && /^m/i.test(name);
  const [ours, theirs] = isMa ? ma : [answer.dialect, other.dialect].map(dialectName);
  const matters = other.probability >= WORTH_SAYING && other.label !== answer.candidates[0].label;
  const then = ` If it is ${theirs} (${percent(other.probability)} likely), this is ${other.label}.`;
  return `${isMa ? written : "It"} was read as ${ours}.${matters ? then : ""}`;
}

function evidence(entry: Entry): Child[] {
  const { tradition, candidates, evidence } = entry.answer;
  const { phrases, foreign } = evidence;
  const matches = (only?: string) => phrases.filter(({ phrase }) => !only || phrase === only).map(({ notes }) => notes);
  const drawn = score(entry, { phrases: matches(), foreign });
  const hear = element("span");
  // Phrases overlap, so each has a button that marks it alone.
  const pick = (only?: string) => {
    drawn.mark({ phrases: matches(only), foreign });
    for (const toggle of toggles) toggle.ariaPressed = String(toggle.textContent === only);
    fill(hear, only && drawn.player("Hear the phrase", matches(only)[0]));
  };
  const toggles = [...new Set(phrases.map(({ phrase }) => phrase))].map((phrase) => {
    const toggle = button(phrase, () => pick(toggle.ariaPressed === "true" ? undefined : phrase), "button.toggle");
    return Object.assign(toggle, { ariaPressed: "false" });
  });

  const first = named(tradition, candidates[0].label);
  const { notes } = takenReading(entry);
  const strangers = [...new Set(foreign.map((at) => notes[at]?.name))].map((name) => element("mark.foreign", name));
  return [
    drawn.element,
    toggles.length > 0 && element("p.key", element("span.quiet", `Phrases of ${first}`), toggles, hear),
    strangers.length > 0 && element("p.key", element("span.quiet", `Foreign to ${first}`), strangers),
  ];
}

function share(probability: number): Child[] {
  return [bar(probability), element("span.probability", percent(probability))];
}

async function candidateRow({ answer, batch }: Entry, candidate: Candidate): Promise<HTMLElement> {
  const { tradition } = answer;
  const { label, tonic, form } = candidate;
  const raga = tradition === "chant" ? null : await batch.identifier.raga(label, { tradition });
  const shown = raga?.other_forms.find((other) => other.form === form) ?? raga;
  const facts = shown ? [scaleFacts(shown), phraseFacts(shown), parentFacts(shown)].flat() : modeFacts(label);
  const more = [form && `${form} form`, tonic && `Sa on ${tonic}`].filter(Boolean).join(", ");
  const name = element("span.name", element("b", named(tradition, label)), more && element("small", ` ${more}`));
  return element(
    "li",
    element("details", element("summary", name, share(candidate.probability)), element("dl", facts)),
  );
}

function contrast({ answer }: Entry): Child[] {
  const { tradition, candidates, evidence, assumed } = answer;
  const [first, second] = candidates.map(({ label }) => named(tradition, label));
  if (!first || !second) return [];
  const reasons = evidence.contrast.filter((reason) => reason !== assumed).map((reason) => element("li", reason));
  const compare = tradition !== "chant" && button("Compare them", () => lookUp(tradition, first, second));
  return [element("div.heading", element("h2", `${first} or ${second}?`), compare), element("ul.reasons", reasons)];
}
