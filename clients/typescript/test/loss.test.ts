// After any break, what the kit held is restored, or the game is told that it is lost.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Plaza } from "../src/index.js";
import { base64Of, ENTRY, MATCH, ME, Script, SEAT, SPACE } from "./script.js";

const numbersSent = (s: Script): number[] => {
  const numbers = s.received("GameInput").map(({ number }) => number);
  s.sent.length = 0;
  return numbers;
};

function recordLosses(s: Script): string[] {
  const losses: string[] = [];
  s.plaza.on("refused", ({ token, input }) => losses.push(`${token} ${input ?? ""}`.trim()));
  return losses;
}

const notices = (s: Script): string[] => s.take().filter((event) => event.startsWith("noticed"));

async function queue(s: Script): Promise<void> {
  s.rpcs.plaza_backfill = () => ({ status: "queued" });
  await s.plaza.backfill({ game: "tag" });
}

test("inputs that the server misses are sent again, and so is the newest while none is acknowledged", async (t) => {
  const s = await Script.inTown(t);
  const game = await s.play();
  for (let i = 0; i < 4; i++) game.send(1);
  await s.advance(200);
  assert.deepEqual(numbersSent(s), [1, 2, 3, 4]);
  s.tell(MATCH, "GameUpdate", { lastInput: 1, missingInputs: [2, 3, 9] });
  await s.advance(200);
  assert.deepEqual(numbersSent(s), [2, 3]);
  await s.advance(2000);
  assert.deepEqual(numbersSent(s), [4, 4]);
  s.tell(MATCH, "GameUpdate", { lastInput: 4 });
  await s.advance(2000);
  assert.deepEqual(numbersSent(s), []);
});

test("inputs that a lost seat takes with it are reported, each once", async (t) => {
  const s = await Script.inTown(t);
  const [game, losses] = [await s.play(), recordLosses(s)];
  game.send(1);
  game.send(1);
  s.tell(MATCH, "Refusal", { token: "illegal_move", input: 1 });
  s.line.drop();
  game.send(1);
  await s.advance(100);
  assert.deepEqual(losses, ["illegal_move 1", "no_seat 2", "no_seat 3"]);
});

test("inputs that a crash undid, or whose numbers another device used, are reported", async (t) => {
  const s = await Script.inTown(t);
  const [game, losses] = [await s.play(), recordLosses(s)];
  const comeBackTo = async (fields: { epoch?: number; lastInput: number }): Promise<void> => {
    s.rpcs.plaza_reconnect = () => ({ space: ENTRY, game: { ...SEAT, snapshot: base64Of("Snapshot", s.snapshot("hand", fields)) } });
    s.joins[MATCH] = () => s.tell(MATCH, "GameUpdate", { time: s.time, lastInput: fields.lastInput });
    s.line.drop();
    game.send(1);
    await s.advance(3000);
  };
  await comeBackTo({ lastInput: 1 });
  assert.deepEqual([losses.splice(0), numbersSent(s)], [["taken_over 1"], []]);
  for (let i = 0; i < 3; i++) game.send(1);
  await s.advance(200);
  s.tell(MATCH, "GameUpdate", { lastInput: 4 });
  numbersSent(s);
  await comeBackTo({ epoch: 9, lastInput: 2 });
  assert.deepEqual([losses, numbersSent(s)[0]], [["unavailable 3", "unavailable 4"], 5]);
});

test("messages that wait for the rate limit as the link or the stay ends are reported", async (t) => {
  const s = await Script.inTown(t);
  const losses = recordLosses(s);
  for (const [token, end] of [["disconnected", () => s.line.drop()], ["left", () => s.plaza.leaveSpace()]] as const) {
    s.sent.length = 0;
    for (let i = 0; i < 8; i++) s.plaza.say("hello");
    await end();
    await s.advance(1000);
    assert.deepEqual(losses.splice(0), Array<string>(8 - s.received("Say").length).fill(token));
    assert.ok(s.received("Say").length < 8);
  }
});

test("a ticket that is gone after a break ends with one notice, the server's if it has one", async (t) => {
  const s = await Script.inTown(t);
  for (const told of [undefined, "ticket_expired"]) {
    await queue(s);
    s.line.drop();
    await s.advance(100);
    if (told) s.presence({ notices: [{ type: told, game: "tag" }] });
    await s.advance(3000);
    assert.deepEqual(notices(s), [`noticed ${told ?? "ticket_failed"}`]);
  }
});

test("a ticket that stands is kept, and one that the kit had not heard of is raised", async (t) => {
  const s = await Script.inTown(t);
  s.rpcs.plaza_reconnect = () => ({ space: ENTRY, ticket: { game: "tag" } });
  for (const expected of [["noticed queued"], []]) {
    s.line.drop();
    await s.advance(3000);
    assert.deepEqual(notices(s), expected);
  }
  await s.plaza.switchWorld("http://elm:7350");
  assert.deepEqual([notices(s), s.calls.includes("plaza_leave")], [["noticed ticket_cancelled"], true]);
});

test("a reservation that ran out during a drop is reported", async (t) => {
  const s = await Script.inTown(t);
  s.joins[MATCH] = () => s.line.drop();
  s.presence({ seat: SEAT });
  await s.advance(3000);
  assert.deepEqual(notices(s), ["noticed seat_lost"]);
});

test("a portal is gone through after a drop, once", async (t) => {
  for (const offeredAgain of [false, true]) {
    await t.test(`offered again: ${String(offeredAgain)}`, async (t) => {
      const s = await Script.inTown(t);
      s.rpcs.plaza_enter = () => (s.line.drop(), {});
      s.joins[SPACE] = () => {
        s.rpcs.plaza_enter = () => ({ ...ENTRY, match_id: "house.node" });
        s.welcome();
        if (offeredAgain) s.tell(SPACE, "Portal", { space: "house" });
      };
      s.joins["house.node"] = () => {
        [s.epoch, s.near] = [8, [ME]];
        s.welcome("house.node", { space: "house" });
      };
      s.tell(SPACE, "Portal", { space: "house" });
      await s.advance(1000);
      assert.deepEqual([s.plaza.space?.name, s.calls.filter((call) => call === "plaza_enter").length], ["house", 2]);
    });
  }
});

test("a second kit on a socket stops the first, which would fight it after a drop", async (t) => {
  const s = await Script.inTown(t);
  const first = s.plaza;
  s.plaza = new Plaza(s.client, s.session, first.socket);
  await s.plaza.enter();
  assert.deepEqual([first.state, s.plaza.self?.name, s.calls.includes(`leave ${SPACE}`)], ["taken_over", "Me", false]);
});

test("a Welcome that was not asked for starts the view afresh", async (t) => {
  const s = await Script.inTown(t);
  [s.epoch, s.near] = [8, [{ ...ME, id: 5 }, { id: 6, kind: "npc" }]];
  s.welcome();
  assert.deepEqual(s.take(), ["corrected entered", "spawned npc"]);
});

test("a seat whose fate the server cannot tell ends as unavailable", async (t) => {
  const s = await Script.inTown(t);
  await s.play();
  s.rpcs.plaza_reconnect = () => ({ space: ENTRY, result_unknown: true });
  s.line.drop();
  await s.advance(100);
  assert.deepEqual(s.take().filter((event) => event.startsWith("ended")), ["ended unavailable"]);
});
