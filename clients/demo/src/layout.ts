// The layout file, as docs/layout.md describes it. Lengths are metres, with y to the north.

export interface Point { x: number; y: number }
export interface Box { left: number; right: number; south: number; north: number }
type Pair = [number, number];

export interface Area {
  rect?: { min: Pair; max: Pair };
  circle?: { at: Pair; radius: number };
  polygon?: Pair[];
  height?: Pair;
  /** Of a portal. */
  to?: string;
  props?: { kind?: string; title?: string; color?: string };
}

export interface Station { name: string; game: string; at: Pair; radius?: number; props?: { title?: string } }

export interface Plan {
  name: string;
  bounds: { min: Pair; max: Pair };
  cell_size?: number;
  blocked?: Area[];
  portals?: Area[];
  triggers?: Area[];
  stations?: Station[];
  props?: { title?: string };
}

export interface Layout { spaces: Plan[] }

/** Where a round that has no station is drawn. */
export const MEADOW: Plan = { name: "", bounds: { min: [-16, -16], max: [16, 16] }, props: { title: "A quiet meadow" } };

const CIRCLE_SIDES = 24;

export const pointOf = ([x, y]: Pair): Point => ({ x, y });
export const distance = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);
export const clamp = (value: number, least: number, most: number): number => Math.min(Math.max(value, least), most);
export const radiusOf = (station: Station): number => station.radius ?? 5;
export const titleOf = (named: Plan | Station): string => named.props?.title ?? named.name;
export const isIndoors = (plan: Plan): boolean => plan.blocked?.some(({ props }) => props?.kind === "counter") ?? false;

const outlines = new WeakMap<Area, Point[]>();

export function outlineOf(area: Area): Point[] {
  const { rect, circle, polygon = [] } = area;
  let outline = outlines.get(area);
  if (outline) return outline;
  if (rect) {
    outline = [rect.min, [rect.max[0], rect.min[1]] as Pair, rect.max, [rect.min[0], rect.max[1]] as Pair].map(pointOf);
  } else if (circle) {
    outline = Array.from({ length: CIRCLE_SIDES }, (_, i) => {
      const angle = (2 * Math.PI * i) / CIRCLE_SIDES;
      return { x: circle.at[0] + circle.radius * Math.cos(angle), y: circle.at[1] + circle.radius * Math.sin(angle) };
    });
  }
  outlines.set(area, (outline ??= polygon.map(pointOf)));
  return outline;
}

export function edgesOf(area: Area): [Point, Point][] {
  return outlineOf(area).map((from, i, outline) => [from, outline[(i + 1) % outline.length] ?? from]);
}

export function boxOf(area: Area): Box {
  const [xs, ys] = [outlineOf(area).map(({ x }) => x), outlineOf(area).map(({ y }) => y)];
  return { left: Math.min(...xs), right: Math.max(...xs), south: Math.min(...ys), north: Math.max(...ys) };
}

export function centreOf(area: Area): Point {
  const { left, right, south, north } = boxOf(area);
  return { x: (left + right) / 2, y: (south + north) / 2 };
}

export function contains(area: Area, { x, y }: Point): boolean {
  return edgesOf(area).filter(([a, b]) => a.y > y !== b.y > y && x < a.x + ((y - a.y) / (b.y - a.y)) * (b.x - a.x)).length % 2 === 1;
}

export function nearestOnEdge([a, b]: [Point, Point], to: Point): Point {
  const [dx, dy] = [b.x - a.x, b.y - a.y];
  const share = clamp(((to.x - a.x) * dx + (to.y - a.y) * dy) / (dx * dx + dy * dy || 1), 0, 1);
  return { x: a.x + dx * share, y: a.y + dy * share };
}

export function findStation(layout: Layout, name: string): { plan: Plan; station: Station } | undefined {
  return layout.spaces.flatMap((plan) => (plan.stations ?? []).map((station) => ({ plan, station }))).find(({ station }) => station.name === name);
}
