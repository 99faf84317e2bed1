// A level from a studio's editor, of which the demo has the shapes and no art.

import type { Level } from "@nakama-plaza/client";
import { type Area, type Box, boxAround, type Plan, touches } from "../layout.js";
import { flat, INK, mix, type Pen } from "./pen.js";

const WALL_HEIGHT = 0.25;
/** Of a sign, to each side of its place. */
const SIGN_REACH = 5;

export function paintImported(pen: Pen, plan: Plan, level: Level, tile: Box): void {
  pen.box("#3a3f55", tile.left - 1, tile.south - 1, tile.right - tile.left + 2, tile.north - tile.south + 2);
  if (level.faces.length > 0) paintMesh(pen, level, tile);
  else paintSquares(pen, level, tile);
  for (const { outline, box } of plan.triggers ?? []) if (touches(box, tile)) pen.shape("#ffd75e40", flat(outline));
  for (const { position: { x, y }, radius } of level.spawns) pen.ring("#6bb7e0", 0.08, x, y, Math.max(radius, 0.35));
  paintWalls(pen, (plan.blocked ?? []).filter(({ box }) => touches(box, tile, 1)));
  for (const marker of level.markers) {
    const { position, points, shape } = marker;
    if (!touches(boxAround([position, ...points]), tile, SIGN_REACH)) continue;
    if (points.length > 1) pen.line("#c58ad9a0", 0.07, flat(shape === "polyline" ? [...points] : [...points, ...points.slice(0, 1)]));
    else pen.oval("#c58ad9", position.x, position.y, 0.16);
    pen.at(position.x, position.y - 0.4, () => {
      pen.ctx.scale(1, -1.3);
      pen.text("#7a4f8f", marker.name || marker.class, 0, 0, 0.36);
    });
  }
}

export function paintWalls(pen: Pen, walls: Area[], color = "#9aa5c4"): void {
  // The top is drawn where the wall is, so that nobody behind it seems to stand on it.
  for (const height of [-WALL_HEIGHT, -WALL_HEIGHT / 2, 0]) {
    const shade = height === 0 ? color : mix(color, INK, 0.5);
    for (const { outline } of walls) pen.shape(shade, outline.flatMap(({ x, y }) => [x, y + height]), 0.02);
  }
}

function paintSquares(pen: Pen, { min, max }: Level, tile: Box): void {
  pen.box("#f3ead8", min.x, min.y, max.x - min.x, max.y - min.y);
  for (let x = Math.ceil(Math.max(min.x, tile.left - 1)); x + 1 <= Math.min(max.x, tile.right + 1); x++) {
    for (let y = Math.ceil(Math.max(min.y, tile.south - 1)); y + 1 <= Math.min(max.y, tile.north + 1); y++) {
      if ((x + y) % 2 === 0) pen.box("#ebe0c9", x, y, 1, 1);
    }
  }
}

/** Higher floors are lighter, and cover those below. */
function paintMesh(pen: Pen, { vertices, faces }: Level, tile: Box): void {
  const [lowest, highest] = vertices.reduce(([low, high], { z }) => [Math.min(low, z), Math.max(high, z)], [Infinity, -Infinity]);
  const floors = faces.map((face) => face.flatMap((index) => vertices[index] ?? [])).filter((corners) => touches(boxAround(corners), tile, 1))
    .map((corners) => ({ corners, height: corners.reduce((sum, { z }) => sum + z, 0) / corners.length }));
  for (const { corners, height } of floors.sort((a, b) => a.height - b.height)) {
    pen.shape(mix("#a5c98f", "#fff6e0", (height - lowest) / (highest - lowest || 1)), flat(corners), 0.02);
  }
}
