export type Child = Node | string | null | false;

/** Makes an element from `tag.class.class`. Strings become text nodes, so users' text is never parsed as markup. */
export function element(name: string, ...children: (Child | Child[])[]): HTMLElement {
  const [tag = "div", ...classes] = name.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  for (const child of children.flat()) if (child) made.append(child);
  return made;
}

export function button(label: string, action: (pressed: HTMLElement) => void): HTMLElement {
  const made = element("button", label);
  made.setAttribute("type", "button");
  made.addEventListener("click", () => action(made));
  return made;
}

export function byId<T extends HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}
