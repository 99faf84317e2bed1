import type { Point } from "../layout.js";

export const INK = "#4d3b33";
export const SHADOW = "#3b4a2a2e";
export const WOOD = "#a9784f";
export const CREAM = "#fff6e0";
const LETTERS = "Fredoka, sans-serif";

/** Flat shapes, in metres. */
export class Pen {
  constructor(readonly ctx: CanvasRenderingContext2D) {}

  oval(color: string, x: number, y: number, radiusX: number, radiusY = radiusX): void {
    this.ctx.beginPath();
    this.ctx.ellipse(x, y, radiusX, radiusY, 0, 0, 2 * Math.PI);
    this.#fill(color);
  }

  ring(color: string, width: number, x: number, y: number, radiusX: number, radiusY = radiusX): void {
    this.ctx.beginPath();
    this.ctx.ellipse(x, y, radiusX, radiusY, 0, 0, 2 * Math.PI);
    this.#stroke(color, width);
  }

  box(color: string, x: number, y: number, width: number, height: number, corners: number | number[] = 0): void {
    this.ctx.beginPath();
    this.ctx.roundRect(x, y, width, height, corners);
    this.#fill(color);
  }

  /** `points` are x, y, x, y and so on. With `grow`, the shape is that much larger and has round corners. */
  shape(color: string, points: number[], grow = 0): void {
    this.trace(points);
    this.ctx.closePath();
    this.#fill(color);
    if (grow > 0) this.#stroke(color, 2 * grow);
  }

  line(color: string, width: number, points: number[]): void {
    this.trace(points);
    this.#stroke(color, width);
  }

  trace(points: number[]): void {
    this.ctx.beginPath();
    for (let i = 0; i < points.length; i += 2) this.ctx.lineTo(points[i] ?? 0, points[i + 1] ?? 0);
  }

  /** Centred text. Browsers round a font that is a fraction of a unit high, so it is set large and scaled down. */
  text(color: string, text: string, x: number, y: number, size: number, family = LETTERS): void {
    this.at(x, y, () => {
      this.ctx.scale(size / 32, size / 32);
      Object.assign(this.ctx, { font: `600 32px ${family}`, textAlign: "center", textBaseline: "middle", fillStyle: color });
      this.ctx.fillText(text, 0, 1);
    });
  }

  /** The page's own fonts include those for emoji. */
  emoji(emoji: string, x: number, y: number, size: number): void {
    this.text(INK, emoji, x, y, size, getComputedStyle(document.body).fontFamily);
  }

  /** A board that fits its text. */
  sign(text: string, x: number, y: number, size: number, color = CREAM): void {
    this.ctx.font = `600 32px ${LETTERS}`;
    const width = (this.ctx.measureText(text).width * size) / 32 + size;
    this.box("#7a5640", x - width / 2 - 0.09, y - size * 0.75 - 0.09, width + 0.18, size * 1.5 + 0.22, 0.3);
    this.box(color, x - width / 2, y - size * 0.75, width, size * 1.5, 0.22);
    this.text(INK, text, x, y, size);
  }

  /** Draws with another origin. What `draw` changes of the context is put back. */
  at(x: number, y: number, draw: () => void): void {
    this.ctx.save();
    this.ctx.translate(x, y);
    draw();
    this.ctx.restore();
  }

  #fill(color: string): void {
    this.ctx.fillStyle = color;
    this.ctx.fill();
  }

  #stroke(color: string, width: number): void {
    Object.assign(this.ctx, { strokeStyle: color, lineWidth: width, lineCap: "round", lineJoin: "round" });
    this.ctx.stroke();
  }
}

/** Something that stands on the ground. Its art has the origin at its foot, and up is negative. */
export interface Prop {
  readonly foot: Point;
  /** The y that decides what it is in front of, if not the foot's. */
  readonly depth?: number;
  /** How far the art reaches to each side, up and down. */
  readonly reach: readonly [side: number, up: number, down: number];
  /** Drawn once, and kept as a picture. */
  readonly paint: (pen: Pen) => void;
  /** Drawn over that on every frame. */
  readonly animate?: (pen: Pen, seconds: number) => void;
}

export function newPen(width: number, height: number): Pen {
  const canvas = Object.assign(document.createElement("canvas"), { width: Math.ceil(width), height: Math.ceil(height) });
  return penOf(canvas);
}

export function penOf(canvas: HTMLCanvasElement): Pen {
  const ctx = canvas.getContext("2d");
  if (!ctx) throw new Error("this browser cannot draw on a canvas");
  return new Pen(ctx);
}

export const flat = (points: Point[]): number[] => points.flatMap(({ x, y }) => [x, y]);

/** A number from 0 to 1 that is always the same for the same seeds. */
export function chance(...seeds: (number | string)[]): number {
  let hash = 2166136261;
  for (const character of seeds.join()) hash = Math.imul(hash ^ character.charCodeAt(0), 16777619);
  hash = Math.imul(hash ^ (hash >>> 15), 2246822507);
  return ((hash ^ (hash >>> 13)) >>> 0) / 2 ** 32;
}

export function choose<T>(items: readonly [T, ...T[]], ...seeds: (number | string)[]): T {
  return items[Math.floor(chance(...seeds) * items.length)] ?? items[0];
}

/** Mixes two colours of the form #rrggbb. */
export function mix(color: string, other: string, share: number): string {
  const channel = (of: string, i: number): number => parseInt(of.slice(i, i + 2), 16) || 0;
  return `#${[1, 3, 5].map((i) => Math.round(channel(color, i) * (1 - share) + channel(other, i) * share).toString(16).padStart(2, "0")).join("")}`;
}

export const PETALS = ["#ffffff", "#ffd75e", "#f78fa7", "#c5a3f0", "#ff9d6b"] as const;
