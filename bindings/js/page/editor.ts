/** The box for notation. It keeps its text over a reload, lets every change be undone, and reads pasted underlines. */

import { convert } from "../lib/index.js";
import { byId } from "./dom.js";
import { EXAMPLES } from "./examples.js";

const box = byId<HTMLTextAreaElement>("notation");
const undo = byId("undo");
const warning = byId("paste-warning");

/** Storage lasts as long as the tab, so nothing stays on a shared computer. It may be full or forbidden. */
function stored(key: "text" | "replaced", value?: string): string {
  try {
    if (value !== undefined) sessionStorage.setItem(key, value);
    return sessionStorage.getItem(key) ?? "";
  } catch {
    return value ?? "";
  }
}

/** The user's own text, while an example is in its place. */
let replaced = stored("replaced");

function remember(text: string): void {
  replaced = stored("replaced", text);
  undo.hidden = !replaced;
}

/** Replaces the selection. Only this old command adds to the browser's own history of edits. */
function insert(text: string): void {
  box.focus({ preventScroll: true });
  if (!document.execCommand("insertText", false, text)) {
    box.setRangeText(text, box.selectionStart, box.selectionEnd, "end");
    box.dispatchEvent(new Event("input"));
  }
}

export function typed(): string {
  return box.value;
}

export function replaceText(text: string): void {
  if (box.value.trim() && !Object.values(EXAMPLES).includes(box.value)) remember(box.value);
  const focused = document.activeElement as HTMLElement | null;
  box.select();
  insert(text);
  box.blur();
  focused?.focus({ preventScroll: true });
  box.scrollTop = 0;
}

/** A web page's komal underlines and raised grace notes are only in the clipboard's HTML. */
async function paste(event: ClipboardEvent): Promise<void> {
  const [html = "", plain = ""] = ["text/html", "text/plain"].map((type) => event.clipboardData?.getData(type));
  if (!/<(u|ins|sup)[\s>]|underline|vertical-align:\s*super|border-bottom/i.test(html)) return;
  event.preventDefault();
  box.ariaBusy = "true";
  const files = await convert("clipboard.html", new TextEncoder().encode(html)).catch(() => undefined);
  const marked = files?.[0]?.text ?? "";
  insert(/\u0332|<sup>/.test(marked) ? marked : plain);
  warning.hidden = files !== undefined;
  box.ariaBusy = null;
}

export function startEditor(onInput: () => void): void {
  box.value = stored("text");
  remember(replaced);
  box.addEventListener("input", () => {
    warning.hidden = true;
    if (stored("text", box.value) === replaced) remember("");
    onInput();
  });
  box.addEventListener("paste", paste);
  box.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) box.form?.requestSubmit();
  });
  undo.addEventListener("click", () => {
    box.focus();
    box.select();
    insert(replaced);
  });
}
