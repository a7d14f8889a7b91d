type Child = Node | string | false | undefined | null;

/** Texts become text nodes, so nothing in a model is ever read as markup. */
export function make<Name extends keyof HTMLElementTagNameMap>(
  name: Name,
  properties: Partial<Omit<HTMLElementTagNameMap[Name], "innerHTML" | "outerHTML">>,
  ...children: (Child | readonly Child[])[]
): HTMLElementTagNameMap[Name] {
  const element = Object.assign(document.createElement(name), properties);
  for (const child of children.flat()) if (child) element.append(child);
  return element;
}

export const byId = <Found extends HTMLElement = HTMLElement>(id: string): Found =>
  document.getElementById(id) as Found;

/** Says what the page is waiting for, or what went wrong. Empty text clears it. */
export function tell(what: unknown): void {
  byId("status").textContent = what instanceof Error ? what.message : String(what);
}
