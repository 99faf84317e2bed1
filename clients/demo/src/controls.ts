import type { Camera } from "./camera.js";
import { distance, type Point } from "./layout.js";

const ARRIVED_METRES = 0.4;
/** A pointer that is down for longer than this steers. A shorter press is a click. */
const CLICK_MS = 300;
const KEYS: Record<string, [number, number] | undefined> = {
  ArrowUp: [0, 1], ArrowDown: [0, -1], ArrowLeft: [-1, 0], ArrowRight: [1, 0], KeyW: [0, 1], KeyS: [0, -1], KeyA: [-1, 0], KeyD: [1, 0],
};

/** These need the keys themselves: to type, to choose or to scroll. */
const isTaken = ({ target }: KeyboardEvent): boolean => target instanceof Element && target.closest("input, dialog, [role=log]") !== null;

/** Turns keys, clicks and touches into the way that the player wants to go. */
export class Controls {
  /** The place that was last pointed at, until it is reached. */
  target: Point | undefined;
  readonly #keys = new Set<string>();
  /** Where on the screen a pointer is being held. */
  #held: Point | undefined;
  #pressedAt = 0;

  constructor(
    canvas: HTMLCanvasElement,
    private readonly camera: Camera,
    used: () => void,
  ) {
    const point = ({ clientX: x, clientY: y }: PointerEvent): void => {
      this.#held = { x, y };
      this.target = camera.toWorld(this.#held);
    };
    canvas.addEventListener("pointerdown", (event) => {
      if (event.button !== 0) return;
      canvas.setPointerCapture(event.pointerId);
      this.#pressedAt = performance.now();
      point(event);
      used();
    });
    canvas.addEventListener("pointermove", (event) => {
      if (this.#held) this.#held = { x: event.clientX, y: event.clientY };
    });
    for (const name of ["pointerup", "pointercancel"]) canvas.addEventListener(name, () => (this.#held = undefined));
    addEventListener("keydown", (event) => {
      if (!KEYS[event.code] || isTaken(event) || event.metaKey || event.ctrlKey) return;
      event.preventDefault();
      this.#keys.add(event.code);
      this.target = undefined;
      used();
    });
    addEventListener("keyup", ({ code }) => this.#keys.delete(code));
    addEventListener("blur", () => this.#keys.clear());
  }

  /** Whether the player leads the avatar step by step. */
  get steering(): boolean {
    return this.#keys.size > 0 || (this.#held !== undefined && performance.now() - this.#pressedAt > CLICK_MS);
  }

  /** A direction of length 1, or 0 to stand still. */
  direction(from: Point): Point {
    if (this.#held && this.steering) this.target = this.camera.toWorld(this.#held);
    if (this.target && distance(this.target, from) < ARRIVED_METRES) this.target = undefined;
    const way = this.target ? { x: this.target.x - from.x, y: this.target.y - from.y } : { x: 0, y: 0 };
    for (const code of this.#keys) {
      const [x, y] = KEYS[code] ?? [0, 0];
      [way.x, way.y] = [way.x + x, way.y + y];
    }
    const length = Math.hypot(way.x, way.y) || 1;
    return { x: way.x / length, y: way.y / length };
  }
}
