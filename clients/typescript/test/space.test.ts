import assert from "node:assert/strict";
import { test } from "node:test";
import { PlazaError } from "../src/index.js";
import { ADA, assertNear, base64Of, bytesOf, ENTRY, ME, named, refuse, Script, SPACE, textOf } from "./script.js";

const BEN = { id: 3, kind: "player", userId: "ben", name: "Ben" };

test("entering works with the welcome ahead of the join's reply", async (t) => {
  const s = await Script.connected(t, { build: "42" });
  assert.deepEqual(await s.plaza.enter({ space: "town" }), { name: "town", instance: "", layoutHash: "hash" });
  assert.deepEqual(s.take(), ["entered town", "corrected entered", "spawned Me"]);
  assert.deepEqual(s.requests, [{ space: "town", protocol: "1.0", build: "42" }]);
  assert.deepEqual([s.plaza.self?.userId, s.plaza.speed, s.plaza.canMove], ["me", 6, true]);
  assert.ok(s.plaza.bytesReceived > 0);
});

test("entering beside a friend in the same space waits for no welcome", async (t) => {
  const s = await Script.inTown(t);
  await s.plaza.enter({ friendId: "ada" });
  assert.deepEqual([s.calls, s.take(), s.requests.at(-1)?.friend_id], [["plaza_enter"], [], "ada"]);
});

test("a join that Nakama ignores is repeated, and in the end times out", async (t) => {
  const s = await Script.connected(t);
  s.joins[SPACE] = () => undefined;
  const failure = assert.rejects(s.plaza.enter(), { token: "timeout" });
  await s.advance(11_000);
  await failure;
  s.joins[SPACE] = () => (s.joins[SPACE] = () => s.welcome());
  const entering = s.plaza.enter();
  await s.advance(600);
  assert.equal((await entering).name, "town");
});

test("errors have tokens", async (t) => {
  const s = await Script.connected(t);
  assert.throws(() => s.plaza.say("hello"), { token: "not_found" });
  s.rpcs.plaza_enter = refuse("full: no room");
  await assert.rejects(s.plaza.enter(), (error) => error instanceof PlazaError && error.token === "full" && error.message === "full: no room");
  s.rpcs.plaza_enter = () => ENTRY;
  s.joins[SPACE] = refuse("no_seat: call plaza_enter");
  await assert.rejects(s.plaza.enter(), { token: "no_seat" });
  const calls = await Promise.allSettled(Array.from({ length: 33 }, () => s.plaza.leaveSpace()));
  assert.deepEqual(calls.flatMap((call) => (call.status === "rejected" ? [(call.reason as PlazaError).token] : [])), ["rate_limited"]);
});

test("frames raise spawns, updates, events and despawns in order", async (t) => {
  const s = await Script.inTown(t, {}, [ADA]);
  const ada = named(s.plaza, "Ada");
  s.frame({
    spawns: [BEN], updates: [{ id: 2, anim: 4, away: true, look: bytesOf("hat") }], despawns: [2],
    events: [{ entity: 2, speech: "<b>bye</b>" }, { entity: 3, emote: 0 }, { entity: 3 }],
  });
  assert.deepEqual(s.take(true), ["spawned Ben", "spoke Ada <b>bye</b>", "emoted Ben 0", "despawned Ada"]);
  assert.equal(s.plaza.entities.has(ada), false);
  s.frame({ updates: [{ id: 3, anim: 4, away: true, look: bytesOf("hat") }] });
  const ben = named(s.plaza, "Ben");
  assert.deepEqual([s.take(true), ben.anim, ben.away, textOf(ben.look)], [["updated Ben"], 4, true, "hat"]);
});

test("a gap asks for the whole view once a second, and raises only the differences", async (t) => {
  const s = await Script.inTown(t, {}, [ADA, BEN]);
  const ada = named(s.plaza, "Ada");
  s.next(SPACE);
  for (let i = 0; i < 15; i++) {
    s.frame({ despawns: [2] });
    await s.advance(100);
  }
  assert.equal(s.received("Resync").length, 2);
  s.frame({ base: 0, cell: 0, spawns: [ME] });
  assert.deepEqual(s.take(true), []);
  s.frame({ baseCell: 0, spawns: [ADA, { id: 4, kind: "npc" }] });
  assert.deepEqual(s.take(true), ["spawned npc", "despawned Ben"]);
  assert.equal(named(s.plaza, "Ada"), ada);
  await s.advance(3000);
  assert.equal(s.received("Resync").length, 2);
});

test("a pong shows that the last frame was lost", async (t) => {
  const s = await Script.inTown(t);
  s.next(SPACE);
  await s.advance(2100);
  assert.equal(s.received("Resync").length, 1);
});

test("what is unknown, empty or broken is skipped", async (t) => {
  const s = await Script.inTown(t);
  const logged = t.mock.method(console, "error", () => undefined);
  s.stream(111, base64Of("Frame", { epoch: 99, number: 1, spawns: [ADA] }));
  s.stream(111, "");
  s.stream(200, "the game's own");
  s.tellBytes(SPACE, 999, bytesOf("from a later server"));
  s.tellBytes("other.node", 52, bytesOf("the game's own match"));
  s.presence({ parcels: [] });
  assert.equal(logged.mock.callCount(), 0);
  s.stream(111, "////");
  s.tell(SPACE, "Correction", { number: 1, reason: 77 });
  s.tell(SPACE, "Speed", {});
  s.tellBytes(SPACE, 1003, new Uint8Array());
  assert.deepEqual([s.take(), s.plaza.speed, logged.mock.callCount()], [["corrected unknown", "spaceMessageReceived 3"], 0, 1]);
});

test("a handler that throws or calls the kit harms nothing", async (t) => {
  const s = await Script.inTown(t);
  const logged = t.mock.method(console, "error", () => undefined);
  const sizes: number[] = [];
  const remove = s.plaza.on("spawned", refuse("a bug of the game's"));
  s.plaza.on("spawned", () => sizes.push(s.plaza.entities.size));
  s.frame({ spawns: [ADA, BEN] });
  assert.deepEqual([sizes, logged.mock.callCount()], [[3, 3], 2]);
  remove();
  s.take();
  s.plaza.on("spawned", () => s.plaza.close());
  s.frame({ spawns: [{ id: 4, kind: "npc" }], despawns: [2, 3] });
  assert.deepEqual(s.take(), ["spawned npc", "despawned Ada", "despawned Ben", "despawned Me", "despawned npc", "exited town left", "stateChanged closed"]);
  assert.equal(logged.mock.callCount(), 2);
});

test("the game's own handlers run, whether set before or after, and move to a new socket", async (t) => {
  const heard: string[] = [];
  const s = await Script.connected(t, {}, (socket) => {
    socket.onmatchdata = ({ match_id: matchId }) => heard.push(matchId);
    socket.ondisconnect = () => heard.push("dropped");
    socket.onmatchpresence = () => heard.push("presence");
  });
  const found = s.plaza.socket.onstreamdata;
  s.plaza.socket.onstreamdata = (message) => {
    heard.push(`stream ${message.stream.mode}`);
    found.call(s.plaza.socket, message);
  };
  const hearAll = (): void => {
    s.tellBytes("own.node", 1, bytesOf("x"));
    s.presence({ messages: [{ id: "1", from: "ada", text: "hi" }] });
    s.line.deliver({ match_presence_event: {} });
    assert.deepEqual(heard.splice(0), ["own.node", "stream 110", "presence"]);
    assert.deepEqual(s.take(), ["messageReceived ada hi"]);
  };
  hearAll();
  const old = s.line;
  old.drop();
  await s.advance(0);
  old.drop();
  assert.deepEqual([heard.splice(0), s.take()], [["dropped"], ["stateChanged reconnecting", "socketChanged", "stateChanged connected"]]);
  hearAll();
});

test("a portal is gone through, unless that is turned off", async (t) => {
  for (const followPortals of [true, false]) {
    await t.test(String(followPortals), async (t) => {
      const s = await Script.inTown(t, { followPortals }, [ADA]);
      s.rpcs.plaza_enter = () => ({ ...ENTRY, match_id: "house.node" });
      s.joins["house.node"] = () => {
        [s.epoch, s.near] = [8, [ME]];
        s.welcome("house.node", { space: "house", instance: "me" });
        s.tell(SPACE, "Removed", { token: "left" });
      };
      s.tell(SPACE, "Portal", { name: "door", space: "house", instance: "me" });
      await s.advance(0);
      const through = ["despawned Me", "despawned Ada", "exited town left", "entered house", "corrected entered", "spawned Me"];
      assert.deepEqual(s.take(), ["portalReached house", ...(followPortals ? through : [])]);
      assert.equal(s.plaza.space?.instance, followPortals ? "me" : "");
    });
  }
});

test("a portal that refuses, a refused message and an expulsion are reported", async (t) => {
  const s = await Script.inTown(t);
  s.rpcs.plaza_enter = refuse("forbidden: not you");
  s.tell(SPACE, "Portal", { space: "club" });
  await s.advance(0);
  s.tell(SPACE, "Refusal", { token: "muted" });
  s.tell(SPACE, "Removed", { token: "forbidden" });
  assert.deepEqual(s.take(), ["portalReached club", "refused forbidden", "refused muted", "despawned Me", "exited town forbidden"]);
});

test("speech, emotes, animation, walks and a studio's messages are sent", async (t) => {
  const s = await Script.inTown(t);
  s.plaza.say("猫");
  s.plaza.emote(3);
  for (let i = 0; i < 3; i++) s.plaza.animate(2);
  s.plaza.walkTo({ x: 1.234, y: -2 }, 2.5);
  s.plaza.sendToSpace(7, Buffer.from("a subarray").subarray(2));
  await s.advance(100);
  assert.deepEqual([s.received("Say")[0]?.text, s.received("Emote")[0]?.id, s.received("Animate").map(({ anim }) => anim)], ["猫", 3, [2]]);
  assert.deepEqual(s.received("WalkTo").map(({ target, speed }) => [target, speed]), [[{ x: 123, y: -200, z: 0 }, 250]]);
  assert.deepEqual(s.sent.filter(({ op }) => op === 1007).map(({ data }) => textOf(data)), ["subarray"]);
  assert.throws(() => s.plaza.emote(-1), { token: "bad_request" });
  assert.throws(() => s.plaza.sendToSpace(1, new Uint8Array(2901)), { token: "bad_request" });
  assert.throws(() => { for (let i = 0; i < 600; i++) s.plaza.sendToSpace(1); }, { token: "rate_limited" });
});

test("the server's time and the round trip are measured", async (t) => {
  const s = await Script.connected(t);
  s.latency = 40;
  s.joins[SPACE] = () => s.welcome(SPACE, { time: s.time - 40 });
  await s.plaza.enter();
  await s.advance(2500);
  assert.equal(s.plaza.roundTrip, 80);
  assertNear(s.plaza.serverTime, s.time, 1);
});

test("a second spawn of an id renames its entity", async (t) => {
  const s = await Script.inTown(t, {}, [ADA]);
  s.frame({ spawns: [{ ...ADA, name: "Adele" }] });
  assert.deepEqual(s.take(true), ["updated Adele"]);
});
