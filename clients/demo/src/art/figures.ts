// What moves: the townsfolk, and the pieces of the games.

import { type duel, lookOf } from "../messages.js";
import { chance, choose, CREAM, INK, mix, type Pen, SHADOW } from "./pen.js";

export const FIGURE_HEIGHT = 2.55;

const FURS = ["#fff3e0", "#f7c98b", "#e9a06b", "#c9a184", "#c8cdd8", "#ffd9d2", "#f9e39a"] as const;
const COATS = ["#e8735a", "#4a90d1", "#5aa85f", "#a67fd6", "#f0a83e", "#e679a6", "#3fb0ae"] as const;

interface Outfit { fur: string; coat: string; animal: "cat" | "bear" | "rabbit" | "frog" | "mouse"; phase: number }

/** The default server gives avatars no look, so each client derives the same one from the name. */
export function outfitOf(name: string): Outfit {
  const animal = choose<Outfit["animal"]>(["cat", "bear", "rabbit", "frog", "mouse", "cat", "rabbit"], name, "animal");
  return { animal, fur: animal === "frog" ? "#8fd18a" : choose(FURS, name, "fur"), coat: choose(COATS, name, "coat"), phase: chance(name) * 10 };
}

function paintEars(pen: Pen, { animal, fur }: Outfit, outline: string, front: boolean): void {
  const inner = front ? "#f7a8a8" : fur;
  for (const side of [-1, 1]) {
    if (animal === "cat") {
      const ear = [side * 0.56, -0.15, side * 0.55, -0.74, side * 0.12, -0.42];
      pen.shape(outline, ear, 0.09);
      pen.shape(fur, ear, 0.04);
      pen.shape(inner, [side * 0.48, -0.35, side * 0.49, -0.62, side * 0.27, -0.45]);
      continue;
    }
    const [x, y, width, height] = { bear: [0.46, -0.45, 0.2, 0.2], rabbit: [0.27, -0.75, 0.16, 0.44], frog: [0.33, -0.48, 0.22, 0.22], mouse: [0.54, -0.46, 0.3, 0.3] }[animal] as [number, number, number, number];
    pen.oval(outline, side * x, y, width + 0.05, height + 0.05);
    pen.oval(fur, side * x, y, width, height);
    if (animal !== "frog") pen.oval(inner, side * x, y, width * 0.55, height * 0.65);
  }
}

/** `facing` is in degrees, and `pace` in metres a second. */
export function paintFigure(pen: Pen, outfit: Outfit, facing: number, pace: number, seconds: number): void {
  const { fur, coat, animal } = outfit;
  const [east, north] = [Math.cos((facing * Math.PI) / 180), Math.sin((facing * Math.PI) / 180)];
  const time = seconds + outfit.phase;
  const stride = pace > 0.2 ? Math.sin(time * (pace > 3.5 ? 15 : 10)) : 0;
  const bob = pace > 0.2 ? Math.abs(stride) * 0.13 : Math.sin(time * 2.2) * 0.02;
  const [outline, front] = [mix(fur, INK, 0.6), north < 0.6];
  pen.oval(SHADOW, 0, 0, 0.62, 0.28);
  for (const side of [-1, 1]) pen.oval("#6b4f3f", side * (0.2 + stride * east * 0.18), -0.08 - Math.max(0, side * stride) * 0.16, 0.18, 0.13);
  pen.at(0, -bob, () => {
    pen.box(mix(coat, INK, 0.5), -0.46, -1.05, 0.92, 0.92, [0.4, 0.4, 0.26, 0.26]);
    pen.box(coat, -0.41, -1, 0.82, 0.82, [0.36, 0.36, 0.22, 0.22]);
    if (!front) pen.oval(fur, 0, -0.32, 0.15);
    for (const side of [-1, 1]) {
      pen.oval(outline, side * 0.48, -0.55 + side * stride * 0.1, 0.16);
      pen.oval(fur, side * 0.48, -0.55 + side * stride * 0.1, 0.115);
    }
    pen.ctx.translate(east * 0.04, -1.38);
    pen.ctx.rotate(stride * 0.05);
    paintEars(pen, outfit, outline, front);
    pen.oval(outline, 0, 0, 0.69, 0.59);
    pen.oval(fur, 0, 0, 0.64, 0.54);
    if (!front) return;
    const [look, blink] = [east * 0.2, time % 4 < 0.12];
    for (const side of [-1, 1]) {
      const [x, y] = animal === "frog" ? [side * 0.33 + look / 3, -0.48] : [look + side * 0.24, 0];
      pen.oval(INK, x, y, 0.075, blink ? 0.02 : 0.1);
      pen.oval("#f58a8a80", look * 0.6 + side * 0.41, 0.19, 0.11, 0.07);
    }
    if (animal === "frog") pen.line(INK, 0.045, [look - 0.2, 0, look - 0.08, 0.09, look + 0.08, 0.09, look + 0.2, 0]);
    else pen.oval("#a35d55", look * 1.15, 0.14, 0.07, 0.05);
  });
}

/** Marks the chaser in tag, and whose turn it is in a duel. */
export function paintHalo(pen: Pen, color: string, seconds: number): void {
  const radius = 1 + Math.sin(seconds * 6) * 0.08;
  pen.oval(`${color}55`, 0, 0, radius, radius * 0.6);
  pen.ring(color, 0.13, 0, 0, radius, radius * 0.6);
}

export function paintStar(pen: Pen, seconds: number): void {
  const points = Array.from({ length: 10 }, (_, i) => {
    const [angle, radius] = [(i * Math.PI) / 5 + Math.sin(seconds * 2) * 0.2, i % 2 ? 0.27 : 0.55];
    return [radius * Math.sin(angle), -1 - Math.sin(seconds * 4) * 0.15 - radius * Math.cos(angle)];
  }).flat();
  pen.oval(SHADOW, 0, 0, 0.45, 0.2);
  pen.shape("#d9912a", points, 0.14);
  pen.shape("#ffd94e", points, 0.07);
}

export function paintCard(pen: Pen, { element, power }: duel.Card, seconds: number): void {
  pen.at(0, -1.9 - Math.sin(seconds * 3) * 0.1, () => {
    pen.ctx.rotate(Math.sin(seconds * 1.5) * 0.07);
    pen.box("#ffffff", -0.6, -0.85, 1.2, 1.7, 0.2);
    pen.box(lookOf(element).color, -0.5, -0.75, 1, 1.5, 0.13);
    pen.oval(CREAM, 0, -0.28, 0.4);
    pen.emoji(lookOf(element).icon, 0, -0.28, 0.5);
    pen.text("#ffffff", String(power), 0, 0.42, 0.62);
  });
}

/** An entity of a kind that the demo does not know. */
export function paintParcel(pen: Pen): void {
  pen.oval(SHADOW, 0, 0, 0.7, 0.3);
  pen.box("#d9ae7c", -0.55, -1.1, 1.1, 1.1, 0.15);
  pen.text(INK, "?", 0, -0.55, 0.8);
}
