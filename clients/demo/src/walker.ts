import { clamp, distance, edgesOf, nearestOnEdge, type Plan, type Point } from "./layout.js";

/** The server tests an avatar's centre. With a body, a report is never on an edge. */
const BODY_RADIUS = 0.6;
const LONGEST_STEP = 0.25;

/** The player's own avatar, which moves here first and on the server afterwards. */
export class Walker {
  position: Point = { x: 0, y: 0 };
  /** Degrees from east toward north. */
  facing = 270;
  /** Metres a second, over the last frame. */
  pace = 0;
  #plan: Plan | undefined;
  #walls: [Point, Point][] = [];

  /** Walks for one frame, and slides along what is in the way. */
  walk(plan: Plan, direction: Point, speed: number, seconds: number): void {
    const from = this.position;
    if (direction.x !== 0 || direction.y !== 0) {
      if (plan !== this.#plan) [this.#plan, this.#walls] = [plan, wallsOf(plan)];
      this.facing = (Math.atan2(direction.y, direction.x) * 180) / Math.PI;
      for (let left = speed * seconds; left > 0; left -= LONGEST_STEP) this.#step(plan, direction, Math.min(left, LONGEST_STEP));
    }
    this.pace = seconds > 0 ? distance(from, this.position) / seconds : 0;
  }

  #step({ bounds: { min, max } }: Plan, direction: Point, length: number): void {
    const from = this.position;
    let to = { x: from.x + direction.x * length, y: from.y + direction.y * length };
    for (const wall of this.#walls) {
      const near = nearestOnEdge(wall, to);
      const gap = distance(near, to);
      if (gap >= BODY_RADIUS) continue;
      // The server can put an avatar right against a wall. A step from there must not end on its far side.
      if ((to.x - near.x) * (from.x - near.x) + (to.y - near.y) * (from.y - near.y) < 0 || gap === 0) return;
      to = { x: near.x + ((to.x - near.x) * BODY_RADIUS) / gap, y: near.y + ((to.y - near.y) * BODY_RADIUS) / gap };
    }
    this.position = { x: clamp(to.x, min[0] + BODY_RADIUS, max[0] - BODY_RADIUS), y: clamp(to.y, min[1] + BODY_RADIUS, max[1] - BODY_RADIUS) };
  }
}

function wallsOf({ blocked = [] }: Plan): [Point, Point][] {
  return blocked.filter(({ height }) => !height || (height[0] <= 0 && height[1] > 0)).flatMap(edgesOf);
}
