/** Words errors and skips for people who see rows and controls, not flags. */

import { ReadError, type Skip } from "../lib/index.js";
import { type Child, element } from "./dom.js";
import { sentence } from "./words.js";

/** The message without the `file:line:column:` that it starts with. */
function reason({ message, file, line, column, code }: ReadError): string {
  const place = [file, line, column].filter((part) => part !== null).join(":");
  const rest = place ? message.replace(`${place}: `, "").replace(/^line \d+: /, "") : message;
  if (code === "no_tonic") return rest.replace(/Western pitches need .*/, "the pitch of Sa is not given");
  return rest.replace("with --column", "under Reading options");
}

export function faultText(error: unknown): string {
  if (!(error instanceof ReadError)) return sentence(error instanceof Error ? error.message : String(error));
  // A row names itself, and the lines of its file are not what a spreadsheet shows.
  const place = error.row === null && error.line !== null ? `line ${error.line}: ` : "";
  return sentence(place + reason(error));
}

export function skipText({ row, id, title, reason }: Skip): string {
  const names = [id && `id ${id}`, title && `"${title}"`].filter(Boolean).join(", ");
  return row === null ? `Skipped: ${reason}.` : `Row ${row}${names && ` (${names})`} was skipped: ${reason}.`;
}

/** The part of its line around an error, with the fault marked. */
export function markedFault(text: string, error: ReadError): Child {
  if (error.line === null || error.row !== null) return null;
  const line = text.replace(/^\ufeff/, "").split(/\r\n|\r|\n/)[error.line - 1] ?? "";
  const column = Array.from(line)
    .slice(0, (error.column ?? 1) - 1)
    .join("").length;
  // A long quotation ends in dots.
  const quoted = error.text?.replace(/…$/, "") ?? "";
  const isThere = quoted !== "" && line.startsWith(quoted, column);
  // A field's error is placed at the start of its line, but the fault is in its value.
  const from = isThere || column > 0 ? column : (/^[^:]*:\s*/.exec(line)?.[0].length ?? 0);
  const to = isThere ? from + quoted.length : Math.max(from + 1, column > 0 ? 0 : line.trimEnd().length);
  const part = (start: number, end: number) => line.slice(Math.max(start, 0), end);
  return element(
    "pre",
    part(from - 60, from),
    element("mark.foreign", part(from, Math.min(to, from + 80))),
    part(to, to + 60),
  );
}
