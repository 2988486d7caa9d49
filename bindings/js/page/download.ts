/** Saves a batch's answers as CSV, with the columns of `pakad identify --csv`. */

import type { Answer } from "../lib/index.js";
import { type Batch, identifySource } from "./batch.js";

const PLACES = [0, 1, 2, 3, 4];
const HEADER = [
  ...["id", "title", "label", "abstained", "dialect", "tonic"],
  ...PLACES.flatMap((place) => [`candidate${place + 1}`, `probability${place + 1}`]),
  ...["none_of_these", "tradition", "notices"],
];

/** What a spreadsheet would run as a formula gets a leading apostrophe, and what would act on a screen is dropped. */
function cell(value: string | null | undefined): string {
  const text = (value ?? "").replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069]+/gu, " ").replace(/^(?=\s*[=+\-@])/, "'");
  // Where the semicolon separates cells, an unquoted one would start a new cell.
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function row(answer: Answer): string {
  const { id, piece, label, abstained, dialect, candidates, none_of_these, tradition, assumed } = answer;
  const notices = answer.notices.map(({ line, message }) => (line === null ? message : `line ${line}: ${message}`));
  const cells = [
    ...[id, piece?.title, label, abstained, dialect, candidates[0].tonic],
    ...PLACES.flatMap((place) => [candidates[place]?.label, candidates[place]?.probability.toFixed(4)]),
    ...[none_of_these.toFixed(4), tradition, [...notices, ...(assumed ? [assumed] : [])].join("; ")],
  ];
  return `${cells.map(cell).join(",")}\r\n`;
}

export async function download({ identifier, sources }: Batch): Promise<void> {
  // Without the byte order mark, Excel garbles every script but Latin.
  const rows = [`\ufeff${HEADER.join(",")}\r\n`];
  for (const source of sources) {
    await identifySource(identifier, source, { evidence: false, onPiece: (it) => rows.push(row(it)), onError() {} });
  }
  const href = URL.createObjectURL(new Blob(rows, { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: "pakad-answers.csv" }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
