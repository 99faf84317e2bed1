import type { Plaza } from "@nakama-plaza/client";
import type { Controls } from "./controls.js";
import { type Area, boxAround, clamp, distance, edgesOf, nearestOnEdge, type Plan, type Point, toArea, touches } from "./layout.js";
import { attempt, toast } from "./ui/dom.js";

/** The server tests an avatar's centre. With a body, a report is never on an edge. */
const BODY_RADIUS = 0.6;
const LEAST_BODY_RADIUS = 0.1;
const LONGEST_STEP = 0.25;
const MESH_STEP_MS = 200;

/** The player's own avatar. Steered, it moves here first and on the server afterwards. After a click, the server leads. */
export class Walker {
  position: Point = { x: 0, y: 0 };
  /** Degrees from east toward north. */
  facing = 270;
  /** Metres a second, over the last frame. */
  pace = 0;
  obstacles: Area[] = [];
  /** The target that the server was last asked for a path to, while it leads. */
  #goal: Point | undefined;
  #steppedAt = 0;

  constructor(
    private readonly plaza: Plaza,
    private readonly controls: Controls,
  ) {
    plaza.on("corrected", ({ position, facing }) => {
      [this.position, this.facing, this.#goal, controls.target] = [position, facing, undefined, undefined];
    });
    plaza.on("obstaclesChanged", (obstacles) => (this.obstacles = [...obstacles.values()].map(toArea)));
    plaza.on("pathFound", ({ outcome, points }) => {
      if (outcome === "failed") toast("There is no way from here.");
      if (outcome !== "reached" && outcome !== "partial" && controls.target === this.#goal) controls.target = this.#goal = points.at(-1);
    });
  }

  /** Call it on every frame. Without a plan, the avatar is not the player's to move. */
  update(plan: Plan | undefined, direction: Point, seconds: number): void {
    const from = this.position;
    if (plan && !this.controls.steering && (this.controls.target ?? this.#goal)) this.#followPath();
    else if (plan?.imported?.faces.length) this.#steerOnMesh(direction);
    else if (plan) this.#steer(plan, direction, seconds);
    this.pace = seconds > 0 ? distance(from, this.position) / seconds : 0;
  }

  #followPath(): void {
    const { plaza, controls: { target } } = this;
    if (target && target !== this.#goal) {
      this.#goal = target;
      attempt(() => plaza.walkPath({ x: target.x, y: target.y, z: plaza.self?.position.z }));
    }
    if (!plaza.path) return;
    this.position = plaza.path.position;
    if (plaza.path.points.length > 1) this.facing = plaza.path.facing;
  }

  /** The server knows where a mesh rises and ends, so it is asked for each stretch. */
  #steerOnMesh({ x, y }: Point): void {
    const { plaza } = this;
    if (plaza.self) [this.position, this.facing, this.#goal] = [plaza.self.positionAt(plaza.serverTime), plaza.self.facing, undefined];
    if ((x === 0 && y === 0) || performance.now() - this.#steppedAt < MESH_STEP_MS) return;
    this.#steppedAt = performance.now();
    const reach = (2 * plaza.speed * MESH_STEP_MS) / 1000;
    attempt(() => plaza.walkTo({ x: this.position.x + x * reach, y: this.position.y + y * reach }));
  }

  /** Walks for one frame, and slides along what is in the way. */
  #steer(plan: Plan, direction: Point, seconds: number): void {
    const length = this.plaza.speed * seconds;
    this.#goal = undefined;
    if (direction.x !== 0 || direction.y !== 0) {
      const radius = plan.imported ? Math.max(plan.imported.agentRadius, LEAST_BODY_RADIUS) : BODY_RADIUS;
      const here = boxAround([this.position]);
      const walls = [...(plan.blocked ?? []), ...this.obstacles].filter(({ grounded, box }) => grounded && touches(box, here, length + 2 * radius)).flatMap(edgesOf);
      this.facing = (Math.atan2(direction.y, direction.x) * 180) / Math.PI;
      const stride = Math.min(LONGEST_STEP, 0.8 * radius);
      for (let left = length; left > 0; left -= stride) this.#step(plan, walls, radius, direction, Math.min(left, stride));
    }
    this.plaza.move(this.position, { facing: this.facing });
  }

  #step({ bounds: { min, max } }: Plan, walls: [Point, Point][], radius: number, direction: Point, length: number): void {
    const from = this.position;
    let to = { x: from.x + direction.x * length, y: from.y + direction.y * length };
    for (const wall of walls) {
      const near = nearestOnEdge(wall, to);
      const gap = distance(near, to);
      if (gap >= radius) continue;
      // The server can put an avatar right against a wall. A step from there must not end on its far side.
      if ((to.x - near.x) * (from.x - near.x) + (to.y - near.y) * (from.y - near.y) < 0 || gap === 0) return;
      to = { x: near.x + ((to.x - near.x) * radius) / gap, y: near.y + ((to.y - near.y) * radius) / gap };
    }
    this.position = { x: clamp(to.x, min[0] + radius, max[0] - radius), y: clamp(to.y, min[1] + radius, max[1] - radius) };
  }
}
