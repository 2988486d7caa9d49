import { LoadError } from "../lib/index.js";
import { button, byId, type Child, element, fill } from "./dom.js";
import { faultText } from "./faults.js";

/** A part of the page that is drawn from slow work. It is dimmed until it is current. */
export class Pane {
  readonly #element: HTMLElement;
  #turn = 0;

  constructor(id: string) {
    this.#element = byId(id);
  }

  /** Says that what is shown is out of date, and drops any work that is under way. */
  dim(): void {
    this.#turn++;
    this.#element.ariaBusy = "true";
  }

  /** Says whether the result was shown. A slow fetch must not let an older one replace a newer one. */
  async show(
    draw: (isCurrent: () => boolean) => Promise<Child[]>,
    retry = (): unknown => this.show(draw),
  ): Promise<boolean> {
    this.dim();
    const turn = this.#turn;
    const isCurrent = () => turn === this.#turn;
    const children = await draw(isCurrent).catch((error) => {
      const again = error instanceof LoadError && button("Try again", retry);
      return [element("div.card", element("p.error", faultText(error)), again && element("p", again))];
    });
    if (!isCurrent()) return false;
    const hadFocus = this.#element.contains(document.activeElement);
    fill(this.#element, children).ariaBusy = null;
    if (hadFocus) this.#element.focus({ preventScroll: true });
    return true;
  }
}

export function hint(first: string, second?: string): Child[] {
  return [element("div.empty", element("p", first), second && element("p.quiet", second))];
}
