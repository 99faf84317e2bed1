// All that stands still in a space: what the layout's props name, and some lanterns and trees for looks.

import { TILT } from "../camera.js";
import { type Area, boxOf, centreOf, contains, isIndoors, type Layout, outlineOf, type Plan, type Point, pointOf, radiusOf, type Station, titleOf } from "../layout.js";
import { building, tower } from "./buildings.js";
import { chance, choose, CREAM, INK, mix, type Pen, PETALS, type Prop, SHADOW, WOOD } from "./pen.js";

const FLAGS = ["#e8735a", "#ffd75e", "#6bb7e0", "#f78fa7", "#8fd18a"] as const;

const treePainters = ["#5fae66", "#6fba63", "#f5a9c0", "#52a06b", "#f0b45a"].map((leaves) => (pen: Pen): void => {
  pen.oval(SHADOW, 0.4, 0.1, 2.3, 1.2);
  pen.shape("#8a6142", [-0.5, 0.2, 0.5, 0.2, 0.3, -2.5, -0.3, -2.5], 0.1);
  const puffs = [[-1.4, -3, 1.4], [1.4, -3, 1.4], [0, -2.7, 1.4], [-0.8, -4.4, 1.5], [0.8, -4.5, 1.5]] as const;
  for (const [x, y, radius] of puffs) pen.oval(mix(leaves, "#2f4a45", 0.25), x, y + 0.25, radius);
  for (const [x, y, radius] of puffs) pen.oval(leaves, x - 0.05, y - 0.05, radius - 0.08);
  for (const [x, y, radius] of [[-1, -4.8, 0.7], [0.4, -5.2, 0.45], [-1.8, -3.4, 0.4], [1.2, -3.6, 0.3]] as const) pen.oval(mix(leaves, "#ffffe0", 0.3), x, y, radius);
});

function tree(foot: Point, kinds = treePainters.length): Prop {
  return { foot, reach: [3, 6.3, 1.5], paint: treePainters[Math.floor(chance(foot.x, foot.y) * kinds)] ?? (() => undefined) };
}

function paintLantern(pen: Pen): void {
  pen.oval(SHADOW, 0.15, 0, 0.5, 0.25);
  pen.line("#55606e", 0.17, [0, 0, 0, -2.8]);
  pen.box("#55606e", -0.22, -0.4, 0.44, 0.45, 0.12);
  pen.oval("#fff1a838", 0, -3.15, 0.95);
  pen.box("#55606e", -0.36, -3.55, 0.72, 0.85, 0.16);
  pen.box("#ffe793", -0.26, -3.46, 0.52, 0.66, 0.1);
  pen.shape("#55606e", [-0.45, -3.55, 0.45, -3.55, 0, -3.9], 0.05);
}

const lantern = (foot: Point): Prop => ({ foot, reach: [1, 4.2, 0.4], paint: paintLantern });

/** A string of flags between two posts. */
function bunting(from: Point, to: Point, height: number): Prop {
  const foot = { x: (from.x + to.x) / 2, y: Math.min(from.y, to.y) - 0.01 };
  const count = Math.round(Math.hypot(to.x - from.x, (to.y - from.y) * TILT) / 0.85);
  const points = Array.from({ length: count + 1 }, (_, i) => {
    const share = i / count;
    return [from.x + (to.x - from.x) * share - foot.x, (foot.y - from.y - (to.y - from.y) * share) * TILT - height + 3 * share * (1 - share)] as const;
  });
  const paint = (pen: Pen): void => {
    pen.line("#7a6a5c", 0.05, points.flat());
    points.slice(1, -1).forEach(([x, y], i) => pen.shape(FLAGS[i % FLAGS.length] ?? CREAM, [x - 0.26, y, x + 0.26, y, x, y + 0.6], 0.02));
  };
  return { foot, reach: [Math.abs(to.x - from.x) / 2 + 0.5, Math.abs(to.y - from.y) * TILT + height + 0.5, 0.2], paint };
}

function fountain(area: Area): Prop {
  const radius = area.circle?.radius ?? 3;
  const paint = (pen: Pen): void => {
    const basin = (y: number, size: number, depth: number): void => {
      pen.oval("#b9b4b8", 0, y + depth, size, size * TILT);
      pen.box("#b9b4b8", -size, y, 2 * size, depth);
      pen.oval("#ece8e6", 0, y, size, size * TILT);
      pen.oval("#62b5d9", 0, y, size * 0.85, size * 0.83 * TILT);
      pen.oval("#83d0ea", 0, y + size * 0.05, size * 0.82, size * 0.76 * TILT);
    };
    pen.oval(SHADOW, 0.3, 0.3, radius + 0.2, (radius + 0.2) * TILT);
    basin(-0.7, radius, 0.7);
    pen.box("#d3ced0", -0.45, -2.4, 0.9, 2, 0.35);
    basin(-2.7, 1.35, 0.25);
    pen.box("#ece8e6", -0.2, -3.8, 0.4, 1.2, 0.2);
  };
  const animate = (pen: Pen, seconds: number): void => {
    for (let i = 0; i < 2; i++) {
      const age = (seconds / 2.5 + i / 2) % 1;
      pen.ring(`rgb(255 255 255 / ${0.6 * (1 - age)})`, 0.07, 0, -0.55, 1.9 + age * 0.8, (1.8 + age * 0.75) * TILT);
    }
    for (let i = 0; i < 48; i++) {
      const [age, angle] = [(seconds * 0.6 + (i % 6) / 6) % 1, (Math.floor(i / 6) * Math.PI) / 4 + 0.4];
      pen.oval("#e4f8ffdd", Math.cos(angle) * age * 2.1, -3.8 + Math.sin(angle) * age * 1.3 - 5.5 * age + 8.7 * age * age, 0.11, 0.15);
    }
  };
  return { foot: centreOf(area), reach: [radius + 1, 5, radius + 1], paint, animate };
}

function stall(area: Area): Prop {
  const { left, right, south } = boxOf(area);
  const [half, color] = [(right - left) / 2, left < 0 ? "#e8735a" : "#5fb3a1"];
  const paint = (pen: Pen): void => {
    pen.box(SHADOW, -half + 0.3, -1, 2 * half + 0.3, 1.4, 0.4);
    for (const x of [-half + 0.2, half - 0.2]) pen.line("#8a6142", 0.18, [x, -0.2, x, -3.2]);
    pen.box("#d9ae7c", -half, -1.9, 2 * half, 1.2, 0.1);
    for (let i = 0; i < 16; i++) pen.oval(choose(FLAGS, left, Math.floor((i % 8) / 2)), (((i % 8) + 0.5) / 4 - 1) * (half - 0.2), i < 8 ? -1.6 : -1.25, 0.24);
    pen.box(WOOD, -half, -1.05, 2 * half, 1.05, 0.1);
    for (let i = 0; i < 7; i++) pen.box(i % 2 ? CREAM : color, -half - 0.3 + (i * (2 * half + 0.6)) / 7, -4.4, (2 * half + 0.6) / 7, 1.8, [0.1, 0.1, 0.35, 0.35]);
    pen.box("#4d3b3318", -half - 0.3, -3.2, 2 * half + 0.6, 0.2);
  };
  return { foot: { x: left + half, y: south }, reach: [half + 1, 4.6, 0.6], paint };
}

/** A hedge, a counter, or anything of a kind that the demo does not know. */
function block(area: Area): Prop {
  const { left, right, south, north } = boxOf(area);
  const [foot, hedge] = [{ x: (left + right) / 2, y: south }, area.props.kind === "hedge"];
  const color = hedge ? "#5fae66" : "#d98ab5";
  const paint = (pen: Pen): void => {
    for (let height = 0; height < 1.35; height += 0.1) {
      pen.shape(height > 1.25 ? color : mix(color, INK, 0.3), outlineOf(area).flatMap(({ x, y }) => [x - foot.x, (south - y) * TILT - height]), hedge ? 0.25 : 0.05);
    }
    for (let i = 0; hedge && i < 300; i++) {
      const at = { x: left + chance(i) * (right - left), y: south + chance(i, i) * (north - south) };
      if (contains(area, at)) pen.oval(i % 4 ? "#79c277" : choose(PETALS, i), at.x - foot.x, (south - at.y) * TILT - 1.3, i % 4 ? 0.3 : 0.16);
    }
  };
  // A shape that can be stood inside of is drawn as far back as it goes, so that it hides nobody.
  return { foot, depth: area.rect || area.circle ? undefined : north, reach: [(right - left) / 2 + 0.5, (north - south) * TILT + 2, 0.5], paint };
}

function stationProps(station: Station): Prop[] {
  const [{ x, y }, radius] = [pointOf(station.at), radiusOf(station)];
  const signpost = (foot: Point, height: number): Prop => ({
    foot, reach: [5, height + 1, 0.3],
    paint(pen) {
      pen.line("#7a5640", 0.2, [0, 0, 0, -height]);
      pen.sign(`${titleOf(station)} · ${station.game}`, 0, -height, 0.58);
    },
  });
  if (station.game === "tag") {
    const half = radius + 0.9;
    const [west, east] = [{ x: x - half, y: y + half }, { x: x + half, y: y + half }];
    return [lantern(west), lantern(east), bunting(west, { x, y: y + half }, 2.8), bunting({ x, y: y + half }, east, 2.8), signpost({ x, y: y + half - 0.1 }, 2.9)];
  }
  const paintTable = (pen: Pen): void => {
    pen.oval(SHADOW, 0.15, 0.1, 1.3, 0.8);
    pen.box("#7a5640", -0.25, -0.8, 0.5, 1, 0.15);
    pen.oval("#8a6142", 0, -0.7, 1.25, 0.9);
    pen.oval("#d9ae7c", 0, -0.88, 1.25, 0.88);
    pen.oval("#5fa883", 0, -0.88, 1, 0.68);
  };
  return [{ foot: { x, y: y + 0.05 }, reach: [1.6, 2, 1], paint: paintTable }, signpost({ x, y: y + radius + 0.6 }, 1.5)];
}

function gate(portal: Area, layout: Layout): Prop {
  const { left, right, north } = boxOf(portal);
  const half = (right - left) / 2 + 0.3;
  const target = layout.spaces.find(({ name }) => name === portal.to);
  const paint = (pen: Pen): void => {
    for (const x of [-half, half]) pen.box("#e8d9c2", x - 0.35, -3.6, 0.7, 3.7, 0.2);
    pen.line(WOOD, 0.35, [-half - 0.5, -3.6, half + 0.5, -3.6]);
    for (let x = -half; x <= half; x += 0.5) pen.oval(chance(x) < 0.7 ? "#5fae66" : "#f78fa7", x, -3.9 + chance(x, 1) * 0.3, 0.36);
    pen.sign(`To ${target ? titleOf(target) : "?"}`, 0, -3.5, 0.6);
  };
  return { foot: { x: (left + right) / 2, y: north }, reach: [Math.max(half + 1, 5), 4.8, 0.3], paint };
}

function backWall({ bounds: { min, max } }: Plan): Prop {
  const half = (max[0] - min[0]) / 2;
  const paint = (pen: Pen): void => {
    pen.box("#6b539a", -half - 0.6, -5.5, 2 * half + 1.2, 5.5, [0.5, 0.5, 0, 0]);
    for (let x = 1 - half, i = 0; x < half; x += 1, i++) pen.oval(FLAGS[i % FLAGS.length] ?? CREAM, x, -4.9 + (i % 2) * 0.25, 0.17);
    pen.sign("★ Prizes ★", 0, -3.4, 1, "#ffe08a");
    for (let away = 7; away < half - 1; away += 2.5) {
      for (const x of [-away, away]) {
        pen.box(choose(FLAGS, x), x - 1, -3.4, 2, 3.6, [0.4, 0.4, 0.1, 0.1]);
        pen.box("#2f2545", x - 0.75, -2.9, 1.5, 1.3, 0.2);
        pen.text("#9ff0d5", choose(["★", "♥", "♪", "▲"], x, 1), x, -2.25, 0.8);
        pen.box("#ffffff80", x - 1, -1.35, 2, 0.45);
        for (const dx of [-0.5, 0.2, 0.55]) pen.oval("#d9573f", x + dx, -1.14, 0.13);
      }
    }
  };
  return { foot: { x: min[0] + half, y: max[1] }, reach: [half + 1, 6, 0.5], paint };
}

function streetLights({ triggers = [], blocked = [], stations = [] }: Plan): Prop[] {
  const free = (at: Point): boolean =>
    ![...triggers, ...blocked].some((area) => contains(area, at)) && stations.every((s) => Math.max(Math.abs(s.at[0] - at.x), Math.abs(s.at[1] - at.y)) > radiusOf(s) + 2);
  return triggers.flatMap((area) => {
    const [{ left, right, south, north }, centre] = [boxOf(area), centreOf(area)];
    if (area.props.kind === "paving") {
      const posts = [18, 54, 78, 102, 126, 162, 198, 234, 306, 342].map((degrees) => {
        const [angle, radius] = [(degrees * Math.PI) / 180, (right - left) * (degrees % 180 > 40 && degrees % 180 < 140 ? 0.39 : 0.46)];
        return { x: centre.x + radius * Math.cos(angle), y: centre.y + radius * Math.sin(angle) };
      });
      return [...posts.map(lantern), ...[1, 2, 3].map((i) => bunting(posts[i] ?? centre, posts[i + 1] ?? centre, 2.8))];
    }
    if (area.props.kind !== "road") return [];
    const eastWest = right - left > north - south;
    const spots: Point[] = [];
    for (let along = (eastWest ? left : south) + 6; along < (eastWest ? right : north); along += 14) {
      spots.push(...(eastWest ? [{ x: along, y: south - 1 }, { x: along, y: north + 1 }] : [{ x: left - 1, y: along }, { x: right + 1, y: along }]));
    }
    return spots.filter(free).map(lantern);
  });
}

/** Woods all round, which show where the space ends. */
function woods({ bounds: { min, max }, portals = [] }: Plan): Prop[] {
  const trees: Prop[] = [];
  for (let x = min[0] - 30; x < max[0] + 30; x += 5) {
    for (let y = min[1] - 36; y < max[1] + 30; y += 5.5) {
      const at = { x: x + chance(x, y) * 3, y: y + chance(y, x) * 3 };
      const inside = at.x > min[0] - 2 && at.x < max[0] + 2 && at.y > min[1] - 6 && at.y < max[1] + 1.5;
      if (!inside && portals.every((portal) => Math.abs(centreOf(portal).x - at.x) > 6)) trees.push(tree(at, 2));
    }
  }
  return trees;
}

const BY_KIND: Record<string, ((area: Area) => Prop) | undefined> = {
  building, tower, windmill: tower, lighthouse: tower, fountain, stall, tree: (area) => tree(centreOf(area)),
};

export function propsOf(plan: Plan, layout: Layout): Prop[] {
  const { blocked = [], portals = [], stations = [] } = plan;
  if (plan.imported) return stations.flatMap(stationProps);
  const isDoor = (portal: Area): boolean => blocked.some((area) => contains(area, { x: centreOf(portal).x, y: boxOf(portal).north + 0.1 }));
  return [
    ...blocked.filter(({ props }) => props.kind !== "water").map((area) => (BY_KIND[area.props.kind ?? ""] ?? block)(area)),
    ...stations.flatMap(stationProps),
    ...portals.filter((portal) => !isDoor(portal)).map((portal) => gate(portal, layout)),
    ...(isIndoors(plan) ? [backWall(plan)] : [...streetLights(plan), ...woods(plan)]),
  ];
}
