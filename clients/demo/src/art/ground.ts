// All that lies flat. It is drawn in the layout's own coordinates, a tile at a time.

import { type Area, type Box, boxOf, centreOf, contains, isIndoors, outlineOf, type Plan, pointOf, radiusOf, type Station } from "../layout.js";
import { paintImported } from "./imported.js";
import { chance, choose, flat, type Pen, PETALS, WOOD } from "./pen.js";

const ROAD = "#f0dfb6";
const KERB = "#dcc596";

const ofKind = (areas: Area[] | undefined, ...kinds: string[]): Area[] => (areas ?? []).filter(({ props }) => kinds.includes(props.kind ?? ""));

/** Visits one point in each square of a grid, scattered within it, in and a little around a box. */
function scatter(box: Box, spacing: number, visit: (x: number, y: number, luck: number) => void): void {
  for (let i = Math.floor(box.left / spacing) - 1; i <= box.right / spacing + 1; i++) {
    for (let j = Math.floor(box.south / spacing) - 1; j <= box.north / spacing + 1; j++) {
      visit((i + chance(i, j, "x")) * spacing, (j + chance(i, j, "y")) * spacing, chance(i, j, spacing));
    }
  }
}

export function paintGround(pen: Pen, plan: Plan, tile: Box): void {
  if (plan.imported) paintImported(pen, plan, plan.imported, tile);
  else if (isIndoors(plan)) paintFloor(pen, plan, tile);
  else paintOutdoors(pen, plan, tile);
  for (const station of plan.stations ?? []) paintStation(pen, station);
  for (const portal of plan.portals ?? []) {
    const { left, right, south, north } = boxOf(portal);
    pen.box("#e2765f", left, south, right - left, north - south, 0.4);
    pen.box("#ffd98a", left + 0.3, south + 0.3, right - left - 0.6, north - south - 0.6, 0.3);
  }
}

function paintFloor(pen: Pen, { bounds: { min, max } }: Plan, tile: Box): void {
  pen.box("#2f2545", tile.left - 1, tile.south - 1, tile.right - tile.left + 2, tile.north - tile.south + 2);
  pen.box("#54407a", min[0] - 0.6, min[1] - 0.8, max[0] - min[0] + 1.2, max[1] - min[1] + 1.2, 0.5);
  for (let x = min[0]; x < max[0]; x += 2) {
    for (let y = min[1]; y < max[1]; y += 2) pen.box((x - min[0] + y - min[1]) % 4 === 0 ? "#e9dcf5" : "#d5c2ea", x, y, 2, 2);
  }
}

function paintOutdoors(pen: Pen, plan: Plan, tile: Box): void {
  const { min, max } = plan.bounds;
  pen.box("#7fb873", tile.left - 1, tile.south - 1, tile.right - tile.left + 2, tile.north - tile.south + 2);
  pen.box("#a5d48a", min[0], min[1], max[0] - min[0], max[1] - min[1], 3);
  scatter(tile, 7, (x, y, luck) => pen.oval(luck < 0.5 ? "#ffffe01c" : "#3f8f4f12", x, y, 2 + 4 * luck, 1.6 + 2.5 * luck));
  scatter(tile, 2.1, (x, y, luck) => {
    if (luck < 0.4) pen.line("#85bd70", 0.09, [x - 0.22, y + 0.38, x - 0.08, y, x, y + 0.5, x + 0.08, y, x + 0.24, y + 0.36]);
    else if (luck > 0.84) paintFlowers(pen, x, y, choose(PETALS, Math.floor(x / 9), Math.floor(y / 9)));
  });

  const [water, streets] = [ofKind(plan.blocked, "water"), ofKind(plan.triggers, "road", "paving")];
  const bridges = ofKind(plan.triggers, "bridge");
  for (const [color, grow] of [[KERB, 0.55], [ROAD, 0.2]] as const) for (const area of streets) pen.shape(color, flat(outlineOf(area)), grow);
  scatter(tile, 1.7, (x, y, luck) => {
    if (luck < 0.35 && streets.some((area) => contains(area, { x, y }))) pen.oval("#e4d0a2", x, y, 0.18 + luck * 0.7, 0.14 + luck * 0.4);
  });
  for (const area of ofKind(streets, "paving")) paintPaving(pen, area);
  for (const [color, grow] of [["#e9dcab", 0.8], ["#c4ecf2", 0.2], ["#7ccae6", 0]] as const) {
    for (const area of water) pen.shape(color, flat(outlineOf(area)), grow);
  }
  scatter(tile, 2.6, (x, y, luck) => {
    if (!water.some((area) => contains(area, { x: x - 1, y: y - 0.6 }) && contains(area, { x: x + 1, y: y + 0.6 }))) return;
    if (luck < 0.7) pen.line("#b5e6f2", 0.13, [x - 0.7, y, x - 0.25, y + 0.16, x + 0.2, y, x + 0.7, y + 0.16]);
    else pen.oval("#6fbf73", x, y, 0.55);
    if (luck > 0.88) pen.oval("#ffc4d6", x + 0.1, y + 0.15, 0.24, 0.3);
  });
  for (const bridge of bridges) paintBridge(pen, boxOf(bridge));
}

function paintFlowers(pen: Pen, x: number, y: number, color: string): void {
  for (const [dx, dy] of [[0, 0], [0.55, 0.3], [-0.35, 0.6]] as const) {
    pen.oval(color, x + dx, y + dy, 0.17, 0.22);
    pen.oval("#f0b23e", x + dx, y + dy, 0.06, 0.08);
  }
}

function paintPaving(pen: Pen, area: Area): void {
  const [{ x, y }, radius] = [centreOf(area), area.circle?.radius];
  if (!radius) return;
  pen.oval("#d9bf9b", x, y, radius + 0.6);
  pen.oval("#e9d7ba", x, y, radius);
  for (let ring = 0.9; ring < radius - 0.5; ring += 1.4) {
    const stones = Math.round(ring * 3.2);
    const band = Math.round((ring - 0.9) / 1.4) % 7 === 1 && ring > 3;
    for (let i = 0; i < stones; i++) {
      pen.at(x, y, () => {
        pen.ctx.rotate((2 * Math.PI * i) / stones + ring);
        const color = band ? choose(["#eab9a0", "#e6b096"], ring, i) : choose(["#f6e9d2", "#f3e4ca", "#f8edd9", "#f0e0c4"], ring, i);
        pen.box(color, ring - 0.63, -0.9, 1.26, 1.8, 0.35);
      });
    }
  }
}

function paintBridge(pen: Pen, { left, right, south, north }: Box): void {
  pen.box("#8a6142", left, south - 0.2, right - left, north - south + 0.4, 0.3);
  for (let y = south; y < north - 0.5; y += 1) pen.box(choose(["#d9ae7c", "#d2a471", "#dfb788"], y), left + 0.1, y, right - left - 0.2, 0.88, 0.1);
  for (const x of [left, right]) {
    pen.line(WOOD, 0.35, [x, south + 1, x, north + 1]);
    for (let y = south; y <= north; y += (north - south) / 4) pen.line("#7a5640", 0.5, [x, y, x, y + 1.2]);
  }
}

function paintStation(pen: Pen, station: Station): void {
  const [{ x, y }, radius] = [pointOf(station.at), radiusOf(station)];
  if (station.game !== "tag") {
    pen.oval("#6d7fc2", x, y, radius - 0.3);
    pen.oval("#8d9fdc", x, y, radius - 0.6);
    for (let i = 0; i < 20; i++) pen.oval("#fff3c9", x + (radius - 1.05) * Math.cos((i * Math.PI) / 10), y + (radius - 1.05) * Math.sin((i * Math.PI) / 10), 0.14);
    return;
  }
  const half = radius + 0.5;
  pen.box("#8cc873", x - half - 0.5, y - half - 0.5, 2 * half + 1, 2 * half + 1, 0.9);
  for (let i = 0; i < 8; i += 2) pen.box("#99d17f", x - half + (i * half) / 4, y - half, half / 4, 2 * half);
  pen.line("#fffffff0", 0.2, [x - half, y - half, x + half, y - half, x + half, y + half, x - half, y + half, x - half, y - half]);
  pen.ring("#ffffffb0", 0.16, x, y, radius / 3);
}
