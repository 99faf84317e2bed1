import { TILT } from "../camera.js";
import { type Area, boxOf, centreOf, contains, edgesOf, outlineOf } from "../layout.js";
import { choose, CREAM, INK, mix, type Pen, PETALS, type Prop, SHADOW, WOOD } from "./pen.js";

const WALL_HEIGHT = 4.6;

function paintWindow(pen: Pen, x: number, y: number, shutters: string): void {
  pen.box(shutters, x - 1.05, y - 0.05, 2.1, 1.6, 0.12);
  pen.box("#ffffff", x - 0.7, y - 0.15, 1.4, 1.75, [0.6, 0.6, 0.1, 0.1]);
  pen.box("#ffdf8e", x - 0.56, y, 1.12, 1.48, [0.5, 0.5, 0, 0]);
  pen.line("#ffffff", 0.1, [x, y, x, y + 1.5]);
  pen.line("#ffffff", 0.1, [x - 0.55, y + 0.75, x + 0.55, y + 0.75]);
  for (let i = -2; i <= 2; i++) pen.oval(i % 2 ? "#69ad62" : choose(PETALS, x, shutters), x + i * 0.3, y + 1.55, 0.21);
  pen.box(WOOD, x - 0.85, y + 1.6, 1.7, 0.36, 0.1);
}

function paintDoor(pen: Pen, x: number, y: number): void {
  pen.box("#ffffff", x - 1.1, y - 2.75, 2.2, 2.75, [1.1, 1.1, 0, 0]);
  pen.box("#8a5c40", x - 0.9, y - 2.55, 1.8, 2.55, [0.9, 0.9, 0, 0]);
  pen.oval("#ffdf8e", x, y - 1.75, 0.32);
  pen.oval("#ffd75e", x + 0.55, y - 1, 0.1);
  pen.box("#d8cbb6", x - 1.35, y - 0.1, 2.7, 0.4, 0.15);
}

function paintWall(pen: Pen, left: number, right: number, y: number, color: string, withDoor: boolean): void {
  const [width, middle] = [right - left, (left + right) / 2];
  pen.box(mix(color, CREAM, 0.72), left, y - WALL_HEIGHT, width, WALL_HEIGHT);
  pen.box("#cbbba4", left, y - 0.6, width, 0.6);
  for (const x of [left, right - 0.4]) pen.box(mix(color, INK, 0.3), x, y - WALL_HEIGHT, 0.4, WALL_HEIGHT);
  pen.box("#4d3b3326", left, y - WALL_HEIGHT, width, 0.85);
  for (let away = 3.1; away < width / 2 - 1.3; away += 2.9) for (const side of [-1, 1]) paintWindow(pen, middle + side * away, y - 3.1, mix(color, INK, 0.15));
  if (withDoor) paintDoor(pen, middle, y);
}

/** Covers a shape with rows of round tiles. */
function paintRoof(pen: Pen, points: number[], color: string): void {
  const [xs, ys] = [points.filter((_, i) => i % 2 === 0), points.filter((_, i) => i % 2 === 1)];
  pen.shape(mix(color, INK, 0.35), points, 0.18);
  pen.at(0, 0, () => {
    pen.ctx.clip();
    for (let y = Math.max(...ys), row = 0; y > Math.min(...ys) - 1; y -= 0.8, row++) {
      for (let x = Math.min(...xs) - (row % 2) * 0.6; x < Math.max(...xs); x += 1.2) {
        pen.box(mix(color, INK, 0.18), x, y - 1.2, 1.2, 1.2, [0, 0, 0.55, 0.55]);
        pen.box(mix(color, "#ffffff", choose([0, 0, 0.07, 0.14], x, row)), x + 0.03, y - 1.3, 1.14, 1.2, [0, 0, 0.55, 0.55]);
      }
    }
  });
}

export function building(area: Area): Prop {
  const { left, right, south, north } = boxOf(area);
  const foot = { x: (left + right) / 2, y: south };
  const [half, depth] = [(right - left) / 2, (north - south) * TILT];
  const color = /^#[0-9a-f]{6}$/i.test(area.props.color ?? "") ? (area.props.color ?? "") : "#d98c7a";
  const roof = mix(color, "#b5533c", 0.18);
  const local = ({ x, y }: { x: number; y: number }, height = 0): number[] => [x - foot.x, (south - y) * TILT - height];
  const ridge = -WALL_HEIGHT - depth * 0.5 - 1.6;
  const chimney = choose([-0.55, 0.55], left) * half;
  const paint = (pen: Pen): void => {
    pen.shape(SHADOW, outlineOf(area).flatMap(({ x, y }) => local({ x: x + 0.8, y: y - 0.9 })));
    const facingSouth = edgesOf(area).filter(([a, b]) => a.x !== b.x && contains(area, { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 + 0.1 }));
    for (const [a, b] of facingSouth.sort(([p], [q]) => q.y - p.y)) {
      if (a.y === b.y) paintWall(pen, Math.min(a.x, b.x) - foot.x, Math.max(a.x, b.x) - foot.x, (south - a.y) * TILT, color, a.y === south);
      else pen.shape(mix(color, CREAM, 0.5), [...local(a), ...local(b), ...local(b, WALL_HEIGHT), ...local(a, WALL_HEIGHT)]);
    }
    if (area.rect) {
      const [eave, back] = [0.35 - WALL_HEIGHT, Math.min(ridge - 0.8, -depth - WALL_HEIGHT + 1.5)];
      paintRoof(pen, [-half + 0.3, ridge, half - 0.3, ridge, half, back, -half, back], mix(roof, INK, 0.2));
      paintRoof(pen, [-half - 0.6, eave, half + 0.6, eave, half - 0.1, ridge, -half + 0.1, ridge], roof);
      pen.line(mix(roof, "#ffffff", 0.35), 0.5, [-half + 0.1, ridge, half - 0.1, ridge]);
      pen.box("#c47f66", chimney - 0.6, ridge - 1.2, 1.2, 2.4, 0.15);
      pen.box("#e8d9c2", chimney - 0.8, ridge - 1.5, 1.6, 0.5, 0.15);
      pen.shape(mix(color, CREAM, 0.72), [-2, eave + 0.2, 2, eave + 0.2, 2, eave - 1.3, 0, eave - 3, -2, eave - 1.3]);
      pen.line(mix(roof, INK, 0.35), 0.5, [-2.5, eave - 0.95, 0, eave - 3.1, 2.5, eave - 0.95]);
      pen.oval("#ffffff", 0, eave - 1.35, 0.66);
      pen.oval("#9fd6ea", 0, eave - 1.35, 0.5);
    } else {
      paintRoof(pen, outlineOf(area).flatMap((corner) => local(corner, WALL_HEIGHT - 0.3)), roof);
      for (const { x, y } of outlineOf(area)) pen.oval(mix(roof, "#ffffff", 0.35), x - foot.x, (south - y) * TILT - WALL_HEIGHT + 0.3, 0.35);
    }
    if (area.props.title) pen.sign(area.props.title, 0, -3.65, 0.8);
  };
  const smoke = (pen: Pen, seconds: number): void => {
    for (let i = 0; i < 3; i++) {
      const age = (seconds / 4 + i / 3) % 1;
      pen.oval(`rgb(255 255 255 / ${0.7 * (1 - age)})`, chimney + age * age * 1.5, ridge - 1.8 - age * 2.6, 0.3 + age * 0.6);
    }
  };
  return { foot, reach: [half + 1.5, depth + WALL_HEIGHT + 3, 1.2], paint, animate: area.rect ? smoke : undefined };
}

/** A clock tower, a windmill or a lighthouse. */
export function tower(area: Area): Prop {
  const [kind, radius, top] = [area.props.kind, area.circle?.radius ?? 4, -11];
  const neck = radius * (kind === "tower" ? 0.9 : 0.62);
  const paint = (pen: Pen): void => {
    pen.oval(SHADOW, 0.7, 0.5, radius + 0.4, (radius + 0.4) * TILT);
    const storeys = 5;
    for (let i = 0; i < storeys; i++) {
      const [low, high] = [radius + ((neck - radius) * i) / storeys, radius + ((neck - radius) * (i + 1)) / storeys];
      const color = i % 2 ? (kind === "lighthouse" ? "#e2675a" : "#f0dfc2") : CREAM;
      if (i === 0) pen.oval("#cbbba4", 0, 0.35, low + 0.1, low * TILT);
      pen.oval(color, 0, (top * i) / storeys, low, low * (i === 0 ? TILT : 0.4));
      pen.shape(color, [-low, (top * i) / storeys, low, (top * i) / storeys, high, (top * (i + 1)) / storeys, -high, (top * (i + 1)) / storeys]);
    }
    paintDoor(pen, 0, radius * TILT - 0.1);
    for (const side of [-1, 1]) paintWindow(pen, side * radius * 0.48, -3.6, "#7d9bd1");
    if (kind === "lighthouse") pen.box("#ffdf8e", -neck + 0.5, top - 2, 2 * neck - 1, 2.4, 0.3);
    const eave = kind === "lighthouse" ? top - 2 : top + 0.4;
    paintRoof(pen, [-neck - 0.8, eave, neck + 0.8, eave, 0, eave - neck - 1.5], kind === "tower" ? "#7d9bd1" : "#d9735c");
    if (kind !== "tower") return;
    pen.oval(WOOD, 0, -7.4, 1.9);
    pen.oval("#ffffff", 0, -7.4, 1.6);
  };
  const animate = (pen: Pen, seconds: number): void => {
    const arm = (y: number, turns: number, draw: () => void): void => pen.at(0, y, () => {
      pen.ctx.rotate(turns * 2 * Math.PI);
      draw();
    });
    if (kind === "tower") {
      const now = new Date();
      arm(-7.4, now.getMinutes() / 60, () => pen.line(INK, 0.16, [0, 0, 0, -1.3]));
      arm(-7.4, (now.getHours() + now.getMinutes() / 60) / 12, () => pen.line(INK, 0.22, [0, 0, 0, -0.85]));
    }
    for (let i = 0; kind === "windmill" && i < 4; i++) {
      arm(top + 0.5, seconds / 14 + i / 4, () => {
        pen.box("#ffffffe6", 0, -7, 1.7, 5.6, 0.2);
        pen.line("#7a5640", 0.3, [0, 0, 0, -7.2]);
      });
    }
  };
  return { foot: centreOf(area), reach: [radius + 3, 19, radius + 1], paint, animate };
}
