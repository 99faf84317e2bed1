import { Client, type Session } from "@heroiclabs/nakama-js";

const MOODS = ["Sunny", "Merry", "Brave", "Cosy", "Jolly", "Misty", "Nifty", "Perky", "Rosy", "Snug", "Zippy", "Lucky"];
const ANIMALS = ["Otter", "Robin", "Panda", "Fox", "Newt", "Hare", "Finch", "Mole", "Seal", "Wren", "Koala", "Toad"];
const NAME_TRIES = 5;
const NAME_TAKEN = 409;

const pick = (words: string[]): string => words[Math.floor(Math.random() * words.length)] ?? "";

/** A reload keeps the tab's player. A duplicated tab gets a copy of the storage while it is in use, and so a new one. */
function deviceId(): string {
  const fresh = Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");
  try {
    const id = sessionStorage.getItem("idle-player") ?? fresh;
    const claim = (): void => sessionStorage.removeItem("idle-player");
    claim();
    addEventListener("pageshow", claim);
    addEventListener("pagehide", () => sessionStorage.setItem("idle-player", id));
    return id;
  } catch {
    return fresh; // The browser allows this page no storage.
  }
}

async function fetchJson<T>(path: string): Promise<T> {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`${path} gave ${response.status}`);
  return (await response.json()) as T;
}

export async function signIn(): Promise<{ client: Client; session: Session }> {
  const { host, port, key } = await fetchJson<{ host: string; port: number; key: string }>("server.json");
  const [client, id] = [new Client(key, host, String(port), location.protocol === "https:"), deviceId()];
  for (let tries = 1; ; tries++) {
    try {
      const name = `${pick(MOODS)}${pick(ANIMALS)}${Math.floor(Math.random() * 90 * tries) + 10}`;
      return { client, session: await client.authenticateDevice(id, true, name) };
    } catch (error) {
      if (!(error instanceof Response && error.status === NAME_TAKEN) || tries === NAME_TRIES) throw error;
    }
  }
}
