/** The tabs of the result. A view is drawn only while it is on show. */

import { byId } from "./dom.js";
import { stop } from "./sound.js";

const NAMES = ["answer", "check", "search", "ragas"] as const;
export type Tab = (typeof NAMES)[number];

let open: Tab = "answer";
let draw: (tab: Tab) => Promise<unknown>;

export function redraw(): Promise<unknown> {
  stop();
  return draw(open);
}

export function openTab(tab: Tab): Promise<unknown> {
  open = tab;
  for (const name of NAMES) {
    Object.assign(byId(`${name}-tab`), { ariaSelected: String(name === tab), tabIndex: name === tab ? 0 : -1 });
    byId(`${name}-view`).hidden = name !== tab;
  }
  byId("batch").hidden = tab === "ragas";
  return redraw();
}

/** Opens a tab for a control elsewhere on the page, which the focus must then leave. */
export function goTo(tab: Tab): Promise<unknown> {
  byId(`${tab}-tab`).focus();
  return openTab(tab);
}

export function startTabs(drawer: typeof draw): void {
  draw = drawer;
  NAMES.forEach((name, at) => {
    byId(`${name}-tab`).addEventListener("click", () => openTab(name));
    byId(`${name}-tab`).addEventListener("keydown", (event) => {
      const next = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
      if (next === undefined) return;
      event.preventDefault();
      goTo(NAMES.at(next % NAMES.length) as Tab);
    });
  });
}
