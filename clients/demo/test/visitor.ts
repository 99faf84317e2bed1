// A player in Chromium, and the operator and the runner behind the server that tools/e2e/demo_test.go starts.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { Locator, Page } from "playwright-core";

/** Only a failing test waits this long. */
export const PATIENCE_MS = 60_000;
export const { DEMO_URL: url = "", RUNNER_URL: runnerUrl = "", NAKAMA_HOST: nakamaHost = "" } = process.env;
/** The tests' windows are small enough for the demo's least scale. */
export const PIXELS_PER_METRE = 17;

/** Several times round all that can have the focus. */
const MAX_TABS = 200;

declare global {
  interface Window { unplugged?: boolean; sockets: WebSocket[] }
}

export async function until(what: string, holds: () => Promise<boolean>): Promise<void> {
  for (const deadline = Date.now() + PATIENCE_MS; !(await holds()); ) {
    assert.ok(Date.now() < deadline, `gave up waiting for ${what}`);
    await sleep(100);
  }
}

async function post(to: string, request: object = {}): Promise<string> {
  const reply = await fetch(to, { method: "POST", body: JSON.stringify(request) });
  const text = await reply.text();
  assert.ok(reply.ok, text);
  return text;
}

export const operate = (rpc: string, request: object): Promise<string> => post(`http://${nakamaHost}/v2/rpc/plaza_admin_${rpc}?http_key=defaulthttpkey&unwrap`, request);
export const sendBots = (): Promise<string> => post(`${runnerUrl}/bots`);
export const restart = (setting?: string): Promise<string> => post(`${runnerUrl}/restart${setting ? `?setting=${encodeURIComponent(setting)}` : ""}`);

/** Runs in each page before the demo. It gives the page a cable to pull, and spares the machine most of the drawing. */
export function prepare(): void {
  window.requestAnimationFrame = (draw) => window.setTimeout(draw, 100);
  window.sockets = [];
  window.WebSocket = class extends WebSocket {
    constructor(address: string | URL) {
      if (window.unplugged) throw new Error("the cable is out");
      super(address);
      window.sockets.push(this);
    }
  };
}

export class Visitor {
  /** Reaches each button with Tab, and presses it with Enter. */
  byKeyboard = false;

  private constructor(readonly page: Page, readonly name: string) {}

  static async on(page: Page): Promise<Visitor> {
    return new Visitor(page, (await page.locator(".label.self .name", { hasText: /./ }).textContent()) ?? "");
  }

  button(name: string | RegExp, within = "body"): Locator {
    return this.page.locator(within).getByRole("button", { name, exact: true });
  }

  async press(name: string | RegExp, within = "body"): Promise<void> {
    await this.#activate(this.button(name, within).first());
  }

  async #activate(button: Locator): Promise<void> {
    if (!this.byKeyboard) return button.click();
    for (let tabs = 0; !(await button.evaluate((element) => element === document.activeElement)); tabs++) {
      assert.ok(tabs < MAX_TABS, `Tab does not reach ${String(button)}`);
      await this.page.keyboard.press("Tab");
    }
    await this.page.keyboard.press("Enter");
  }

  /** Opens a side panel, unless it is open, and presses some buttons in it. */
  async choose(sheet: "games" | "people" | "party", ...buttons: (string | RegExp)[]): Promise<void> {
    if (await this.page.locator(`#${sheet}`).isHidden()) await this.#activate(this.page.locator(`#open-${sheet}`));
    for (const name of buttons) await this.press(name, `#${sheet}`);
  }

  async play(game: string): Promise<void> {
    await this.choose("games", `Play ${game}`);
    await this.button("Leave").waitFor();
  }

  /** Leaves the visitor's round, unless that has ended, and puts any result away. */
  async leave(): Promise<void> {
    await until(`${this.name} to leave`, () => this.page.evaluate(() => {
      const buttons = [...document.querySelectorAll<HTMLElement>("#round button, #result button")];
      const button = buttons.find(({ textContent }) => textContent === "Leave" || textContent === "Close");
      button?.click();
      return !button;
    }));
  }

  async write(text: string): Promise<void> {
    await this.page.locator("#line").fill(text);
    await this.page.keyboard.press("Enter");
  }

  get cards(): Locator {
    return this.button(/^(fire|leaf|water) \d$/);
  }

  labelOf({ name }: Visitor): Locator {
    return this.page.locator(".label", { hasText: name });
  }

  async reads(where: string, text: string | RegExp): Promise<void> {
    await this.page.locator(`${where}:visible`, { hasText: text }).first().waitFor();
  }

  shows(where: string, text: string | RegExp): Promise<boolean> {
    return this.page.locator(where, { hasText: text }).first().isVisible();
  }

  /** Starts to note each text that an element has, and returns what reads the notes. */
  async record(where: string): Promise<() => Promise<string[]>> {
    const notes = await this.page.evaluateHandle((selector) => {
      const texts: string[] = [];
      const note = (): void => {
        const text = document.querySelector(selector)?.textContent ?? "";
        if (text !== texts.at(-1)) texts.push(text);
      };
      note();
      new MutationObserver(note).observe(document.body, { subtree: true, childList: true, characterData: true });
      return texts;
    }, where);
    return () => notes.jsonValue();
  }

  /** What the server has of this player. */
  async onServer(): Promise<{ place: { space: string; at: [number, number] } | null; seat: object | null }> {
    return JSON.parse(await operate("player", { username: this.name })) as Awaited<ReturnType<Visitor["onServer"]>>;
  }

  /** Where a player's label is on this screen, in pixels. */
  spotOf(visitor: Visitor): Promise<{ x: number; y: number }> {
    return this.labelOf(visitor).evaluate((label) => {
      const { e: x, f: y } = new DOMMatrix(label.style.transform);
      return { x, y };
    });
  }

  /** Where another's feet are on this screen, from this visitor's own, in metres to the right and down. */
  async wayTo(other: Visitor): Promise<{ x: number; y: number; length: number }> {
    const [own, theirs] = await Promise.all([this.spotOf(this), this.spotOf(other)]);
    const [x, y] = [(theirs.x - own.x) / PIXELS_PER_METRE, (theirs.y - own.y) / PIXELS_PER_METRE];
    return { x, y, length: Math.hypot(x, y) };
  }

  /** Clicks on a point of the visitor's space until they stand on it. */
  async walkTo(x: number, y: number): Promise<void> {
    const [tilt, labelHeight] = [0.72, 2.55];
    await until(`${this.name} to reach ${x}, ${y}`, async () => {
      const [[ownX, ownY], label] = [(await this.onServer()).place?.at ?? [0, 0], await this.spotOf(this)];
      if (Math.hypot(x - ownX, y - ownY) < 0.5) return true;
      await this.page.mouse.click(label.x + (x - ownX) * PIXELS_PER_METRE, label.y + (labelHeight - (y - ownY) * tilt) * PIXELS_PER_METRE);
      await sleep(500);
      return false;
    });
  }

  async holdKey(key: string, what: string, done: () => Promise<boolean>): Promise<void> {
    await this.page.keyboard.down(key);
    await until(what, done);
    await this.page.keyboard.up(key);
  }

  async unplug(): Promise<void> {
    await this.page.evaluate(() => {
      window.unplugged = true;
      for (const socket of window.sockets.splice(0)) socket.close();
    });
    await this.reads("#banner", /Connection lost|Still offline/);
  }

  async plugIn(): Promise<void> {
    await this.page.evaluate(() => {
      window.unplugged = false;
      dispatchEvent(new Event("online"));
    });
    await this.page.locator("#banner").waitFor({ state: "hidden" });
  }
}
