import assert from "node:assert/strict";
import { test } from "node:test";
import type { AxesName, Point } from "../src/index.js";
import { along, distance } from "../src/motion.js";
import { ADA, assertNear, named, Script, SPACE } from "./script.js";

/** Calls `move` on uneven frames, and late within each as a busy game does. It returns the reports that this caused. */
function walk(s: Script, seconds: number, path: (seconds: number) => Point): ReturnType<typeof s.received<"Move">> {
  const [began, before] = [Date.now(), s.received("Move").length];
  for (let frame = 0; Date.now() - began < seconds * 1000; frame++) {
    const position = path((Date.now() - began) / 1000);
    s.pass([0, 5, 1, 7, 2][frame % 5] ?? 0);
    s.plaza.move(position);
    s.pass([12, 4, 30, 9, 16, 45, 8][frame % 7] ?? 0);
  }
  return s.received("Move").slice(before);
}

test("a straight walk at top speed costs about a report a second, and standing costs none", async (t) => {
  const s = await Script.inTown(t);
  assert.equal(walk(s, 2, () => ({ x: 0, y: 0 })).length, 0);
  const reports = walk(s, 10, (seconds) => ({ x: 0, y: 6 * seconds }));
  assert.ok(reports.length >= 10 && reports.length <= 13, `${reports.length} reports`);
  assert.ok((reports[0]?.position.y ?? Infinity) < 75, "the start is reported at once");
  for (const { velocity, facing } of reports) assert.ok(velocity.y <= 600 && velocity.y > 500 && facing === 90);
  const stop = walk(s, 3, () => ({ x: 0, y: 60 })).at(-1);
  assert.deepEqual([stop?.position, stop?.velocity, stop?.facing], [{ x: 0, y: 6000, z: 0 }, { x: 0, y: 0, z: 0 }, 90]);
});

test("on a curve the server stays near, with ten reports a second at most", async (t) => {
  const s = await Script.inTown(t);
  const began = Date.now();
  const circle = (seconds: number): Point => ({ x: 3 * Math.sin(2 * seconds), y: 3 - 3 * Math.cos(2 * seconds) });
  const reports = walk(s, 5, circle);
  assert.ok(reports.length > 10);
  reports.slice(1).forEach((next, i) => {
    const last = reports[i] ?? assert.fail();
    const { x, y } = circle((next.at - began) / 1000);
    assert.ok(next.at - last.at >= 100);
    assert.ok(distance(along({ ...last, since: last.at }, next.at), { x: x * 100, y: y * 100, z: 0 }) < 50);
  });
});

test("positions from a slow physics step are not taken for stops", async (t) => {
  const s = await Script.inTown(t);
  const reports = walk(s, 5, (seconds) => ({ x: (4 * Math.floor(seconds * 30)) / 30, y: 0 }));
  assert.ok(reports.length < 12 && reports.every(({ velocity }) => velocity.x > 0), `${reports.length} reports`);
});

test("reports keep to the top speed, name the last correction, and stop when the game does", async (t) => {
  const s = await Script.inTown(t);
  s.tell(SPACE, "Speed", { speed: 200 });
  s.tell(SPACE, "Correction", { number: 3, reason: 2, motion: { position: { x: 500 } } });
  s.plaza.move({ x: 5, y: 0 }, { velocity: { x: 30, y: 40 }, facing: -90 });
  await s.advance(700);
  const [first, stop] = s.received("Move");
  assert.deepEqual([first?.velocity, first?.facing, first?.correction], [{ x: 120, y: 160, z: 0 }, 270, 3]);
  assertNear(first?.time ?? 0, s.time - 700, 2);
  assert.deepEqual([stop?.position.x, stop?.velocity], [500, { x: 0, y: 0, z: 0 }]);
  s.plaza.move({ x: 5, y: 0 }, { facing: 10 });
  assert.equal(s.received("Move")[2]?.facing, 10);
});

test("a position that the wire cannot carry is an error, and no report", async (t) => {
  const s = await Script.inTown(t);
  for (const x of [NaN, Infinity, 100_001]) assert.throws(() => s.plaza.move({ x, y: 0 }), { token: "bad_request", message: /position/ });
  assert.throws(() => s.plaza.move({ x: 1, y: 0 }, { velocity: { x: NaN, y: 0 } }), /velocity/);
  assert.throws(() => s.plaza.move({ x: 1, y: 0 }, { facing: Infinity }), /facing/);
  assert.throws(() => s.plaza.walkTo({ x: 1, y: 0 }, -1), /speed/);
  assert.deepEqual(s.sent, []);
});

test("nothing is reported while a game has the avatar", async (t) => {
  const s = await Script.inTown(t);
  s.tell(SPACE, "Correction", { number: 1, reason: 4 });
  assert.deepEqual([s.plaza.canMove, walk(s, 1, (x) => ({ x, y: 0 }))], [false, []]);
  s.tell(SPACE, "Correction", { number: 2, reason: 5 });
  assert.deepEqual([s.plaza.canMove, walk(s, 1, (x) => ({ x, y: 0 }))[0]?.correction], [true, 2]);
});

test("axes and units are converted both ways", async (t) => {
  const cases: [AxesName | undefined, number, Point, number][] = [
    [undefined, 1, { x: 1, y: 3, z: -2 }, (120 * Math.PI) / 180],
    ["2d", 32, { x: 32, y: -64, z: 96 }, (-30 * Math.PI) / 180],
    ["plaza", 1, { x: 1, y: 2, z: 3 }, 30],
  ];
  for (const [axes, unitsPerMetre, position, facing] of cases) {
    await t.test(axes ?? "the default", async (t) => {
      const motion = { position: { x: 100, y: 200, z: 300 }, facing: 30 };
      const s = await Script.inTown(t, { axes, unitsPerMetre }, [{ ...ADA, motion }]);
      assert.deepEqual([named(s.plaza, "Ada").position, s.plaza.speed], [position, 6 * unitsPerMetre]);
      assertNear(named(s.plaza, "Ada").facing, facing);
      s.plaza.move(position, { facing });
      assert.deepEqual(s.received("Move").map(({ position, facing }) => ({ position, facing })), [motion]);
    });
  }
});

test("an entity is drawn 150 ms back, so a prompt turn is exact", async (t) => {
  const s = await Script.inTown(t);
  s.frame({ spawns: [{ ...ADA, motion: { velocity: { x: 400 }, since: s.time } }] });
  const [ada, began] = [named(s.plaza, "Ada"), s.time];
  await s.advance(1100);
  s.frame({ moved: [2], vy: [400], facing: [90], age: [100] });
  assert.deepEqual([ada.position, ada.velocity.x], [{ x: 3.8, y: 0, z: 0 }, 4]);
  await s.advance(550);
  assert.deepEqual([ada.position, ada.facing, ada.positionAt(began + 500).x], [{ x: 4, y: 2, z: 0 }, 90, 2]);
});

test("a late change is blended in, and a jump is not", async (t) => {
  const s = await Script.inTown(t);
  s.frame({ spawns: [{ ...ADA, motion: { velocity: { x: 400 }, facing: 350, since: s.time } }] });
  const ada = named(s.plaza, "Ada");
  await s.advance(1000);
  let last = ada.position.x;
  s.frame({ moved: [2], facing: [10], age: [400] });
  for (let i = 0; i < 30; i++) {
    assertNear(ada.position.x, last, 0.06);
    assert.ok(ada.facing >= 350 || ada.facing <= 10);
    last = ada.position.x;
    await s.advance(10);
  }
  assertNear(ada.position.x, 2.4);
  s.frame({ moved: [2], dx: [100], jumped: [2] });
  await s.advance(140);
  assertNear(ada.position.x, 2.4);
  await s.advance(10);
  assertNear(ada.position.x, 3.4);
});
