import type { Surroundings } from "./entities.js";
import { distance, heading, plus, ZERO } from "./motion.js";
import type { Path, PathOutcome, Vector } from "./types.js";
import type * as wire from "./wire/messages.js";

const outcomes: PathOutcome[] = ["unknown", "reached", "nearest", "partial", "cancelled", "failed"];

/** A walk along straight lines, at one speed. */
export class WalkedPath implements Path {
  readonly outcome: PathOutcome;
  readonly points: Vector[];
  readonly beginsAt: number;
  readonly endsAt: number;
  readonly #legs: { from: wire.Vec; to: wire.Vec; beginsAt: number; endsAt: number }[] = [];
  readonly #start: wire.Vec;
  readonly #around: Surroundings;

  constructor(around: Surroundings, { outcome, points, since, speed }: wire.Path) {
    [this.#around, this.#start] = [around, points[0] ?? ZERO];
    [this.outcome, this.points] = [outcomes[outcome] ?? "unknown", points.map((point) => around.axes.toEngine(point))];
    let [from, time] = [this.#start, since];
    for (const to of points) {
      const length = distance(from, to);
      if (length > 0 && speed > 0) this.#legs.push({ from, to, beginsAt: time, endsAt: (time += (1000 * length) / speed) });
      from = to;
    }
    [this.beginsAt, this.endsAt] = [since, time];
  }

  get position(): Vector {
    return this.positionAt(this.#around.clock.serverTime());
  }

  get facing(): number {
    const now = this.#around.clock.serverTime();
    const leg = this.#legs.find(({ endsAt }) => now < endsAt) ?? this.#legs.at(-1);
    return this.#around.axes.facingToEngine(leg ? heading(plus(leg.to, leg.from, -1)) : 0);
  }

  positionAt(time: number): Vector {
    const leg = this.#legs.find(({ endsAt }) => time < endsAt);
    if (!leg) return this.#around.axes.toEngine(this.#legs.at(-1)?.to ?? this.#start);
    const share = Math.max(0, time - leg.beginsAt) / (leg.endsAt - leg.beginsAt);
    return this.#around.axes.toEngine(plus(leg.from, plus(leg.to, leg.from, -1), share));
  }
}
