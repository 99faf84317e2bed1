import type { Plaza } from "@nakama-plaza/client";
import { EMOTES } from "../messages.js";
import { attempt, button, byId, el, patch, row, toast } from "./dom.js";
import type { Labels } from "./labels.js";

const MAX_LINES = 50;
const EXCUSES = { not_found: "They are not online.", unavailable: "They are away for a moment.", bad_request: "That cannot be sent." };

/** The key of the party's thread. A friend's is their user id. */
export const PARTY = "party";

/** The line to speak on, the emotes beside it, and the private threads with friends and the party. */
export class Chat {
  /** The keys of the threads that have lines which the player has not seen. */
  readonly unread = new Set<string>();
  readonly #line = byId("line") as HTMLInputElement;
  readonly #threads = new Map<string, { from: string; text: string }[]>();
  /** The thread that the line writes to. With none, it speaks to those nearby. */
  #open: string | undefined;

  constructor(
    private readonly plaza: Plaza,
    labels: Labels,
  ) {
    byId("chat").onsubmit = (event) => {
      event.preventDefault();
      attempt(() => this.#send(), EXCUSES);
    };
    this.#listenToKeys();
    byId("emotes").append(...EMOTES.map(([icon, name], i) => Object.assign(button(icon, () => plaza.emote(i + 1)), { ariaLabel: name })));
    plaza.on("noticed", ({ type, text }) => {
      if (type === "announcement") toast(`📣 ${text}`);
    });
    plaza.on("spoke", (entity, text) => labels.bubble(entity, text, "speech"));
    plaza.on("emoted", (entity, id) => labels.bubble(entity, EMOTES[id - 1]?.[0] ?? "✨", "emote"));
    plaza.on("messageReceived", ({ from, text }) => this.#hear(from, plaza.friends.get(from)?.username ?? "A friend", text));
    plaza.party.on("messageReceived", ({ from, text }) => this.#hear(PARTY, plaza.party.members.find(({ userId }) => userId === from)?.username ?? "Party", text));
    plaza.party.on("changed", () => {
      if (plaza.party.id) return;
      this.#threads.delete(PARTY);
      this.unread.delete(PARTY);
      if (this.#open === PARTY) this.open(undefined);
    });
  }

  open(thread: string | undefined): void {
    this.#open = thread;
    byId("thread").hidden = thread === undefined;
    const to = thread === PARTY ? "your party" : (this.plaza.friends.get(thread ?? "")?.username ?? "a friend");
    this.#line.ariaLabel = thread === undefined ? "Say something" : `Write to ${to}`;
    this.#line.placeholder = `${this.#line.ariaLabel}…`;
    if (thread === undefined) return;
    this.unread.delete(thread);
    patch(byId("thread-title"), row(`With ${to}`, "Nobody else sees this.", button("Close", () => this.open(undefined))));
    this.#showLines(thread);
    this.#line.focus();
  }

  /** Leaves the line and any thread, and reports whether the player was in either. */
  close(): boolean {
    const wasOpen = this.#open !== undefined || document.activeElement === this.#line;
    this.#line.blur();
    this.open(undefined);
    return wasOpen;
  }

  async #send(): Promise<void> {
    const [line, text, thread] = [this.#line, this.#line.value.trim(), this.#open];
    line.value = "";
    if (thread === undefined || !text) line.blur();
    if (!text) return;
    try {
      if (thread === undefined) this.plaza.say(text);
      else await (thread === PARTY ? this.plaza.party.sendMessage(text) : this.plaza.sendMessage(thread, text));
    } catch (error) {
      line.value ||= text;
      throw error;
    }
    if (thread !== undefined) this.#add(thread, "You", text);
  }

  #hear(thread: string, from: string, text: string): void {
    this.#add(thread, from, text);
    if (thread === this.#open) return;
    this.unread.add(thread);
    toast(`${thread === PARTY ? "🎈" : "✉️"} ${from}: ${text}`);
  }

  #add(thread: string, from: string, text: string): void {
    this.#threads.set(thread, [...(this.#threads.get(thread) ?? []), { from, text }].slice(-MAX_LINES));
    if (thread === this.#open) this.#showLines(thread);
  }

  #showLines(thread: string): void {
    const list = byId("thread-lines");
    patch(list, ...(this.#threads.get(thread) ?? []).map(({ from, text }) => el("p", "", el("strong", "", `${from}: `), text)));
    list.scrollTop = list.scrollHeight;
  }

  #listenToKeys(): void {
    // A button that was clicked would otherwise keep the focus, and take the next Enter for another press.
    addEventListener("click", ({ detail: clicks }) => {
      if (clicks > 0 && document.activeElement instanceof HTMLButtonElement && !document.activeElement.closest("dialog")) document.activeElement.blur();
    });
    addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || (event.target instanceof Element && event.target.closest("a, button, input, dialog"))) return;
      event.preventDefault();
      this.#line.focus();
    });
  }
}
