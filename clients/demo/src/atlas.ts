import type { Level, Plaza } from "@nakama-plaza/client";
import { type Layout, type Plan, toPlan } from "./layout.js";
import { attempt } from "./ui/dom.js";

const MAX_SPACES = 8;

/** The player's space and those that its portals lead to, whose names and stations the demo shows too. */
export class Atlas implements Layout {
  spaces: Plan[] = [];
  #hash = "";

  constructor(private readonly plaza: Plaza) {
    plaza.on("levelChanged", (level) => {
      if (level.layoutHash === this.#hash && this.spaces.some(({ name }) => name === level.space)) return;
      [this.#hash, this.spaces] = [level.layoutHash, [toPlan(level)]];
      attempt(() => this.#explore(level));
    });
  }

  async #explore(start: Level): Promise<void> {
    const levels = [start];
    for (const { portals } of levels) {
      for (const { to } of portals) {
        if (levels.length < MAX_SPACES && !levels.some(({ space }) => space === to)) levels.push(await this.plaza.loadLevel(to));
      }
    }
    if (this.#hash === start.layoutHash && levels.some(({ space }) => space === this.plaza.level?.space)) this.spaces = levels.map(toPlan);
  }
}
