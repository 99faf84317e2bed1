import type { Plaza } from "@nakama-plaza/client";
import { EMOTES } from "../messages.js";
import { attempt, button, byId, toast } from "./dom.js";
import type { Labels } from "./labels.js";

/** The line to speak on, and the emotes beside it. */
export function setUpChat(plaza: Plaza, labels: Labels): void {
  const line = byId("line") as HTMLInputElement;
  byId("chat").onsubmit = (event) => {
    event.preventDefault();
    const text = line.value.trim();
    if (text) attempt(() => plaza.say(text));
    line.value = "";
    line.blur();
  };
  addEventListener("keydown", (event) => {
    if (event.key === "Escape") line.blur();
    if (event.key !== "Enter" || event.target !== document.body) return;
    event.preventDefault();
    line.focus();
  });
  byId("emotes").append(...EMOTES.map(([icon, name], i) => Object.assign(button(icon, () => plaza.emote(i + 1)), { ariaLabel: name })));
  plaza.on("noticed", ({ type, text }) => {
    if (type === "announcement") toast(`📣 ${text}`);
  });
  plaza.on("spoke", (entity, text) => labels.bubble(entity, text, "speech"));
  plaza.on("emoted", (entity, id) => labels.bubble(entity, EMOTES[id - 1]?.[0] ?? "✨", "emote"));
}
