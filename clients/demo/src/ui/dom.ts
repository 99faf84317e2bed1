// All text goes into the page as text nodes. Nothing in the demo parses HTML.

import { PlazaError } from "@nakama-plaza/client";

const TOAST_MS = 4000;
const MAX_TOASTS = 3;

export type Child = Node | string | false | undefined;

export function byId(id: string): HTMLElement {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

const present = (children: Child[]): (Node | string)[] => children.filter((child) => child !== false && child !== undefined);

export function el<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, className: string, ...children: Child[]): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...present(children));
  return element;
}

export function button(label: string, action: () => unknown, className = "", excuses?: Excuses): HTMLButtonElement {
  return Object.assign(el("button", className, label), { type: "button", onclick: () => attempt(action, excuses) });
}

export function row(title: string, detail: string, ...rest: Child[]): HTMLElement {
  return el("div", "row", el("span", "grow", el("strong", "", title), el("small", "", detail)), ...rest);
}

/** Makes an element's content match, and keeps the elements that it can. So a button stays under a finger, and keeps the focus. */
export function patch(parent: Element, ...children: Child[]): void {
  const wanted = present(children).map((child) => (typeof child === "string" ? new Text(child) : child));
  wanted.forEach((next, i) => {
    const old = parent.childNodes[i];
    if (!old) {
      parent.append(next);
    } else if (old instanceof HTMLElement && next instanceof HTMLElement && old.tagName === next.tagName) {
      for (const name of old.getAttributeNames()) if (!next.hasAttribute(name)) old.removeAttribute(name);
      for (const { name, value } of next.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
      old.onclick = next.onclick;
      patch(old, ...next.childNodes);
    } else if (!old.isEqualNode(next)) {
      old.replaceWith(next);
    }
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild?.remove();
}

/** Shows a panel with some content, or hides it if there is none. If the button with the focus goes, Tab goes on from the first panel. */
export function fill(panel: HTMLElement, ...children: Child[]): void {
  const hadFocus = panel.contains(document.activeElement);
  panel.hidden = present(children).length === 0;
  patch(panel, ...children);
  if (hadFocus && !panel.contains(document.activeElement)) panel.parentElement?.focus();
}

export function setBadge(id: string, count: number): void {
  byId(id).hidden = count === 0;
  setText(byId(id), String(count));
}

export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** Has Escape call each of some functions in turn, until one reports that it has closed something. A dialog closes by itself. */
export function closeOnEscape(...closers: (() => boolean)[]): void {
  addEventListener("keydown", ({ key }) => {
    if (key === "Escape" && !document.querySelector("dialog[open]")) closers.some((close) => close());
  });
}

export function toast(text: string): void {
  const [list, line] = [byId("toasts"), el("p", "card", text)];
  [...list.children].find(({ textContent }) => textContent === text)?.remove();
  list.append(line);
  if (list.children.length > MAX_TOASTS) list.firstChild?.remove();
  setTimeout(() => line.remove(), TOAST_MS);
}

/** What to tell the player, by an error's token. */
export type Excuses = Record<string, string | undefined>;

const EXCUSES: Excuses = {
  full: "There is no room just now.",
  closed: "That takes nobody more just now.",
  too_far: "Walk a little closer first.",
  already_seated: "Leave your game first. In a party, everyone has to.",
  party_too_large: "Your party is too large for that game.",
  too_few_players: "Each side needs a player first.",
  not_found: "That is not there any more.",
  not_playing: "Wait until play goes on.",
  forbidden: "You are not allowed to do that.",
  muted: "You have been muted.",
  rate_limited: "Not so fast!",
  disconnected: "You are offline for a moment.",
};

/** Puts an error into a sentence. A game words its own refusal of a move, and the server's other words are for developers. */
export function excuse(error: unknown, own: Excuses = {}): string {
  if (error instanceof PlazaError && error.token === "illegal_move") return `${error.detail.charAt(0).toUpperCase()}${error.detail.slice(1).replace(/(?<![.!?])$/, ".")}`;
  const known = error instanceof PlazaError ? (own[error.token] ?? EXCUSES[error.token]) : undefined;
  if (known === undefined) console.warn(error);
  return known ?? "That did not work. Please try again.";
}

/** Runs what the player asked for, and says so if it fails. */
export function attempt(action: () => unknown, own?: Excuses): void {
  new Promise((resolve) => resolve(action())).catch((error: unknown) => toast(excuse(error, own)));
}
