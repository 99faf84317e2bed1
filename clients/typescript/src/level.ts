// Turns what the wire says of a level into the kit's public types.

import type { Axes } from "./axes.js";
import type { Area, Level, Place, Vector } from "./types.js";
import type { Obstacle } from "./wire/messages.js";
import type { AreaEntry, LayoutReply, PlaceEntry } from "./wire/replies.js";

const pointOf = (axes: Axes, [x = 0, y = 0, z = 0]: number[]): Vector => axes.toEngine({ x, y, z });

function areaOf(axes: Axes, { name = "", corners = [], height = [], to = "", spawn = "", instance = "", props }: AreaEntry): Area {
  const [floor = -Infinity, ceiling = Infinity] = height.map((centimetres) => axes.lengthToEngine(centimetres));
  return { name, corners: corners.map((corner) => pointOf(axes, corner)), floor, ceiling, to, spawn, instance, props };
}

function placeOf(axes: Axes, entry: PlaceEntry): Place {
  const { name = "", at = [], facing = 0, radius = 0, portal_only: portalOnly = false, game = "", shape = "", points = [], props } = entry;
  return {
    name, position: pointOf(axes, at), facing: axes.facingToEngine(facing), radius: axes.lengthToEngine(radius), portalOnly, game,
    id: entry.id ?? "", class: entry.class ?? "", layer: entry.layer ?? "", shape, points: points.map((point) => pointOf(axes, point)), props,
  };
}

export function toObstacle(axes: Axes, { key, corners, floor, ceiling }: Obstacle): Area {
  return areaOf(axes, { name: key, corners: corners.map(({ x, y }) => [x, y]), height: floor === ceiling ? [] : [floor, ceiling] });
}

/** Adds a page to those before it. */
export function mergePage(whole: Record<string, unknown>, page: object): void {
  for (const [key, value] of Object.entries(page) as [string, unknown][]) {
    const known = whole[key];
    if (Array.isArray(known) && Array.isArray(value)) known.push(...(value as unknown[]));
    else whole[key] = value;
  }
}

export function toLevel(axes: Axes, reply: LayoutReply): Level {
  const areas = (entries: AreaEntry[] = []): Area[] => entries.map((entry) => areaOf(axes, entry));
  const places = (entries: PlaceEntry[] = []): Place[] => entries.map((entry) => placeOf(axes, entry));
  const boxes = (reply.boxes ?? []).map(([x = 0, y = 0, width = 0, depth = 0]) => ({ corners: [[x, y], [x + width, y], [x + width, y + depth], [x, y + depth]] }));
  const { min = [], max = [], height } = reply.bounds ?? {};
  const [a, b, { floor, ceiling }] = [pointOf(axes, min), pointOf(axes, max), areaOf(axes, { height })];
  const corner = (pick: typeof Math.min): Vector => ({ x: pick(a.x, b.x), y: pick(a.y, b.y), z: pick(a.z, b.z) });
  return {
    space: reply.space ?? "", layoutHash: reply.layout_hash ?? "", min: corner(Math.min), max: corner(Math.max), floor, ceiling,
    gravity: reply.gravity ?? false, instanced: reply.instanced ?? false, pixelsPerMetre: reply.pixels_per_metre ?? 0, props: reply.props,
    agentRadius: axes.lengthToEngine(reply.agent_radius ?? 0), speed: axes.lengthToEngine(reply.speed ?? 0), cellSize: axes.lengthToEngine(reply.cell_size ?? 0),
    walls: [...areas(reply.walls), ...areas(boxes)], portals: areas(reply.portals), triggers: areas(reply.triggers),
    spawns: places(reply.spawns), stations: places(reply.stations), markers: places(reply.markers),
    vertices: (reply.vertices ?? []).map((vertex) => pointOf(axes, vertex)), faces: reply.faces ?? [],
  };
}
