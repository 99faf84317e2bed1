import assert from "node:assert/strict";
import { test } from "node:test";
import type { Level, Path } from "../src/index.js";
import { assertNear, refuse, Script, SPACE } from "./script.js";

const SQUARE = [{ x: 0 }, { x: 100 }, { x: 100, y: 100 }, { y: 100 }];

const pagesOf = (hash: string): object[] => [
  { layout_hash: hash, space: "town", cursor: "1", bounds: { min: [0, -1000], max: [2000, 0] }, pixels_per_metre: 16, walls: [{ name: hash, corners: [[250, -250]], height: [0, 200] }] },
  { cursor: "2", boxes: [[0, -100, 200, 100]], spawns: [{ at: [250, -250, 0], radius: 50, facing: 90 }], overflow: ['{"walls": [{"na'] },
  { overflow: ['me": "long", "props": {"kind": "door"}}]}'] },
];

function serve(s: Script, hash: string): void {
  s.rpcs.plaza_layout = ({ cursor }) => pagesOf(hash)[Number(cursor ?? 0)] ?? {};
}

test("a level is put together from its pages, in the editor's pixels, and kept by its hash", async (t) => {
  const s = await Script.inTown(t, { axes: "2d", unitsPerMetre: 16 });
  serve(s, "hash");
  const level = await s.plaza.loadLevel();
  assert.deepEqual([level.min, level.max, level.pixelsPerMetre], [{ x: 0, y: 0, z: 0 }, { x: 320, y: 160, z: 0 }, 16]);
  assert.deepEqual(level.walls.map(({ name, corners, ceiling, props }) => [name, corners[0], ceiling, props]), [
    ["hash", { x: 40, y: 40, z: 0 }, 32, undefined], ["long", undefined, Infinity, { kind: "door" }], ["", { x: 0, y: 16, z: 0 }, Infinity, undefined],
  ]);
  assert.deepEqual(level.spawns.map(({ position, radius, facing }) => [position.y, radius, facing]), [[40, 8, -Math.PI / 2]]);
  assert.deepEqual([await s.plaza.loadLevel("town"), s.calls.length, s.plaza.level], [level, 3, undefined]);
  s.rpcs.plaza_layout = refuse("not_found: no such space");
  await assert.rejects(s.plaza.loadLevel("attic"), { token: "not_found" });
});

test("the level is followed through a change, a rate limit, a drop and a stale cursor", async (t) => {
  const s = await Script.connected(t, { followLevel: true });
  const levels: Level[] = [];
  s.plaza.on("levelChanged", (level) => levels.push(level));
  serve(s, "hash");
  await s.plaza.enter();
  await s.advance(100);

  const cursors: unknown[] = [];
  const answers = [() => pagesOf("new")[0], refuse("rate_limited: wait"), () => s.line.drop(), refuse("closed: stale"), ...pagesOf("newer").map((page) => () => page)];
  s.rpcs.plaza_layout = ({ cursor }) => (cursors.push(cursor), answers.shift()?.() ?? {});
  s.joins[SPACE] = () => s.welcome(SPACE, { layoutHash: "new" });
  s.tell(SPACE, "LevelChanged", { layoutHash: "new" });
  await s.advance(3000);
  s.tell(SPACE, "LevelChanged", { layoutHash: "newer" });
  await s.advance(100);
  assert.deepEqual(cursors, [undefined, "1", "1", "1", undefined, "1", "2"]);
  assert.deepEqual(levels.map(({ layoutHash, walls }) => [layoutHash, walls.length]), [["hash", 3], ["newer", 3]]);
  assert.deepEqual([s.plaza.level, s.plaza.space?.layoutHash], [levels[1], "newer"]);
});

test("a path is walked until a move or a correction ends it, and only the newest counts", async (t) => {
  const s = await Script.inTown(t);
  const paths: Path[] = [];
  s.plaza.on("pathFound", (path) => paths.push(path));
  const answer = (number: number): void => s.tell(SPACE, "Path", { number, outcome: 2, points: SQUARE.slice(0, 3), since: s.time, speed: 100 });
  s.plaza.walkPath({ x: 9, y: 9 });
  s.plaza.walkPath({ x: 1, y: 2 }, 1);
  const { number = 0, target, speed } = s.received("WalkPath")[1] ?? {};
  answer(number - 1);
  answer(number);
  await s.advance(1500);
  const path = s.plaza.path ?? assert.fail("there is no path");
  assert.deepEqual([paths, path.outcome, path.endsAt - path.beginsAt, path.facing, target?.y, speed], [[path], "nearest", 2000, 90, 200, 100]);
  assertNear(path.position.y, 0.5, 0.02);
  assert.deepEqual([path.positionAt(0), path.positionAt(Infinity)], [{ x: 0, y: 0, z: 0 }, { x: 1, y: 1, z: 0 }]);

  s.tell(SPACE, "Correction", { number: 1, reason: 9 });
  assert.deepEqual([s.plaza.path, s.take()], [undefined, ["corrected displaced"]]);
  answer(number);
  s.plaza.move({ x: 3, y: 3 });
  answer(number);
  assert.deepEqual([s.plaza.path, paths.length], [undefined, 2]);
});

test("obstacles change as a whole, and a Welcome empties them", async (t) => {
  const s = await Script.inTown(t);
  const seen: string[] = [];
  s.plaza.on("obstaclesChanged", (obstacles) => seen.push([...obstacles.keys()].join()));
  s.tell(SPACE, "Obstacles", { added: [{ key: "door", corners: SQUARE }], more: true });
  s.tell(SPACE, "Obstacles", { added: [{ key: "gate", corners: SQUARE, floor: 100, ceiling: 300 }] });
  assert.deepEqual([...s.plaza.obstacles.values()].map(({ corners, floor }) => [corners[2]?.y, floor]), [[1, -Infinity], [1, 1]]);
  s.tell(SPACE, "Obstacles", { removed: ["door", "unheard of"] });
  s.line.drop();
  await s.advance(10);
  assert.deepEqual(seen, ["door,gate", "gate", ""]);
});
