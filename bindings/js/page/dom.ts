export type Child = Node | string | null | undefined | false;

/** Makes an element from `tag.class.class`. Strings become text nodes, so users' text is never parsed as markup. */
export function element(name: string, ...children: (Child | Child[])[]): HTMLElement {
  const [tag = "div", ...classes] = name.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  return fill(made, ...children);
}

/** Replaces an element's children. */
export function fill<T extends Element>(parent: T, ...children: (Child | Child[])[]): T {
  parent.replaceChildren();
  for (const child of children.flat()) if (child) parent.append(child);
  return parent;
}

export function button(label: string, action: (pressed: HTMLElement) => void, name = "button.small"): HTMLElement {
  const made = element(name, label);
  made.setAttribute("type", "button");
  made.addEventListener("click", () => action(made));
  return made;
}

/** Lets the keyboard reach an element that may scroll. */
export function scrolling(made: HTMLElement, label: string): HTMLElement {
  return Object.assign(made, { tabIndex: 0, role: "group", ariaLabel: label });
}

export function bar(share: number): HTMLElement {
  const filled = element("span");
  filled.style.width = `${100 * share}%`;
  return element("span.bar", filled);
}

export function byId<T extends HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function onSubmit(id: string, action: () => void): void {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

/** Makes a button open a hidden file input. */
export function onChoose(buttonId: string, inputId: string, action: (files: File[]) => void): void {
  const input = byId<HTMLInputElement>(inputId);
  byId(buttonId).addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    const files = Array.from(input.files ?? []);
    // Otherwise the same file, once edited, could not be chosen again.
    input.value = "";
    if (files.length > 0) action(files);
  });
}
